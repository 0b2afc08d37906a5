//! One pass of cleanup over one post.

use std::ops::Range;

use super::placeholder::is_placeholder;
use super::rules::Rules;
use super::spelling::{is_ascii, is_stretched, push_spelling};
use super::{Buffers, Cleaner, PHRASE_JOINER, Seam, Step, TermSpan};
use crate::language::words;
use crate::{Languages, RawKind, RawToken, RawTokens, TermKind, tokenize};

/// The most `!` and `?` that one run of marks gives.
const MAX_MARKS: usize = 4;
/// How many words a negation reaches.
const NEGATION_REACH: u8 = 3;

/// Terms are spans of `text`, which begins as a copy of `post` and grows by each term that has to change.
pub(super) struct Pass<'a> {
    rules: &'a Rules,
    step: Option<&'a Step>,
    #[cfg(feature = "language")]
    segments: bool,
    post: &'a str,
    text: &'a mut String,
    terms: &'a mut Vec<TermSpan>,
    word: &'a mut String,
    /// The place of the piece's first term that can begin a sentence.
    first_word: usize,
    /// Whether the next such term begins one.
    sentence_ended: bool,
    /// How many more words the last negation reaches.
    negated_words: u8,
}

impl<'a> Pass<'a> {
    pub(super) fn new(cleaner: &'a Cleaner, post: &'a str, buffers: &'a mut Buffers) -> Self {
        let Buffers { text, terms, word } = buffers;
        terms.clear();
        post.clone_into(text);
        if cleaner.options().lowercase {
            text.make_ascii_lowercase();
        }
        let (rules, step) = (&*cleaner.rules, cleaner.step());
        Self {
            rules,
            step,
            #[cfg(feature = "language")]
            segments: cleaner.segments,
            post,
            text,
            terms,
            word,
            first_word: 0,
            sentence_ended: false,
            negated_words: 0,
        }
    }

    /// Adds the terms of a span of the post that lies between spaces.
    #[inline(always)]
    pub(super) fn piece(&mut self, piece: Range<usize>) -> Seam {
        let first = self.terms.len();
        (self.first_word, self.sentence_ended, self.negated_words) = (usize::MAX, false, 0);
        if self.rules.options.pretokenized {
            self.post[piece].split_whitespace().for_each(|token| self.given_token(token));
        } else {
            let mut tokens = RawTokens::within_sentence(self.post, piece);
            while let Some(token) = tokens.next() {
                if !self.unspaced(token, &mut tokens) {
                    self.token(token);
                }
            }
            self.sentence_ended |= tokens.has_ended_sentence();
        }
        let end = self.terms.len();
        Seam { terms: first..end, first_word: self.first_word.min(end), ends_sentence: self.sentence_ended }
    }

    #[inline(always)]
    fn token(&mut self, token: RawToken) {
        let options = &self.rules.options;
        self.sentence_ended |= token.starts_sentence;
        match token.kind {
            RawKind::Word if token.text.eq_ignore_ascii_case("rt") && !options.keep_retweet_marks => {}
            RawKind::Word if self.rules.drops_placeholders() && is_placeholder(self.post, token.span()) => {}
            RawKind::Word => self.word(token.span()),
            RawKind::Hashtag | RawKind::Cashtag => self.tag(token.span()),
            RawKind::Mention if options.keep_mentions => self.tag(token.span()),
            // Without its sign, `#1` is no hashtag.
            RawKind::Number if options.keep_numbers => {
                self.tag(token.start + usize::from(token.text.starts_with('#'))..token.span().end);
            }
            RawKind::Emoticon | RawKind::Emoji => self.picture(token.text),
            RawKind::Punctuation => self.punctuation(token.text),
            RawKind::Mention | RawKind::Number | RawKind::Link => {}
        }
    }

    /// Adds the words of the run without spaces that `token` begins, and says whether it does begin one.
    #[cfg(feature = "language")]
    #[inline(always)]
    fn unspaced(&mut self, token: RawToken, tokens: &mut RawTokens) -> bool {
        let is_unspaced = !is_ascii(self.text, token.span())
            && token.kind == RawKind::Word
            && self.segments
            && token.text.contains(crate::tokenizer::is_unspaced);
        if is_unspaced {
            self.sentence_ended |= token.starts_sentence;
            let (rules, run) = (self.rules, token.start..tokens.skip_unspaced(token.span().end));
            rules.segmenter.split(self.post, run, |word| {
                if rules.has_built_in_stop_words && super::segment::is_fragment(&self.post[word.clone()]) {
                    let span = self.spelled(word);
                    self.push(span, true);
                } else {
                    self.word(word);
                }
            });
        }
        is_unspaced
    }

    #[cfg(not(feature = "language"))]
    fn unspaced(&mut self, _: RawToken, _: &mut RawTokens) -> bool {
        false
    }

    /// A token of text that is tokenized already. It is a slice of the post.
    fn given_token(&mut self, token: &str) {
        let start = token.as_ptr().addr() - self.post.as_ptr().addr();
        let span = start..start + token.len();
        match token.as_bytes() {
            [b'#', _, ..] => self.tag(span),
            _ if self.rules.options.lowercase && is_picture(token) => self.picture(token),
            _ => self.word(span),
        }
        self.sentence_ended |= matches!(token, "." | "!" | "?");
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
            self.push(span, is_stop_word);
        }
    }

    /// Applies the caller's step and the mark of negation.
    fn changed_word(&mut self, span: Range<usize>, is_stop_word: bool) {
        let word = &self.text[span.clone()];
        let negates = self.rules.options.mark_negation && is_negation(word);
        if self.sentence_ended || word.eq_ignore_ascii_case("but") {
            self.negated_words = 0;
        }
        if is_stop_word {
            self.push(span, true);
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
                self.push(start..self.text.len(), false);
            }
        }
        if negates {
            self.negated_words = NEGATION_REACH;
        }
    }

    /// A token that is spelled like a word, and otherwise left as it is.
    fn tag(&mut self, typed: Range<usize>) {
        let span = self.spelled(typed);
        self.push(span.clone(), self.rules.is_stop_word(&self.text[span]));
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
            let span = start..self.text.len();
            self.push_trailing(span.clone(), self.rules.is_stop_word(&self.text[span]));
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
            self.push_trailing(span, true);
        }
    }

    /// Makes stop words of the function words of the post's language.
    pub(super) fn mark_function_words(&mut self, languages: &Languages) {
        let text = &**self.text;
        let nearest = languages.nearest(words(self.terms.iter().map(|term| &text[term.span.clone()])));
        let Some(profile) = nearest.map(|at| &languages.profiles()[at]) else { return };
        for term in self.terms.iter_mut().filter(|term| term.kind == TermKind::Word) {
            let (rest, is_function_word) = profile.parse(&text[term.span.clone()]);
            term.span.start = term.span.end - rest.len();
            term.kind = if is_function_word { TermKind::Stop } else { TermKind::Word };
        }
    }

    /// Joins phrases from left to right.
    pub(super) fn join_phrases(&mut self) {
        let (mut kept, mut next) = (0, 0);
        while let Some(mut term) = self.terms.get(next).cloned() {
            next += 1;
            if let Some(second) = self.terms.get(next)
                && (term.kind, second.kind, second.starts_sentence) == (TermKind::Word, TermKind::Word, false)
                && self.rules.is_phrase(&self.text[term.span.clone()], &self.text[second.span.clone()])
            {
                let joined = self.text.len();
                self.text.extend_from_within(term.span);
                self.text.push(PHRASE_JOINER);
                self.text.extend_from_within(second.span.clone());
                term.span = joined..self.text.len();
                next += 1;
            }
            self.terms[kept] = term;
            kept += 1;
        }
        self.terms.truncate(kept);
    }

    /// The standard spelling of a span of the post. Most words have it in the copy already.
    #[inline(always)]
    fn spelled(&mut self, typed: Range<usize>) -> Range<usize> {
        let options = &self.rules.options;
        let word = &self.text[typed.clone()];
        if is_ascii(self.text, typed.clone()) && !(options.shorten_stretched && is_stretched(word)) {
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

    #[inline(always)]
    fn push(&mut self, span: Range<usize>, is_stop_word: bool) {
        self.first_word = self.first_word.min(self.terms.len());
        let starts_sentence = std::mem::take(&mut self.sentence_ended);
        self.terms.push(TermSpan { starts_sentence, ..self.term(span, is_stop_word) });
    }

    /// Adds a term that stays with the sentence before it.
    fn push_trailing(&mut self, span: Range<usize>, is_stop_word: bool) {
        self.terms.push(self.term(span, is_stop_word));
    }

    #[inline(always)]
    fn term(&self, span: Range<usize>, is_stop_word: bool) -> TermSpan {
        let counted = TermKind::of_counted(&self.text[span.clone()]);
        TermSpan { span, kind: if is_stop_word { TermKind::Stop } else { counted }, starts_sentence: false }
    }
}

fn is_negation(word: &str) -> bool {
    #[rustfmt::skip]
    const NEGATIONS: [&str; 27] = [
        "no", "not", "nor", "neither", "never", "none", "nothing", "nobody", "nowhere", "without", "cannot",
        "isnt", "arent", "wasnt", "werent", "dont", "doesnt", "didnt", "havent", "hasnt", "hadnt", "aint",
        "wont", "wouldnt", "cant", "couldnt", "shouldnt",
    ];
    matches!(word.as_bytes(), [.., b'n' | b'N', b'\'', b't' | b'T'])
        || NEGATIONS.iter().any(|negation| negation.eq_ignore_ascii_case(word))
}

/// Whether `token` is one emoticon or emoji, and nothing more.
fn is_picture(token: &str) -> bool {
    let first = tokenize(token).next();
    first.is_some_and(|first| first.text == token && matches!(first.kind, RawKind::Emoticon | RawKind::Emoji))
}
