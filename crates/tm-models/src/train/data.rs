//! A corpus as a model sees it.

use tm_corpus::{Corpus, Lexicon, PostView, Repeats, Vocabulary, is_hashtag};
use tm_gibbs::{Grain, Unit, Units};
use tm_sentiment::{Evidence, Reading};

use super::update::Vocabularies;
use crate::dictionary::{Codes, Dictionary, Encoded};
use crate::model::Opinions;
use crate::params::Origin;
use crate::settings::{Design, Guidance};
use crate::{Document, Error, Family, Params, Sentiment};

#[derive(Debug)]
pub(super) struct Data<'a> {
    pub corpus: &'a Corpus,
    pub design: Design,
    pub vocabularies: Vocabularies,
    /// The posts that count in the shares, and are not trained on.
    pub repeats: Repeats,
    /// Empty unless the author is the document.
    pub authors: Vocabulary,
    pub opinions: Opinions,
    pub codes: Codes,
    /// Each of the corpus's authors among `authors`.
    author_ids: Vec<u32>,
    /// The evidence of each post's sentiment, where the model follows evidence.
    readings: Vec<Reading>,
    /// Each word's sentiment in the lexicon, where the model has lexicon priors.
    pub polarities: Vec<Sentiment>,
    /// The topic that a token steers towards, by kind. Empty without seed words.
    pub seeds: Vec<Vec<Option<u16>>>,
    /// The topic that each post starts in, where an update adds topics.
    starts: Vec<u16>,
}

impl<'a> Data<'a> {
    pub fn new(params: &Params, corpus: &'a Corpus) -> Result<Self, Error> {
        let (design, origin) = (params.design, params.origin.model());
        origin.map(|model| model.check_cleanup(corpus)).transpose()?;
        let vocabularies = Vocabularies::new(params, corpus);
        let dictionary = &vocabularies.dictionary;
        let repeats = match &params.origin {
            _ if design.published || params.is_format_1 => Repeats::default(),
            // A model that has learned before needs no copies to make up a small corpus.
            Origin::Updating { keep, .. } if *keep > 0.0 => corpus.repeats().all(),
            _ => corpus.repeats().clone(),
        };
        let mut authors = origin.map(|model| model.authors().clone()).unwrap_or_default();
        let by_author = corpus.authors().iter().filter(|_| design.document == Document::Author);
        let author_ids = by_author.map(|name| authors.intern(name)).collect();

        let (opinions, readings) = read_opinions(params, corpus, &vocabularies)?;
        let polarities = match &opinions {
            Opinions::Lexicon { lexicon, .. } => {
                dictionary.0[0].iter().map(|word| polarity(lexicon, word)).collect()
            }
            _ => Vec::new(),
        };
        let (codes, seeds) = (Codes::new(dictionary, corpus), find_seeds(params, corpus, dictionary)?);
        Ok(Self {
            corpus,
            design,
            vocabularies,
            repeats,
            authors,
            opinions,
            codes,
            author_ids,
            readings,
            polarities,
            seeds,
            starts: Vec::new(),
        })
    }

    /// Adds a topic for each of the `themes`, whose posts start in it. All others start in old topics.
    pub fn add_topics(&mut self, themes: Vec<Vec<usize>>) {
        if !themes.is_empty() {
            self.starts = (0..self.design.topics as u16).cycle().take(self.corpus.len()).collect();
        }
        for posts in themes {
            posts.into_iter().for_each(|post| self.starts[post] = self.design.topics as u16);
            self.design.topics += 1;
        }
    }

    /// Visits every post with its units. One that is not trained on has none.
    pub fn each_post<E>(
        &self,
        mut visit: impl FnMut(PostView<'_>, &mut Encoded) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut encoded = Encoded::new(&self.design);
        self.corpus.posts().try_for_each(|post| {
            let teaches = post.is_trained() && !self.repeats.contains(post.index());
            encoded.fill(self.codes.of(post).take(if teaches { usize::MAX } else { 0 }));
            visit(post, &mut encoded)
        })
    }

    /// The units, for a sampler that has the labels or does not have them yet.
    pub fn units(&self, labelled: bool) -> impl Units {
        Feed { data: self, labelled }
    }

    /// How many assignments a post has.
    pub fn sites(&self, encoded: &Encoded) -> usize {
        if self.design.family.grain() == Grain::Bag { encoded.units().len() } else { encoded.known }
    }

    /// The log-probability that the evidence gives each sentiment of a post, where the model follows evidence.
    pub fn log_probabilities(&self, post: PostView<'_>) -> Option<[f32; 3]> {
        self.readings.get(post.index()).map(Reading::log_probabilities)
    }

    /// The label that the evidence favours for a post, where the model follows evidence.
    pub fn likeliest_label(&self, post: PostView<'_>) -> Option<usize> {
        let log_probabilities = self.log_probabilities(post)?;
        let log = |label| log_probabilities[self.design.sentiment_of(label) as usize];
        // Ties go round, so that labels with the same sentiment all start with some posts.
        let labels = (0..self.design.labels).map(|label| (label + post.index()) % self.design.labels);
        labels.max_by(|&a, &b| log(a).total_cmp(&log(b)))
    }

    pub fn group(&self, post: PostView<'_>) -> u32 {
        match self.design.document {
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

    /// The label of most of the unit's lexicon words.
    fn lexicon_majority(&self, unit: &Unit) -> Option<usize> {
        let polarities = unit.tokens[0].iter().filter_map(|&word| self.polarities.get(word as usize));
        match polarities.map(|&polarity| polarity as i32 - Sentiment::Neutral as i32).sum::<i32>().signum() {
            1 => self.design.label_of(Sentiment::Positive),
            -1 => self.design.label_of(Sentiment::Negative),
            _ => None,
        }
    }

    fn first_seed(&self, unit: &Unit) -> Option<usize> {
        let mut kinds = unit.tokens.iter().zip(&self.seeds);
        kinds.find_map(|(ids, seeds)| ids.iter().find_map(|&id| seeds[id as usize])).map(usize::from)
    }
}

struct Feed<'d, 'a> {
    data: &'d Data<'a>,
    labelled: bool,
}

impl Units for Feed<'_, '_> {
    fn visit(
        &self,
        visit: &mut dyn FnMut(&Unit) -> Result<(), tm_gibbs::Error>,
    ) -> Result<(), tm_gibbs::Error> {
        let data = self.data;
        data.each_post(|post, encoded| {
            if self.labelled && matches!(data.design.guidance, Guidance::Evidence { .. }) {
                data.log_probabilities(post).into_iter().for_each(|logs| encoded.tilt(logs));
            }
            let (group, start) = (data.group(post), data.starts.get(post.index()).copied().map(usize::from));
            let label = self.labelled.then(|| data.likeliest_label(post)).flatten();
            encoded.units_mut().iter_mut().try_for_each(|unit| {
                (unit.group, unit.start_topic) = (group, start.or_else(|| data.first_seed(unit)));
                unit.start_label = match data.design.guidance {
                    // In JST the engine starts each lexicon word in its own label.
                    Guidance::Lexicon { .. } if data.design.family.grain() == Grain::Bag => {
                        data.lexicon_majority(unit)
                    }
                    _ => label,
                };
                if data.design.family == Family::Asum && !data.polarities.is_empty() {
                    hold_to_its_label(unit, data.design.labels);
                }
                visit(unit)
            })
        })
    }

    fn size_hint(&self) -> (usize, usize) {
        (self.data.corpus.len(), self.data.corpus.token_count())
    }
}

/// ASUM's published prior of 0 holds a sentence to the label of its lexicon words, and has no answer if they
/// disagree. Here the majority holds it, and a tie leaves it free.
fn hold_to_its_label(unit: &mut Unit, labels: usize) {
    unit.tilt.clear();
    unit.tilt.extend((0..labels).map(|label| f32::from(unit.start_label.is_none_or(|held| held == label))));
}

fn read_opinions(
    params: &Params,
    corpus: &Corpus,
    vocabularies: &Vocabularies,
) -> Result<(Opinions, Vec<Reading>), Error> {
    let known = &params.known_sentiments;
    let lexicon = || params.lexicon.clone().unwrap_or_else(|| Lexicon::vader_for(corpus));
    let matches_a_word =
        |lexicon: &Lexicon| corpus.words().iter().any(|word| polarity(lexicon, word) != Sentiment::Neutral);
    Ok(match (params.origin.model().map(|model| model.opinions().clone()), params.design.guidance) {
        (Some(Opinions::Evidence(mut evidence)), _) => {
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
            (Opinions::Evidence(evidence), readings)
        }
        (Some(Opinions::Lexicon { lexicon, matched }), _) => {
            (Opinions::Lexicon { matched: matched || matches_a_word(&lexicon), lexicon }, Vec::new())
        }
        (Some(Opinions::None), _) | (None, Guidance::None) => (Opinions::None, Vec::new()),
        (None, Guidance::Evidence { .. } | Guidance::AfterTopics) => {
            let (evidence, readings) = Evidence::learn(corpus, &lexicon(), &params.grammar, known)?;
            (Opinions::Evidence(Box::new(evidence)), readings)
        }
        (None, Guidance::Lexicon { .. }) => {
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
            (Opinions::Lexicon { lexicon, matched }, Vec::new())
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
        let topics = params.design.topics;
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
