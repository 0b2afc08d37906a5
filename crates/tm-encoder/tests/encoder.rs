//! The recorded vectors come from `benches/peers/record_vectors.py`.

use std::error::Error as _;
use std::fs;
use std::path::Path;

use ndarray::ArrayView1;
use serde::Deserialize;
use tm_encoder::{Encoder, Error};

#[derive(Deserialize)]
struct Recorded {
    texts: Vec<String>,
    vectors: Vec<Vec<f32>>,
}

fn assert_matches_sentence_transformers(model: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/recorded/{model}.json"));
    let Recorded { texts, vectors } = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let found = Encoder::open(model).unwrap().encode(&texts).unwrap();
    assert_eq!(found.nrows(), vectors.len());
    for ((text, found), recorded) in texts.iter().zip(found.rows()).zip(&vectors) {
        // Distance also holds the length, which a cosine would not. This one means a cosine above 0.99999.
        let (recorded, difference) = (ArrayView1::from(recorded), &found - &ArrayView1::from(recorded));
        let error = difference.dot(&difference) / recorded.dot(&recorded);
        assert!(error < 1e-5, "{model}: {text:?} is off by {error}");
    }
}

#[test]
#[ignore = "needs the model in the Hugging Face cache"]
fn hub_minilm_matches_sentence_transformers() {
    assert_matches_sentence_transformers("all-MiniLM-L6-v2");
}

#[test]
#[ignore = "needs the model in the Hugging Face cache"]
fn hub_multilingual_minilm_matches_sentence_transformers() {
    assert_matches_sentence_transformers("paraphrase-multilingual-MiniLM-L12-v2");
}

#[test]
#[ignore = "needs the model in the Hugging Face cache"]
fn hub_vectors_depend_on_neither_threads_nor_other_texts() {
    let encoder = Encoder::open("sentence-transformers/all-MiniLM-L6-v2").unwrap();
    let texts: Vec<_> = (0..130).map(|at| format!("gate {at}")).collect();
    let on = |threads| {
        let (pool, mut done) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), Vec::new());
        (pool.install(|| encoder.encode_with(&texts, |progress| done.push(progress.done))).unwrap(), done)
    };
    let (vectors, done) = on(1);
    assert_eq!(done, [128, 130]);
    assert_eq!(vectors, on(3).0);
    assert_eq!(vectors.row(77), encoder.encode(&texts[77..78]).unwrap().row(0));
    assert_eq!(encoder.encode(&texts[..0]).unwrap().dim(), (0, 384));
}

#[test]
fn a_model_that_is_not_here_says_how_to_fetch_it() {
    let error = Encoder::open("no-such-model").unwrap_err();
    assert!(matches!(error, Error::NotFound { .. }));
    assert!(error.to_string().contains("hf download sentence-transformers/no-such-model"), "{error}");
}

#[test]
fn a_folder_that_cannot_be_run_says_why() {
    let bert = r#"{"model_type": "bert", "hidden_size": 4, "intermediate_size": 8, "num_hidden_layers": 1,
        "num_attention_heads": 2, "max_position_embeddings": 9, "layer_norm_eps": 1e-5, "hidden_act": "gelu"}"#;
    let dense = r#"[{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]"#;
    for (file, text, complaint) in [
        ("README.md", "", "config.json"),
        ("config.json", r#"{"model_type": "t5"}"#, "architecture \"t5\""),
        ("config.json", &bert.replace("heads\": 2", "heads\": 0"), "sizes do not fit"),
        ("config.json", bert, "tokenizer.json"),
        ("modules.json", dense, "models.Dense"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(file), text).unwrap();
        let error = Encoder::open(folder.path()).unwrap_err();
        let message = format!("{error}: {}", error.source().map(ToString::to_string).unwrap_or_default());
        assert!(message.contains(complaint), "{message}");
    }
}
