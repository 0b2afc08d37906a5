//! What application developers and benchmark suites ask of a model.

use serde_json::json;
use tm_corpus::{Post, sample};
use tm_models::{Definition, Inference, Lda, Mstm, Mtm, Params, Phase, Site, TopicModel};

use crate::{assert_close, bytes, every_model, generated};

#[test]
fn the_matrices_have_one_shape_and_agree_with_the_lists() {
    let corpus = generated(300);
    let names: Vec<_> = corpus.words().iter().chain(corpus.hashtags().iter()).collect();
    for (name, params) in every_model(4) {
        let model = params.sweeps(9).fit(&corpus).unwrap();
        let (topic_word, document_topic) = (model.topic_word(), model.document_topic(&corpus).unwrap());
        assert!(model.vocabulary().eq(names.iter().copied()), "{name}");
        assert_eq!((topic_word.dim(), document_topic.dim()), ((4, names.len()), (300, 4)), "{name}");
        assert_close(topic_word.sum_axis(ndarray::Axis(1)), &[1.0; 4], &name);

        let top_words = model.top_words(30);
        for (row, listed) in topic_word.rows().into_iter().zip(&top_words).filter(|topic| !topic.1.is_empty())
        {
            let mut ids: Vec<_> = (0..names.len()).collect();
            ids.sort_by(|&a, &b| row[b].total_cmp(&row[a]));
            assert!(ids[..30].iter().map(|&id| &names[id]).eq(listed), "{name}");
        }
        assert!(top_words.concat().iter().any(|word| word.starts_with('#')), "{name}");
        let inferred = model.infer_all(sample::generate(300, 1));
        assert!(
            document_topic
                .rows()
                .into_iter()
                .zip(inferred)
                .all(|(row, one)| row.to_vec() == one.distribution)
        );
    }
}

#[test]
fn parameters_go_through_json_and_give_the_same_model() {
    let corpus = generated(200);
    let own = Definition::new("pairs", Site::WordPair).params(3).seed_words(1, ["coffee"]);
    for (name, params) in
        every_model(3).chain([("own".into(), own), ("joint".into(), Mstm::params(3).evidence_strength(4.0))])
    {
        let params = params.sweeps(12).seed(5);
        let again: Params = serde_json::from_str(&serde_json::to_string(&params).unwrap()).unwrap();
        assert!(bytes(&again.fit(&corpus).unwrap()) == bytes(&params.fit(&corpus).unwrap()), "{name}");
    }
    let written = json!({"model": "lda", "preset": "paper", "topics": 3, "alpha": 0.5, "sweeps": 4, "document": "author"});
    let built = Lda::paper(3).alpha(0.5).sweeps(4).document(tm_models::Document::Author);
    let written: Params = serde_json::from_value(written).unwrap();
    assert!(bytes(&written.fit(&corpus).unwrap()) == bytes(&built.fit(&corpus).unwrap()));
    for wrong in [
        json!({"topics": 0}),
        json!({"topics": 3, "alhpa": 1}),
        json!({"model": "lda", "topics": 3, "sentiments": 2}),
    ] {
        assert!(serde_json::from_value::<Params>(wrong).is_err());
    }
}

#[test]
fn models_and_inferences_go_through_json() {
    let posts = sample::generate(200, 1).map(Post::from).chain(vec![Post::from("lovely rain").by("bot"); 5]);
    let model = Mstm::params(3).sweeps(9).fit(&crate::corpus(posts)).unwrap();
    let inference = model.infer("awful coffee");
    let row = serde_json::to_value(&inference).unwrap();
    assert_eq!((&row["sentiment"], &row["known_tokens"]), (&json!("negative"), &json!(2)));
    assert_eq!(serde_json::from_value::<Inference>(row).unwrap(), inference);
    let again: tm_models::Model = serde_json::from_value(serde_json::to_value(&model).unwrap()).unwrap();
    assert!(bytes(&again) == bytes(&model));
}

#[test]
fn a_run_names_its_phases_and_debugs_on_one_screen() {
    let corpus = generated(2_000);
    let params = Mtm::params(5).sweeps(200);
    let (mut trainer, mut phases) = (params.start(&corpus).unwrap(), Vec::new());
    while trainer.step().unwrap().is_some() {
        phases.push(trainer.phase());
        assert_eq!(params.resume(&corpus, trainer.checkpoint()).unwrap().phase(), trainer.phase());
    }
    let lengths: Vec<_> = phases.chunk_by(Phase::eq).map(|run| (run[0], run.len())).collect();
    assert!(matches!(lengths[..], [(Phase::Exploring, 15), (Phase::Searching, 155), (Phase::Averaging, 30)]));
    let shown = format!("{params:?}{trainer:?}{:?}", trainer.checkpoint());
    let model = trainer.finish().unwrap();
    assert!(shown.len() + format!("{model:?}{:?}", model.inferencer()).len() < 3_000, "{shown}");
}
