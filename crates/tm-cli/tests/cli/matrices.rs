//! Counts in, and matrices out.

use ndarray_npy::read_npy;

use crate::Folder;

#[test]
fn a_matrix_keeps_its_ids_through_training_and_export() {
    let entries: String =
        (1..=40).map(|document| format!("{document} {} 3\n", 1 + 2 * (document % 2))).collect();
    let folder = Folder::new()
        .with_file("docword.txt", format!("41\n4\n40\n{entries}"))
        .with_file("vocab.txt", "the\nunused\n86\n#tag\n");
    let counts = "docword.txt --counts uci --vocabulary vocab.txt";
    folder.succeeds(&format!("train {counts} -k 2 --out m.model"), "");
    folder.succeeds(&format!("matrices m.model {counts} --out npy"), "");

    assert_eq!(folder.read("npy/vocabulary.json"), br##"["the","unused","86","#tag"]"##);
    let topics: ndarray::Array2<f64> = read_npy(folder.path("npy/topic_word.npy")).unwrap();
    let documents: ndarray::Array2<f32> = read_npy(folder.path("npy/document_topic.npy")).unwrap();
    assert_eq!((topics.dim(), documents.dim()), ((2, 4), (41, 2)));
    let first = usize::from(documents[(0, 1)] > 0.5);
    assert!(topics[(first, 2)] > 0.9 && topics[(1 - first, 0)] > 0.9, "{topics}");
}
