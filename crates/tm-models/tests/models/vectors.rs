//! What an encoder's vectors teach.

use ndarray::Array2;
use tm_corpus::Corpus;
use tm_models::{Error, Lda, Mstm, Mtm, TextSample, Vectors};

use crate::{bytes, corpus, generated};

/// Posts of four subjects in turn, which share no word.
fn four_subjects() -> Corpus {
    let post =
        |at: usize| [at / 4 % 7, at / 28 % 7, at / 196].map(|word| format!("s{}w{word}", at % 4)).join(" ");
    corpus((0..1_200).map(post))
}

/// Vectors that put the subjects in two pairs.
fn pairing(pair_of: [usize; 4]) -> Vectors {
    Vectors::new(Array2::from_shape_fn((1_200, 5), |(post, axis)| f32::from(axis == pair_of[post % 4])))
        .unwrap()
}

#[test]
fn vectors_join_subjects_that_share_no_word() {
    let corpus = four_subjects();
    for pair_of in [[0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0]] {
        let model = Mtm::params(2).vectors(pairing(pair_of)).fit(&corpus).unwrap();
        let topics = [0, 1, 2, 3].map(|subject| model.infer(&format!("s{subject}w0 s{subject}w1")).topic);
        assert_eq!(topics.map(|topic| usize::from(topic != topics[0])), pair_of);
    }
}

#[test]
fn the_same_vectors_give_the_same_bytes_and_others_do_not_resume_the_run() {
    let (corpus, params) = (four_subjects(), Mstm::params(2).vectors(pairing([0, 0, 1, 1])));
    let [one, three] = [1, 3].map(|threads| bytes(&params.clone().threads(threads).fit(&corpus).unwrap()));
    assert!(one == three);
    let checkpoint = params.start(&corpus).unwrap().checkpoint();
    let resumed = params.vectors(pairing([0, 1, 0, 1])).resume(&corpus, checkpoint);
    assert!(matches!(resumed, Err(Error::OtherRun)));
}

#[test]
fn wrong_vectors_are_refused_and_empty_ones_do_no_harm() {
    let (corpus, zeros) = (generated(200), |rows| Vectors::new(Array2::zeros((rows, 3))).unwrap());
    let mut damaged = Array2::zeros((200, 3));
    damaged[(7, 2)] = f32::NAN;
    for (error, complaint) in [
        (Vectors::new(damaged).unwrap_err(), "NaN in row 7, column 2"),
        (Vectors::new(Array2::zeros((200, 0))).unwrap_err(), "no columns"),
        (Mtm::params(3).vectors(zeros(199)).fit(&corpus).unwrap_err(), "199 posts and the corpus has 200"),
        (Lda::params(3).vectors(zeros(200)).fit(&corpus).unwrap_err(), "one topic a post"),
    ] {
        assert!(error.to_string().contains(complaint), "{error}");
    }
    let [plain, taught] =
        [Mtm::params(3), Mtm::params(3).vectors(zeros(200))].map(|params| params.fit(&corpus).unwrap());
    assert_eq!(plain.topics(), taught.topics());
}

#[test]
fn a_sample_is_bounded_and_holds_each_text_once_without_its_addresses() {
    let encoded = |size| {
        let (mut sample, mut seen) = (TextSample::new(size), Vec::new());
        (0..3_000).for_each(|at| sample.push(&format!("@desk post {} https://example.com", at % 1_000)));
        let encode = |texts: &[&str]| {
            seen = texts
                .iter()
                .filter_map(|text| text.trim().strip_prefix("post ")?.parse::<usize>().ok())
                .collect();
            Ok::<_, Error>(Array2::ones((texts.len(), 2)))
        };
        sample.encode(encode).unwrap();
        seen
    };
    assert!(encoded(5_000).into_iter().eq(0..1_000));
    let some = encoded(100);
    assert!(some.len() == 100 && (300..700).contains(&some[50]), "{some:?}");
}
