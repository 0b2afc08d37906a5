//! The likelihood of held-out posts.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;

use super::Model;
use crate::dictionary::{Codes, Encoded};
use crate::{Error, Site};

const PARTICLES: usize = 32;
/// Posts are summed in runs of a fixed length, so that the sum does not depend on the threads.
const POSTS_A_RUN: usize = 512;

/// How probable some posts are under a model. The evidence of sentiment is no part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Likelihood {
    /// The natural log of the probability of the tokens that were scored.
    pub log_likelihood: f64,
    /// The words and hashtags that were scored.
    pub tokens: u64,
    /// Those left out because the model does not know them.
    pub unknown_tokens: u64,
    /// How many particles went left to right through each post, or `None` if the value is exact.
    pub particles: Option<usize>,
}

impl Likelihood {
    /// The perplexity, if any token was scored.
    pub fn perplexity(&self) -> Option<f64> {
        (self.tokens > 0).then(|| libm::exp(-self.log_likelihood / self.tokens as f64))
    }

    fn plus(self, other: Self) -> Self {
        Self {
            log_likelihood: self.log_likelihood + other.log_likelihood,
            tokens: self.tokens + other.tokens,
            unknown_tokens: self.unknown_tokens + other.unknown_tokens,
            ..self
        }
    }
}

impl Model {
    /// The likelihood of every post of a corpus, each by itself.
    ///
    /// It is exact where a post has one topic, and otherwise estimated with 32 particles. Where the author is the
    /// document, a post starts from its author's training counts; elsewhere, from the prior.
    ///
    /// # Errors
    /// If the posts were [not cleaned](Error::OtherCleanup) as the model's were.
    pub fn likelihood(&self, posts: &Corpus) -> Result<Likelihood, Error> {
        self.likelihood_with(posts, PARTICLES, 0)
    }

    /// The same with another number of particles, up to 4,096, and another seed.
    ///
    /// # Errors
    /// As [`likelihood`](Self::likelihood), or if `particles` is out of range.
    pub fn likelihood_with(&self, posts: &Corpus, particles: usize, seed: u64) -> Result<Likelihood, Error> {
        self.check_cleanup(posts)?;
        Error::unless((1..=4096).contains(&particles), || {
            format!("particles must be from 1 to 4096, not {particles}")
        })?;
        let codes = Codes::new(self.dictionary(), posts);
        let contexts: Vec<_> = posts.authors().iter().map(|author| self.context(Some(author))).collect();
        let scratch = || (self.topic_estimates().inferencer(), Encoded::for_scoring(self.config()));
        let run = |(engine, encoded): &mut (tm_gibbs::Inferencer<'_>, Encoded), first: usize| {
            let mut sum = Likelihood::default();
            for post in posts.posts().skip(first).take(POSTS_A_RUN) {
                encoded.fill(codes.of(post));
                let (context, seed) =
                    (contexts[post.author() as usize], seed.rotate_left(32) ^ post.index() as u64);
                sum.log_likelihood += engine.log_likelihood(context, encoded.units(), particles, seed)?;
                sum.tokens += encoded.known as u64;
                sum.unknown_tokens += encoded.unknown as u64;
            }
            Ok(sum)
        };
        let runs = (0..posts.len()).into_par_iter().step_by(POSTS_A_RUN).map_init(scratch, run);
        let runs = runs.collect::<Result<Vec<_>, Error>>()?;
        let exact = self.config().site() == Site::Post;
        let nothing = Likelihood { particles: (!exact).then_some(particles), ..Likelihood::default() };
        Ok(runs.into_iter().fold(nothing, Likelihood::plus))
    }
}
