//! From the end of a run to its model.

use std::convert::Infallible;

use rayon::prelude::*;
use tm_corpus::is_hashtag;
use tm_gibbs::{Counts, Learning, Spec};

use super::data::Data;
use super::setup::Setup;
use super::{Trainer, on};
use crate::dictionary::Encoded;
use crate::model::{Annex, NOT_PLACED, Parts, RepeatCounts};
use crate::settings::Guidance;
use crate::{Document, Error, Model};

impl Trainer<'_> {
    /// The model, whether or not the run is over.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn finish(mut self) -> Result<Model, Error> {
        on(&self.pool.clone(), || {
            self.merge_topics()?;
            let (spec, counts) = self.final_counts()?;
            let placements = self.placements();
            let Self { setup: Setup { mut data, course, inheritance, .. }, run, sampler, .. } = self;
            drop(sampler);
            let (counts, repeats) = match inheritance {
                Some(old) => (old.counts.plus(&counts, course.seed)?, old.repeats),
                None => (counts, RepeatCounts::default()),
            };
            let annex = Annex {
                opinions: std::mem::take(&mut data.opinions),
                filter: data.vocabularies.filter.clone(),
                unlearned: std::mem::take(&mut data.vocabularies.unlearned),
                repeats,
            };
            let (dictionary, authors) = (data.vocabularies.dictionary.clone(), data.authors.clone());
            let parts = Parts {
                design: data.design,
                course,
                dictionary,
                authors,
                annex,
                trace: run.trace,
                placements,
            };
            let model = Model::new(parts, data.corpus.cleaner().clone(), spec, counts)?;
            let repeats = place_repeats(&model, &data)?;
            Ok(model.with_parts(|parts| count_repeats(parts, &data, repeats)))
        })
    }

    /// The model with its labels, and the counts of the run's own posts.
    fn final_counts(&mut self) -> Result<(Spec, Counts), Error> {
        let splits_now = self.setup.data.design.guidance == Guidance::AfterTopics;
        if !splits_now {
            self.add_labels()?;
        }
        let mut counts = self.run.sum.take().unwrap_or_else(|| self.counts());
        if let Some(carried) = self.setup.options.carried.take() {
            counts = counts.less(&carried)?;
        }
        if !splits_now {
            return Ok((self.sampler.spec().clone(), counts));
        }
        // The topics are settled. Their counts are only shared out, as the last state's posts share them.
        self.add_labels()?;
        let spec = match self.setup.learning() {
            Some(Learning { labels, .. }) => {
                self.sampler.statistics().fitted(Learning { labels, ..Learning::default() })
            }
            None => self.sampler.spec().clone(),
        };
        let counts = counts.split_like(&self.counts(), &spec)?;
        Ok((spec, counts))
    }

    /// Each post's component: where its sites have several, their commonest topic and their commonest label.
    fn placements(&self) -> Vec<u16> {
        let (data, assignment) = (&self.setup.data, self.sampler.assignment());
        let topics = data.design.topics as u16;
        let (mut components, mut placements, mut scratch) =
            (&assignment.components[..], Vec::new(), Vec::new());
        let Ok(()) = data.each_post(|_, encoded| {
            let sites = components.split_off(..data.sites(encoded)).unwrap_or_default();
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
            Ok::<_, Infallible>(())
        });
        placements
    }
}

/// A repeat, and where the model puts it.
struct Repeat {
    post: usize,
    topic: u16,
    sites: u32,
    words_and_hashtags: [u32; 2],
}

fn place_repeats(model: &Model, data: &Data<'_>) -> Result<Vec<Repeat>, Error> {
    let posts: Vec<_> = data.repeats.iter().filter_map(|index| data.corpus.get(index)).collect();
    let (words, topics) = (&data.vocabularies.dictionary.0[0], data.design.topics);
    let scratch = || (model.topic_estimates().inferencer(), Encoded::new(&data.design));
    let place = |(engine, encoded): &mut (tm_gibbs::Inferencer<'_>, Encoded),
                 post: tm_corpus::PostView<'_>| {
        encoded.fill(data.codes.of(post));
        let context = model.context(Some(data.corpus.authors().name(post.author())));
        let by_component = engine.distribution(context, encoded.units())?;
        let probability = |topic: &usize| by_component[*topic..].iter().step_by(topics).sum::<f32>();
        let topic = (0..topics).rev().max_by(|a, b| probability(a).total_cmp(&probability(b))).unwrap_or(0);
        let first_kind = encoded.units().iter().flat_map(|unit| &unit.tokens[0]);
        let words = first_kind.filter(|&&id| !is_hashtag(words.name(id))).count();
        Ok(Repeat {
            post: post.index(),
            topic: topic as u16,
            sites: data.sites(encoded) as u32,
            words_and_hashtags: [words as u32, (encoded.known - words) as u32],
        })
    };
    posts.into_par_iter().map_init(scratch, place).collect()
}

/// Gives each repeat its placement, and its part in the shares.
fn count_repeats(parts: &mut Parts, data: &Data<'_>, repeats: Vec<Repeat>) {
    let counts = &mut parts.annex.repeats;
    for Repeat { post, topic, sites, words_and_hashtags } in
        repeats.into_iter().filter(|repeat| repeat.sites > 0)
    {
        let Some(post) = data.corpus.get(post) else { continue };
        let label = data.likeliest_label(post).unwrap_or(0) as u16;
        parts.placements[post.index()] = label * data.design.topics as u16 + topic;
        *counts.sizes.entry((topic, label)).or_default() += f64::from(sites);
        if data.design.document == Document::Author {
            *counts.by_author.entry((data.group(post), topic)).or_default() += f64::from(sites);
        }
        let tokens = counts.tokens.entry(topic).or_default();
        *tokens = [0, 1].map(|kind| tokens[kind] + f64::from(words_and_hashtags[kind]));
    }
    for post in data.corpus.posts() {
        post.duplicate_of()
            .into_iter()
            .for_each(|first| parts.placements[post.index()] = parts.placements[first]);
    }
}
