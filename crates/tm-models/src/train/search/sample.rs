//! The posts that the search reads.

use std::convert::Infallible;

use tm_algebra::Dense;
use tm_gibbs::{Assignment, Options, Sampler, Spec, Unit};

use super::guide::Guide;
use super::seeds::Seeds;
use super::spread;
use super::vectors::WordVectors;
use crate::Error;
use crate::train::data::Data;

/// A sample has so many posts, or so many for each topic if that is more.
const POSTS: usize = 30_000;
const POSTS_A_TOPIC: usize = 300;

pub(super) struct Sample {
    /// How many posts the corpus trains on.
    pub corpus_posts: usize,
    /// The index of each post in the corpus, its unit and its vector.
    pub posts: Vec<u32>,
    pub units: Vec<Unit>,
    pub vectors: Dense,
    /// Which of its posts the seeded topics take.
    pub bars: Guide,
    words: WordVectors,
    seeds: Option<Seeds>,
}

impl Sample {
    /// `None` if there are not two posts to tell apart.
    pub fn new(data: &Data<'_>) -> Option<Self> {
        let corpus_posts = data.corpus.posts().filter(|&post| data.teaches(post)).count();
        let size = POSTS.max(POSTS_A_TOPIC * data.config.topics);
        let (mut posts, mut units) = (Vec::new(), Vec::new());
        let some = spread(data, 0.0, size as f64 / corpus_posts as f64);
        let Ok(()) = data.units_of(&some, &[]).each(|post, unit| {
            posts.push(post.index() as u32);
            units.push(unit.clone());
            Ok::<_, Infallible>(())
        });
        if units.len() < 2 {
            return None;
        }
        let mut words = WordVectors::learn(&data.vocabularies.dictionary, &units);
        data.vectors.iter().for_each(|vectors| words.teach(data, vectors, &units));
        let (mut vectors, mut reader) = (Dense::zeros(units.len(), words.dimensions()), words.reader());
        units.iter().enumerate().for_each(|(row, unit)| reader.write(unit, vectors.row_mut(row)));
        let seeds = Seeds::new(&units, &vectors);
        let mut sample = Self { corpus_posts, posts, units, vectors, bars: Guide::default(), words, seeds };
        sample.bars = sample.guide(data, &some, false);
        Some(sample)
    }

    /// The guide for a sampler of these `posts` of the corpus, with or without their vectors.
    pub fn guide(&self, data: &Data<'_>, posts: &[u32], with_vectors: bool) -> Guide {
        let (mut guide, mut rows) = (Guide::default(), Vec::<f32>::new());
        if self.seeds.is_none() && !with_vectors {
            return guide;
        }
        let (mut reader, dimensions) = (self.words.reader(), self.words.dimensions());
        let mut vector = vec![0.0; dimensions];
        let Ok(()) = data.units_of(posts, &[]).each(|_, unit| {
            vector.fill(0.0);
            reader.write(unit, &mut vector);
            rows.extend(vector.iter().filter(|_| with_vectors));
            let admitted = self.seeds.as_ref().map(|seeds| unit.start_topic.or_else(|| seeds.admit(&vector)));
            guide.admitted.extend(admitted.map(|topic| topic.map(|topic| topic as u16)));
            Ok::<_, Infallible>(())
        });
        guide.vectors = with_vectors.then(|| Dense::from_rows(dimensions, rows.chunks(dimensions)));
        guide.seeded = self.seeds.as_ref().map(Seeds::topics).unwrap_or_default();
        guide
    }

    /// A sampler whose posts are in these `topics`. Where there is a background, no token starts in it.
    pub fn sampler(&self, spec: Spec, topics: Vec<u16>, options: &Options) -> Result<Sampler, Error> {
        let tokens = spec.background.map_or(0, |_| self.units.iter().map(Unit::token_count).sum());
        let assignment = Assignment { sweeps: 0, components: topics, background: vec![false; tokens] };
        Ok(Sampler::resume(spec, &self.units, options.clone(), &assignment)?)
    }
}
