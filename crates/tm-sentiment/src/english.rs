//! The amendments that fit the built-in lexicon to English posts, read from `english.txt`.

use crate::cue::Role;

/// How much more a negative score weighs, as in [`Lexicon::vader`](tm_corpus::Lexicon::vader).
const NEGATIVE_WEIGHT: f32 = 1.5;

/// What a heading says of the entries under it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meaning {
    pub(crate) score: f32,
    /// Its score after a negator, where that is not simply the opposite.
    pub(crate) negated_score: Option<f32>,
    pub(crate) role: Option<Role>,
}

/// Every word and phrase with its meaning, in the order of the file.
pub(crate) fn amendments() -> Vec<(String, Meaning)> {
    let (mut amendments, mut meaning) = (Vec::new(), Meaning::default());
    for line in include_str!("english.txt").lines().filter(|line| !line.starts_with(';')) {
        match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            Some(heading) => meaning = Meaning::of(heading),
            None => amendments.extend(line.split_whitespace().flat_map(phrases).map(|text| (text, meaning))),
        }
    }
    amendments
}

impl Meaning {
    fn of(heading: &str) -> Self {
        let weigh = |score: f32| if score < 0.0 { NEGATIVE_WEIGHT * score } else { score };
        let mut scores = heading.split(' ').filter_map(|part| part.parse().ok()).map(weigh);
        let role = match heading.rsplit(' ').next() {
            Some("negator") => Some(Role::Negator),
            Some("denial") => Some(Role::Denial),
            Some("intensifier") => Some(Role::Intensifier),
            Some("contrast") => Some(Role::Contrast),
            Some("concession") => Some(Role::Concession),
            Some("conjunction") => Some(Role::Conjunction),
            Some("alternative") => Some(Role::Alternative),
            Some("request") => Some(Role::Request),
            Some("grief") => Some(Role::Grief),
            _ => None,
        };
        Self { score: scores.next().unwrap_or(0.0), negated_score: scores.next(), role }
    }
}

/// The phrases that an entry stands for, each also without its apostrophes.
fn phrases(entry: &str) -> Vec<String> {
    let extend = |starts: Vec<String>, choice: &str| {
        let words = choice.split('|').flat_map(|word| {
            let (stem, endings) = word.split_once('/').unwrap_or((word, ""));
            let endings = endings.split_terminator('/');
            std::iter::once(stem.to_owned()).chain(endings.map(move |ending| format!("{stem}{ending}")))
        });
        words.flat_map(|word| starts.iter().map(move |start| format!("{start} {word}"))).collect()
    };
    let mut phrases = entry.split('_').fold(vec![String::new()], extend);
    let unmarked: Vec<_> =
        phrases.iter().filter(|it| it.contains("n't")).map(|it| it.replace('\'', "")).collect();
    phrases.extend(unmarked);
    phrases
}
