//! Coherence straight from a corpus.

use tm_corpus::Corpus;
use tm_eval::{Windows, coherence, corpus_coherence, corpus_window_coherence, window_coherence};

const POSTS: [&str; 5] = ["rain and hail #storm", "rain #storm", "", "the goal #cup", "goal in the rain"];

#[test]
fn words_hashtags_rare_words_and_stop_words_all_count() {
    let topics = [["rain", "#storm", "hail"], ["the", "goal", "#cup"], ["rain", "storm", "snow"]];
    let found = corpus_coherence(&topics, &Corpus::from_texts(POSTS).unwrap()).unwrap();
    assert_eq!(found, coherence(&topics, POSTS.map(str::split_whitespace)).unwrap());
    assert_eq!(Vec::from_iter(found.topics.iter().map(|topic| topic.missing_words)), [0, 0, 2]);
}

#[test]
fn duplicates_that_the_corpus_sets_aside_do_not_count() {
    let topics = [vec!["rain".to_owned(), "goal".to_owned()]];
    let repeated =
        Corpus::builder().deduplicate(true).build(POSTS.into_iter().chain([POSTS[4]; 50])).unwrap();
    let plain = Corpus::from_texts(POSTS).unwrap();
    assert_eq!(corpus_coherence(&topics, &repeated).unwrap(), corpus_coherence(&topics, &plain).unwrap());
}

#[test]
fn stop_words_take_no_place_in_a_window() {
    let (topics, windows) = ([["rain", "goal", "#storm"]], Windows { c_v: 3, c_npmi: 2 });
    let found = corpus_window_coherence(&topics, &Corpus::from_texts(POSTS).unwrap(), windows).unwrap();
    let texts = POSTS.map(|post| post.split_whitespace().filter(|word| !["and", "in", "the"].contains(word)));
    assert_eq!(found, window_coherence(&topics, texts, windows).unwrap());
}
