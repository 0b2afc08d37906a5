//! One pass of cleanup over one post.

use std::ops::Range;

use super::rules::Rules;
use super::spelling::{is_stretched, push_spelling};
use super::{PHRASE_JOINER, Scratch, Step, TermSpan};
use crate::tokenizer::push_decoded;
use crate::{RawKind, RawToken, TermKind, tokenize};

/// The most `!` and `?` that one run of marks gives.
const MAX_MARKS: usize = 4;
/// How many words a negation reaches.
const NEGATION_REACH: u8 = 3;

/// Leaves the terms of `post` in `scratch`.
pub(super) fn run(rules: &Rules, step: Option<&Step>, post: &str, scratch: &mut Scratch) {
    let Scratch { decoded, text, terms, word } = scratch;
    let post = if rules.options.decode_entities && post.contains('&') {
        decoded.clear();
        push_decoded(post, decoded);
        decoded
    } else {
        post
    };
    terms.clear();
    text.clear();
    text.push_str(post);
    if rules.options.lowercase {
        text.make_ascii_lowercase();
    }

    let mut pass = Pass { rules, step, post, text, terms, word, starts_sentence: true, negated_words: 0 };
    if rules.options.pretokenized {
        post.split_whitespace().for_each(|token| pass.given_token(token));
    } else {
        tokenize(post).for_each(|token| pass.token(token));
    }
    if !rules.options.phrases.is_empty() {
        pass.join_phrases();
    }
}

/// Terms are spans of `text`, which begins as a copy of `post` and grows by each term that has to change.
struct Pass<'a> {
    rules: &'a Rules,
    step: Option<&'a Step>,
    post: &'a str,
    text: &'a mut String,
    terms: &'a mut Vec<TermSpan>,
    word: &'a mut String,
    /// Whether the next term is the first of a sentence, whose first token may have been dropped.
    starts_sentence: bool,
    /// How many more words the last negation reaches.
    negated_words: u8,
}

impl Pass<'_> {
    #[inline(always)]
    fn token(&mut self, token: RawToken) {
        let options = &self.rules.options;
        self.starts_sentence |= token.starts_sentence;
        match token.kind {
            RawKind::Word if self.is_dropped_retweet_mark(token.span()) => {}
            RawKind::Word => self.word(token.span()),
            RawKind::Hashtag => self.tag(token.span(), TermKind::Hashtag),
            RawKind::Cashtag => self.tag(token.span(), TermKind::Word),
            RawKind::Mention if options.keep_mentions => self.tag(token.span(), TermKind::Word),
            RawKind::Number if options.keep_numbers => self.tag(token.span(), TermKind::Word),
            RawKind::Emoticon | RawKind::Emoji => self.picture(token.text),
            RawKind::Punctuation => self.punctuation(token.text),
            RawKind::Mention | RawKind::Number | RawKind::Link => {}
        }
    }

    /// A token of text that is tokenized already. It is a slice of the post.
    fn given_token(&mut self, token: &str) {
        let start = token.as_ptr().addr() - self.post.as_ptr().addr();
        let span = start..start + token.len();
        match token.as_bytes() {
            [b'#', _, ..] => self.tag(span, TermKind::Hashtag),
            _ => self.word(span),
        }
        self.starts_sentence |= matches!(token, "." | "!" | "?");
    }

    #[inline]
    fn is_dropped_retweet_mark(&self, span: Range<usize>) -> bool {
        let is_mark = match self.post.as_bytes()[span.clone()] {
            [b'R' | b'r', b'T' | b't'] => true,
            // Also a mountain and a state.
            [b'M', b'T'] => self.post[span.end..].starts_with(" @"),
            _ => false,
        };
        is_mark && !self.rules.options.keep_retweet_marks
    }

    #[inline(always)]
    fn word(&mut self, typed: Range<usize>) {
        let span = self.spelled(typed);
        match self.rules.replacement(&self.text[span.clone()]) {
            None => self.standard_word(span),
            Some(form) => form.split_whitespace().for_each(|word| {
                let span = self.append(word);
                self.standard_word(span);
            }),
        }
    }

    #[inline(always)]
    fn standard_word(&mut self, mut span: Range<usize>) {
        let options = &self.rules.options;
        let mut is_stop_word = self.rules.is_stop_word(&self.text[span.clone()]);
        if let [_, .., b'\'', b's' | b'S'] = self.text.as_bytes()[span.clone()]
            && options.strip_possessives
            && !is_stop_word
        {
            span.end -= "'s".len();
            is_stop_word = self.rules.is_stop_word(&self.text[span.clone()]);
        }
        if options.mark_negation || self.step.is_some() {
            self.changed_word(span, is_stop_word);
        } else {
            self.push(span, if is_stop_word { TermKind::Stop } else { TermKind::Word });
        }
    }

    /// Applies the caller's step and the mark of negation.
    fn changed_word(&mut self, span: Range<usize>, is_stop_word: bool) {
        let word = &self.text[span.clone()];
        let negates = self.rules.options.mark_negation && is_negation(word);
        if self.starts_sentence || word.eq_ignore_ascii_case("but") {
            self.negated_words = 0;
        }
        if is_stop_word {
            self.push(span, TermKind::Stop);
        } else {
            word.clone_into(self.word);
            if let Some(step) = self.step {
                step.apply(self.word);
            }
            if !self.word.is_empty() {
                let start = self.text.len();
                if self.negated_words > 0 && !negates {
                    self.negated_words -= 1;
                    self.text.push_str("not_");
                }
                self.text.push_str(self.word);
                self.push(start..self.text.len(), TermKind::Word);
            }
        }
        if negates {
            self.negated_words = NEGATION_REACH;
        }
    }

    fn tag(&mut self, typed: Range<usize>, kind: TermKind) {
        let span = self.spelled(typed);
        self.push_unless_stopped(span, kind);
    }

    /// An emoticon or emoji. Variation selectors go, so that `❤` is one term however it is drawn.
    fn picture(&mut self, picture: &str) {
        let start = self.text.len();
        self.text.extend(picture.chars().filter_map(|c| match c {
            '\u{FE0E}' | '\u{FE0F}' => None,
            '’' => Some('\''),
            _ => Some(c),
        }));
        if !matches!(&self.text[start..], "©" | "®" | "™") {
            self.push_unless_stopped(start..self.text.len(), TermKind::Word);
        }
    }

    fn punctuation(&mut self, marks: &str) {
        if !marks.starts_with(['"', '\'', '“', '”', '‘', '’', '*']) {
            self.negated_words = 0;
        }
        let kept = marks.chars().filter_map(|mark| match mark {
            '!' | '！' => Some("!"),
            '?' | '？' | '؟' => Some("?"),
            _ => None,
        });
        for mark in kept.take(MAX_MARKS) {
            let span = self.append(mark);
            self.push(span, TermKind::Stop);
        }
    }

    fn join_phrases(&mut self) {
        let (text, rules) = (&mut *self.text, self.rules);
        let mut is_joined = false;
        self.terms.dedup_by(|second, first| {
            is_joined = !is_joined
                && (first.kind, second.kind) == (TermKind::Word, TermKind::Word)
                && !second.starts_sentence
                && rules.is_phrase(&text[first.span.clone()], &text[second.span.clone()]);
            if is_joined {
                let start = text.len();
                text.extend_from_within(first.span.clone());
                text.push(PHRASE_JOINER);
                text.extend_from_within(second.span.clone());
                first.span = start..text.len();
            }
            is_joined
        });
    }

    /// The standard spelling of a span of the post. Most words have it in the copy already.
    #[inline(always)]
    fn spelled(&mut self, typed: Range<usize>) -> Range<usize> {
        let options = &self.rules.options;
        let word = &self.text[typed.clone()];
        let is_plain = word.bytes().all(|byte| byte.is_ascii() && byte != b'`');
        if is_plain && !(options.shorten_stretched && is_stretched(word)) {
            return typed;
        }
        let start = self.text.len();
        push_spelling(options, &self.post[typed], self.text);
        start..self.text.len()
    }

    fn append(&mut self, term: &str) -> Range<usize> {
        self.text.push_str(term);
        self.text.len() - term.len()..self.text.len()
    }

    fn push_unless_stopped(&mut self, span: Range<usize>, kind: TermKind) {
        let is_stopped = self.rules.is_stop_word(&self.text[span.clone()]);
        self.push(span, if is_stopped { TermKind::Stop } else { kind });
    }

    #[inline(always)]
    fn push(&mut self, span: Range<usize>, kind: TermKind) {
        self.terms.push(TermSpan { span, kind, starts_sentence: std::mem::take(&mut self.starts_sentence) });
    }
}

fn is_negation(word: &str) -> bool {
    const NEGATIONS: &str = "no not nor neither never none nothing nobody nowhere without cannot isnt arent \
        wasnt werent dont doesnt didnt havent hasnt hadnt aint wont wouldnt cant couldnt shouldnt";
    matches!(word.as_bytes(), [.., b'n' | b'N', b'\'', b't' | b'T'])
        || NEGATIONS.split(' ').any(|negation| negation.eq_ignore_ascii_case(word))
}
