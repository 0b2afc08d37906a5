//! What the page's scripts read. Tuples and rounded numbers keep it small.

use rayon::prelude::*;
use serde::Serialize;
use serde_json::Number;
use tm_models::{Entry, Listing, Polarity, Sentiment, Wording};

use super::figures::{self, Figure, figure, rounded};
use super::privacy::Names;
use super::{MAX_PERIODS, PageOptions, map};
use crate::label::label;
use crate::ranking::highest;
use crate::{Burst, Error, Example, Group, Moment, Neighbour, Period, Report, Shares, TopicProfile, Trends};

const WORDS: usize = 12;
const HASHTAGS: usize = 8;
const WORDS_A_SENTIMENT: usize = 10;
const HASHTAGS_A_SENTIMENT: usize = 4;
/// Search also finds so many of a topic's distinctive words, and a quarter as many hashtags.
const SEARCHED_WORDS: usize = 48;
/// With many topics, each gets fewer examples, so that there are about so many typical ones in all, and as many random.
const EXAMPLES: usize = 3_000;
const EXAMPLE_CHARS: usize = 400;
const GROUPS: usize = 12;
const BURSTS: usize = 1_000;
const SPAM_ACCOUNTS: usize = 20;
const MAPPED_TOPICS: usize = 1_000;
const TRACE_POINTS: usize = 400;

/// Tokens and their probabilities.
type Tokens<'a> = Vec<(&'a str, f64)>;
/// The text, the sentiment, the date and the author.
type Quote<'a> = (String, Option<usize>, Option<&'a str>, Option<&'a str>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Data<'a> {
    family: String,
    /// Why the topics should not be relied on.
    caution: Option<String>,
    has_sentiment: bool,
    lexicon_missed: bool,
    shows_names: bool,
    posts: u64,
    unplaced: u64,
    /// The posts that are left out of sentiment, and those that correct it.
    unread: u64,
    checked: u64,
    mood: Option<[Figure; 4]>,
    is_clustered: bool,
    author_count: usize,
    topics: Vec<Topic<'a>>,
    /// How many topics are hidden, and their posts.
    hidden: (usize, u64),
    period: Option<Period>,
    moments: Vec<PeriodPosts>,
    bursts: Vec<Burst>,
    group_column: Option<String>,
    group_count: usize,
    groups: Vec<GroupPosts>,
    spam: Option<Spam<'a>>,
    /// A sweep, the share of units that moved, and the log-likelihood.
    trace: Vec<(u64, f64, Option<f64>)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Topic<'a> {
    number: usize,
    label: String,
    /// Its share and its mood in the report's posts. Without any they are the model's own, and have no intervals.
    share: Vec<f64>,
    mood: Option<[Vec<f64>; 4]>,
    polarity: Option<Polarity>,
    stability: Option<f32>,
    is_unstable: bool,
    posts: u64,
    /// Words, then hashtags.
    distinctive: [Tokens<'a>; 2],
    leading: [Tokens<'a>; 2],
    searched: Tokens<'a>,
    by_sentiment: Vec<Vec<&'a str>>,
    hashtag_ratio: Option<f64>,
    nearest: Vec<(usize, f64)>,
    circle: Option<[f64; 3]>,
    examples: Vec<Quote<'a>>,
    random_examples: Vec<Quote<'a>>,
    /// Its [part](figures::part) of each period, and its share of the later half of them less that of the earlier.
    trend: Vec<Vec<Number>>,
    change: Option<Figure>,
    groups: Vec<GroupPart>,
}

#[derive(Serialize)]
struct PeriodPosts {
    name: String,
    /// The empty periods before it.
    gap: u64,
    posts: u64,
    mood: Option<[Figure; 4]>,
    /// The upper end of the share of a topic that has no posts in it.
    absent: f64,
}

#[derive(Serialize)]
struct GroupPosts {
    name: String,
    posts: u64,
    mood: Option<[Figure; 4]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GroupPart {
    posts: u64,
    share: Figure,
    elsewhere: Figure,
    difference: Figure,
    sets_apart: bool,
    mood: Option<[Figure; 4]>,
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
    shares: Shares,
    examples_a_topic: usize,
    trends: Option<&'t Trends>,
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
        let mood = report.mood().ok();
        let checked = mood.map_or(0, |mood| mood.checked);
        let has_sentiment =
            checked > 0 || model.lexicon_matched() && (mood.is_some() || survey.records.is_empty());
        let source = Source {
            report,
            names: (!options.names).then(|| Names::new(model, &survey.authors.names, &survey.mentions)),
            has_sentiment,
            shares: report.shares(),
            examples_a_topic: if options.examples { (EXAMPLES / model.topic_count()).max(1) } else { 0 },
            trends: trends.as_ref(),
            groups: report.largest_groups(GROUPS).unwrap_or_default(),
        };
        let mut profiles = report.topics(Listing { tokens: WORDS, ..model.listing() });
        let hidden = profiles.extract_if(.., |profile| profile.topic.hidden);
        let hidden: Vec<_> = hidden.filter(|it| model.topic_of(it.topic.topic) == it.topic.topic).collect();
        let mut topics: Vec<_> = profiles.par_iter().map(|profile| source.topic(profile)).collect();
        place(&mut topics, &profiles);

        let moment = |Moment { name, gap, total, shares }: &Moment| {
            let absent = rounded(shares.absent.high);
            PeriodPosts {
                name: name.clone(),
                gap: *gap,
                posts: total.posts,
                mood: source.mood(shares.mood),
                absent,
            }
        };
        let group = |(at, group): (usize, &Group<'_>)| {
            let name = if source.allows(group.name) {
                shortened(group.name, 60)
            } else {
                format!("Group {}", at + 1)
            };
            GroupPosts { name, posts: group.total.posts, mood: source.mood(group.mood) }
        };
        Ok(Self {
            family: model.definition().name.to_uppercase(),
            caution: model.too_few_posts().map(|reason| reason.to_string()),
            has_sentiment,
            lexicon_missed: model.has_sentiment() && !has_sentiment,
            shows_names: options.names,
            posts: source.shares.total.posts,
            unplaced: report.unplaced(),
            unread: if has_sentiment && checked == 0 { report.without_sentiment() } else { 0 },
            checked,
            mood: source.mood(mood),
            is_clustered: survey.records.iter().any(|record| record.author().is_some()),
            author_count: report.author_names().iter().filter(|name| !name.is_empty()).count(),
            topics,
            hidden: (hidden.len(), hidden.iter().map(|profile| profile.tally.posts).sum()),
            period: trends.as_ref().map(|trends| trends.period),
            moments: moments.iter().map(moment).collect(),
            bursts: trends.iter().flat_map(Trends::bursts).take(BURSTS).collect(),
            group_column: options.group_column.clone(),
            group_count: survey.groups.len(),
            groups: source.groups.iter().enumerate().map(group).collect(),
            spam: source.spam(),
            trace: trace(model.search_trace()),
        })
    }

    /// Each topic's number and label.
    pub fn labels(&self) -> impl Iterator<Item = (usize, &str)> {
        self.topics.iter().map(|topic| (topic.number, topic.label.as_str()))
    }
}

impl<'a> Source<'a, '_> {
    fn topic(&self, profile: &TopicProfile<'a>) -> Topic<'a> {
        let (leading, number) = (&profile.topic, profile.topic.topic);
        let distinctive = &self.report.signatures.topics[number];
        let parts = distinctive.sentiment.iter().filter(|_| self.has_sentiment);
        let parts: Vec<_> = parts.flat_map(|of| [&of.negative, &of.neutral, &of.positive]).collect();
        let own = self.shares.topic(number);
        let (share, mood) = match parts[..] {
            _ if self.shares.total.posts > 0 => {
                (figure(own.share).into(), self.mood(own.mood).map(|it| it.map(Vec::from)))
            }
            [negative, neutral, positive] => {
                let mood = [negative.share, neutral.share, positive.share, positive.share - negative.share];
                (vec![rounded(leading.share)], Some(mood.map(|share| vec![rounded(share)])))
            }
            _ => (vec![rounded(leading.share)], None),
        };
        let lists = [&leading.words].into_iter().chain(parts.iter().map(|part| &part.words));
        let candidates = lists.flat_map(|words| words.iter().take(2 * WORDS));
        let candidates =
            candidates.chain(distinctive.words.iter().take(SEARCHED_WORDS)).map(|word| word.token);
        let name_parts = self.names.as_ref().map(|names| names.spelled_by(candidates)).unwrap_or_default();
        let is_shown = |token: &str| !name_parts.contains(token) && self.allows(token);
        let tokens = |entries: &[Entry<'a>], n: usize| -> Tokens<'a> {
            let shown = entries.iter().take(SEARCHED_WORDS).filter(|entry| is_shown(entry.token));
            shown.take(n).map(|entry| (entry.token, rounded(entry.probability))).collect()
        };
        let both =
            |topic: &tm_models::Topic<'a>| [tokens(&topic.words, WORDS), tokens(&topic.hashtags, HASHTAGS)];
        let wording = |part: &&Wording<'a>| {
            let lists =
                [tokens(&part.words, WORDS_A_SENTIMENT), tokens(&part.hashtags, HASHTAGS_A_SENTIMENT)];
            lists.into_iter().flatten().map(|(token, _)| token).collect()
        };
        // Where hashtags are a distribution of their own, they weigh as much as they are used.
        let per_word =
            if self.report.model.definition().hashtags_apart { leading.hashtag_ratio } else { 1.0 };
        let hashtags = tokens(&distinctive.hashtags, SEARCHED_WORDS / 4).into_iter();
        let hashtags = hashtags.map(|(token, probability)| (token, rounded(per_word * probability)));
        // An empty topic's ratio is only its prior's.
        let is_used = !leading.words.is_empty() || !leading.hashtags.is_empty();
        let moments = self.trends.iter().flat_map(|trends| &trends.moments);
        // Authors mostly stay, so taking the halves as independent errs on the wide side.
        let change =
            |[early, late]: &[Shares; 2]| late.topic(number).share.minus(early.topic(number).share, 0.0);
        Topic {
            number,
            label: label(distinctive, is_shown),
            share,
            polarity: mood.as_ref().map(|mood| Polarity::of([0, 1, 2].map(|at| mood[at][0]))),
            mood,
            stability: leading.stability,
            is_unstable: self.report.model.is_unstable(number),
            posts: own.tally.posts,
            distinctive: both(distinctive),
            leading: both(leading),
            searched: tokens(&distinctive.words, SEARCHED_WORDS).into_iter().chain(hashtags).collect(),
            by_sentiment: parts.iter().map(wording).collect(),
            hashtag_ratio: is_used.then(|| rounded(leading.hashtag_ratio)),
            nearest: profile.nearest.iter().map(|near| (near.topic, rounded(near.similarity))).collect(),
            circle: None,
            examples: self.typical(&profile.examples),
            random_examples: profile
                .random_examples
                .iter()
                .take(self.examples_a_topic)
                .map(|it| self.quote(it))
                .collect(),
            trend: moments.map(|moment| figures::part(moment.shares.topic(number))).collect(),
            change: self.trends.map(|trends| figure(change(&trends.halves))),
            groups: self.groups.iter().filter_map(|group| self.group_part(group, number)).collect(),
        }
    }

    fn group_part(&self, group: &Group<'_>, topic: usize) -> Option<GroupPart> {
        let part = group.topics.iter().find(|part| part.topic == topic)?;
        let within = |value, tm_eval::Interval { low, high }| [value, low, high].map(rounded);
        Some(GroupPart {
            posts: part.tally.posts,
            share: within(part.share, part.share_interval),
            elsewhere: within(part.share_elsewhere, part.share_elsewhere_interval),
            difference: figure(part.difference),
            sets_apart: part.sets_apart,
            mood: self.mood(part.mood),
        })
    }

    fn typical(&self, examples: &[&'a Example]) -> Vec<Quote<'a>> {
        let (most, mut taken) =
            (self.examples_a_topic.div_ceil(if self.has_sentiment { 3 } else { 1 }), [0; 3]);
        let has_room = |example: &&&Example| {
            let taken = &mut taken[example.sentiment.unwrap_or(Sentiment::Neutral) as usize];
            *taken += 1;
            *taken <= most
        };
        examples.iter().filter(has_room).map(|example| self.quote(example)).collect()
    }

    fn quote(&self, example: &'a Example) -> Quote<'a> {
        // Names are looked for well past the cut, so that it leaves no part of one.
        let text = shortened(&example.text, 10 * EXAMPLE_CHARS);
        let (text, author) = match &self.names {
            Some(names) => (names.hide(&text), None),
            None => (text, example.author.as_deref()),
        };
        let sentiment = example.sentiment.filter(|_| self.has_sentiment).map(|sentiment| sentiment as usize);
        (shortened(&text, EXAMPLE_CHARS), sentiment, example.date.as_deref(), author)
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

    fn mood(&self, mood: Option<crate::Mood>) -> Option<[Figure; 4]> {
        mood.filter(|_| self.has_sentiment).map(figures::mood)
    }
}

/// Gives the largest topics that are in use their circles.
fn place(topics: &mut [Topic<'_>], profiles: &[TopicProfile<'_>]) {
    let sizes = topics.iter().map(|topic| if topic.hashtag_ratio.is_some() { topic.share[0] } else { 0.0 });
    let (mapped, shares): (Vec<_>, Vec<_>) = highest(sizes, MAPPED_TOPICS).into_iter().unzip();
    let on_map = |near: &Neighbour| {
        mapped
            .iter()
            .position(|&at| topics[at].number == near.topic)
            .map(|topic| Neighbour { topic, ..*near })
    };
    let neighbours: Vec<Vec<_>> =
        mapped.iter().map(|&at| profiles[at].nearest.iter().filter_map(on_map).collect()).collect();
    for (&at, circle) in mapped.iter().zip(map::lay_out(&shares, &neighbours)) {
        topics[at].circle = Some(circle.map(rounded));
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

fn shortened(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
