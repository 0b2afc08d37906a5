//! Which parameters go together.

use tm_gibbs::{Grain, MAX_COMPONENTS};

use super::{Origin, Params};
use crate::config::{ModelConfig, SentimentPrior, TrainingConfig};
use crate::{Error, Model, SentimentOrder, Site};

const MAX_THREADS: usize = 1024;

impl Params {
    /// Checks what can be checked without a corpus. Training does so too.
    ///
    /// # Errors
    /// With the first parameter that is wrong.
    pub fn check(&self) -> Result<(), Error> {
        let ModelConfig { ref definition, topics, labels, sentiment, background, .. } = self.config;
        let family = &definition.name;
        let TrainingConfig { samples, priors, concentration, .. } = self.training;
        Error::unless((1..=MAX_COMPONENTS).contains(&topics.saturating_mul(labels)), || match labels {
            1 => format!("the number of topics must be from 1 to {MAX_COMPONENTS}, not {topics}"),
            _ => format!(
                "topics times sentiments must be from 1 to {MAX_COMPONENTS}, not {topics} times {labels}"
            ),
        })?;
        Error::unless(
            definition.sentiment.is_some()
                || labels == 1 && self.lexicon.is_none() && sentiment == SentimentPrior::None,
            || format!("{family} has no sentiment: choose mstm, jst or asum"),
        )?;
        Error::unless(
            matches!(sentiment, SentimentPrior::Evidence { .. } | SentimentPrior::AfterTopics)
                || self.known_sentiments.is_empty(),
            || "only mstm, jst and asum with the default parameters learn from known sentiments".into(),
        )?;
        let teaches_sentiment =
            self.vectors.as_ref().is_some_and(|vectors| *vectors.teacher() != Default::default())
                && matches!(sentiment, SentimentPrior::Evidence { .. } | SentimentPrior::AfterTopics)
                && self.origin.model().is_none();
        Error::unless(self.vectors.is_none() || self.searches() || teaches_sentiment, || {
            "vectors teach topics only to a new model with one topic a post, such as mstm, with the default parameters \
             and no fixed number of sweeps".into()
        })?;
        if let SentimentPrior::Evidence { strength } = sentiment {
            Error::unless((1.0..=1e3).contains(&strength), || {
                format!("the strength of the evidence must be from 1 to 1000, not {strength}")
            })?;
        }
        let is_plain = !definition.hashtags_apart && definition.sentiment != Some(SentimentOrder::TopicFirst);
        Error::unless(is_plain || definition.site != Site::Token, || {
            format!(
                "{family} has Site::Token, which goes with neither hashtags apart nor SentimentOrder::TopicFirst"
            )
        })?;
        Error::unless(background.is_none() || definition.grain() == Grain::Bag, || {
            format!("{family} has no background")
        })?;
        Error::unless((1..=1000).contains(&samples), || {
            format!("samples must be from 1 to 1000, not {samples}")
        })?;
        Error::unless(priors.is_none_or(|priors| priors.every > 0), || {
            "priors cannot be fitted every 0 sweeps".into()
        })?;
        Error::unless(!definition.hierarchical || (1e-6..=1e6).contains(&concentration), || {
            format!("the concentration must be from 1e-6 to 1e6, not {concentration}")
        })?;
        Error::unless(self.threads.is_none_or(|threads| (1..=MAX_THREADS).contains(&threads)), || {
            format!("the number of threads must be from 1 to {MAX_THREADS}")
        })?;
        let keep = if let Origin::Updating { keep, .. } = self.origin { Some(keep) } else { None };
        Error::unless(keep.is_none_or(|keep| (0.0..=1.0).contains(&keep)), || {
            "the share to keep must be from 0 to 1".into()
        })?;
        Error::unless(keep.is_some() || self.new_topics == 0, || "only an update adds topics".into())?;
        Error::unless(!self.chooses_topics || self.origin.model().is_none(), || {
            "a trained model has its number of topics".into()
        })?;
        let unchanged = |model: &Model| {
            *model.config() == self.config
                && self.lexicon.is_none()
                && self.priors == definition.clone().paper(topics).priors
                && self.grammar == tm_sentiment::Settings::default()
        };
        Error::unless(self.origin.model().is_none_or(unchanged), || {
            "a trained model keeps its documents, sentiments, background, lexicon and priors".into()
        })
    }
}
