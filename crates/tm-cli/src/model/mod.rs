//! The flags that say what a model is and how it is trained.

mod training;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use tm_corpus::Lexicon;
use tm_gibbs::{MAX_COMPONENTS, MAX_PRIOR, MIN_PRIOR};
use tm_models::{Document, Family, Params};

pub use training::TrainingArgs;

/// Parses the name of a model. Help and completions list them.
pub fn family_parser() -> impl TypedValueParser<Value = Family> {
    PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name())).try_map(|name| name.parse())
}

/// Parses a number of topics or of sentiments.
pub fn count_parser() -> impl TypedValueParser<Value = usize> {
    value_parser!(u16).range(1..=MAX_COMPONENTS as i64).map(usize::from)
}

/// All of a model's parameters but its family, its number of topics and its seed.
#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// The settings that the other flags change
    #[arg(long, value_name = "NAME", default_value = "default")]
    preset: Preset,
    /// What has its own proportions of topics [default: as the model was published]
    #[arg(long, value_name = "WHAT")]
    document: Option<Pooling>,
    /// Steer a topic towards these words or hashtags, separated by commas. The first use of the flag steers
    /// topic 0, the next topic 1, and so on
    #[arg(long, value_name = "WORDS")]
    pub seed_words: Vec<String>,
    /// Let common words come from a background instead of a topic. Not for lda, jst or hdp
    #[arg(long)]
    background: bool,
    /// Use no background, even where the model has one by default
    #[arg(long, conflicts_with = "background")]
    no_background: bool,
    #[command(flatten)]
    training: TrainingArgs,
    #[command(flatten)]
    priors: PriorArgs,
    #[command(flatten)]
    sentiment: SentimentArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Preset {
    /// Learned priors, as many sweeps as it takes, and sentiment that follows the evidence
    Default,
    /// What the model's authors published
    Paper,
}

#[derive(Clone, Copy, ValueEnum)]
enum Pooling {
    Post,
    Author,
    Hashtag,
    Corpus,
}

/// The priors that training starts from.
#[derive(Args)]
#[command(next_help_heading = "Priors (where learning starts; with --fixed-priors they stay)")]
struct PriorArgs {
    /// On a document's topics: one value, or one for each topic, separated by commas
    #[arg(long, value_name = "X", value_delimiter = ',', value_parser = parse_prior, allow_negative_numbers = true)]
    alpha: Vec<f64>,
    /// On a topic's words
    #[arg(long, value_name = "X", value_parser = parse_prior, allow_negative_numbers = true)]
    beta: Option<f64>,
    /// On a topic's hashtags [default: as --beta]
    #[arg(long, value_name = "X", value_parser = parse_prior)]
    epsilon: Option<f64>,
    /// In mtm and mstm, on a topic's proportions of words and hashtags: one value or two
    #[arg(long, value_name = "X", value_delimiter = ',', value_parser = parse_prior)]
    kind_prior: Vec<f64>,
    /// On sentiments, where they are sampled: one value, or one for each from negative to positive
    #[arg(long, value_name = "X", value_delimiter = ',', value_parser = parse_prior)]
    sentiment_prior: Vec<f64>,
    /// In hdp, how readily it uses more topics [default: 1]
    #[arg(long, value_name = "X", value_parser = parse_prior)]
    concentration: Option<f64>,
}

fn parse_prior(text: &str) -> Result<f64, String> {
    let prior = text.trim().parse().ok().filter(|prior| (MIN_PRIOR..=MAX_PRIOR).contains(prior));
    prior.ok_or_else(|| format!("give a number from {MIN_PRIOR:e} to {MAX_PRIOR:e}"))
}

/// Where sentiment comes from.
#[derive(Args)]
#[command(next_help_heading = "Sentiment")]
struct SentimentArgs {
    /// A lexicon in place of the built-in English words: a word and a score on each line, the MPQA file, or a
    /// folder with two word lists
    #[arg(long, value_name = "FILE")]
    lexicon: Option<PathBuf>,
    /// A list of positive words, one a line. With --negative-words it is the lexicon
    #[arg(long, value_name = "FILE", requires = "negative_words", conflicts_with = "lexicon")]
    positive_words: Option<PathBuf>,
    /// A list of negative words
    #[arg(long, value_name = "FILE", requires = "positive_words")]
    negative_words: Option<PathBuf>,
    /// The words that negate, separated by commas, in place of "not" and its like
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    negators: Option<Vec<String>>,
    /// The words that strengthen, in place of "very" and its like
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    intensifiers: Option<Vec<String>>,
    /// The words that mark a contrast, in place of "but" and "however"
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    contrasts: Option<Vec<String>>,
    /// The number of labels: the first is negative, the last positive, any others neutral [default: 3, or 2 with
    /// --preset paper]
    #[arg(long, value_name = "N", value_parser = count_parser())]
    sentiments: Option<usize>,
    /// Sample topics and sentiments together, with a post's evidence weighing so much against the topics' words, from
    /// 1 to 1000 [default: sentiment has no say in topics]
    #[arg(long, value_name = "X")]
    evidence_strength: Option<f32>,
}

impl ModelArgs {
    /// Reads the lexicon, and refuses a flag that would mean nothing to any of `families`.
    pub fn recipe(&self, families: &[Family]) -> Result<Recipe<'_>> {
        let Self { priors, sentiment, .. } = self;
        let refuse = |suits: &dyn Fn(Family) -> bool, needs: &str, flags: &[(&str, bool)]| match flags
            .iter()
            .find(|(_, is_given)| *is_given)
        {
            Some((flag, _)) if !families.iter().copied().any(suits) => bail!("{flag} needs {needs}"),
            _ => Ok(()),
        };
        let of_sentiment = [
            ("--lexicon", sentiment.lexicon.is_some()),
            ("--positive-words", sentiment.positive_words.is_some()),
            ("--sentiments", sentiment.sentiments.is_some()),
            ("--sentiment-prior", !priors.sentiment_prior.is_empty()),
        ];
        let of_evidence = [
            ("--negators", sentiment.negators.is_some()),
            ("--intensifiers", sentiment.intensifiers.is_some()),
            ("--contrasts", sentiment.contrasts.is_some()),
            ("--evidence-strength", sentiment.evidence_strength.is_some()),
        ];
        let of_kinds = [("--kind-prior", !priors.kind_prior.is_empty())];
        let of_hdp = [("--concentration", priors.concentration.is_some())];
        refuse(&Family::has_sentiment, "--model mstm, jst or asum", &of_sentiment)?;
        refuse(&|family| self.follows_evidence(family), WITH_EVIDENCE, &of_evidence)?;
        refuse(&Family::keeps_hashtags_apart, "--model mtm or mstm", &of_kinds)?;
        refuse(&|family| family == Family::Hdp, "--model hdp", &of_hdp)?;

        let lexicon = match (&sentiment.lexicon, &sentiment.positive_words, &sentiment.negative_words) {
            (Some(path), ..) => Some(Lexicon::from_path(path)?),
            (_, Some(positive), Some(negative)) => Some(Lexicon::from_word_lists(positive, negative)?),
            _ => None,
        };
        Ok(Recipe { args: self, lexicon })
    }

    /// Whether a model of `family` would weigh the evidence of each post's sentiment.
    pub fn follows_evidence(&self, family: Family) -> bool {
        family.has_sentiment() && self.preset != Preset::Paper
    }

    /// The files that the flags name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let SentimentArgs { lexicon, positive_words, negative_words, .. } = &self.sentiment;
        [lexicon, positive_words, negative_words].into_iter().flatten()
    }
}

/// What it takes for a model to weigh the evidence of each post's sentiment.
pub const WITH_EVIDENCE: &str = "a model trained with --model mstm, jst or asum, and without --preset paper";

/// [`ModelArgs`] that have been checked, with their lexicon.
pub struct Recipe<'a> {
    args: &'a ModelArgs,
    lexicon: Option<Lexicon>,
}

impl Recipe<'_> {
    /// The parameters of one model. Flags of sentiment pass over a family that has none.
    pub fn params(&self, family: Family, topics: usize) -> Params {
        let ModelArgs { preset, document, seed_words, background, no_background, training, priors, .. } =
            self.args;
        let mut params = if *preset == Preset::Paper { family.paper(topics) } else { family.params(topics) };
        params = with(params, *document, |params, pooling| match pooling {
            Pooling::Post => params.document(Document::Post),
            Pooling::Author => params.document(Document::Author),
            Pooling::Hashtag => params.document(Document::Hashtag),
            Pooling::Corpus => params.document(Document::Corpus),
        });
        for (topic, words) in seed_words.iter().enumerate() {
            params = params.seed_words(topic, words.split(','));
        }
        params = with(params, (*background || *no_background).then_some(*background), Params::background);
        params = with(params, listed(&priors.alpha), Params::alpha);
        params = with(params, priors.beta, Params::beta);
        params = with(params, priors.epsilon, Params::epsilon);
        params = with(params, listed(&priors.kind_prior), Params::kind_prior);
        params = with(params, priors.concentration, Params::concentration);
        training.apply(if family.has_sentiment() { self.with_sentiment(params) } else { params })
    }

    fn with_sentiment(&self, mut params: Params) -> Params {
        let ModelArgs { sentiment, priors, .. } = self.args;
        params = with(params, self.lexicon.clone(), Params::lexicon);
        params = with(params, sentiment.sentiments, Params::sentiments);
        params = with(params, sentiment.evidence_strength, Params::evidence_strength);
        params = with(params, listed(&priors.sentiment_prior), Params::sentiment_prior);
        let english = tm_sentiment::Settings::default();
        params.grammar(tm_sentiment::Settings {
            negators: sentiment.negators.clone().unwrap_or(english.negators),
            intensifiers: sentiment.intensifiers.clone().unwrap_or(english.intensifiers),
            contrasts: sentiment.contrasts.clone().unwrap_or(english.contrasts),
        })
    }
}

/// `params` with `value` set, if a flag gave one.
pub fn with<T>(params: Params, value: Option<T>, set: impl FnOnce(Params, T) -> Params) -> Params {
    match value {
        Some(value) => set(params, value),
        None => params,
    }
}

fn listed(values: &[f64]) -> Option<Vec<f64>> {
    (!values.is_empty()).then(|| values.to_vec())
}
