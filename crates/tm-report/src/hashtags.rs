//! Which topics does a hashtag belong to, and which hashtags suit a text?

use serde::Serialize;
use tm_corpus::{Scratch, Vocabulary, is_hashtag};
use tm_models::Model;

use crate::ranking::highest;
use crate::{Error, TopicShare};

/// A hashtag for a text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suggestion<'a> {
    /// The hashtag, with its `#`.
    pub hashtag: &'a str,
    /// The probability that a hashtag on such a text is this one.
    pub probability: f64,
}

/// Each topic's share of a hashtag's uses in training, the largest first. The `#` may be left off.
///
/// # Errors
///
/// The model does not know the hashtag.
pub fn hashtag_topics(model: &Model, hashtag: &str) -> Result<Vec<TopicShare>, Error> {
    let typed = format!("#{}", hashtag.trim().trim_start_matches('#'));
    let mut scratch = Scratch::default();
    let mut terms = model.cleaner().clean(&typed, &mut scratch);
    let cleaned = terms.next().filter(|term| is_hashtag(term.text) && terms.len() == 0);
    let id = cleaned.and_then(|term| hashtags(model).1.id(term.text));
    let id = id.ok_or_else(|| Error::UnknownHashtag(typed.clone()))?;
    let mut uses = vec![0.0; model.topic_count()];
    each_use(model, id, |topic, count| uses[topic] += count);
    Ok(TopicShare::rank(&uses, model))
}

/// The `n` hashtags that best suit `text`, without those that it has. There are none if the model knows no token
/// of the text, or has no hashtags in its topics.
pub fn suggest_hashtags<'m>(model: &'m Model, text: &str, n: usize) -> Vec<Suggestion<'m>> {
    let inference = model.infer(text);
    if inference.known_tokens == 0 {
        return Vec::new();
    }
    let names = hashtags(model).1;
    let ids = || (0..).zip(names.iter()).filter(|(_, name)| is_hashtag(name)).map(|(id, _)| id);
    let mut totals = vec![0.0; model.topic_count()];
    ids().for_each(|id| each_use(model, id, |topic, count| totals[topic] += count));

    // One use more in each topic keeps a topic with a single hashtag from being sure of it.
    let mut probabilities = vec![0.0; names.len()];
    for id in ids() {
        each_use(model, id, |topic, count| {
            probabilities[id as usize] +=
                f64::from(inference.distribution[topic]) * count / (totals[topic] + 1.0);
        });
    }
    for id in model.cleaner().clean(text, &mut Scratch::default()).filter_map(|term| names.id(term.text)) {
        probabilities[id as usize] = 0.0;
    }
    let suggest = |(id, probability)| Suggestion { hashtag: names.name(id as u32), probability };
    highest(probabilities, n).into_iter().map(suggest).collect()
}

/// The engine's kind of token that hashtags are of, and its vocabulary.
fn hashtags(model: &Model) -> (usize, &Vocabulary) {
    model.hashtags().map_or((0, model.words()), |hashtags| (1, hashtags))
}

fn each_use(model: &Model, hashtag: u32, mut visit: impl FnMut(usize, f64)) {
    let estimates = model.estimates();
    let components = estimates.spec().mixing.components();
    estimates.occurrences(hashtags(model).0, hashtag, |component, count| {
        // Twitter-LDA's background comes after the components, and is no topic.
        if component < components {
            visit(model.topic_of(component), count);
        }
    });
}
