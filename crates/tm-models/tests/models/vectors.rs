//! What an encoder's vectors teach.

use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::Corpus;
use tm_models::{Error, Lda, Mstm, Mtm, Params, TextSample, Vectors};

use crate::{bytes, corpus, generated};

/// Each post has one of 200 nouns, which never meet, and words that say nothing of it.
fn lone_nouns() -> Corpus {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut filler = || format!("filler{}", rng.random_range(0..40));
    corpus((0..1_200).map(|at| format!("noun{} {} {}", at % 200, filler(), filler())))
}

/// Vectors that give the nouns two subjects in turn, for so many at a time.
fn subjects(run: usize) -> Vectors {
    Vectors::new(Array2::from_shape_fn((1_200, 5), |(post, axis)| f32::from(axis == post / run % 2))).unwrap()
}

#[test]
fn vectors_join_words_that_never_meet() {
    let corpus = lone_nouns();
    for run in [1, 4] {
        let agreement = |params: Params| {
            let model = params.fit(&corpus).unwrap();
            let same =
                (0..200).filter(|noun| model.infer(&format!("noun{noun}")).topic == noun / run % 2).count();
            same.max(200 - same)
        };
        let (plain, taught) = (agreement(Mtm::params(2)), agreement(Mtm::params(2).vectors(subjects(run))));
        assert!(plain < 130 && taught > 180, "{plain} {taught}");
    }
}

#[test]
fn the_same_vectors_give_the_same_bytes_and_others_do_not_resume_the_run() {
    let (corpus, params) = (lone_nouns(), Mstm::params(2).vectors(subjects(1)));
    let [one, three] = [1, 3].map(|threads| bytes(&params.clone().threads(threads).fit(&corpus).unwrap()));
    assert!(one == three);
    let checkpoint = params.start(&corpus).unwrap().checkpoint();
    let resumed = params.vectors(subjects(4)).resume(&corpus, checkpoint);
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
