//! English inflections, by rule and from a list.

/// A lemma and its irregular forms on each line.
const IRREGULAR: &str = include_str!("irregular.txt");

/// A lower-case lemma, and every form that it may take as a noun or a verb. Where spelling alone cannot
/// decide, as between `visited` and `submitted`, both are given: a form that does not exist matches nothing.
pub(crate) fn forms(lemma: &str) -> Vec<String> {
    let mut forms = vec![lemma.to_owned()];
    forms.extend(with_s(lemma));
    forms.extend(with_ed_and_ing(lemma));
    let entries = IRREGULAR.lines().filter_map(|line| line.strip_prefix(lemma)?.strip_prefix(' '));
    forms.extend(entries.flat_map(str::split_whitespace).map(String::from));
    forms
}

fn is_vowel(letter: &u8) -> bool {
    b"aeiou".contains(letter)
}

/// `lemma` without its last `cut` letters, which are ASCII, and with each of the endings.
fn ended(lemma: &str, cut: usize, endings: &[&str]) -> Vec<String> {
    endings.iter().map(|ending| [&lemma[..lemma.len() - cut], ending].concat()).collect()
}

fn with_s(lemma: &str) -> Vec<String> {
    match lemma.as_bytes() {
        [] | [_] => Vec::new(),
        [.., before, b'y'] if !is_vowel(before) => ended(lemma, 1, &["ies"]),
        [_, _, _, .., b's', b'i', b's'] => ended(lemma, 2, &["es"]),
        [.., b'c', b'h'] | [.., b'o'] => ended(lemma, 0, &["es", "s"]),
        [.., b'i', b'z'] => ended(lemma, 0, &["zes"]),
        [.., b's' | b'x' | b'z'] | [.., b's', b'h'] => ended(lemma, 0, &["es"]),
        [.., b'i', b'f', b'e'] => ended(lemma, 2, &["ves", "fes"]),
        [.., b'l' | b'a' | b'r', b'f'] | b"thief" | b"hoof" => ended(lemma, 1, &["ves", "fs"]),
        [_, .., b'm', b'a', b'n'] => ended(lemma, 2, &["en", "ans"]),
        _ => ended(lemma, 0, &["s"]),
    }
}

fn with_ed_and_ing(lemma: &str) -> Vec<String> {
    match lemma.as_bytes() {
        [] | [_] | b"be" => Vec::new(),
        [.., b'i', b'e'] => ended(lemma, 2, &["ied", "ying"]),
        // Not `seed` or `feed`.
        [_, b'e', b'e'] => ended(lemma, 0, &["ing"]),
        [.., b'e' | b'o' | b'y', b'e'] => ended(lemma, 0, &["d", "ing"]),
        [.., b'e'] => ended(lemma, 1, &["ed", "ing"]),
        [.., before, b'y'] if !is_vowel(before) => ended(lemma, 1, &["ied", "ying"]),
        [.., b'i', b'c'] => ended(lemma, 0, &["ked", "king"]),
        [start @ .., vowel, last] if is_vowel(vowel) && b"bdgklmnprtvz".contains(last) => {
            let doubled = ended(&format!("{lemma}{}", char::from(*last)), 0, &["ed", "ing"]);
            // `barred`, but never `bared`, which belongs to `bare`.
            if start.iter().any(is_vowel) {
                [doubled, ended(lemma, 0, &["ed", "ing"])].concat()
            } else {
                doubled
            }
        }
        _ => ended(lemma, 0, &["ed", "ing"]),
    }
}
