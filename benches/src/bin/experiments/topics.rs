//! The paper's tables III to V and figure 3: topics for reading, and spam.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tm_corpus::Post;
use tm_eval::{AbnormalTopics, topic_authors};
use tm_models::{Entry, Family, Model, Sentiment, Topic};

use crate::print_head;
use crate::run::{Preset, kept};
use crate::split::{self, BOTS, Split};

const TOPICS: usize = 50;
const AUTHORS_A_BOT: usize = 10;
/// The paper shows topics on the news, food and music. Ours are those with the most uses of these words.
const NEWS_AND_FOOD: [&str; 2] = ["trump", "chicken"];
const MUSIC: &str = "song";

/// MTM's topics when bots post among people.
#[derive(Serialize, Deserialize)]
struct Mixed {
    topics: Vec<Summary>,
    news_and_food: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Summary {
    words: String,
    hashtags: String,
    ratio: f64,
    posts: usize,
    bot_posts: usize,
    /// Whether each of the three authors with the most posts in it is a bot, and its share of their posts.
    leaders: Vec<(bool, f64)>,
}

/// What figure 3 shows.
#[derive(Serialize)]
pub struct Spam {
    preset: Preset,
    topics: Vec<Summary>,
    threshold: f64,
}

/// `people` is the split of `posts`, which are by so many `authors`.
pub fn run(
    mut posts: Vec<Post>,
    people: &Split,
    authors: usize,
    presets: &[Preset],
    folder: &Path,
) -> Result<Vec<Spam>> {
    let bots = split::of_authors(&split::read(BOTS)?, authors.div_ceil(AUTHORS_A_BOT));
    let bot_names: HashSet<_> = bots.iter().filter_map(|post| post.author.as_deref()).collect();
    posts.extend_from_slice(&bots);
    let mixed = Split::new(format!("{} with bots", people.name), posts)?;

    let mut spam = Vec::new();
    for &preset in presets {
        let (found, abnormal, median, threshold): (Mixed, Vec<usize>, f64, f64) =
            kept(folder, &format!("{} {preset} MTM topics", mixed.name), || {
                let model = preset.params(Family::Mtm, TOPICS).fit(&mixed.train)?;
                let AbnormalTopics { topics, median, threshold, .. } = AbnormalTopics::of(&model)?;
                Ok((summarise(&model, &mixed, &bot_names)?, topics, median, threshold))
            })?;
        print_head(&format!("Table III, {preset}"), "Words | Hashtags");
        for &topic in &found.news_and_food {
            println!("| {} | {} |", found.topics[topic].words, found.topics[topic].hashtags);
        }
        let title =
            format!("Table IV, {preset}: the median ratio is {median:.2}, the threshold {threshold:.2}");
        print_head(&title, "Topic | Ratio | Posts | By bots | Leading authors | Words | Hashtags");
        abnormal.iter().for_each(|&topic| print_abnormal(topic, &found.topics[topic]));
        let bot_posts = |topic: &Summary| topic.bot_posts;
        let caught: usize = abnormal.iter().map(|&topic| bot_posts(&found.topics[topic])).sum();
        println!(
            "\nThey hold {caught} of {} posts by bots",
            found.topics.iter().map(bot_posts).sum::<usize>()
        );
        spam.push(Spam { preset, topics: found.topics, threshold });

        let rows: Vec<String> = kept(folder, &format!("{} {preset} MSTM topics", people.name), || {
            sides_of_music(&preset.params(Family::Mstm, TOPICS).fit(&people.train)?)
        })?;
        print_head(&format!("Table V, {preset}"), "Sentiment | Share | Words | Hashtags");
        println!("{}", rows.join("\n"));
    }
    Ok(spam)
}

fn summarise(model: &Model, split: &Split, bot_names: &HashSet<&str>) -> Result<Mixed> {
    let summary = |(topic, authors): (Topic, Vec<tm_eval::TopicAuthor>)| Summary {
        words: names(&topic.words),
        hashtags: names(&topic.hashtags),
        ratio: topic.hashtag_ratio,
        posts: authors.iter().map(|part| part.posts).sum(),
        bot_posts: authors.iter().filter(|part| bot_names.contains(part.author)).map(|part| part.posts).sum(),
        leaders: authors.iter().take(3).map(|part| (bot_names.contains(part.author), part.share)).collect(),
    };
    let authors = topic_authors(model, &split.train, usize::MAX)?;
    Ok(Mixed {
        topics: model.topics().into_iter().zip(authors).map(summary).collect(),
        news_and_food: NEWS_AND_FOOD.iter().map(|word| home_of(model, word)).collect::<Result<_>>()?,
    })
}

fn print_abnormal(topic: usize, Summary { words, hashtags, ratio, posts, bot_posts, leaders }: &Summary) {
    let by_bots = 100.0 * *bot_posts as f64 / *posts as f64;
    let leader =
        |&(is_bot, share)| format!("{} {:.0}%", if is_bot { "bot" } else { "person" }, 100.0 * share);
    let leaders = leaders.iter().map(leader).collect::<Vec<_>>().join(", ");
    println!("| {topic} | {ratio:.2} | {posts} | {by_bots:.0}% | {leaders} | {words} | {hashtags} |");
}

fn sides_of_music(model: &Model) -> Result<Vec<String>> {
    let topic = model.topics().swap_remove(home_of(model, MUSIC)?);
    let sides = topic.sentiment.context("MSTM has sentiment")?;
    let row = |(sentiment, side): (Sentiment, tm_models::Wording)| {
        format!("| {sentiment} | {:.2} | {} | {} |", side.share, names(&side.words), names(&side.hashtags))
    };
    Ok([(Sentiment::Positive, sides.positive), (Sentiment::Negative, sides.negative)].map(row).into())
}

/// The topic with the most uses of `word`.
fn home_of(model: &Model, word: &str) -> Result<usize> {
    let id = model.words().id(word).with_context(|| format!("too few posts: none has {word:?}"))?;
    let (mut uses, components) = (vec![0.0; TOPICS], TOPICS * model.labels().len());
    model.estimates().occurrences(0, id, |component, count| {
        // The one after the last is the background.
        if component < components {
            uses[component % TOPICS] += count;
        }
    });
    Ok((0..TOPICS).max_by(|&a, &b| f64::total_cmp(&uses[a], &uses[b])).unwrap_or(0))
}

fn names(entries: &[Entry]) -> String {
    entries.iter().map(|entry| entry.token).collect::<Vec<_>>().join(" ")
}
