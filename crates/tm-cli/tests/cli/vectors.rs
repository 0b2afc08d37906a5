use ndarray::{Array1, Array2, ShapeBuilder};
use ndarray_npy::write_npy;

use crate::{Folder, PLAIN};

#[test]
fn vectors_come_in_any_order_and_width_of_float_and_faults_are_named() {
    let folder =
        Folder::new().with_file("p.txt", "cat dog\nrain wind\n".repeat(30)).with_file("text.npy", "0.5 0.5");
    let value = |(post, axis): (usize, usize)| f32::from(post % 2 == axis);
    let rows = Array2::from_shape_fn((60, 3), value);
    write_npy(folder.path("single.npy"), &rows).unwrap();
    write_npy(folder.path("double.npy"), &Array2::from_shape_fn((60, 3).f(), |at| f64::from(value(at))))
        .unwrap();
    write_npy(folder.path("turned.npy"), &rows.t()).unwrap();
    write_npy(folder.path("nan.npy"), &(&rows / 0.0)).unwrap();
    write_npy(folder.path("whole.npy"), &rows.mapv(|value| value as i64)).unwrap();
    write_npy(folder.path("flat.npy"), &Array1::<f32>::zeros(60)).unwrap();

    let train = |file| format!("train p.txt {PLAIN} --vectors {file}.npy");
    let [single, double] =
        ["single", "double"].map(|file| (folder.succeeds(&train(file), ""), folder.read("m")).1);
    assert!(single == double);
    for (file, complaint) in [
        ("turned", "of 3 posts and the corpus has 60"),
        ("nan", "inf in row 0, column 0"),
        ("whole", "float32"),
        ("flat", "two dimensions"),
        ("text", "numpy.save"),
    ] {
        let error = folder.fails(&train(file), "").stderr;
        assert!(error.contains(complaint), "{error}");
    }
}

#[cfg(feature = "encoder")]
#[test]
#[ignore = "needs the models in the Hugging Face cache"]
fn hub_a_multilingual_encoder_teaches_spanish_sentiment_and_an_english_one_does_not() {
    let subjects = ["el tren de la mañana", "la comida del hotel", "el concierto de la banda"];
    let verdicts = ["es maravilloso, me encanta", "es horrible, lo odio", "está en la calle del centro"];
    let posts =
        subjects.map(|subject| verdicts.map(|verdict| format!("{subject} {verdict}\n")).concat()).concat();
    let folder = Folder::new().with_file("p.txt", &posts);
    let sentiments = |encoder| {
        folder.succeeds(&format!("train p.txt {PLAIN} --encoder {encoder}"), "");
        let rows = folder.succeeds("infer m p.txt --plain-text", "").json_lines();
        Vec::from_iter(rows.iter().map(|row| row["sentiment"].as_str().unwrap_or("none").to_owned()))
    };
    assert_eq!(
        sentiments("paraphrase-multilingual-MiniLM-L12-v2"),
        ["positive", "negative", "neutral"].repeat(3)
    );
    assert_eq!(sentiments("all-MiniLM-L6-v2"), ["none"; 9]);
    assert!(
        folder.fails(&format!("train p.txt {PLAIN} --encoder absent"), "").stderr.contains("hf download")
    );
}
