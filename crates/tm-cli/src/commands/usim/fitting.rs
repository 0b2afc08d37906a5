//! The flags that say how a model of usage is fitted.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::Value;
use tm_usim::{Expansion, Method, PostFilter, Selection, Usim, UsimParams, Wtmf};

#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub struct MethodArgs {
    /// How a use becomes a vector
    #[arg(long, value_name = "NAME", ignore_case = true, default_value = "best")]
    method: MethodName,
    /// The number of topics. With --evaluate, several, separated by commas [default: 8 for lda, or else 50]
    #[arg(long, value_name = "K", value_delimiter = ',')]
    topics: Vec<usize>,
    /// WTMF's weight for the words that a post lacks. With --evaluate, several, separated by commas
    /// [default: 0.0005]
    #[arg(long, value_name = "WEIGHT", value_delimiter = ',')]
    missing_weight: Vec<f64>,
    /// Decides all that is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MethodName {
    /// Word vectors from the whole background, smoothed over each lemma's uses
    Best,
    /// LDA for each lemma
    Lda,
    /// One LDA for all lemmas
    SharedLda,
    /// HDP for each lemma, with up to --topics topics
    Hdp,
    /// Weighted textual matrix factorisation for each lemma
    Wtmf,
    /// Second-order co-occurrence for each lemma
    Cooccurrence,
}

impl MethodArgs {
    /// The parameters at each value of the method's setting, which is null if it has none.
    pub fn params(&self, selection: &Selection) -> Result<Vec<(Value, UsimParams)>> {
        use MethodName as Name;
        let has_topics = matches!(self.method, Name::Lda | Name::SharedLda | Name::Hdp);
        ensure!(has_topics || self.topics.is_empty(), "--topics needs --method lda, shared-lda or hdp");
        let has_weight = self.method == Name::Wtmf;
        ensure!(has_weight || self.missing_weight.is_empty(), "--missing-weight needs --method wtmf");
        let wtmf = |weight: f64| Method::Wtmf(Wtmf::params().missing_weight(weight as f32));
        let methods = match self.method {
            Name::Best => vec![(Value::Null, Method::Best)],
            Name::Cooccurrence => vec![(Value::Null, Method::Cooccurrence)],
            Name::Wtmf => at_each(&self.missing_weight, 0.0005, wtmf),
            Name::Lda => at_each(&self.topics, 8, |topics| Method::Lda { topics }),
            Name::SharedLda => at_each(&self.topics, 50, |topics| Method::SharedLda { topics }),
            Name::Hdp => at_each(&self.topics, 50, |max_topics| Method::Hdp { max_topics }),
        };
        let checked = |(value, method)| {
            let params = Usim::params().method(method).selection(selection.clone()).seed(self.seed);
            params.check()?;
            Ok((value, params))
        };
        methods.into_iter().map(checked).collect()
    }
}

fn at_each<T: Copy + Into<Value>>(
    given: &[T],
    default: T,
    method: impl Fn(T) -> Method,
) -> Vec<(Value, Method)> {
    let values = if given.is_empty() { &[default] } else { given };
    values.iter().map(|&value| (value.into(), method(value))).collect()
}

#[derive(clap::Args)]
#[command(next_help_heading = "Each lemma's background")]
pub struct SelectionArgs {
    /// Leave the pairs' own texts out, so that a pair's result depends on the other pairs' lemmas at most
    #[arg(long)]
    pub no_pair_texts: bool,
    /// Take only the posts that use the lemma as a noun
    #[arg(long)]
    nouns_only: bool,
    /// Take only the posts with four content words, and 70% of their words in this list
    #[arg(long, value_name = "FILE")]
    pub word_list: Option<PathBuf>,
    /// Take a random sample if more posts use the lemma
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    max_posts: usize,
    /// Add 4% more posts
    #[arg(long, value_name = "HOW")]
    expand: Option<Expand>,
    /// The medium frequency of a hashtag: uses an hour if posts have times [default: 10 35], or else in all
    /// [default: 10 500]
    #[arg(long, num_args = 2, value_names = ["LOW", "HIGH"], requires = "expand", action = clap::ArgAction::Set)]
    hashtag_band: Vec<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Expand {
    /// Posts that share a hashtag of medium frequency with the lemma's
    Hashtags,
    /// As many random posts, as a control
    Random,
}

impl SelectionArgs {
    pub fn expands(&self) -> bool {
        self.expand.is_some()
    }

    pub fn selection(&self) -> Result<Selection> {
        let expansion = self.expand.map_or(Expansion::None, |expand| match expand {
            Expand::Hashtags => Expansion::Hashtags,
            Expand::Random => Expansion::Random,
        });
        let mut selection =
            Selection::default().nouns_only(self.nouns_only).max_posts(self.max_posts).expansion(expansion);
        if let Some(path) = &self.word_list {
            let words = fs::read_to_string(path).with_context(|| path.display().to_string())?;
            selection =
                selection.filter(PostFilter::new(words.trim_start_matches('\u{feff}').split_whitespace()));
        }
        if let [low, high] = self.hashtag_band[..] {
            selection = selection.uses_an_hour(low..=high).uses(low.ceil() as u64..=high as u64);
        }
        Ok(selection)
    }
}
