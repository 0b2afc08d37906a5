use tm_models::Model;

use crate::{Folder, PLAIN};

#[test]
fn the_vocabulary_grows_and_topics_keep_their_numbers() {
    let folder = Folder::new();
    folder.succeeds(&format!("train - {PLAIN}"), &"cat dog\nrain snow\n".repeat(50));
    folder.succeeds("update m - -o new --plain-text", &"cat axolotl\n".repeat(20));
    let infer =
        |model| folder.succeeds(&format!("infer {model} - --plain-text"), "dog\nsnow\naxolotl").json_lines();
    let (old, new) = (infer("m"), infer("new"));
    assert!(old[2]["known_tokens"] == 0 && new[2]["known_tokens"] == 1);
    assert_ne!(old[0]["topic"], old[1]["topic"]);
    assert!(new.iter().map(|row| &row["topic"]).eq([0, 1, 0].map(|post| &old[post]["topic"])));
}

#[test]
fn it_keeps_the_first_limits_and_names_new_and_changed_topics() {
    let words = ["comet", "orbit", "telescope", "nebula", "eclipse", "planet", "galaxy"];
    let post = |at: usize| [at, at / 7, at / 49 + 3].map(|word| words[word % 7]).join(" ") + "\n";
    let folder = Folder::with_sample(1_000).with_file("sky.txt", (0..150).map(post).collect::<String>());
    let trained = folder.succeeds("train posts.csv -o m -k 9 --max-vocabulary 150", "").stderr;
    assert!(trained.contains("of the 1000 posts are repeats"), "{trained}");
    let notes = folder.succeeds("update m sky.txt -o new --new-topics 3", "").stderr;
    assert!(notes.contains("new topic 9 ("), "{notes}");
    let model = Model::load(folder.path("new")).unwrap();
    assert_eq!((model.topic_count(), model.words().len(), model.infer("comet").topic), (10, 150, 9));
    let notes = folder.succeeds("update m sky.txt -o new", "").stderr;
    assert!(notes.contains("no new topics") && notes.contains("%) is now "), "{notes}");
    assert!(folder.fails("update m sky.txt -o new --max-vocabulary 9", "").stderr.contains("150 words"));
}

#[test]
fn old_counts_stay_fade_or_are_replaced() {
    let folder = Folder::new().with_file("p.txt", "cat dog\n".repeat(500));
    folder.succeeds("train p.txt -o m --plain-text --model dmm --preset paper -k 1 --sweeps 3", "");
    for (flags, expected) in [("", 2_000.0), ("--keep 0.5", 1_500.0), ("--continue", 1_000.0)] {
        folder.succeeds(&format!("update m p.txt -o new --plain-text --sweeps 5 {flags}"), "");
        let model = Model::load(folder.path("new")).unwrap();
        assert!((model.estimates().token_count(0, 0) - expected).abs() <= 2.0, "{flags}");
        assert_eq!(model.trace().len(), 5);
    }
    assert!(folder.fails("update m p.txt -o new --keep 2", "").stderr.contains("--keep"));
}
