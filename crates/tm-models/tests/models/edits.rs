//! Naming, merging, hiding and splitting topics.

use tm_corpus::{Post, sample};
use tm_models::{Model, Mstm, Mtm, TopicModel};

use crate::{assert_close, bytes, corpus, every_model, generated};

fn saved_and_loaded(model: &Model) -> Model {
    Model::read_from(&bytes(model)[..]).unwrap()
}

#[test]
fn a_merged_topic_is_the_sum_of_its_parts_until_it_is_split_again() {
    let (corpus, post) = (generated(500), Post::from("my flight, a train and coffee").by("user001"));
    for (name, params) in every_model(5) {
        let model = params.sweeps(8).fit(&corpus).unwrap();
        let merged =
            saved_and_loaded(&model.clone().merge_topics(&[3, 1]).unwrap().merge_topics(&[0, 1]).unwrap());
        let summed = |by: Vec<f64>| [by[0] + by[1] + by[3], 0.0, by[2], 0.0, by[4]];
        let distribution = |model: &Model| -> Vec<_> {
            model.infer_post(&post).distribution.into_iter().map(f64::from).collect()
        };
        assert_close(
            merged.topics().iter().map(|it| it.share),
            &summed(model.topic_shares().to_vec()),
            &name,
        );
        assert_close(distribution(&merged), &summed(distribution(&model)), &name);
        let is_gone = |topic: usize| merged.topics()[topic].hidden && merged.top_words(5)[topic].is_empty();
        assert!(is_gone(1) && is_gone(3) && !format!("{:?}", merged.topics()).contains("NaN"), "{name}");
        assert!(merged.placements().flatten().all(|place| place.topic % 2 == 0), "{name}");
        assert_eq!(merged.split_topic(0, [""; 0]).unwrap().topics(), model.topics(), "{name}");
    }
}

#[test]
fn a_split_parts_two_subjects_and_leaves_the_others_alone() {
    let is_used = |it: &sample::Planted| ["coffee", "flights", "gardening"].contains(&it.topic_name());
    let planted: Vec<_> = sample::generate(2_500, 1).filter(is_used).collect();
    let posts = || planted.iter().map(|it| &it.post);
    let corpus = corpus(posts());
    for (name, params) in every_model(1) {
        let whole = params.sweeps(6).fit(&corpus).unwrap().name_topic(0, "All").unwrap();
        let two = whole.split_topic(0, posts()).unwrap();
        let three = saved_and_loaded(&two.clone().split_topic(0, posts()).unwrap());
        assert_close([three.topic_shares()[1]], &[two.topic_shares()[1]], &name);
        assert_eq!([0, 1, 2].map(|topic| three.topic_name(topic)), [Some("All"), None, None]);

        let topics = ["espresso barista cafe", "flight airport airline", "garden herb"]
            .map(|it| three.infer(it).topic);
        let subject =
            |it: &sample::Planted| ["coffee", "flights"].iter().position(|name| *name == it.topic_name());
        let right =
            planted.iter().filter(|it| three.infer_post(&it.post).topic == topics[subject(it).unwrap_or(2)]);
        assert!(10 * right.count() > 9 * planted.len(), "{name}");
        assert_eq!(three.update(&corpus).unwrap().topic_count(), 3, "{name}");
    }
}

#[test]
fn stability_and_calibrated_probabilities_follow_the_edits() {
    let posts: Vec<_> = sample::generate(600, 1).map(Post::from).collect();
    let model = Mtm::params(5).fit(&corpus(&posts)).unwrap();
    let edited = model.clone().merge_topics(&[0, 1]).unwrap().split_topic(2, &posts).unwrap();
    let [a, b] = [0, 1].map(|topic| model.stability(topic).unwrap());
    assert!((a.min(b)..=a.max(b)).contains(&edited.stability(0).unwrap()));
    assert_eq!([1, 2, 3, 5].map(|topic| edited.stability(topic)), [None, None, model.stability(3), None]);
    for inference in edited.infer_all(&posts) {
        assert!(
            inference.distribution[1] == 0.0
                && (inference.distribution.iter().sum::<f32>() - 1.0).abs() < 1e-4
        );
        assert!(inference.distribution.iter().all(|&other| other <= inference.topic_probability));
    }
}

#[test]
fn updates_keep_the_edits() {
    let corpus = generated(500);
    let model = Mstm::params(5).sweeps(8).fit(&corpus).unwrap();
    let model =
        model.name_topic(4, " Delays ").unwrap().merge_topics(&[2, 4]).unwrap().hide_topic(0).unwrap();
    for later in [model.update(&corpus), model.continuing().fit(&corpus), model.without_authors()] {
        let later = later.unwrap();
        assert_eq!((later.topic_name(2), later.topic_of(4), later.is_hidden(0)), (Some("Delays"), 2, true));
    }
    let undone = model.show_topic(0).unwrap().name_topic(2, "").unwrap();
    assert!(!undone.is_hidden(0) && undone.topic_name(2).is_none());
}

#[test]
fn an_impossible_edit_names_its_cause() {
    let model = || Mtm::params(2).fit(&corpus(["cat dog", "rain sun"])).unwrap();
    for (edited, cause) in [
        (model().name_topic(2, "x"), "no topic 2"),
        (model().hide_topic(usize::MAX), "0 to 1"),
        (model().merge_topics(&[]), "two topics"),
        (model().merge_topics(&[1, 1]), "two topics"),
        (model().split_topic(0, ["axolotl"]), "its 0 posts"),
        (model().split_topic(model().infer("cat").topic, ["cat dog"; 30]), "too alike"),
    ] {
        assert!(edited.unwrap_err().to_string().contains(cause), "{cause}");
    }
}
