//! A topic's name in three tokens.

use tm_models::Topic;

const TOKENS: usize = 3;
/// Words that agree in so many letters, or one of which begins the other, are taken for forms of one word.
const STEM: usize = 5;
const SHORTEST_STEM: usize = 3;

/// The name that a person gave, or else the leading words of `topic` that are `allowed`, without two forms of one word. Hashtags come after words,
/// unless they outnumber them, and emoji come last.
pub(crate) fn label(topic: &Topic<'_>, allowed: impl Fn(&str) -> bool) -> String {
    if let Some(name) = topic.name {
        return name.into();
    }
    let mut lists = [&topic.words, &topic.hashtags];
    if topic.hashtag_ratio > 1.0 {
        lists.reverse();
    }
    let tokens = lists.into_iter().flatten().map(|entry| entry.token);
    let has_letters = |token: &&str| token.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let mut chosen = Vec::new();
    for token in tokens.clone().filter(has_letters).chain(tokens.filter(|token| !has_letters(token))) {
        if chosen.len() < TOKENS
            && !chosen.iter().any(|other: &&str| same_stem(token, other))
            && allowed(token)
        {
            chosen.push(token);
        }
    }
    if chosen.is_empty() { "(no distinctive words)".into() } else { chosen.join(", ") }
}

fn same_stem(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|token| token.trim_start_matches('#').chars());
    let shorter = a.clone().count().min(b.clone().count());
    let shared = a.zip(b).take_while(|(a, b)| a == b).count();
    shared >= shorter.clamp(SHORTEST_STEM, STEM)
}
