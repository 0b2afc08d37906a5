//! Keeps authors' names, mentions and links out of a page.
//!
//! Names are compared by their *keys*: in lower case, with styled letters made plain, and without spaces and
//! punctuation. So the author `Jane_Doe` is also found in `Jane Doe`, `#janedoe` and `#TeamJaneDoe`.

use std::collections::BTreeSet;
use std::ops::Range;

use hashbrown::{HashMap, HashSet};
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
    authors: Vocabulary,
    mentioned: &'a Vocabulary,
    /// Those of the mentioned that are ordinary words.
    words: HashSet<u32>,
    /// The lengths that keys have.
    lengths: BTreeSet<usize>,
    /// The first and the last word of each author's name that has several, with a space between.
    full_names: Vocabulary,
}

impl<'a> Names<'a> {
    /// A mentioned name is hidden without its `@` too, unless the model has it more often as a word: somebody's
    /// `@home` does not make "home" a name.
    pub fn new(model: &Model, authors: &Vocabulary, mentions: &'a Mentions) -> Self {
        let mentioned = |word: &str| mentions.keys.id(&key(word));
        let mut words: HashSet<_> =
            model.cleaner().options().stop_words.iter().filter_map(|word| mentioned(word)).collect();
        for (id, word) in (0..).zip(model.words().iter()).filter(|(_, word)| !word.contains(AT_SIGNS)) {
            if let Some(mention) = mentioned(word) {
                let mut uses = 0.0;
                model.estimates().occurrences(0, id, |_, count| uses += count);
                words.extend((uses > mentions.counts[mention as usize] as f64).then_some(mention));
            }
        }

        let (mut keys, mut full_names) = (Vocabulary::new(), Vocabulary::new());
        for name in authors.iter().chain(model.authors().iter()) {
            keys.intern(&key(name));
            if handle(name) != name {
                keys.intern(&key(handle(name)));
            }
            if name.contains(char::is_whitespace)
                && let mut parts = name.split_whitespace().map(key).filter(|part| !part.is_empty())
                && let Some((first, last)) = parts.next().zip(parts.next_back())
            {
                full_names.intern(&format!("{first} {last}"));
            }
        }
        let mut lengths = BTreeSet::new();
        lengths.extend(keys.iter().chain(mentions.keys.iter()).map(str::len).filter(|&length| length > 0));
        Self { authors: keys, mentioned: &mentions.keys, words, lengths, full_names }
    }

    /// Those of a topic's `words` that end an author's name whose first word is among them too. One alone, such as
    /// the "news" of "Football News", names nobody.
    pub fn surnames<'w>(&self, words: impl Iterator<Item = &'w str>) -> HashSet<&'w str> {
        if self.full_names.is_empty() {
            return HashSet::new();
        }
        let keys: HashMap<_, _> = words.map(|word| (word, key(word))).collect();
        let ends_a_name =
            |last: &str| keys.values().any(|first| self.full_names.id(&[first, last].join(" ")).is_some());
        keys.iter().filter(|(_, key)| ends_a_name(key)).map(|(&word, _)| word).collect()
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
        let links = tokenize(text).filter(|token| token.kind == RawKind::Link);
        let names = mentions(text).chain(self.find(text)).map(|span| (span, HIDDEN_NAME));
        links.map(|link| (link.span(), HIDDEN_LINK)).chain(names).collect()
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
                    stands_alone && is_author
                };
                found.extend(is_name.then_some(span));
            }
        }
        found
    }
}

/// Every `@` with a name after it. This takes more than the tokenizer does, such as `thanks@name`.
fn mentions(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    text.match_indices(AT_SIGNS).filter_map(move |(sign, sign_text)| {
        let start = sign + sign_text.len();
        let rest = text.get(start..).filter(|_| sign >= done)?;
        let name = rest.split(|c: char| !c.is_alphanumeric() && !"_.-@".contains(c)).next()?;
        let name = name.split("..").next()?.trim_end_matches(['.', '-', '@']);
        done = start + name.len();
        (!name.is_empty()).then_some(sign..done)
    })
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
        let is_invisible = matches!(part, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}');
        if !(part.is_whitespace() || part.is_control() || part.is_ascii_punctuation() || is_invisible) {
            key.extend(part.to_lowercase());
        }
    });
}
