//! What a sentence encoder makes of the sentiment of posts.
//!
//! An encoder knows no sentiment, but posts of one sentiment lie together among its vectors, in every language that it
//! knows. So a regression on a few hundred English posts, the anchors, reads any other.

use tm_algebra::{Dense, Sparse, add_scaled, dot, ridge, set_length};

use crate::{Error, Reading};

/// The ridge penalty, for vectors of length 1. Chosen on English tweets.
const PENALTY: f32 = 3.0;
/// Turns the regression's scores, which aim at 0 and 1, into log-probabilities.
const SHARPNESS: f32 = 7.0;
/// How neutral a corpus looks is partly its style, which is not the anchors'. So this share of its mean score for
/// neutral is taken off.
const CENTRING: f32 = 0.5;
/// An encoder knows other languages if it gets the sign of this share of their anchors right.
const LEAST_RIGHT: f32 = 0.85;
/// The anchors' section after those of the three sentiments.
const FOREIGN: usize = 3;

/// A sentence encoder's readings of some posts of a corpus, from which [`Evidence`](crate::Evidence) learns the weights
/// of their words. The default has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Teacher {
    /// By the index of the post.
    pub(crate) readings: Vec<(usize, Reading)>,
    pub(crate) is_multilingual: bool,
}

/// Each anchor's section and text.
fn anchors() -> impl Iterator<Item = (usize, &'static str)> {
    let sections = include_str!("anchors.txt").split("\n[").skip(1).enumerate();
    let texts = |text: &'static str| text.lines().skip(1).filter(|line| !line.is_empty());
    sections.flat_map(move |(section, text)| texts(text).map(move |text| (section, text)))
}

impl Teacher {
    /// The built-in posts of known sentiment, whose vectors [`new`](Self::new) needs.
    pub fn anchors() -> impl Iterator<Item = &'static str> {
        anchors().map(|(_, text)| text)
    }

    /// Reads `posts`, each an index in the corpus and a vector, by the same encoder's vectors of the
    /// [`anchors`](Self::anchors).
    ///
    /// # Errors
    ///
    /// Unless each anchor has a vector, and all vectors are finite and of one length.
    pub fn new<'a>(
        anchor_vectors: &[&[f32]],
        posts: impl IntoIterator<Item = (usize, &'a [f32])>,
    ) -> Result<Self, Error> {
        if anchor_vectors.len() != anchors().count() || anchor_vectors[0].is_empty() {
            return Err(Error::Vectors);
        }
        let width = anchor_vectors[0].len();
        let direction = |vector: &[f32]| {
            let mut direction = vector.to_vec();
            set_length(&mut direction, 1.0);
            let is_sound = vector.len() == width && vector.iter().all(|value| value.is_finite());
            if is_sound { Ok(direction) } else { Err(Error::Vectors) }
        };
        let sections = anchors().map(|(section, _)| section);
        let known = sections.zip(anchor_vectors).map(|(section, vector)| Ok((section, direction(vector)?)));
        let (foreign, english): (Vec<_>, Vec<_>) = known
            .collect::<Result<Vec<_>, Error>>()?
            .into_iter()
            .partition(|&(section, _)| section == FOREIGN);
        let classifier = Classifier::fit(&english, width);

        let is_right = |(place, (_, vector)): &(usize, &(usize, Vec<f32>))| {
            (reading(classifier.scores(vector), 0.0).polarity > 0.0) == (place % 2 == 1)
        };
        let right = foreign.iter().enumerate().filter(is_right).count();
        let score = |(post, vector)| Ok((post, classifier.scores(&direction(vector)?)));
        let scores = posts.into_iter().map(score).collect::<Result<Vec<_>, _>>()?;
        let neutrality = scores.iter().map(|(_, [_, neutral, _])| neutral).sum::<f32>() / scores.len() as f32;
        Ok(Self {
            readings: scores
                .into_iter()
                .map(|(post, scores)| (post, reading(scores, CENTRING * neutrality)))
                .collect(),
            is_multilingual: right as f32 > LEAST_RIGHT * foreign.len() as f32,
        })
    }
}

/// A ridge classifier of the three sentiments.
struct Classifier {
    mean: Vec<f32>,
    /// A row for each sentiment.
    weights: Dense,
}

impl Classifier {
    fn fit(examples: &[(usize, Vec<f32>)], width: usize) -> Self {
        let mut mean = vec![0.0; width];
        examples.iter().for_each(|(_, vector)| add_scaled(&mut mean, 1.0 / examples.len() as f32, vector));
        let centred =
            |vector: &'_ [f32]| Vec::from_iter((0..).zip(vector.iter().zip(&mean).map(|(a, b)| a - b)));
        let features: Sparse = examples.iter().map(|(_, vector)| centred(vector)).collect();
        let targets = examples.iter().map(|&(class, _)| [0, 1, 2].map(|one| f32::from(one == class)));
        let weights = ridge(&features, width, &Dense::from_rows(3, targets), PENALTY).transposed();
        Self { mean, weights }
    }

    /// The log-probability of each sentiment, less a constant.
    fn scores(&self, vector: &[f32]) -> [f32; 3] {
        let score = |row: &[f32]| SHARPNESS * (dot(row, vector) - dot(row, &self.mean)) as f32;
        [0, 1, 2].map(|class| score(self.weights.row(class)))
    }
}

fn reading([negative, neutral, positive]: [f32; 3], neutral_offset: f32) -> Reading {
    let polarity = positive - negative;
    let polar = positive.max(negative) + libm::log1pf(libm::expf(-polarity.abs()));
    Reading { polarity, subjectivity: polar - neutral + neutral_offset, is_readable: true }
}

#[cfg(test)]
mod tests {
    use tm_corpus::{Corpus, Lexicon};

    use super::*;
    use crate::{Evidence, Sentiment, Settings};

    const AXES: [[f32; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

    /// The readings of three German posts, after an encoder that gives each sentiment an axis.
    fn readings(is_multilingual: bool) -> Vec<Option<Sentiment>> {
        let axis = |(place, (section, _))| match section {
            FOREIGN if is_multilingual => 2 * (place % 2),
            FOREIGN => 1,
            sentiment => sentiment,
        };
        let anchors: Vec<_> = anchors().enumerate().map(|anchor| &AXES[axis(anchor)][..]).collect();
        let teacher = Teacher::new(&anchors, AXES.iter().map(|axis| &axis[..]).enumerate()).unwrap();
        let texts =
            ["das Essen ist nicht frisch", "der Zug ist um fünf da", "ich mag die Berge und das Meer"];
        let corpus = Corpus::builder().min_count(1).build(texts).unwrap();
        let (evidence, _) =
            Evidence::learn_with(&corpus, &Lexicon::vader(), &Settings::default(), &[], &teacher).unwrap();
        let readings = corpus.posts().map(|post| evidence.read(post.terms()));
        readings.map(|reading| reading.is_readable.then(|| reading.sentiment())).collect()
    }

    #[test]
    fn only_an_encoder_that_knows_other_languages_teaches_them() {
        assert_eq!(readings(true), Sentiment::ALL.map(Some));
        assert_eq!(readings(false), [None; 3]);
    }

    #[test]
    fn vectors_that_do_not_go_together_are_refused() {
        let anchors = vec![&AXES[0][..]; anchors().count()];
        assert_eq!(Teacher::new(&anchors[1..], []), Err(Error::Vectors));
        assert_eq!(Teacher::new(&[], []), Err(Error::Vectors));
        assert_eq!(Teacher::new(&anchors, [(0, &[1.0][..])]), Err(Error::Vectors));
    }
}
