//! The flags that say how long a run is, and what it learns of the priors.

use clap::{Args, ValueEnum, value_parser};
use tm_models::{Lda, Learn, Learning, Params, PriorLearning, Schedule};

use super::with;

/// How a run goes. An update can be given other settings.
#[derive(Args)]
#[command(next_help_heading = "Training")]
pub struct TrainingArgs {
    /// Make exactly so many sweeps [default: until the likelihood levels off]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    sweeps: Option<u64>,
    /// Average the estimates over so many of the last states
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1000))]
    samples: Option<u64>,
    /// When a sweep applies its moves [default: exact on small corpora, blocked on the rest]
    #[arg(long, value_name = "NAME")]
    schedule: Option<Moves>,
    /// Learn no prior
    #[arg(long, conflicts_with_all = ["learn", "learn_after", "learn_every"])]
    fixed_priors: bool,
    /// Learn only these priors, separated by commas. A scale is one factor for all of a prior's values
    #[arg(long, value_name = "PRIORS", value_delimiter = ',')]
    learn: Vec<Learned>,
    /// Fit the priors first after this sweep
    #[arg(long, value_name = "N")]
    learn_after: Option<u64>,
    /// Fit them again every so many sweeps
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    learn_every: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Moves {
    /// After every draw: sequential Gibbs sampling, on one thread
    Exact,
    /// After each block of posts, which all threads share
    Blocked,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Learned {
    Alpha,
    AlphaScale,
    Beta,
    BetaScale,
    KindPrior,
    SentimentPrior,
}

impl TrainingArgs {
    /// `params`, with the training that the flags say.
    pub fn apply(&self, params: Params) -> Params {
        let params = with(params, self.sweeps, Params::sweeps);
        let params = with(params, self.samples, Params::samples);
        let params = with(params, self.schedule, |params, moves| match moves {
            Moves::Exact => params.schedule(Schedule::Exact),
            Moves::Blocked => params.schedule(Schedule::Blocked),
        });
        let learning = self.prior_learning(&params);
        if self.fixed_priors { params.fixed_priors() } else { with(params, learning, Params::learn_priors) }
    }

    fn prior_learning(&self, params: &Params) -> Option<PriorLearning> {
        if self.learn.is_empty() && self.learn_after.or(self.learn_every).is_none() {
            return None;
        }
        // The published settings mostly learn nothing, and so have no schedule to change.
        let usual = params.prior_learning().or_else(|| Lda::params(1).prior_learning())?;
        let mut learning = if self.learn.is_empty() { usual.learning } else { Learning::default() };
        for learned in &self.learn {
            match learned {
                Learned::Alpha => learning.alpha = Learn::Each,
                Learned::AlphaScale => learning.alpha = Learn::Scale,
                Learned::Beta => learning.tokens = Learn::Each,
                Learned::BetaScale => learning.tokens = Learn::Scale,
                Learned::KindPrior => learning.kinds = Learn::Each,
                Learned::SentimentPrior => learning.labels = Learn::Each,
            }
        }
        let (after, every) =
            (self.learn_after.unwrap_or(usual.after), self.learn_every.unwrap_or(usual.every));
        Some(PriorLearning { learning, after, every })
    }
}
