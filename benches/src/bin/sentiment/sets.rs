//! The labelled tweet sets, and how guesses about them are scored.

use anyhow::Result;
use tm_benches::{ask_peer, data};
use tm_corpus::{Corpus, Post, ReadOptions, Reader};
use tm_eval::Confusion;
use tm_sentiment::{Reading, Sentiment};

/// What a method says of one post.
#[derive(Clone, Copy)]
pub struct Guess {
    /// Above zero for positive, below for negative.
    pub polarity: f32,
    pub sentiment: Sentiment,
}

impl From<Reading> for Guess {
    fn from(reading: Reading) -> Self {
        Self { polarity: reading.polarity, sentiment: reading.sentiment() }
    }
}

/// Posts with their labels.
pub struct Set {
    pub name: String,
    pub posts: Vec<Post>,
    pub corpus: Corpus,
    pub labels: Vec<Sentiment>,
}

impl Set {
    pub fn open(name: &str) -> Result<Self> {
        let options = ReadOptions { extra: vec!["label".into()], ..ReadOptions::default() };
        let reader = Reader::open(data(&format!("sentiment/{name}.csv"))?, &options)?;
        Self::new(name, reader.collect::<Result<_, _>>()?)
    }

    pub fn new(name: &str, posts: Vec<Post>) -> Result<Self> {
        let labels = posts.iter().map(|post| post.extra[0].parse()).collect::<Result<_, _>>()?;
        Ok(Self { name: name.into(), corpus: Corpus::from_texts(posts.clone())?, posts, labels })
    }

    /// The balanced accuracy on the polar posts, in percent. A polarity of zero is half right.
    pub fn two_classes(&self, guesses: &[Guess]) -> f64 {
        let recall = |class, sign: f32| {
            let signs = self.labels.iter().zip(guesses).filter(|(label, _)| **label == class);
            mean(signs.map(|(_, guess)| match sign * guess.polarity {
                0.0 => 0.5,
                agreement => f64::from(agreement > 0.0),
            }))
        };
        50.0 * (recall(Sentiment::Negative, -1.0) + recall(Sentiment::Positive, 1.0))
    }

    /// The mean recall of the three classes, in percent, if the set has neutral posts.
    pub fn three_classes(&self, guesses: &[Guess]) -> Option<f64> {
        let guessed: Vec<_> = guesses.iter().map(|guess| guess.sentiment).collect();
        let confusion = Confusion::new(&self.labels, &guessed).ok()?;
        self.labels.contains(&Sentiment::Neutral).then(|| 100.0 * confusion.balanced_accuracy())
    }

    /// PyPI's vaderSentiment, with the neutral band that its authors advise.
    pub fn vader(&self) -> Result<Vec<Guess>> {
        let texts: Vec<&str> = self.posts.iter().map(|post| post.text.as_str()).collect();
        let scores: Vec<f32> = ask_peer("vader.py", &texts)?;
        let guess = |polarity: f32| {
            let class = usize::from(polarity > -0.05) + usize::from(polarity >= 0.05);
            Guess { polarity, sentiment: Sentiment::ALL[class] }
        };
        Ok(scores.into_iter().map(guess).collect())
    }
}

pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Prints the head of a Markdown table for [`print_row`].
pub fn print_head(sets: &[Set]) {
    let names: String = sets.iter().map(|set| format!(" {} |", set.name)).collect();
    println!("| Two classes / three classes |{names} mean |\n|{}", "---|".repeat(sets.len() + 2));
}

/// Prints a method's scores on every set, given its guesses for each.
pub fn print_row(
    method: &str,
    sets: &[Set],
    mut guesses: impl FnMut(&Set) -> Result<Vec<Guess>>,
) -> Result<()> {
    let mut scores = Vec::new();
    for set in sets {
        let guesses = guesses(set)?;
        scores.push((set.two_classes(&guesses), set.three_classes(&guesses)));
    }
    let three = mean(scores.iter().filter_map(|score| score.1));
    scores.push((mean(scores.iter().map(|score| score.0)), Some(three).filter(|mean| !mean.is_nan())));
    let cell = |&(two, three): &(f64, Option<f64>)| match three {
        Some(three) => format!(" {two:.1} / {three:.1} |"),
        None => format!(" {two:.1} |"),
    };
    println!("| {method} |{}", scores.iter().map(cell).collect::<String>());
    Ok(())
}
