//! The sentiment of a hashtag that runs several words together, such as `#terribleservice`.

use crate::cue::Role;

/// A lexicon word of so many letters and such a weight is no accident at either end of a hashtag, whatever the rest
/// is. Any other counts only beside known words, as in `#badservice`.
const TELLING: (usize, f32) = (5, 1.6);
const FEWEST_LETTERS: usize = 3;
const MOST_LETTERS: usize = 32;
/// The most letters of a negator, or of a word between it and what it negates.
const LONGEST_MODIFIER: usize = 7;

/// The weights of the lexicon words that begin and end `tag`, or of the one that follows a negator at its start.
///
/// `role` gives that of any known word, and `prior` a lexicon word's weight, plain or negated.
pub(crate) fn weight(
    tag: &str,
    role: impl Fn(&str) -> Option<Role>,
    prior: impl Fn(&str, bool) -> Option<f32>,
) -> Option<f32> {
    let is_function = |role| matches!(role, Role::Function | Role::Intensifier | Role::Conjunction);
    // Almost any few letters are some word, so short ones must be function words.
    let is_word = |letters: &str, fewest| match role(letters) {
        Some(role) => letters.len() >= if is_function(role) { 2 } else { fewest },
        None => letters.len() >= fewest && prior(letters, false).is_some(),
    };
    // A hashtag that is one word is no compound, whatever it starts with.
    if tag.len() > MOST_LETTERS || !tag.is_ascii() || is_word(tag, 0) {
        return None;
    }
    let is_words = |rest: &str| {
        let is_pair = |(a, b)| is_word(a, 3) && is_word(b, 4) || is_word(a, 4) && is_word(b, 3);
        rest.is_empty() || is_word(rest, 3) || (2..rest.len()).any(|at| is_pair(rest.split_at(at)))
    };
    let scored = |(letters, rest): (&str, &str), negated: bool| {
        let weight = prior(letters, negated)?;
        let is_telling =
            letters.len() >= TELLING.0 && weight.abs() >= TELLING.1 && rest.len() >= FEWEST_LETTERS;
        (is_telling || is_words(rest)).then_some((letters.len(), weight))
    };
    let lengths = |most: usize| (FEWEST_LETTERS..=most).rev();
    let first = |tag: &str, negated| lengths(tag.len()).find_map(|len| scored(tag.split_at(len), negated));

    let role = &role;
    let ends_of = |from: usize, is_wanted: fn(Role) -> bool| {
        let ends = (from + 2..tag.len().min(from + LONGEST_MODIFIER + 1)).rev();
        ends.filter(move |&end| role(&tag[from..end]).is_some_and(is_wanted))
    };
    // An intensifier may come between, as in `#notsohappy`.
    let mut after_negator =
        ends_of(0, Role::negates).flat_map(|at| std::iter::once(at).chain(ends_of(at, is_function)));
    if let Some((_, weight)) = after_negator.find_map(|at| first(&tag[at..], true)) {
        return Some(weight);
    }
    let (taken, start) = first(tag, false).unwrap_or_default();
    let mut ends = lengths(tag.len() - taken).map(|len| tag.split_at(tag.len() - len));
    let (_, end) = ends.find_map(|(rest, letters)| scored((letters, rest), false)).unwrap_or_default();
    Some(start + end).filter(|&weight| weight != 0.0)
}
