//! What the page's scripts read. Tuples and rounded numbers keep it small.

use rayon::prelude::*;
use serde::Serialize;
use tm_models::{Entry, Listing, Polarity, Sentiment, Wording};

use super::privacy::Names;
use super::{MAX_PERIODS, PageOptions, map};
use crate::label::label;
use crate::ranking::highest;
use crate::{Burst, Error, Example, Group, Moment, Neighbour, Period, Report, Tally, TopicProfile, Trends};

const WORDS: usize = 12;
const HASHTAGS: usize = 8;
const WORDS_A_SENTIMENT: usize = 10;
const HASHTAGS_A_SENTIMENT: usize = 4;
/// With many topics, each gets fewer examples, so that there are about so many in all.
const EXAMPLES: usize = 3_000;
const EXAMPLE_CHARS: usize = 400;
const GROUPS: usize = 12;
const BURSTS: usize = 1_000;
const SPAM_ACCOUNTS: usize = 20;
const MAPPED_TOPICS: usize = 1_000;
const TRACE_POINTS: usize = 400;

/// Negative, neutral and positive posts, or only their number where there is no sentiment.
type Counts = Vec<u64>;
/// Tokens and their probabilities.
type Tokens<'a> = Vec<(&'a str, f64)>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Data<'a> {
    family: String,
    has_sentiment: bool,
    lexicon_missed: bool,
    shows_names: bool,
    total: Counts,
    unplaced: u64,
    author_count: usize,
    topics: Vec<Topic<'a>>,
    period: Option<Period>,
    /// Each period's name, the empty periods before it, and its posts.
    moments: Vec<(String, u64, Counts)>,
    bursts: Vec<Burst>,
    group_count: usize,
    groups: Vec<(String, Counts)>,
    spam: Option<Spam<'a>>,
    /// A sweep, the share of units that moved, and the log-likelihood.
    trace: Vec<(u64, f64, Option<f64>)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Topic<'a> {
    label: String,
    /// Its share, and that of each sentiment in it: of the report's posts, or the model's own if there are none.
    share: f64,
    mix: Vec<f64>,
    polarity: Option<Polarity>,
    posts: u64,
    /// Words, then hashtags.
    distinctive: [Tokens<'a>; 2],
    leading: [Tokens<'a>; 2],
    by_sentiment: Vec<Vec<&'a str>>,
    hashtag_ratio: Option<f64>,
    nearest: Vec<(usize, f64)>,
    circle: Option<[f64; 3]>,
    /// The text, the sentiment, the date and the author.
    examples: Vec<(String, usize, Option<&'a str>, Option<&'a str>)>,
    /// The counts of all periods in a row, and likewise of all groups.
    trend: Vec<u64>,
    groups: Vec<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Spam<'a> {
    median: f64,
    threshold: f64,
    topics: Vec<usize>,
    account_count: usize,
    accounts: Vec<(&'a str, usize, f64)>,
}

/// What all topics are drawn from.
struct Source<'a, 't> {
    report: &'a Report<'a>,
    /// The names to hide, unless they were asked for.
    names: Option<Names<'a>>,
    has_sentiment: bool,
    total: Tally,
    examples_a_sentiment: usize,
    moments: &'t [Moment],
    groups: Vec<Group<'a>>,
}

impl<'a> Data<'a> {
    pub fn new(report: &'a Report<'a>, options: &PageOptions) -> Result<Self, Error> {
        let (model, survey) = (report.model, &report.survey);
        let trends = report.trends().ok();
        let moments = trends.as_ref().map_or(&[][..], |trends| &trends.moments);
        if moments.len() > MAX_PERIODS {
            return Err(Error::TooManyPeriods(moments.len()));
        }
        let has_sentiment = model.lexicon_matched();
        let lists = model.topic_count() * if has_sentiment { 3 } else { 1 };
        let source = Source {
            report,
            names: (!options.names).then(|| Names::new(model, &survey.authors.names, &survey.mentions)),
            has_sentiment,
            total: report.total(),
            examples_a_sentiment: if options.examples { (EXAMPLES / lists).max(1) } else { 0 },
            moments,
            groups: report.groups().unwrap_or_default().into_iter().take(GROUPS).collect(),
        };
        let profiles = report.topics(Listing { tokens: WORDS, ..model.listing() });
        let mut topics: Vec<_> = profiles.par_iter().map(|profile| source.topic(profile)).collect();
        place(&mut topics, &profiles);

        let moment = |moment: &Moment| (moment.name.clone(), moment.gap, source.counts(moment.total));
        let group = |(at, group): (usize, &Group<'_>)| {
            let name = if source.allows(group.name) {
                shortened(group.name, 60)
            } else {
                format!("Group {}", at + 1)
            };
            (name, source.counts(group.total))
        };
        Ok(Self {
            family: model.definition().name.to_uppercase(),
            has_sentiment,
            lexicon_missed: model.has_sentiment() && !has_sentiment,
            shows_names: options.names,
            total: source.counts(source.total),
            unplaced: report.unplaced(),
            author_count: report.author_names().iter().filter(|name| !name.is_empty()).count(),
            topics,
            period: trends.as_ref().map(|trends| trends.period),
            moments: source.moments.iter().map(moment).collect(),
            bursts: trends.iter().flat_map(Trends::bursts).take(BURSTS).collect(),
            group_count: survey.groups.rows.len(),
            groups: source.groups.iter().enumerate().map(group).collect(),
            spam: source.spam(),
            trace: trace(model.trace()),
        })
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.topics.iter().map(|topic| topic.label.as_str())
    }
}

impl<'a> Source<'a, '_> {
    fn topic(&self, profile: &TopicProfile<'a>) -> Topic<'a> {
        let TopicProfile { topic: leading, tally, .. } = profile;
        let distinctive = &self.report.signatures.topics[leading.topic];
        let parts = distinctive.sentiment.iter().filter(|_| self.has_sentiment);
        let parts: Vec<_> = parts.flat_map(|of| [&of.negative, &of.neutral, &of.positive]).collect();
        let (share, mix): (_, Vec<_>) = if self.total.posts > 0 {
            let mix = self.counts(*tally).into_iter().map(|posts| posts as f64 / tally.posts.max(1) as f64);
            (tally.share_of(&self.total), mix.collect())
        } else {
            (
                leading.share,
                if self.has_sentiment { parts.iter().map(|part| part.share).collect() } else { vec![1.0] },
            )
        };
        let lists =
            [&leading.words, &distinctive.words].into_iter().chain(parts.iter().map(|part| &part.words));
        let candidates = lists.flat_map(|words| words.iter().take(2 * WORDS)).map(|word| word.token);
        let name_parts = self.names.as_ref().map(|names| names.spelled_by(candidates)).unwrap_or_default();
        let is_shown = |token: &str| !name_parts.contains(token) && self.allows(token);
        let tokens = |entries: &[Entry<'a>], n: usize| -> Tokens<'a> {
            let shown = entries.iter().filter(|entry| is_shown(entry.token));
            shown.take(n).map(|entry| (entry.token, rounded(entry.probability))).collect()
        };
        let both =
            |topic: &tm_models::Topic<'a>| [tokens(&topic.words, WORDS), tokens(&topic.hashtags, HASHTAGS)];
        let wording = |part: &&Wording<'a>| {
            let lists =
                [tokens(&part.words, WORDS_A_SENTIMENT), tokens(&part.hashtags, HASHTAGS_A_SENTIMENT)];
            lists.into_iter().flatten().map(|(token, _)| token).collect()
        };
        let in_group = |group: &Group<'_>| {
            group
                .topics
                .iter()
                .find(|part| part.topic == leading.topic)
                .map(|part| part.tally)
                .unwrap_or_default()
        };
        // An empty topic's ratio is only its prior's.
        let is_used = !leading.words.is_empty() || !leading.hashtags.is_empty();
        Topic {
            label: label(distinctive, is_shown),
            share: rounded(share),
            polarity: mix.as_slice().try_into().ok().map(Polarity::of),
            mix: mix.into_iter().map(rounded).collect(),
            posts: tally.posts,
            distinctive: both(distinctive),
            leading: both(leading),
            by_sentiment: parts.iter().map(wording).collect(),
            hashtag_ratio: is_used.then(|| rounded(leading.hashtag_ratio)),
            nearest: profile.nearest.iter().map(|near| (near.topic, rounded(near.similarity))).collect(),
            circle: None,
            examples: self.examples(&profile.examples),
            trend: self.moments.iter().flat_map(|moment| self.counts(moment.topic(leading.topic))).collect(),
            groups: self.groups.iter().flat_map(|group| self.counts(in_group(group))).collect(),
        }
    }

    fn examples(&self, examples: &[&'a Example]) -> Vec<(String, usize, Option<&'a str>, Option<&'a str>)> {
        let (mut shown, mut taken) = (Vec::new(), [0; 3]);
        for example in examples {
            let sentiment = example.sentiment.unwrap_or(Sentiment::Neutral) as usize;
            taken[sentiment] += 1;
            if taken[sentiment] <= self.examples_a_sentiment {
                // Names are looked for well past the cut, so that it leaves no part of one.
                let text = shortened(&example.text, 10 * EXAMPLE_CHARS);
                let (text, author) = match &self.names {
                    Some(names) => (names.hide(&text), None),
                    None => (text, example.author.as_deref()),
                };
                shown.push((shortened(&text, EXAMPLE_CHARS), sentiment, example.date.as_deref(), author));
            }
        }
        shown
    }

    fn spam(&self) -> Option<Spam<'a>> {
        let spam = self.report.spam().ok()?;
        let named = spam.accounts.iter().take(if self.names.is_none() { SPAM_ACCOUNTS } else { 0 });
        Some(Spam {
            median: rounded(spam.median),
            threshold: rounded(spam.threshold),
            topics: spam.topics.iter().map(|topic| topic.topic).collect(),
            account_count: spam.accounts.len(),
            accounts: named.map(|account| (account.author, account.topic, rounded(account.share))).collect(),
        })
    }

    fn allows(&self, text: &str) -> bool {
        self.names.as_ref().is_none_or(|names| names.allow(text))
    }

    fn counts(&self, tally: Tally) -> Counts {
        if self.has_sentiment {
            vec![tally.negative, tally.neutral, tally.positive]
        } else {
            vec![tally.posts]
        }
    }
}

/// Gives the largest topics that are in use their circles.
fn place(topics: &mut [Topic<'_>], profiles: &[TopicProfile<'_>]) {
    let sizes = topics.iter().map(|topic| if topic.hashtag_ratio.is_some() { topic.share } else { 0.0 });
    let (mapped, shares): (Vec<_>, Vec<_>) = highest(sizes, MAPPED_TOPICS).into_iter().unzip();
    let on_map = |near: &Neighbour| {
        mapped.iter().position(|&topic| topic == near.topic).map(|topic| Neighbour { topic, ..*near })
    };
    let neighbours: Vec<Vec<_>> =
        mapped.iter().map(|&topic| profiles[topic].nearest.iter().filter_map(on_map).collect()).collect();
    for (&topic, circle) in mapped.iter().zip(map::lay_out(&shares, &neighbours)) {
        topics[topic].circle = Some(circle.map(rounded));
    }
}

/// Evenly spaced sweeps, and evenly spaced ones of those that have a likelihood.
fn trace(sweeps: &[tm_models::Progress]) -> Vec<(u64, f64, Option<f64>)> {
    let scored = || sweeps.iter().filter(|sweep| sweep.log_likelihood.is_some());
    let step = |count: usize| count.div_ceil(TRACE_POINTS).max(1);
    let kept = sweeps.iter().step_by(step(sweeps.len())).chain(scored().step_by(step(scored().count())));
    let mut points: Vec<_> = kept
        .chain(sweeps.last())
        .map(|sweep| (sweep.sweep, rounded(sweep.moved), sweep.log_likelihood))
        .collect();
    points.sort_by_key(|point| point.0);
    points.dedup_by_key(|point| point.0);
    points
}

/// To four significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

fn shortened(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
