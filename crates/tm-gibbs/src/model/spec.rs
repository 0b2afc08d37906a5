//! What a model is, as far as the engine is concerned.

use serde::{Deserialize, Serialize};

use crate::{Error, MAX_COMPONENTS, MAX_PRIOR, MIN_PRIOR};

/// A Dirichlet-multinomial mixture, described by its priors.
///
/// Its components form a grid of topics by labels: component `label * topics + topic`.
///
/// ```
/// use tm_gibbs::{Kind, Mixing, Spec};
///
/// // The microblog topic model: 50 topics, 9,000 words and 400 hashtags.
/// let kinds = [Kind::symmetric(9_000, 0.05), Kind::symmetric(400, 0.05)];
/// let mtm = Spec::bags(Mixing::symmetric(50, 1.0), kinds).kind_prior([5.0, 5.0]);
/// assert_eq!(mtm.mixing.components(), 50);
/// ```
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spec {
    /// What takes one component.
    pub grain: Grain,
    /// How a group chooses components.
    pub mixing: Mixing,
    /// The kinds of token, each with its own vocabulary.
    pub kinds: Vec<Kind>,
    /// The prior on each component's proportions of the kinds. Without one, kinds say nothing of components.
    pub kind_prior: Option<Vec<f64>>,
    /// If set, a token of the first kind may come from one background distribution instead of its unit's
    /// component, and this is the symmetric Beta prior on how often.
    pub background: Option<f64>,
}

/// What takes one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Grain {
    /// A whole unit, such as a post or a sentence.
    Bag,
    /// Each token.
    Token,
}

/// How a group chooses components.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Mixing {
    /// Each group has proportions of topics, and there is one label.
    Topic {
        /// The prior on a group's topics.
        alpha: Vec<f64>,
    },
    /// Each group has proportions of topics, and each topic has proportions of labels.
    TopicThenLabel {
        /// The prior on a group's topics.
        alpha: Vec<f64>,
        /// The prior on a topic's labels.
        lambda: Vec<f64>,
    },
    /// Each group has proportions of labels, and of topics within each label.
    LabelThenTopic {
        /// The prior on a group's labels.
        gamma: Vec<f64>,
        /// The prior on a group's topics within a label, by component.
        alpha: Vec<f64>,
    },
}

/// One kind of token, such as words or hashtags.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Kind {
    /// Each token's prior. Its length is the size of the vocabulary.
    pub prior: Vec<f64>,
    /// Tokens whose prior differs between components. A token is in at most one.
    pub leanings: Vec<Leaning>,
}

/// Tokens that lean towards some components, as lexicon words and seed words do.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Leaning {
    /// The tokens' ids.
    pub tokens: Vec<u32>,
    /// What their prior is multiplied by in each component.
    pub factors: Vec<f64>,
}

impl Spec {
    /// A model in which each unit takes one component.
    pub fn bags(mixing: Mixing, kinds: impl Into<Vec<Kind>>) -> Self {
        Self { grain: Grain::Bag, mixing, kinds: kinds.into(), kind_prior: None, background: None }
    }

    /// A model in which each token takes one component.
    pub fn tokens(mixing: Mixing, kind: Kind) -> Self {
        Self { grain: Grain::Token, ..Self::bags(mixing, [kind]) }
    }

    /// Gives each component its own proportions of the kinds.
    #[must_use]
    pub fn kind_prior(self, prior: impl Into<Vec<f64>>) -> Self {
        Self { kind_prior: Some(prior.into()), ..self }
    }

    /// Lets tokens of the first kind come from a background distribution.
    #[must_use]
    pub fn background(self, prior: f64) -> Self {
        Self { background: Some(prior), ..self }
    }

    /// Columns of the token table: the components, then the background if there is one.
    pub(crate) fn columns(&self) -> usize {
        self.mixing.components() + usize::from(self.background.is_some())
    }

    /// The token table's first row for each kind, then its number of rows.
    pub(crate) fn first_rows(&self) -> Vec<usize> {
        let mut rows = vec![0];
        for kind in &self.kinds {
            rows.push(rows[rows.len() - 1] + kind.prior.len());
        }
        rows
    }

    /// Whether two valid models differ in nothing but the values of their priors.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let shape = |spec: &Self| {
            let mixing = (std::mem::discriminant(&spec.mixing), spec.mixing.topics(), spec.mixing.labels());
            (spec.grain, mixing, spec.first_rows(), spec.kind_prior.is_some(), spec.background.is_some())
        };
        shape(self) == shape(other)
    }

    /// Checks that the parts fit together and that every prior is in range.
    ///
    /// # Errors
    /// With the first thing that is wrong.
    pub fn validate(&self) -> Result<(), Error> {
        self.mixing.validate()?;
        ensure(!self.kinds.is_empty(), "there must be a kind of token")?;
        self.kinds.iter().try_for_each(|kind| kind.validate(self.mixing.components()))?;
        if let Some(prior) = &self.kind_prior {
            ensure(prior.len() == self.kinds.len(), "the kind prior needs one value for each kind")?;
            check_prior("on kinds of token", prior)?;
        }
        check_prior("on the background", self.background.as_slice())?;
        let plain = self.kinds.len() == 1
            && self.kind_prior.is_none()
            && self.background.is_none()
            && !matches!(self.mixing, Mixing::TopicThenLabel { .. });
        ensure(
            self.grain == Grain::Bag || plain,
            "a model of tokens has one kind, no background, and chooses labels before topics",
        )
    }
}

impl Mixing {
    /// [`Mixing::Topic`] with the same prior for every topic.
    pub fn symmetric(topics: usize, alpha: f64) -> Self {
        Self::Topic { alpha: vec![alpha; topics] }
    }

    /// The number of topics.
    #[inline]
    pub fn topics(&self) -> usize {
        match self {
            Self::Topic { alpha } | Self::TopicThenLabel { alpha, .. } => alpha.len(),
            Self::LabelThenTopic { gamma, alpha } => alpha.len() / gamma.len().max(1),
        }
    }

    /// The number of labels.
    #[inline]
    pub fn labels(&self) -> usize {
        self.label_prior().map_or(1, <[f64]>::len)
    }

    /// Lambda or gamma, in a model that has labels.
    #[inline]
    pub fn label_prior(&self) -> Option<&[f64]> {
        match self {
            Self::Topic { .. } => None,
            Self::TopicThenLabel { lambda: prior, .. } | Self::LabelThenTopic { gamma: prior, .. } => {
                Some(prior)
            }
        }
    }

    /// Topics times labels.
    #[inline]
    pub fn components(&self) -> usize {
        self.topics() * self.labels()
    }

    /// The prior on what a group counts: topics, or components where labels come first.
    #[inline]
    pub fn alpha(&self) -> &[f64] {
        let (Self::Topic { alpha } | Self::TopicThenLabel { alpha, .. } | Self::LabelThenTopic { alpha, .. }) =
            self;
        alpha
    }

    /// The same, to change.
    pub fn alpha_mut(&mut self) -> &mut [f64] {
        let (Self::Topic { alpha } | Self::TopicThenLabel { alpha, .. } | Self::LabelThenTopic { alpha, .. }) =
            self;
        alpha
    }

    /// The column in which a group counts `component`.
    #[inline]
    pub(crate) fn column(&self, component: usize) -> usize {
        match self {
            Self::TopicThenLabel { alpha, .. } => (component as u32 % alpha.len() as u32) as usize,
            _ => component,
        }
    }

    fn validate(&self) -> Result<(), Error> {
        if !(1..=MAX_COMPONENTS).contains(&self.components()) {
            return Err(Error::Components(self.components()));
        }
        check_prior("alpha", self.alpha())?;
        check_prior("on labels", self.label_prior().unwrap_or_default())?;
        ensure(
            self.alpha().len().is_multiple_of(self.topics()) && self.alpha().len() <= self.components(),
            "alpha needs one value for each label and topic",
        )
    }
}

impl Kind {
    /// A vocabulary of `size` tokens with the same prior.
    pub fn symmetric(size: usize, prior: f64) -> Self {
        Self { prior: vec![prior; size], leanings: Vec::new() }
    }

    /// A function from a token to its leaning factors, if it has any.
    pub(crate) fn factors<'a>(&'a self) -> impl Fn(usize) -> Option<&'a [f64]> + Sync {
        let mut leaning_of = vec![u32::MAX; if self.leanings.is_empty() { 0 } else { self.prior.len() }];
        for (at, leaning) in (0..).zip(&self.leanings) {
            leaning.tokens.iter().for_each(|&token| leaning_of[token as usize] = at);
        }
        move |token| self.leanings.get(*leaning_of.get(token)? as usize).map(|leaning| &leaning.factors[..])
    }

    /// The prior summed over the vocabulary, for each of `columns`. The background has no leanings.
    pub(crate) fn prior_sums(&self, columns: usize) -> Vec<f64> {
        let factors = self.factors();
        let even = self.prior.iter().enumerate().filter(|&(token, _)| factors(token).is_none());
        let mut sums = vec![even.map(|(_, prior)| prior).sum(); columns];
        for leaning in &self.leanings {
            let mass: f64 = leaning.tokens.iter().map(|&token| self.prior[token as usize]).sum();
            for (column, sum) in sums.iter_mut().enumerate() {
                *sum += mass * factor(Some(&leaning.factors), column);
            }
        }
        sums
    }

    fn validate(&self, components: usize) -> Result<(), Error> {
        check_prior("on tokens", &self.prior)?;
        let mut leans = vec![false; self.prior.len()];
        for leaning in &self.leanings {
            ensure(leaning.factors.len() == components, "a leaning needs one factor for each component")?;
            check_prior("of a leaning", &leaning.factors)?;
            for &token in &leaning.tokens {
                let leans =
                    leans.get_mut(token as usize).ok_or(Error::Spec("a leaning has an unknown token"))?;
                ensure(!std::mem::replace(leans, true), "a token is in two leanings")?;
            }
        }
        Ok(())
    }
}

/// A token's leaning factor in `column`.
#[inline]
pub(crate) fn factor(factors: Option<&[f64]>, column: usize) -> f64 {
    factors.and_then(|factors| factors.get(column)).copied().unwrap_or(1.0)
}

pub(crate) fn ensure(holds: bool, problem: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Spec(problem)) }
}

pub(crate) fn check_prior(name: &'static str, values: &[f64]) -> Result<(), Error> {
    match values.iter().find(|value| !(MIN_PRIOR..=MAX_PRIOR).contains(*value)) {
        Some(&value) => Err(Error::Prior { name, value }),
        None => Ok(()),
    }
}
