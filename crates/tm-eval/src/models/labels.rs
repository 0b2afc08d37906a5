//! Known labels, and a model's sentiments or topics against them.

use std::fmt;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use tm_corpus::{Corpus, Vocabulary, is_missing};
use tm_models::{Model, PostSentiment, Sentiment};

use super::{EvaluationError, infer_all};
use crate::error::same_length;
use crate::{Clustering, Confusion, clustering};

/// A label for each post: its sentiment, or its class. Models are [scored](Self::score) against them, and can
/// [learn](Self::known_sentiments) from sentiments.
///
/// ```
/// use tm_corpus::{is_missing, Corpus, sample};
/// use tm_eval::{LabelScores, Labels};
/// use tm_models::Sentiment::{Negative, Positive};
///
/// let labels = Labels::new(["4.0", "0", ""]).sentiments([("0", Negative), ("4", Positive)])?;
/// assert_eq!(labels.known_sentiments()?, [Some(Positive), Some(Negative), None]);
///
/// let model = tm_models::Mstm::params(9).fit(&Corpus::from_texts(sample::generate(1_000, 1))?)?;
/// let posts = model.corpus_builder().build(["I love this coffee", "awful flight", "rain at five"])?;
/// let LabelScores::Sentiments { posts, confusion, .. } = labels.score(&model, &posts)? else { panic!() };
/// assert_eq!((posts, confusion.accuracy()), (2, 1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Labels {
    names: Vocabulary,
    /// Each post's label among the names.
    ids: Vec<Option<u32>>,
    /// The sentiment that each name stands for.
    meanings: Vec<Option<Sentiment>>,
    are_sentiments: bool,
}

/// How well a model matches [`Labels`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum LabelScores {
    /// The labels are sentiments, and the model has sentiment.
    #[non_exhaustive]
    Sentiments {
        /// The posts whose label is a sentiment.
        #[serde(rename = "labelled_posts")]
        posts: usize,
        /// The posts that have some other label, and were left out.
        #[serde(rename = "other_labels")]
        others: usize,
        /// The posts whose sentiment the model cannot read, which were left out too.
        #[serde(rename = "unreadable_posts", default)]
        unreadable: usize,
        /// The labels against the model's. If none is labelled neutral, the model must choose between positive
        /// and negative, and a tie is positive.
        #[serde(flatten)]
        confusion: Confusion<Sentiment>,
        /// If some posts are labelled neutral and some are not: that choice, on the others.
        polar: Option<Confusion<Sentiment>>,
    },
    /// Otherwise the labels are classes, for the topics to match.
    #[non_exhaustive]
    Classes {
        /// The posts with a label.
        #[serde(rename = "labelled_posts")]
        posts: usize,
        /// Their likeliest topics against their labels.
        #[serde(flatten)]
        clustering: Clustering,
    },
}

impl Labels {
    /// One label for each post, in order. A post with none has a blank, or `NA`, `N/A`, `#N/A`, `NaN` or `null`.
    /// Letter case and surrounding space do not matter. They are sentiments if most are `negative`, `neutral` or
    /// `positive`, or the first three letters of those.
    pub fn new(labels: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let mut names = Vocabulary::new();
        let folded = labels.into_iter().map(|label| fold(label.as_ref()));
        let ids: Vec<_> = folded.map(|label| is_label(&label).then(|| names.intern(&label))).collect();
        let meanings: Vec<_> = names.iter().map(|name| name.parse().ok()).collect();
        let sentiments = ids.iter().flatten().filter(|&&id| meanings[id as usize].is_some()).count();
        let are_sentiments = 2 * sentiments > ids.iter().flatten().count();
        Self { names, ids, meanings, are_sentiments }
    }

    /// The labels in a column of the posts' [`extra`](tm_corpus::Post::extra).
    pub fn from_column(posts: &Corpus, column: usize) -> Self {
        Self::new(posts.posts().map(|post| post.extra(column).unwrap_or_default()))
    }

    /// Says that the labels are sentiments under these names and no others. A number matches in any spelling: `1`
    /// is also `+1`, `1.00` and `1,0`.
    ///
    /// # Errors
    ///
    /// One name is given for two sentiments.
    pub fn sentiments(
        self,
        names: impl IntoIterator<Item = (impl AsRef<str>, Sentiment)>,
    ) -> Result<Self, EvaluationError> {
        let mut given = HashMap::new();
        for (name, sentiment) in names {
            if *given.entry(by_value(fold(name.as_ref()))).or_insert(sentiment) != sentiment {
                return Err(EvaluationError::AmbiguousLabel(name.as_ref().into()));
            }
        }
        let meanings = self.names.iter().map(|name| given.get(&by_value(name.into())).copied()).collect();
        Ok(Self { meanings, are_sentiments: true, ..self })
    }

    /// Each post's sentiment, for [`Params::known_sentiments`](tm_models::Params::known_sentiments).
    ///
    /// # Errors
    ///
    /// No post has a label, or one has a label that is no sentiment.
    pub fn known_sentiments(&self) -> Result<Vec<Option<Sentiment>>, EvaluationError> {
        if self.names.is_empty() {
            return Err(EvaluationError::NoLabels);
        }
        let meaning = |post, id: u32| {
            let refusal = || EvaluationError::NotASentiment { post, label: self.names.name(id).into() };
            self.meanings[id as usize].ok_or_else(refusal)
        };
        self.ids.iter().enumerate().map(|(post, id)| id.map(|id| meaning(post, id)).transpose()).collect()
    }

    /// Scores what `model` infers for `posts`. Among sentiments, other labels are left out and counted.
    ///
    /// # Errors
    ///
    /// There are more or fewer labels than posts, no post has one, they should be sentiments and none is, the posts
    /// were not cleaned as the model's were, or as for [`clustering`](clustering()).
    pub fn score(&self, model: &Model, posts: &Corpus) -> Result<LabelScores, EvaluationError> {
        same_length(posts.len(), self.ids.len())?;
        self.check()?;
        if !(self.are_sentiments && model.has_sentiment()) {
            let topics = infer_all(model, posts, |inference| inference.topic as u32)?;
            let (classes, topics): (Vec<_>, Vec<_>) = self.labelled(topics).unzip();
            return Ok(LabelScores::Classes {
                posts: classes.len(),
                clustering: clustering(&classes, &topics)?,
            });
        }
        let guesses = infer_all(model, posts, |inference| inference.sentiment.map(Guess::from))?;
        let judged: Vec<_> = self
            .labelled(guesses)
            .filter_map(|(id, guess)| Some((self.meanings[id as usize]?, guess)))
            .collect();
        let pairs: Vec<_> = judged.iter().filter_map(|&(truth, guess)| Some((truth, guess?))).collect();
        if pairs.is_empty() {
            return Err(EvaluationError::Unreadable);
        }
        score_sentiments(&pairs, self.ids.iter().flatten().count() - judged.len(), judged.len() - pairs.len())
    }

    /// Refuses labels of which none can be scored.
    pub(super) fn check(&self) -> Result<(), EvaluationError> {
        let are_useless = self.are_sentiments && self.meanings.iter().all(Option::is_none);
        if self.names.is_empty() || are_useless {
            self.known_sentiments()?;
        }
        Ok(())
    }

    /// The label of each post that has one, with that post's item of `values`.
    fn labelled<T>(&self, values: Vec<T>) -> impl Iterator<Item = (u32, T)> {
        self.ids.iter().zip(values).filter_map(|(&id, value)| Some((id?, value)))
    }
}

impl fmt::Debug for Labels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Labels")
            .field("posts", &self.ids.len())
            .field("names", &self.names)
            .field("are_sentiments", &self.are_sentiments)
            .finish_non_exhaustive()
    }
}

fn fold(label: &str) -> String {
    // A column with gaps comes out of pandas as 4.0 for 4.
    let label = label.trim();
    label.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(label).to_lowercase()
}

/// One spelling for each number. Classes are not read so, since theirs may be codes such as 1.1 and 1.10.
fn by_value(label: String) -> String {
    // Adding zero makes -0 into 0.
    label.replace(',', ".").parse::<f64>().map_or(label, |number| (number + 0.0).to_string())
}

/// A model's choice among the three sentiments, and between positive and negative.
#[derive(Clone, Copy)]
struct Guess {
    label: Sentiment,
    side: Sentiment,
}

impl From<PostSentiment> for Guess {
    fn from(PostSentiment { label, positive, .. }: PostSentiment) -> Self {
        Self { label, side: if positive < 0.5 { Sentiment::Negative } else { Sentiment::Positive } }
    }
}

fn score_sentiments(
    pairs: &[(Sentiment, Guess)],
    others: usize,
    unreadable: usize,
) -> Result<LabelScores, EvaluationError> {
    let polar = pairs.iter().filter(|(truth, _)| *truth != Sentiment::Neutral);
    let (truth, sides): (Vec<_>, Vec<_>) = polar.map(|&(truth, guess)| (truth, guess.side)).unzip();
    let (posts, polar) = (pairs.len(), Confusion::new(&truth, &sides));
    if truth.len() == posts {
        return Ok(LabelScores::Sentiments { posts, others, unreadable, confusion: polar?, polar: None });
    }
    let (truth, labels): (Vec<_>, Vec<_>) = pairs.iter().map(|&(truth, guess)| (truth, guess.label)).unzip();
    let confusion = Confusion::new(&truth, &labels)?;
    Ok(LabelScores::Sentiments { posts, others, unreadable, confusion, polar: polar.ok() })
}

/// `none` is a class in many sets, as of stance.
fn is_label(folded: &str) -> bool {
    folded == "none" || !is_missing(folded)
}
