use serde::{Deserialize, Serialize};
use tm_corpus::{Cleaner, Scratch, Term};

use crate::context::Context;
use crate::methods::Fitted;
use crate::{Error, Target, Usage, UsageModel, UsimParams, target};

/// A fitted model of how some words are used. Ask it through [`UsageModel`].
///
/// ```
/// use tm_usim::{Target, Usage, UsageModel, Usim};
///
/// let posts = ["cold beer and wine at the bar", "a bar of dark chocolate with nuts"];
/// let corpus = tm_corpus::Corpus::from_texts(posts.repeat(10))?;
/// let model = Usim::params().fit(&corpus, &[Target::new("bar")])?;
///
/// let both = Usage::new("bar", "beer at the bar, and after that I had a bar of chocolate");
/// let snack = Usage::new("bar", "dark chocolate bars");
/// assert!(model.compare_usages(both.nth(1), snack)?.cosine > model.compare_usages(both, snack)?.cosine);
/// # Ok::<(), tm_usim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Usim(Parts);

/// What is saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Parts {
    cleaner: Cleaner,
    /// In the order of their lemmas, as `fitted` numbers them.
    targets: Vec<Target>,
    /// The lemmas with too little background, in order, and how many posts use each.
    lacking: Vec<(String, usize)>,
    fitted: Fitted,
}

impl Usim {
    /// The default settings.
    pub fn params() -> UsimParams {
        UsimParams::default()
    }

    pub(crate) fn new(
        cleaner: Cleaner,
        targets: Vec<Target>,
        lacking: Vec<(String, usize)>,
        fitted: Fitted,
    ) -> Self {
        Self(Parts { cleaner, targets, lacking, fitted })
    }

    /// The targets that had enough background, in the order of their lemmas.
    pub fn targets(&self) -> &[Target] {
        &self.0.targets
    }

    fn number(&self, lemma: &str) -> Result<usize, Error> {
        let (lemma, Parts { targets, lacking, .. }) = (target::key(lemma), &self.0);
        targets.binary_search_by(|target| target.lemma().cmp(&lemma)).map_err(|_| {
            match lacking.binary_search_by(|(name, _)| name.cmp(&lemma)) {
                Ok(at) => Error::TooLittleBackground { lemma, posts: lacking[at].1 },
                Err(_) => Error::UnknownLemma(lemma),
            }
        })
    }
}

impl UsageModel for Usim {
    fn vector(&self, Usage { lemma, text, occurrence }: Usage) -> Result<Vec<f32>, Error> {
        let number = self.number(lemma)?;
        let (target, mut scratch) = (&self.0.targets[number], Scratch::default());
        let terms: Vec<Term> = self.0.cleaner.clean(text, &mut scratch).collect();
        let positions = (0..terms.len()).filter(|&at| target.matches(terms[at].text));
        let position = positions.clone().nth(occurrence).ok_or_else(|| match positions.count() {
            0 => Error::TargetAbsent { lemma: lemma.into(), beginning: text.chars().take(40).collect() },
            found => Error::NoSuchOccurrence { lemma: lemma.into(), occurrence, found },
        })?;
        Ok(self.0.fitted.embedding().vector(number, &Context::new(target, &terms, position)))
    }
}
