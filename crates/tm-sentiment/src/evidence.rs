use std::fmt;

use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tm_corpus::{Corpus, Language, Languages, Lexicon, Term, TokenKind, Vocabulary};

use crate::constants::Constants;
use crate::learn::Supervision;
use crate::posterior::Shared;
use crate::posts::TASK_POSTS;
use crate::reach::Reach;
use crate::reader::Reader;
use crate::table::{Entry, Table};
use crate::votes::CooccurrenceVotes;
use crate::{Error, Reading, Sentiment, Settings, Teacher, learn};

/// A language with fewer than one in so many of a corpus's posts learns nothing from it, which would cost as much time
/// as the commonest.
const RAREST_LEARNED: usize = 200;

/// Signed weights for terms, from a lexicon, a corpus and perhaps labels, by which any post can be read. Each language
/// of the corpus has weights of its own.
///
/// It holds its terms by name, so it needs no corpus once learned. Give it terms from the corpus's
/// [`cleaner`](Corpus::cleaner). See the [crate's page](crate) for an example.
#[derive(Clone, PartialEq)]
pub struct Evidence {
    /// None in format 1, which read every post alike.
    languages: Option<Languages>,
    /// One for each of the languages, the commonest first. The last reads any other.
    readers: Vec<Reader>,
}

/// One term's part in a post's polarity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contribution<'a> {
    /// The term, or the first of a phrase such as `passed away`.
    #[serde(rename = "token")]
    pub term: &'a str,
    /// Whether a negator turned it around.
    pub negated: bool,
    /// What it adds to [`Reading::polarity`].
    pub weight: f32,
}

impl Evidence {
    /// Learns from `corpus`, and reads each of its posts.
    ///
    /// `lexicon` and `settings` are cleaned here as the corpus was. `labels` is empty, or has a place for every
    /// post. A labelled post's reading is its label, all but certain; any other's is what [`read`](Self::read)
    /// gives. Labels teach polarity if both signs are among them, and neutrality if neutral and polar posts are.
    ///
    /// It runs on rayon's current pool, and the result does not depend on the number of threads.
    ///
    /// # Errors
    ///
    /// If `labels` has another length, or if a lexicon other than the built-in one matches no term. For the
    /// built-in one see [`lexicon_matched`](Self::lexicon_matched).
    pub fn learn(
        corpus: &Corpus,
        lexicon: &Lexicon,
        settings: &Settings,
        labels: &[Option<Sentiment>],
    ) -> Result<(Self, Vec<Reading>), Error> {
        Self::learn_with(corpus, lexicon, settings, labels, &Teacher::default())
    }

    /// As [`learn`](Self::learn), and also from an encoder. A multilingual one teaches it to read every language of the
    /// corpus that has a name.
    ///
    /// # Errors
    ///
    /// As [`learn`](Self::learn).
    pub fn learn_with(
        corpus: &Corpus,
        lexicon: &Lexicon,
        settings: &Settings,
        labels: &[Option<Sentiment>],
        teacher: &Teacher,
    ) -> Result<(Self, Vec<Reading>), Error> {
        let mut evidence = Self::new(corpus, lexicon, settings);
        let of_posts = evidence.readers_of(corpus);
        // Neither labels nor emoji excuse a lexicon that the caller chose.
        if !lexicon.is_built_in() {
            if lexicon.coverage(corpus).tokens == 0.0 {
                return Err(Error::LexiconMatchesNothing);
            }
            let reaches = Reach::of_lexicon(
                &lexicon.cleaned(corpus.cleaner()),
                corpus,
                &of_posts,
                evidence.readers.len(),
            );
            evidence.readers.iter_mut().zip(reaches).for_each(|(reader, reach)| reader.reach = reach);
        }
        let readings =
            evidence.learn_more(corpus, &of_posts, Supervision { labels, teacher }, &|_, kind| {
                kind != TokenKind::Rare
            })?;
        Ok((evidence, readings))
    }

    fn new(corpus: &Corpus, lexicon: &Lexicon, settings: &Settings) -> Self {
        let (languages, symbols) = (corpus.cleaner().languages(), Lexicon::symbols());
        let reader = |language| {
            // In another language, `die`, `war` and `gift` mean something else.
            let is_english = language == Language::ENGLISH;
            let lexicon = if lexicon.is_built_in() && !is_english { &symbols } else { lexicon };
            let reach = if is_english { Reach::All } else { Reach::Scored };
            Reader::new(language, reach, Table::new(lexicon, settings, corpus.cleaner(), language))
        };
        let named = languages.iter().filter(|&language| language != Language::UNKNOWN);
        Self { readers: named.chain([Language::UNKNOWN]).map(reader).collect(), languages: Some(languages) }
    }

    /// The place among the readers of the one for a post.
    #[inline]
    fn reader_of<'a>(&self, terms: impl Iterator<Item = Term<'a>> + Clone) -> usize {
        let language = self.languages.as_ref().map(|languages| languages.of(terms));
        let own = self.readers.iter().position(|reader| Some(reader.language) == language);
        own.unwrap_or(self.readers.len() - 1)
    }

    fn readers_of(&self, corpus: &Corpus) -> Vec<u8> {
        let reader = |post| corpus.get(post).map_or(0, |post| self.reader_of(post.terms()) as u8);
        (0..corpus.len()).into_par_iter().with_min_len(TASK_POSTS).map(reader).collect()
    }

    /// Learns more from a later corpus, cleaned as the first was, and reads each of its posts. What the earlier
    /// posts taught is kept.
    ///
    /// # Errors
    ///
    /// If `labels` is neither empty nor as long as the corpus. Nothing has changed then.
    pub fn update(&mut self, corpus: &Corpus, labels: &[Option<Sentiment>]) -> Result<Vec<Reading>, Error> {
        self.learn_more(
            corpus,
            &self.readers_of(corpus),
            Supervision { labels, teacher: &Teacher::default() },
            &|_, kind| kind != TokenKind::Rare,
        )
    }

    /// As [`update`](Self::update), for a caller that keeps a vocabulary from one corpus to the next. Weights are
    /// learned for the stop words and for the terms that `is_kept`, not for those within the corpus's own limits.
    ///
    /// # Errors
    ///
    /// As [`update`](Self::update).
    pub fn update_within(
        &mut self,
        corpus: &Corpus,
        labels: &[Option<Sentiment>],
        is_kept: impl Fn(&str) -> bool,
    ) -> Result<Vec<Reading>, Error> {
        self.learn_more(
            corpus,
            &self.readers_of(corpus),
            Supervision { labels, teacher: &Teacher::default() },
            &|term, kind| kind == TokenKind::Stop || is_kept(term),
        )
    }

    /// Forgets what posts have taught of these terms, and that they had them.
    pub fn forget(&mut self, terms: &Vocabulary) {
        for table in self.readers.iter_mut().map(Reader::table_mut) {
            let cues = table.cues();
            let entries = table.terms.iter().zip(&table.entries).zip(&cues.by_id);
            let keep = |((term, entry), cue)| terms.id(term).is_none() || learn::is_grammar(term, entry, cue);
            table.retain(&entries.map(keep).collect::<Vec<_>>());
        }
    }

    /// `of_posts` has the place of each post's reader.
    fn learn_more(
        &mut self,
        corpus: &Corpus,
        of_posts: &[u8],
        supervision @ Supervision { labels, .. }: Supervision,
        is_kept: &dyn Fn(&str, TokenKind) -> bool,
    ) -> Result<Vec<Reading>, Error> {
        if !labels.is_empty() && labels.len() != corpus.len() {
            return Err(Error::LabelCount { labels: labels.len(), posts: corpus.len() });
        }
        let mut readings = vec![Reading::UNREADABLE; corpus.len()];
        for (place, reader) in (0..).zip(&mut self.readers) {
            let is_own = |post: usize| of_posts[post] == place;
            let own = || corpus.posts().filter(|post| is_own(post.index()));
            if place == 0 || RAREST_LEARNED * own().count() > corpus.len() {
                learn::learn(reader, corpus, &is_own, supervision, is_kept, &mut readings);
            } else {
                own().for_each(|post| readings[post.index()] = reader.read(post.terms()));
            }
        }
        for (reading, label) in readings.iter_mut().zip(labels) {
            *reading = label.map_or(*reading, Reading::given);
        }
        Ok(readings)
    }

    /// Whether the lexicon has any term of the posts learned from, or labels stood in for it. If not, none of them
    /// is positive or negative: tell the user.
    pub fn lexicon_matched(&self) -> bool {
        self.readers.iter().any(|reader| reader.table().lexicon_matched)
    }

    /// Whether the lexicon, labels or an encoder have taught it `language`. If not, most posts in that language are not
    /// [readable](Reading::is_readable).
    pub fn reads(&self, language: Language) -> bool {
        let own = self.readers.iter().find(|reader| reader.language == language);
        own.or(self.readers.last()).is_some_and(|reader| reader.reach > Reach::Scored)
    }

    /// The lexicon as it is used: cleaned, with the emoticons and emoji that it lacked, and amended if built in.
    /// It is that of the commonest language that is read.
    pub fn lexicon(&self) -> &Lexicon {
        let reader = self.readers.iter().find(|reader| reader.reach == Reach::All);
        &reader.unwrap_or(&self.readers[0]).table().lexicon
    }

    /// Reads a post or a sentence. After the first call, only one whose language is in doubt allocates.
    #[inline]
    pub fn read<'a>(&self, terms: impl IntoIterator<Item = Term<'a>, IntoIter: Clone>) -> Reading {
        let terms = terms.into_iter();
        self.readers[self.reader_of(terms.clone())].read(terms)
    }

    /// The terms that bear on a post's polarity, the heaviest first. Their weights add up to it.
    pub fn explain<'a>(
        &self,
        terms: impl IntoIterator<Item = Term<'a>, IntoIter: Clone>,
    ) -> Vec<Contribution<'a>> {
        let terms = terms.into_iter();
        self.readers[self.reader_of(terms.clone())].explain(terms)
    }

    /// Reads evidence as a model file of format 1 holds it. It reads posts as it did when it was saved.
    ///
    /// # Errors
    ///
    /// If it is cut short or damaged.
    pub fn deserialize_format_1<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Format1 {
            lexicon: Lexicon,
            lexicon_matched: bool,
            terms: Vocabulary,
            entries: Vec<Entry>,
            total: CooccurrenceVotes,
            shared: Shared,
        }
        let Format1 { lexicon, lexicon_matched, terms, entries, total, shared } =
            Format1::deserialize(deserializer)?;
        let constants = Constants::FORMAT_1;
        let table =
            Table { lexicon, lexicon_matched, terms, entries, total, shared, negated: None, constants };
        Self::checked(None, vec![Reader::new(Language::UNKNOWN, Reach::All, table)])
    }

    fn checked<E: de::Error>(languages: Option<Languages>, readers: Vec<Reader>) -> Result<Self, E> {
        let checked = match readers.len() {
            1..=255 => readers.iter().try_for_each(|reader| reader.table().check()),
            _ => Err("it has too few or too many languages"),
        };
        checked.map_err(|fault| E::custom(format!("the saved sentiment evidence is damaged: {fault}")))?;
        Ok(Self { languages, readers })
    }
}

impl fmt::Debug for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evidence")
            .field("terms", &self.readers.iter().map(|reader| reader.table().terms.len()).sum::<usize>())
            .field("lexicon", self.lexicon())
            .finish_non_exhaustive()
    }
}

impl Serialize for Evidence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.languages, &self.readers).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Evidence {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (languages, readers) = Deserialize::deserialize(deserializer)?;
        Self::checked(languages, readers)
    }
}
