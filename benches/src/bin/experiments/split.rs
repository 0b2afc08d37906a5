//! The corpora of the experiments.

use anyhow::Result;
use tm_benches::data;
use tm_corpus::{Corpus, Post, ReadOptions, Reader};
use tm_eval::Labels;
use tm_models::Sentiment;

pub const GENERAL: &str = "tweets/general.tsv.gz";
pub const CONGRESS: &str = "tweets/congress.csv.gz";
pub const BOTS: &str = "tweets/bots.tsv.gz";

/// Posts to train on and posts to score.
pub struct Split {
    pub name: String,
    pub train: Corpus,
    pub test: Corpus,
    /// The posts that `train` begins with, if they have labels. Only their texts and authors are in `train`.
    pub labelled: Option<Labelled>,
}

pub struct Labelled {
    pub posts: Corpus,
    pub sentiments: Vec<Sentiment>,
}

impl Labelled {
    pub fn labels(&self) -> Labels {
        Labels::new(self.sentiments.iter().map(|sentiment| sentiment.name()))
    }
}

impl Split {
    /// Holds out every tenth post.
    pub fn new(name: String, posts: Vec<Post>) -> Result<Self> {
        Self::after(Vec::new(), name, posts)
    }

    /// The same, with Sentiment140's positive and negative tweets among the training posts, as in the paper.
    pub fn with_sentiment140(name: String, posts: Vec<Post>) -> Result<Self> {
        let options = ReadOptions { extra: vec!["label".into()], ..ReadOptions::default() };
        let (mut texts, mut sentiments) = (Vec::new(), Vec::new());
        for post in Reader::open(data("sentiment/sentiment140.csv")?, &options)? {
            let mut post = post?;
            let sentiment = post.extra.remove(0).parse()?;
            if sentiment != Sentiment::Neutral {
                texts.push(post);
                sentiments.push(sentiment);
            }
        }
        let labelled = Labelled { posts: Corpus::from_texts(texts.clone())?, sentiments };
        Ok(Self { labelled: Some(labelled), ..Self::after(texts, name, posts)? })
    }

    fn after(mut train: Vec<Post>, name: String, posts: Vec<Post>) -> Result<Self> {
        let mut test = Vec::new();
        for (number, post) in (1..).zip(posts) {
            if number % 10 == 0 { test.push(post) } else { train.push(post) }
        }
        let (train, test) = (Corpus::from_texts(train)?, Corpus::from_texts(test)?);
        println!("\n{name}: {train:?} to train on, {} posts held out", test.len());
        Ok(Self { name, train, test, labelled: None })
    }
}

pub fn read(file: &str) -> Result<Vec<Post>> {
    let options = ReadOptions { ignore_time: true, ..ReadOptions::default() };
    Ok(Reader::open(data(file)?, &options)?.collect::<Result<_, _>>()?)
}

/// The posts of so many authors, evenly spread over a file that keeps each author's posts together.
pub fn of_authors(posts: &[Post], authors: usize) -> Vec<Post> {
    let by_author: Vec<_> = posts.chunk_by(|a, b| a.author == b.author).collect();
    let authors = authors.min(by_author.len());
    (0..authors).flat_map(|nth| by_author[nth * by_author.len() / authors]).cloned().collect()
}
