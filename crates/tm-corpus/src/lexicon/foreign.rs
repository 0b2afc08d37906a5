//! Keeping the English lexicon off other languages, in which `die`, `war` and `gift` mean something else.

use super::Lexicon;
use crate::{Corpus, TokenKind};

/// The commonest words of German, Dutch, Swedish, Spanish, Portuguese, French, Italian and Indonesian that are
/// not also English.
const FUNCTION_WORDS: &str = "der das und ist ich nicht ein eine zu auf für sich auch wir het een van ik niet zijn \
    och att det är jag inte på de la el que en los las del por con para una es se un não uma com os em é le les et \
    des est pas je du pour dans il di che è della yang ini itu tidak";

impl Lexicon {
    /// The built-in lexicon, or only its emoticons and emoji if `corpus` is plainly in another language: if that
    /// language's commonest words make up a twentieth of it, and outnumber its English stop words.
    ///
    /// ```
    /// use tm_corpus::{Corpus, Lexicon};
    ///
    /// let german = Corpus::from_texts(["ich liebe die Berge", "das war ein wunderbarer Tag :)"])?;
    /// assert_eq!(Lexicon::vader_for(&german).score("war"), None);
    /// assert!(Lexicon::vader_for(&german).score(":)") > Some(0.0));
    /// let english = Corpus::from_texts(["the war in Los Angeles is over"])?;
    /// assert!(Lexicon::vader_for(&english).score("war") < Some(0.0));
    /// # Ok::<(), tm_corpus::CorpusError>(())
    /// ```
    pub fn vader_for(corpus: &Corpus) -> Self {
        let kinds = [TokenKind::Word, TokenKind::Rare, TokenKind::Stop];
        let uses = |word: &str| -> u64 {
            kinds
                .iter()
                .filter_map(|&kind| Some(corpus.counts(kind)[corpus.vocabulary(kind).id(word)? as usize]))
                .sum()
        };
        let foreign: Vec<_> = FUNCTION_WORDS.split_whitespace().map(uses).filter(|&uses| uses > 0).collect();
        let english: u64 = crate::Cleanup::english_stop_words().iter().map(|word| uses(word)).sum();
        let all: u64 = kinds.iter().flat_map(|&kind| corpus.counts(kind)).sum();
        // A name such as `las vegas` or `de la hoya` is no language.
        let is_foreign = foreign.len() >= 3 && foreign.iter().sum::<u64>() > english.max(all / 20);

        let vader = Self::vader();
        if !is_foreign {
            return vader;
        }
        let is_word =
            |entry: &str| entry.starts_with(char::is_alphabetic) && entry.ends_with(char::is_alphabetic);
        Self::new(
            vader
                .iter()
                .filter(|(entry, _)| !is_word(entry))
                .map(|(entry, score)| (entry.to_owned(), score))
                .collect(),
            true,
        )
    }
}
