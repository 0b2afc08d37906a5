use std::collections::HashSet;

use rayon::prelude::*;
use tm_corpus::Corpus;

use crate::context::Context;
use crate::methods::Fitted;
use crate::{Background, Error, Selection, Target, Usim, WtmfParams};

/// The fewest posts from which a model of a target's own is fitted.
const MIN_POSTS: usize = 10;
/// How many of a target's uses [`Method::Best`] keeps. Fitting takes time in the square of this.
const MAX_USES: usize = 2000;

/// How a use becomes a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Word vectors learned from the whole background, smoothed over the target's other uses. It agrees with
    /// people far better than the paper's methods do, and copes with rare targets.
    #[default]
    Best,
    /// The paper's baseline: second-order co-occurrence among the 10,000 most frequent words of the target's
    /// background, weighted by mutual information.
    Cooccurrence,
    /// [`Wtmf`](crate::Wtmf) for each target. [`UsimParams::seed`] replaces its seed.
    Wtmf(WtmfParams),
    /// The paper's method: LDA for each target, 800 sweeps, with the priors refitted every 20 after 200.
    Lda {
        /// The paper found 5 to 20 best.
        topics: usize,
    },
    /// The same with one model for all targets.
    SharedLda {
        /// For all targets together.
        topics: usize,
    },
    /// HDP for each target, which chooses its own number of topics.
    Hdp {
        /// The most that it may use.
        max_topics: usize,
    },
}

/// The settings of [`Usim`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct UsimParams {
    pub(crate) method: Method,
    pub(crate) seed: u64,
    selection: Selection,
}

impl UsimParams {
    /// The default is [`Method::Best`].
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Which posts each target learns from. The default is all that use it.
    pub fn selection(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// Decides all that is random. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fits the targets in parallel, on rayon's current pool. Of targets with one lemma, the first counts.
    ///
    /// A target with too little background is no error here: the model says so when it is asked about it.
    /// [`Method::Best`] needs one post that uses it; the others need ten, with a context word that repeats.
    ///
    /// # Errors
    /// If a setting is out of range, or the corpus has hardly any words.
    pub fn fit(&self, corpus: &Corpus, targets: &[Target]) -> Result<Usim, Error> {
        if let Method::Wtmf(wtmf) = self.method {
            wtmf.check()?;
        }
        let mut targets = targets.to_vec();
        targets.sort_by(|a, b| a.lemma().cmp(b.lemma()));
        targets.dedup_by(|a, b| a.lemma() == b.lemma());
        let backgrounds = self.selection.backgrounds(corpus, &targets, self.seed)?;

        let prepare = |(target, Background { original, added }): (&Target, &Background)| {
            let target = target.cleaned(corpus.cleaner());
            let context = |&post: &usize| self.selection.context(&target, corpus.post(post));
            let posts = [&original[..], added].concat();
            if self.method == Method::Best {
                let count = posts.len().min(MAX_USES);
                let evenly_spread = (0..count).map(|i| &posts[i * posts.len() / count]);
                let contexts: Vec<Context> = evenly_spread.map(context).collect();
                return (count > 0).then_some((target, contexts));
            }
            let contexts: Vec<Context> = posts.iter().map(context).collect();
            is_enough(&contexts[..original.len()]).then_some((target, contexts))
        };
        let prepared: Vec<_> = targets.par_iter().zip(&backgrounds).map(prepare).collect();
        let (mut ready, mut lacking) = (Vec::new(), Vec::new());
        for ((target, background), prepared) in targets.iter().zip(&backgrounds).zip(prepared) {
            match prepared {
                Some(prepared) => ready.push(prepared),
                None => lacking.push((target.lemma().to_owned(), background.original.len())),
            }
        }
        let fitted = Fitted::new(self, corpus, &ready)?;
        let targets = ready.into_iter().map(|(target, _)| target).collect();
        Ok(Usim::new(corpus.cleaner().clone(), targets, lacking, fitted))
    }
}

fn is_enough(uses: &[Context]) -> bool {
    let mut seen = HashSet::new();
    uses.len() >= MIN_POSTS && uses.iter().flat_map(Context::content_words).any(|word| !seen.insert(word))
}
