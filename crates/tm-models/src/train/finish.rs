//! From the end of a run to its model.

use tm_corpus::is_hashtag;
use tm_gibbs::{Counts, Spec};

use super::data::Data;
use super::setup::Setup;
use super::{Phase, Trainer, on};
use crate::config::SentimentPrior;
use crate::dictionary::Encoded;
use crate::model::{Annex, Metadata, NOT_PLACED, Readability, RepeatCounts, likeliest};
use crate::{Document, Error, Model, RepeatTally};

impl Trainer<'_> {
    /// The model, whether or not the run is over.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn finish(mut self) -> Result<Model, Error> {
        on(&self.pool.clone(), || {
            if self.phase == Phase::Exploring {
                self.begin_searching()?;
            }
            if self.phase == Phase::Searching {
                self.begin_averaging()?;
            }
            let (spec, counts) = self.final_counts()?;
            let placements = self.placements();
            let Self {
                setup: Setup { mut data, training, inheritance, consensus, origin, .. },
                run,
                sampler,
                ..
            } = self;
            let weighting =
                data.weights.as_ref().map(|weights| weights.fit(&data, &sampler)).unwrap_or_default();
            drop(sampler);
            let (counts, repeats, readability) = match inheritance {
                Some(old) => (old.counts.plus(&counts, training.seed)?, old.repeats, old.readability),
                None => (counts, RepeatCounts::default(), Readability::default()),
            };
            let annex = Annex {
                sentiment_source: std::mem::take(&mut data.sentiment_source),
                filter: data.vocabularies.filter.clone(),
                unlearned: std::mem::take(&mut data.vocabularies.unlearned),
                repeats,
                readability,
                edits: origin.model().map(|model| model.annex().edits.clone()).unwrap_or_default(),
                weighting,
                consensus,
            };
            let (dictionary, authors) = (data.vocabularies.dictionary.clone(), data.authors.clone());
            let metadata = Metadata {
                config: data.config.clone(),
                training,
                dictionary,
                authors,
                annex,
                trace: run.trace,
                placements,
            };
            let model = Model::new(metadata, data.corpus.cleaner().clone(), spec, counts)?;
            let repeats = place_repeats(&model, &data)?;
            Ok(model.with_metadata(|metadata| {
                count_repeats(metadata, &data, repeats);
                count_readable(metadata, &data);
            }))
        })
    }

    /// The model with its labels, and the counts of the run's own posts.
    fn final_counts(&mut self) -> Result<(Spec, Counts), Error> {
        let mut counts = self.run.sum.take().unwrap_or_else(|| self.counts());
        if let Some(carried) = self.setup.options.carried.take() {
            counts = counts.less(&carried)?;
        }
        if self.setup.data.config.sentiment == SentimentPrior::AfterTopics {
            // The topics are final. Their counts are only shared out, as the last state's posts share them.
            self.add_labels()?;
            counts = counts.split_like(&self.counts(), self.sampler.spec())?;
        }
        Ok((self.sampler.spec().clone(), counts))
    }

    /// Each post's component: where its sites have several, their commonest topic and their commonest label.
    fn placements(&self) -> Vec<u16> {
        let data = &self.setup.data;
        let (topics, mut placements, mut scratch) = (data.config.topics as u16, Vec::new(), Vec::new());
        data.each_assigned(&mut self.sampler.assignment().components, |_, sites| {
            let mut commonest = |part: &dyn Fn(u16) -> u16| {
                scratch.clear();
                scratch.extend(sites.iter().map(|&component| part(component)));
                scratch.sort_unstable();
                // Ties go to the first site, so that no topic or label is favoured.
                let rank = |run: &&[u16]| (run.len(), run[0] == part(sites[0]));
                scratch.chunk_by(|a, b| a == b).max_by_key(rank).map(|run| run[0])
            };
            let own = commonest(&|at| at / topics)
                .zip(commonest(&|at| at % topics))
                .map(|(label, topic)| label * topics + topic);
            placements.push(own.unwrap_or(NOT_PLACED));
        });
        placements
    }
}

/// A repeat, and where the model puts it.
struct Repeat {
    post: usize,
    topic: u16,
    tally: RepeatTally,
}

fn place_repeats(model: &Model, data: &Data<'_>) -> Result<Vec<Repeat>, Error> {
    let posts: Vec<_> = data.repeats.iter().map(|index| index as u32).collect();
    let words = &data.vocabularies.dictionary.0[0];
    let place = |encoded: &Encoded, by_topic: &[f32]| {
        let first_kind = encoded.units().iter().flat_map(|unit| &unit.tokens[0]);
        let words = first_kind.filter(|&&id| !is_hashtag(words.name(id))).count();
        let hashtags = encoded.units().iter().map(tm_gibbs::Unit::token_count).sum::<usize>() - words;
        let tally =
            RepeatTally { sites: data.sites(encoded) as f64, words: words as f64, hashtags: hashtags as f64 };
        (likeliest(by_topic) as u16, tally)
    };
    let placed = data.infer_under(model, &posts, place)?;
    Ok(posts
        .into_iter()
        .zip(placed)
        .map(|(post, (topic, tally))| Repeat { post: post as usize, topic, tally })
        .collect())
}

/// Gives each repeat its placement, and its part in the shares.
fn count_repeats(metadata: &mut Metadata, data: &Data<'_>, repeats: Vec<Repeat>) {
    let counts = &mut metadata.annex.repeats;
    for Repeat { post, topic, tally } in repeats.into_iter().filter(|repeat| repeat.tally.sites > 0.0) {
        let Some(post) = data.corpus.get(post) else { continue };
        let label = data.likeliest_label(post).unwrap_or(0) as u16;
        metadata.placements[post.index()] = label * data.config.topics as u16 + topic;
        counts.by_label.entry(label.into()).or_default().entry(topic).or_default().add(tally);
        if data.config.document == Document::Author {
            counts.by_author.entry(data.group(post)).or_default().entry(topic).or_default().add(tally);
        }
    }
    for post in data.corpus.posts() {
        post.duplicate_of()
            .into_iter()
            .for_each(|first| metadata.placements[post.index()] = metadata.placements[first]);
    }
}

/// Counts the posts whose sentiment can and cannot be read, where they were placed.
fn count_readable(Metadata { config, annex, placements, .. }: &mut Metadata, data: &Data<'_>) {
    let placed =
        data.corpus.posts().zip(placements).filter(|(post, at)| post.is_trained() && **at != NOT_PLACED);
    for (post, &mut component) in placed.filter(|_| config.has_sentiment()) {
        let (topics, is_readable) = (config.topics as u16, data.is_readable(post, &annex.sentiment_source));
        annex.readability.add(component / topics, component % topics, is_readable);
    }
}
