//! Keeps authors' account names, mentions and links out of a page.
//!
//! Names are compared by their *keys*: their letters and digits alone, in lower case, unstyled and without accents.
//! So the author `Jane_Doe` is also found in `Jane Doe`, `#janedoe` and `#TeamJaneDoe`.

use std::collections::BTreeSet;
use std::ops::Range;

use hashbrown::HashSet;
use tm_corpus::{RawKind, Vocabulary, decode_entities, tokenize};
use tm_models::Model;
use unicode_normalization::char::decompose_compatible;

const AT_SIGNS: [char; 2] = ['@', '＠'];
/// A key of so many bytes is a name inside a longer word too. A shorter one must stand alone. A large corpus has so
/// many mentions that short ones would be found in ordinary words.
const UNMISTAKABLE_AUTHOR: usize = 6;
const UNMISTAKABLE_MENTION: usize = 9;
/// Only so many bytes of a key are compared, which bounds the work for each letter of a text.
const LONGEST_KEY: usize = 64;
const HIDDEN_NAME: &str = "[name]";
const HIDDEN_LINK: &str = "[link]";

/// The keys that were mentioned, and how often.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mentions {
    keys: Vocabulary,
    counts: Vec<u64>,
}

impl Mentions {
    pub fn count(&mut self, text: &str) {
        // An entity may stand for a sign.
        if !(text.contains(AT_SIGNS[0]) || text.contains(AT_SIGNS[1]) || text.contains('&')) {
            return;
        }
        let text = decode_entities(text);
        for span in mentions(&text) {
            let id = self.keys.intern(&key(handle(&text[span])));
            self.counts.resize(self.keys.len(), 0);
            self.counts[id as usize] += 1;
        }
    }
}

/// The keys to hide.
pub(super) struct Names<'a> {
    model: &'a Model,
    authors: Vocabulary,
    /// The authors' names that have no key, such as an emoji.
    symbols: Vocabulary,
    mentioned: &'a Vocabulary,
    /// Those of the mentioned that are ordinary words.
    words: HashSet<u32>,
    /// The lengths that keys have.
    lengths: BTreeSet<usize>,
    /// The key of the first and the last word of each author's name that has more than two.
    short_forms: Vocabulary,
}

impl<'a> Names<'a> {
    /// A mentioned name is hidden without its `@` too, unless the model has it more often as a word: somebody's
    /// `@home` does not make "home" a name.
    pub fn new(model: &'a Model, authors: &Vocabulary, mentions: &'a Mentions) -> Self {
        let mentioned = |word: &str| mentions.keys.id(&key(word));
        let mut words: HashSet<_> =
            model.cleaner().options().stop_words.iter().filter_map(|word| mentioned(word)).collect();
        for (id, word) in (0..).zip(model.words().iter()).filter(|(_, word)| !word.contains(AT_SIGNS)) {
            if let Some(mention) = mentioned(word) {
                words.extend((uses(model, id) > mentions.counts[mention as usize] as f64).then_some(mention));
            }
        }

        let [mut keys, mut symbols, mut short_forms] = [(); 3].map(|()| Vocabulary::new());
        for name in authors.iter().chain(model.authors().iter()) {
            let (whole, handle) = (key(name), handle(name));
            keys.intern(&whole);
            if handle != name {
                keys.intern(&key(handle));
            }
            if whole.is_empty() && !name.is_ascii() {
                symbols.intern(name.trim());
            }
            // Where spaces part the words, punctuation belongs to them: `Kate M. O'Brien`, but `mary_jane_doe`.
            let is_spaced = handle.contains(char::is_whitespace);
            let parts =
                handle.split(|c: char| if is_spaced { c.is_whitespace() } else { !c.is_alphanumeric() });
            let mut parts = parts.filter(|part| part.contains(char::is_alphabetic));
            if let (Some(first), Some(last), Some(_)) = (parts.next(), parts.next_back(), parts.next()) {
                short_forms.intern(&key(&[first, last].concat()));
            }
        }
        let mut lengths = BTreeSet::new();
        lengths.extend(keys.iter().chain(mentions.keys.iter()).map(str::len).filter(|&length| length > 0));
        Self { model, authors: keys, symbols, mentioned: &mentions.keys, words, lengths, short_forms }
    }

    /// Those of a topic's `words` of which two spell an author's name. One alone, such as the "news" of "Football
    /// News", names nobody. Nor does the first of the two once the last is gone, if it is mostly used without it.
    pub fn spelled_by<'w>(&self, words: impl Iterator<Item = &'w str>) -> HashSet<&'w str> {
        let keyed = HashSet::<_>::from_iter(words).into_iter().map(|word| (word, key(word)));
        let words: Vec<_> = keyed.filter(|(_, key)| !key.is_empty()).collect();
        let uses = |word| self.model.words().id(word).map_or(0.0, |id| uses(self.model, id));
        let (mut parts, mut name) = (HashSet::new(), String::new());
        for (first, first_key) in &words {
            for (last, last_key) in words.iter().filter(|(last, _)| last != first) {
                name.clone_from(first_key);
                name.push_str(last_key);
                if self.authors.id(&name).or_else(|| self.short_forms.id(&name)).is_some() {
                    parts.insert(*last);
                    parts.extend((uses(first) <= 2.0 * uses(last)).then_some(*first));
                }
            }
        }
        parts
    }

    /// Whether `text` has nothing to hide.
    pub fn allow(&self, text: &str) -> bool {
        self.spans(text).is_empty()
    }

    /// `text` with marks in place of its names and links.
    pub fn hide(&self, text: &str) -> String {
        let mut spans = self.spans(text);
        spans.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let (mut hidden, mut done) = (String::new(), 0);
        for (span, mark) in spans {
            if span.start >= done {
                hidden.extend([&text[done..span.start], mark]);
            }
            done = done.max(span.end);
        }
        hidden + &text[done..]
    }

    /// What to hide, and its mark. Spans may overlap.
    fn spans(&self, text: &str) -> Vec<(Range<usize>, &'static str)> {
        let links = tokenize(text).filter(|token| token.kind == RawKind::Link).map(|link| link.span());
        let symbols =
            pieces(text, char::is_whitespace).filter(|at| self.symbols.id(&text[at.clone()]).is_some());
        let names = mentions(text).chain(self.find(text)).chain(symbols).map(|span| (span, HIDDEN_NAME));
        links.chain(addresses(text)).map(|span| (span, HIDDEN_LINK)).chain(names).collect()
    }

    fn find(&self, text: &str) -> Vec<Range<usize>> {
        // The key of the whole text, and for each of its bytes the character that it came from.
        let (mut folded, mut sources) = (String::new(), Vec::new());
        for (at, c) in text.char_indices() {
            fold(c, &mut folded);
            sources.resize(folded.len(), at..at + c.len_utf8());
        }
        let mut found = Vec::new();
        for (start, _) in folded.char_indices() {
            for &length in self.lengths.range(..=folded.len() - start) {
                let Some(key) = folded.get(start..start + length) else { continue };
                let is_author = self.authors.id(key).is_some();
                if !is_author && self.mentioned.id(key).is_none_or(|id| self.words.contains(&id)) {
                    continue;
                }
                let span = sources[start].start..sources[start + length - 1].end;
                let stands_alone = !text[..span.start].ends_with(char::is_alphanumeric)
                    && !text[span.end..].starts_with(char::is_alphanumeric);
                let is_one_word = !text[span.clone()].contains(char::is_whitespace);
                let unmistakable = if is_author { UNMISTAKABLE_AUTHOR } else { UNMISTAKABLE_MENTION };
                // "White House" does not mention @WhiteHouse, but "Jane Doe" does name the author JaneDoe.
                let is_name = if is_one_word {
                    stands_alone || length >= unmistakable
                } else {
                    // A key that was cut short may end inside a word.
                    is_author && (stands_alone || length > LONGEST_KEY - char::MAX_LEN_UTF8)
                };
                found.extend(is_name.then_some(span));
            }
        }
        found
    }
}

/// How often the model has seen a word.
fn uses(model: &Model, word: u32) -> f64 {
    let mut uses = 0.0;
    model.estimates().occurrences(0, word, |_, count| uses += count);
    uses
}

/// Every `@` with a name after it. This takes more than the tokenizer does, such as `thanks@name`.
fn mentions(text: &str) -> impl Iterator<Item = Range<usize>> {
    // No character is scanned twice, or a run of signs would take quadratic time.
    let mut scanned = 0;
    text.match_indices(AT_SIGNS).filter_map(move |(sign, sign_text)| {
        let start = sign + sign_text.len();
        let rest = text.get(start..).filter(|_| sign >= scanned)?;
        let ends_name = |&(at, c): &(usize, char)| {
            !c.is_alphanumeric() && (!"_.-@".contains(c) || rest[at..].starts_with(".."))
        };
        scanned = start + rest.char_indices().find(ends_name).map_or(rest.len(), |(at, _)| at);
        let name = text[start..scanned].trim_end_matches(['.', '-', '@']);
        (!name.is_empty()).then_some(sign..start + name.len())
    })
}

/// Whatever has a scheme, or a host and a path. This too takes more than the tokenizer, which must not lose words.
fn addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    // Scripts from U+1100 on may follow an address with no space.
    let is_letter = |c: char| c < '\u{1100}' && c.is_alphanumeric();
    pieces(text, move |c| !is_letter(c) && (!c.is_ascii_graphic() || "<>\"".contains(c))).filter_map(
        move |span| {
            let piece = text[span.clone()].trim_end_matches(|c| !is_letter(c));
            let start = piece.match_indices('/').find_map(|(slash, _)| {
                let before = piece[..slash].strip_suffix(':').unwrap_or(&piece[..slash]);
                let start = before.trim_end_matches(|c| is_letter(c) || ".-:".contains(c)).len();
                let host = before[start..].trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
                let is_ending = |label: &str| label.len() > 1 && label.chars().all(char::is_alphabetic);
                let has_host = host
                    .rsplit_once('.')
                    .is_some_and(|(name, last)| name.ends_with(is_letter) && is_ending(last));
                (has_host || piece[before.len()..].starts_with("://")).then_some(start)
            })?;
            Some(span.start + start..span.start + piece.len())
        },
    )
}

/// The stretches of `text` that are not empty and have no `separator`.
fn pieces(text: &str, separator: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let separators = text.match_indices(separator).map(|(at, separator)| (at, at + separator.len()));
    let piece = |start: &mut usize, (end, next)| Some(std::mem::replace(start, next)..end);
    separators.chain([(text.len(), text.len())]).scan(0, piece).filter(|span| !span.is_empty())
}

/// The `name` of `@name@example.social`, `name.bsky.social` or `https://example.social/users/name`.
fn handle(account: &str) -> &str {
    let last =
        account.trim_end_matches('/').rsplit('/').next().unwrap_or(account).trim_start_matches(AT_SIGNS);
    let name = last.split(AT_SIGNS).next().unwrap_or(last);
    name.split_once('.').filter(|(_, host)| host.contains('.')).map_or(name, |(name, _)| name)
}

fn key(name: &str) -> String {
    let mut key = String::new();
    name.chars().for_each(|c| fold(c, &mut key));
    key.truncate(key.floor_char_boundary(LONGEST_KEY));
    key
}

fn fold(c: char, key: &mut String) {
    if c.is_ascii_alphanumeric() {
        return key.push(c.to_ascii_lowercase());
    }
    decompose_compatible(c, |part| {
        // To Unicode the apostrophes of `OʼBrien` and `Hawaiʻi` are letters.
        if part.is_alphanumeric() && !('\u{2b9}'..='\u{2bf}').contains(&part) {
            // By way of the capitals, `ß` is `ss` and `ς` is `σ`.
            key.extend(part.to_uppercase().flat_map(char::to_lowercase));
        }
    });
}
