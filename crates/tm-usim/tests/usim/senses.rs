use tm_corpus::{Corpus, Post};
use tm_usim::{Error, SenseFinder, Senses, Slices, Target};

use crate::{SENSES, on_threads, posts};

fn senses(corpus: &Corpus, word: &str) -> Senses {
    SenseFinder::new(corpus, 0).unwrap().senses(&Target::new(word)).unwrap()
}

#[test]
fn finds_three_senses_and_gives_one_to_uses_beyond_the_sample() {
    let found = senses(&Corpus::from_texts(posts(3300, 1)).unwrap(), "bar");
    assert_eq!((found.senses.len(), found.uses.len()), (3, 3300));
    assert!(found.uses.iter().all(|it| it.sense == found.uses[it.post % 3].sense));
    for (planted, it) in SENSES.iter().zip(&found.uses) {
        let sense = &found.senses[it.sense];
        assert!(sense.uses == 1100 && sense.words.len() == 10 && sense.typical.len() == 5);
        assert!(sense.words.iter().all(|word| planted.contains(word)), "{sense:?}");
        assert!(sense.typical.iter().all(|post| post % 3 == it.post));
    }
}

#[test]
fn a_plain_word_has_one_sense_and_an_absent_one_an_error() {
    let corpus = Corpus::from_texts([posts(600, 1), vec!["zebra".into()]].concat()).unwrap();
    assert_eq!(["beer", "zebra"].map(|word| senses(&corpus, word).senses.len()), [1, 1]);
    assert!(matches!(
        SenseFinder::new(&corpus, 0).unwrap().senses(&Target::new("yak")),
        Err(Error::Unused(_))
    ));
    assert!(matches!(Slices::halves(&corpus), Err(Error::TooFewSlices(0))));
}

#[test]
fn change_is_the_divergence_of_the_shares() {
    let corpus = Corpus::from_texts(posts(600, 1)).unwrap();
    let (finder, bar) = (SenseFinder::new(&corpus, 0).unwrap(), senses(&corpus, "bar"));
    let by_rest =
        |modulus: usize| Slices::new(&corpus, |post| Some((post.index() % modulus).to_string())).unwrap();
    let [apart, mixed] = [3, 2].map(|modulus| finder.change(&bar, &by_rest(modulus)));
    assert!((apart.bits - 3_f64.log2()).abs() < 0.02 && apart.p_value == 0.001, "{apart:?}");
    assert_eq!(apart.slices[1].shares[bar.uses[1].sense], 1.0);
    assert!(mixed.bits == 0.0 && mixed.p_value > 0.5, "{mixed:?}");
}

#[test]
fn a_few_authors_habits_are_no_difference_between_groups() {
    // Each author keeps to one sense. The first group has 6, 5 and 4 authors of each, and the second 4, 5 and 6.
    let p_value = |name: fn(usize) -> String| {
        let posts = posts(1800, 1).into_iter().enumerate().map(|(at, text)| Post::from(text).by(name(at)));
        let corpus = Corpus::from_texts(posts).unwrap();
        let group = |author: usize| if author / 3 < 6 - author % 3 { "first" } else { "second" };
        let slices = Slices::new(&corpus, |post| Some(group(post.index() % 30))).unwrap();
        SenseFinder::new(&corpus, 0).unwrap().change(&senses(&corpus, "bar"), &slices).p_value
    };
    assert!(p_value(|post| (post % 30).to_string()) > 0.3);
    assert!(p_value(|_| String::new()) < 0.01);
}

#[test]
fn a_word_whose_mix_shifts_ranks_first_on_any_threads() {
    // The words of the second sense grow more frequent, and keep their meaning.
    let dated =
        |(at, text): (usize, String)| Post { time: Some((at % 3 == 1 && at > 90).into()), ..text.into() };
    let corpus = Corpus::from_texts(posts(900, 1).into_iter().enumerate().map(dated)).unwrap();
    let rank = || SenseFinder::new(&corpus, 0).unwrap().changed_words(&Slices::halves(&corpus).unwrap(), 50);
    let ranking = on_threads(1, rank);
    assert_eq!(ranking, on_threads(4, rank));
    assert!(ranking[0].word == "bar" && ranking[0].bits > 0.5 && ranking[1].bits < 0.05, "{ranking:?}");
    let shift = ranking[0].shift.as_ref().unwrap();
    assert!(shift.slice == "early" && shift.share_elsewhere == 0.0 && !SENSES[1].contains(&shift.words[0]));
}
