use rayon::prelude::*;
use tm_corpus::Corpus;

use crate::methods::{Fitted, Uses, hdp, lda};
use crate::{Error, Selection, Target, Usim, WtmfParams};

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
    method: Method,
    seed: u64,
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
        self.check()?;
        let mut targets = targets.to_vec();
        targets.sort_by(|a, b| a.lemma().cmp(b.lemma()));
        targets.dedup_by(|a, b| a.lemma() == b.lemma());
        let backgrounds = self.selection.backgrounds(corpus, &targets, self.seed)?;

        let selection = &self.selection;
        let uses = targets.into_par_iter().zip(backgrounds).map(|(target, background)| Uses {
            target: target.cleaned(corpus.cleaner()),
            background,
            corpus,
            selection,
        });
        let (ready, lacking): (Vec<_>, Vec<_>) = uses.partition(|uses| uses.are_enough_for(self.method));
        let fitted = Fitted::new(self.method, self.seed, corpus, &ready)?;
        let size = |uses: Uses<'_>| (uses.target.lemma().to_owned(), uses.background.original.len());
        let lacking = lacking.into_iter().map(size).collect();
        Ok(Usim::new(
            corpus.cleaner().clone(),
            ready.into_iter().map(|uses| uses.target).collect(),
            lacking,
            fitted,
        ))
    }

    /// Checks the settings, which [`fit`](Self::fit) does too, without waiting for a corpus.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        self.selection.check()?;
        match self.method {
            Method::Best | Method::Cooccurrence => Ok(()),
            Method::Wtmf(wtmf) => wtmf.check(),
            Method::Lda { topics } | Method::SharedLda { topics } => Ok(lda(topics).check()?),
            Method::Hdp { max_topics } => Ok(hdp(max_topics).check()?),
        }
    }
}
