//! Keeping the English lexicon off other languages, in which `die`, `war` and `gift` mean something else.

use super::Lexicon;
use crate::{Cleanup, Corpus, TokenKind, Vocabulary};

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
        // One retweet in another language must not speak for the corpus.
        let counts = corpus.counts_without(&corpus.repeats().all());
        // Asking the corpus for each word would have it index all of its own.
        let uses = |words: Vocabulary| {
            let mut uses = vec![0; words.len()];
            for kind in kinds {
                for (term, count) in corpus.vocabulary(kind).iter().zip(&counts[kind as usize]) {
                    words.id(term).into_iter().for_each(|id| uses[id as usize] += count);
                }
            }
            uses
        };
        let mut foreign = uses(FUNCTION_WORDS.split_whitespace().collect());
        foreign.retain(|&uses| uses > 0);
        let english: u64 = uses(Cleanup::english_stop_words().iter().collect()).iter().sum();
        let all: u64 = kinds.iter().flat_map(|&kind| &counts[kind as usize]).sum();
        // A name such as `las vegas` or `de la hoya` is no language.
        let is_foreign = foreign.len() >= 3 && foreign.iter().sum::<u64>() > english.max(all / 20);
        if is_foreign { Self::symbols() } else { Self::vader() }
    }
}
