//! How far a model's topics differ from each other.

use std::borrow::Borrow;
use std::hash::Hash;

use crate::error::{Error, at_least, check_non_negative, same_length};
use crate::top_words::TopWords;

/// The number of distinct top words over the number listed: 1 when no two topics share a word.
///
/// # Errors
///
/// No topic has a word, or one repeats a word or has more than 1,000.
///
/// ```
/// assert_eq!(tm_eval::diversity(&[["rain", "cold"], ["beer", "cold"]])?, 0.75);
/// # Ok::<(), tm_eval::Error>(())
/// ```
pub fn diversity<W: Hash + Eq>(topics: &[impl AsRef<[W]>]) -> Result<f64, Error> {
    let top_words = TopWords::new(topics)?;
    let listed: usize = top_words.topics.iter().map(Vec::len).sum();
    at_least(1, "top words", listed)?;
    Ok(top_words.numbers.len() as f64 / listed as f64)
}

/// For each topic, its mean share of the probability that all topics give its `top` most probable words.
///
/// It is 1 when no other topic uses those words, and 1/K when all K topics are alike. A topic is a weight for
/// every word of the vocabulary, as probabilities or counts; only one is held at a time. Of equal weights the
/// earlier word ranks higher, and a word of weight 0 is never a top word.
///
/// # Errors
///
/// There is no topic, `top` is 0, the topics differ in length, or one has a negative or non-finite weight
/// or no positive one.
///
/// ```
/// let topics = [[0.75, 0.25, 0.0], [0.25, 0.25, 0.5]];
/// assert_eq!(tm_eval::exclusivity(&topics, 1)?, [0.75, 1.0]);
/// # Ok::<(), tm_eval::Error>(())
/// ```
pub fn exclusivity(
    topics: impl IntoIterator<Item: IntoIterator<Item: Borrow<f64>>>,
    top: usize,
) -> Result<Vec<f64>, Error> {
    at_least(1, "top words", top)?;
    let mut word_totals = Vec::new();
    let mut top_words = Vec::new();
    for (topic, weights) in topics.into_iter().enumerate() {
        let mut weights: Vec<f64> = weights.into_iter().map(|weight| *weight.borrow()).collect();
        if topic == 0 {
            word_totals.resize(weights.len(), 0.0);
        }
        same_length(word_totals.len(), weights.len())
            .and_then(|()| normalise(&mut weights))
            .map_err(|error| error.in_topic(topic))?;
        word_totals.iter_mut().zip(&weights).for_each(|(total, weight)| *total += weight);
        top_words.push(most_probable(&weights, top));
    }
    at_least(1, "topics", top_words.len())?;

    let share = |&(word, probability): &(usize, f64)| probability / word_totals[word];
    Ok(top_words.iter().map(|words| words.iter().map(share).sum::<f64>() / words.len() as f64).collect())
}

fn normalise(weights: &mut [f64]) -> Result<(), Error> {
    check_non_negative("the list of weights", weights)?;
    let total: f64 = weights.iter().sum();
    if total == 0.0 || total.is_infinite() {
        let (what, expected) = ("the sum of the weights", "positive and finite");
        return Err(Error::OutOfRange { what, value: total.abs(), expected });
    }
    weights.iter_mut().for_each(|weight| *weight /= total);
    Ok(())
}

fn most_probable(probabilities: &[f64], top: usize) -> Vec<(usize, f64)> {
    let mut words: Vec<_> = probabilities.iter().copied().enumerate().filter(|word| word.1 > 0.0).collect();
    if top < words.len() {
        words.select_nth_unstable_by(top, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        words.truncate(top);
    }
    words.shrink_to_fit();
    words
}
