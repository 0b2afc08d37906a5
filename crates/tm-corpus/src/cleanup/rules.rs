//! The options' word lists, made ready for look-up.

use hashbrown::HashSet;

use super::spelling::push_spelling;
use super::{Cleanup, ENGLISH_STOP_WORDS, Normalization};
use crate::Vocabulary;
use crate::strings::Strings;

pub(super) struct Rules {
    pub(super) options: Cleanup,
    stop_words: Vocabulary,
    variants: Vocabulary,
    /// The standard form of each variant.
    forms: Strings,
    phrase_words: Vocabulary,
    phrases: HashSet<(u32, u32)>,
    /// Whether the caller has kept the built-in stop words, and so wants those of other languages too.
    pub(super) has_built_in_stop_words: bool,
    #[cfg(feature = "language")]
    pub(super) segmenter: super::segment::Segmenter,
}

impl Rules {
    pub(super) fn new(options: Cleanup) -> Self {
        let spell = |word: &str| {
            let mut spelling = String::new();
            push_spelling(&options, word.trim(), &mut spelling);
            spelling
        };
        let stop_words = options.stop_words.iter().map(|word| spell(word)).collect::<Vocabulary>().sparse();

        let (mut variants, mut forms) = (Vocabulary::new(), Strings::default());
        for (variant, form) in &options.replacements {
            if variants.intern(&spell(variant)) as usize == forms.len() {
                forms.push(&form.split_whitespace().map(spell).collect::<Vec<_>>().join(" "));
            }
        }

        let mut phrase_words = Vocabulary::new();
        let phrases =
            options.phrases.iter().map(|(a, b)| (phrase_words.intern(a), phrase_words.intern(b))).collect();
        Self {
            has_built_in_stop_words: ENGLISH_STOP_WORDS
                .split_whitespace()
                .all(|word| stop_words.id(&spell(word)).is_some()),
            options,
            stop_words,
            variants,
            forms,
            phrase_words,
            phrases,
            #[cfg(feature = "language")]
            segmenter: super::segment::Segmenter::new(),
        }
    }

    #[inline]
    pub(super) fn drops_placeholders(&self) -> bool {
        self.options.normalization == Normalization::Full && !self.options.pretokenized
    }

    #[inline]
    pub(super) fn is_stop_word(&self, word: &str) -> bool {
        self.stop_words.id(word).is_some()
    }

    #[inline]
    pub(super) fn replacement(&self, word: &str) -> Option<&str> {
        if self.variants.is_empty() {
            return None;
        }
        self.variants.id(word).map(|variant| self.forms.get(variant as usize))
    }

    pub(super) fn is_phrase(&self, first: &str, second: &str) -> bool {
        let pair = || Some((self.phrase_words.id(first)?, self.phrase_words.id(second)?));
        pair().is_some_and(|pair| self.phrases.contains(&pair))
    }
}
