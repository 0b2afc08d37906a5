//! A corpus as a model sees it.

use std::sync::OnceLock;

use tm_corpus::{Corpus, Lexicon, PostView, Repeats, Vocabulary, is_hashtag};
use tm_gibbs::Grain;
use tm_sentiment::{Evidence, Reading};

use super::search::Guide;
use super::update::Vocabularies;
use super::weights::PostWeights;
use crate::config::{ModelConfig, SentimentPrior};
use crate::dictionary::{Codes, Dictionary, Encoded};
use crate::model::SentimentSource;
use crate::params::Origin;
use crate::{Document, Error, Params, Sentiment, Site, Vectors};

pub(super) struct Data<'a> {
    pub corpus: &'a Corpus,
    pub config: ModelConfig,
    pub vocabularies: Vocabularies,
    /// The posts that count in the shares, and are not trained on.
    pub repeats: Repeats,
    /// Empty unless the author is the document.
    pub authors: Vocabulary,
    pub sentiment_source: SentimentSource,
    pub codes: Codes,
    /// Each of the corpus's authors among `authors`.
    author_ids: Vec<u32>,
    /// The evidence of each post's sentiment, where the model follows evidence.
    readings: Vec<Reading>,
    /// Each word's sentiment in the lexicon, where the model has lexicon priors.
    pub polarities: Vec<Sentiment>,
    /// The topic that a token steers towards, by kind. Empty without seed words.
    pub seeds: Vec<Vec<Option<u16>>>,
    /// The topic that each post starts in, after a search or where an update adds topics.
    pub starts: Vec<u16>,
    pub guide: Guide,
    /// What samples of the posts are chosen by.
    pub post_hashes: OnceLock<Vec<u32>>,
    pub weights: Option<PostWeights>,
    pub vectors: Option<Vectors>,
}

impl<'a> Data<'a> {
    pub fn new(params: &Params, corpus: &'a Corpus) -> Result<Self, Error> {
        let (config, origin) = (params.config.clone(), params.origin.model());
        origin.map(|model| model.check_cleanup(corpus)).transpose()?;
        params.vectors.iter().try_for_each(|vectors| vectors.check(corpus))?;
        let vocabularies = Vocabularies::new(params, corpus)?;
        let dictionary = &vocabularies.dictionary;
        let repeats = match &params.origin {
            // Posts that say the same may differ in what a weighting knows of them.
            _ if config.published || params.is_format_1 || params.weighting.is_some() => Repeats::default(),
            // A model that has learned before needs no copies to make up a small corpus.
            Origin::Updating { keep, .. } if *keep > 0.0 => corpus.repeats().all(),
            _ => corpus.repeats().clone(),
        };
        let mut authors = origin.map(|model| model.authors().clone()).unwrap_or_default();
        let by_author = corpus.authors().iter().filter(|_| config.document == Document::Author);
        let author_ids = by_author.map(|name| authors.intern(name)).collect();

        let (sentiment_source, readings) = learn_sentiment(params, corpus, &vocabularies)?;
        let polarities = match &sentiment_source {
            SentimentSource::Lexicon { lexicon, .. } => {
                dictionary.0[0].iter().map(|word| polarity(lexicon, word)).collect()
            }
            _ => Vec::new(),
        };
        let (codes, seeds) = (Codes::new(dictionary, corpus), find_seeds(params, corpus, dictionary)?);
        let mut data = Self {
            corpus,
            config,
            vocabularies,
            repeats,
            authors,
            sentiment_source,
            codes,
            author_ids,
            readings,
            polarities,
            seeds,
            starts: Vec::new(),
            guide: Guide::default(),
            post_hashes: OnceLock::new(),
            weights: None,
            vectors: params.vectors.clone(),
        };
        data.weights = params.weighting.clone().map(|weighting| PostWeights::new(weighting, &data));
        Ok(data)
    }

    /// Adds a topic for each of the `themes`, whose posts start in it. All others start in old topics.
    pub fn add_topics(&mut self, themes: Vec<Vec<usize>>) {
        if !themes.is_empty() {
            self.starts = (0..self.config.topics as u16).cycle().take(self.corpus.len()).collect();
        }
        for posts in themes {
            posts.into_iter().for_each(|post| self.starts[post] = self.config.topics as u16);
            self.config.topics += 1;
        }
    }

    /// Whether `post` is trained on.
    pub fn teaches(&self, post: PostView<'_>) -> bool {
        post.is_trained() && !self.repeats.contains(post.index())
    }

    /// Visits every post with its units. One that is not trained on has none.
    pub fn each_post<E>(
        &self,
        visit: impl FnMut(PostView<'_>, &mut Encoded) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_of(self.corpus.posts(), visit)
    }

    /// The same for some of the posts.
    pub fn each_of<E>(
        &self,
        mut posts: impl Iterator<Item = PostView<'a>>,
        mut visit: impl FnMut(PostView<'_>, &mut Encoded) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut encoded = Encoded::new(&self.config);
        posts.try_for_each(|post| {
            encoded.fill(self.codes.of(post).take(if self.teaches(post) { usize::MAX } else { 0 }));
            visit(post, &mut encoded)
        })
    }

    /// Visits every post with its sites' part of an assignment's `components`.
    pub fn each_assigned(&self, mut components: &mut [u16], mut visit: impl FnMut(PostView<'_>, &mut [u16])) {
        let (mut encoded, is_one_site) = (Encoded::new(&self.config), self.config.site() == Site::Post);
        for post in self.corpus.posts() {
            let mut codes = self.codes.of(post).take(if self.teaches(post) { usize::MAX } else { 0 });
            let sites = if is_one_site {
                codes.any(|(code, _)| code.known().is_some()).into()
            } else {
                encoded.fill(codes);
                self.sites(&encoded)
            };
            visit(post, components.split_off_mut(..sites).unwrap_or_default());
        }
    }

    /// How many assignments a post has.
    pub fn sites(&self, encoded: &Encoded) -> usize {
        if self.config.definition.grain() == Grain::Bag { encoded.units().len() } else { encoded.known }
    }

    /// The log-probability that the evidence gives each sentiment of a post, where the model follows evidence.
    pub fn log_probabilities(&self, post: PostView<'_>) -> Option<[f32; 3]> {
        self.readings.get(post.index()).map(Reading::log_probabilities)
    }

    /// Whether a post's sentiment can be read.
    pub fn is_readable(&self, post: PostView<'_>, source: &SentimentSource) -> bool {
        self.readings.get(post.index()).is_none_or(|reading| reading.is_readable)
            && !source.lacks_language(|| self.corpus.cleaner().languages(), post.terms())
    }

    /// The label that the evidence favours for a post, where the model follows evidence.
    pub fn likeliest_label(&self, post: PostView<'_>) -> Option<usize> {
        let log_probabilities = self.log_probabilities(post)?;
        let log = |label| log_probabilities[self.config.sentiment_of(label) as usize];
        // Ties go round, so that labels with the same sentiment all start with some posts.
        let labels = (0..self.config.labels).map(|label| (label + post.index()) % self.config.labels);
        labels.max_by(|&a, &b| log(a).total_cmp(&log(b)))
    }

    pub fn group(&self, post: PostView<'_>) -> u32 {
        match self.config.document {
            Document::Post => post.index() as u32,
            Document::Author => self.author_ids[post.author() as usize],
            Document::Corpus => 0,
            Document::Hashtag => {
                let hashtags = post.tokens().filter(|token| token.kind == tm_corpus::TokenKind::Hashtag);
                hashtags
                    .map(|token| token.id)
                    .min()
                    .unwrap_or((self.corpus.hashtags().len() + post.index()) as u32)
            }
        }
    }
}

fn learn_sentiment(
    params: &Params,
    corpus: &Corpus,
    vocabularies: &Vocabularies,
) -> Result<(SentimentSource, Vec<Reading>), Error> {
    let known = &params.known_sentiments;
    let lexicon = || params.lexicon.clone().unwrap_or_else(|| Lexicon::vader_for(corpus));
    let matches_a_word =
        |lexicon: &Lexicon| corpus.words().iter().any(|word| polarity(lexicon, word) != Sentiment::Neutral);
    Ok(match (params.origin.model().map(|model| model.sentiment_source().clone()), params.config.sentiment) {
        (Some(SentimentSource::Evidence(mut evidence)), _) => {
            let old_words =
                params.origin.model().map_or(&vocabularies.dictionary, |model| model.dictionary());
            if !vocabularies.replaced.is_empty() {
                evidence.forget(
                    &vocabularies.replaced.iter().map(|&(kind, id)| old_words.0[kind].name(id)).collect(),
                );
            }
            // Posts that it has learned from before must not count twice.
            let is_news = matches!(params.origin, Origin::Updating { .. }) || !evidence.lexicon_matched();
            let readings = if is_news || !known.is_empty() {
                evidence.update_within(corpus, known, |term| {
                    vocabularies.dictionary.find(term).known().is_some()
                })?
            } else {
                corpus.posts().map(|post| evidence.read(post.terms())).collect()
            };
            (SentimentSource::Evidence(evidence), readings)
        }
        (Some(SentimentSource::Lexicon { lexicon, matched }), _) => {
            (SentimentSource::Lexicon { matched: matched || matches_a_word(&lexicon), lexicon }, Vec::new())
        }
        (Some(SentimentSource::None), _) | (None, SentimentPrior::None) => {
            (SentimentSource::None, Vec::new())
        }
        (None, SentimentPrior::Evidence { .. } | SentimentPrior::AfterTopics) => {
            let teacher =
                params.vectors.as_ref().map(|vectors| vectors.teacher().clone()).unwrap_or_default();
            let (evidence, readings) =
                Evidence::learn_with(corpus, &lexicon(), &params.grammar, known, &teacher)?;
            (SentimentSource::Evidence(Box::new(evidence)), readings)
        }
        (None, SentimentPrior::Lexicon { .. }) => {
            // The published settings keep to one word list, so that a seed repeats a run from release to release.
            let lexicon = params
                .lexicon
                .clone()
                .unwrap_or_else(|| lexicon().amended([("heart", 0.0), ("hearts", 0.0)]));
            let lexicon = lexicon.cleaned(corpus.cleaner());
            let matched = matches_a_word(&lexicon);
            Error::unless(matched || lexicon.is_built_in(), || {
                "the lexicon matches no word of the corpus".into()
            })?;
            (SentimentSource::Lexicon { lexicon, matched }, Vec::new())
        }
    })
}

/// The published models look up words only, never hashtags.
fn polarity(lexicon: &Lexicon, word: &str) -> Sentiment {
    match lexicon.score(word).filter(|_| !is_hashtag(word)) {
        Some(score) if score > 0.0 => Sentiment::Positive,
        Some(score) if score < 0.0 => Sentiment::Negative,
        _ => Sentiment::Neutral,
    }
}

fn find_seeds(
    params: &Params,
    corpus: &Corpus,
    dictionary: &Dictionary,
) -> Result<Vec<Vec<Option<u16>>>, Error> {
    let wishes = &params.priors.seed_words;
    let kinds = dictionary.0.iter().filter(|_| !wishes.is_empty());
    let mut seeds: Vec<_> = kinds.map(|names| vec![None; names.len()]).collect();
    let mut scratch = tm_corpus::Scratch::default();
    for (topic, word) in wishes {
        let topics = params.config.topics;
        Error::unless(*topic < topics, || {
            format!("there is no topic {topic} to seed: the last is {}", topics - 1)
        })?;
        for term in corpus.cleaner().clean(word, &mut scratch) {
            if let Some((kind, id)) = dictionary.find(term.text).known() {
                let before = seeds[usize::from(kind)][id as usize].replace(*topic as u16);
                Error::unless(before.is_none_or(|before| usize::from(before) == *topic), || {
                    format!("{word:?} cannot seed two topics")
                })?;
            }
        }
    }
    let seeded: std::collections::BTreeSet<_> =
        seeds.iter().flatten().flatten().map(|&at| usize::from(at)).collect();
    match wishes.iter().find(|(topic, _)| !seeded.contains(topic)) {
        Some((topic, _)) => Err(Error::Parameter(format!("no seed word of topic {topic} is in the corpus"))),
        None => Ok(seeds),
    }
}
