//! Topics given as lists of their top words.

use std::hash::Hash;

use hashbrown::{HashMap, HashSet};

use crate::error::{Error, at_least, at_most};

/// Coherence looks at every pair of a topic's words; the usual list has 10 to 25.
const MAX_WORDS: usize = 1_000;

/// Checked lists of top words, with the distinct words numbered in order of appearance.
pub(crate) struct TopWords<'a, W> {
    pub numbers: HashMap<&'a W, usize>,
    /// Each topic's words, by number.
    pub topics: Vec<Vec<usize>>,
}

impl<'a, W: Hash + Eq> TopWords<'a, W> {
    pub fn new(topics: &'a [impl AsRef<[W]>]) -> Result<Self, Error> {
        at_least(1, "topics", topics.len())?;
        let mut numbered = Self { numbers: HashMap::new(), topics: Vec::with_capacity(topics.len()) };
        for (topic, words) in topics.iter().enumerate() {
            check(words.as_ref()).map_err(|error| error.in_topic(topic))?;
            let words = words.as_ref().iter().map(|word| numbered.number(word)).collect();
            numbered.topics.push(words);
        }
        Ok(numbered)
    }

    fn number(&mut self, word: &'a W) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(word).or_insert(next)
    }
}

fn check<W: Hash + Eq>(words: &[W]) -> Result<(), Error> {
    at_most(MAX_WORDS, "top words", words.len())?;
    let mut seen = HashSet::with_capacity(words.len());
    match words.iter().position(|word| !seen.insert(word)) {
        Some(index) => Err(Error::RepeatedWord { index }),
        None => Ok(()),
    }
}
