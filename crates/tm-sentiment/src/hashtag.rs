//! The sentiment of a hashtag that runs several words together, such as `#terribleservice`.

/// A lexicon word of so many letters and such a weight is no accident at either end of a hashtag, whatever the rest
/// is. Any other counts only beside known words, as in `#badservice`.
const TELLING: (usize, f32) = (5, 1.6);
const FEWEST_LETTERS: usize = 3;
const MOST_LETTERS: usize = 32;

/// What a run of letters is as a word.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Word {
    Unknown,
    Plain,
    /// A stop word or an intensifier.
    Function,
    Negator,
    /// With its weights in the lexicon, plain and negated.
    Scored([f32; 2]),
}

/// The weights of the lexicon words that begin and end `tag`, or of the one that follows a negator at its start.
pub(crate) fn weight(tag: &str, word: impl Fn(&str) -> Word) -> Option<f32> {
    // A hashtag that is one word is no compound, whatever it starts with.
    if tag.len() > MOST_LETTERS || !tag.is_ascii() || word(tag) != Word::Unknown {
        return None;
    }
    let word = &word;
    // Almost any few letters are some word, so short ones must be function words.
    let is_word = |letters: &str, fewest| match word(letters) {
        Word::Unknown => false,
        Word::Function => letters.len() >= 2,
        _ => letters.len() >= fewest,
    };
    let is_words = |rest: &str| {
        let is_pair = |(a, b)| is_word(a, 3) && is_word(b, 4) || is_word(a, 4) && is_word(b, 3);
        rest.is_empty() || is_word(rest, 3) || (2..rest.len()).any(|at| is_pair(rest.split_at(at)))
    };
    let scored = |(letters, rest): (&str, &str), negated: bool| {
        let Word::Scored(weights) = word(letters) else { return None };
        let weight = weights[usize::from(negated)];
        let is_telling =
            letters.len() >= TELLING.0 && weight.abs() >= TELLING.1 && rest.len() >= FEWEST_LETTERS;
        (weight != 0.0 && (is_telling || is_words(rest))).then_some((letters.len(), weight))
    };
    let lengths = |most: usize| (FEWEST_LETTERS..=most).rev();
    let first = |tag: &str, negated| lengths(tag.len()).find_map(|len| scored(tag.split_at(len), negated));

    let starting = |from: usize, kind: Word| {
        (from + 2..tag.len().min(from + 8)).rev().filter(move |&end| word(&tag[from..end]) == kind)
    };
    // An intensifier may come between, as in `#notsohappy`.
    let mut after_negator =
        starting(0, Word::Negator).flat_map(|at| std::iter::once(at).chain(starting(at, Word::Function)));
    if let Some((_, weight)) = after_negator.find_map(|at| first(&tag[at..], true)) {
        return Some(weight);
    }
    let (taken, start) = first(tag, false).unwrap_or_default();
    let ends = lengths(tag.len() - taken).map(|len| tag.split_at(tag.len() - len));
    let (_, end) =
        ends.filter_map(|(rest, letters)| scored((letters, rest), false)).next().unwrap_or_default();
    Some(start + end).filter(|&weight| weight != 0.0)
}
