//! Vectors of words and posts, from the corpus itself and perhaps an encoder.

use tm_algebra::{Dense, Meetings, Sparse, add_scaled, dot, embed_rows, set_length};
use tm_gibbs::Unit;

use super::taught;
use crate::Vectors;
use crate::dictionary::Dictionary;
use crate::train::data::Data;

const DIMENSIONS: usize = 64;
/// Two tokens of a post meet if they are no further apart than this, which in a tweet is any two.
const REACH: usize = 40;
/// What keeps PPMI from favouring rare words.
const SMOOTHING: f64 = 0.75;
const SVD_ROUNDS: usize = 4;

/// A truncated SVD of the PPMI of the tokens that share a post.
pub(super) struct WordVectors {
    /// By kind and id: a token's row, if it is in two posts or more.
    rows: Vec<Vec<Option<u32>>>,
    vectors: Dense,
}

impl WordVectors {
    pub fn learn(dictionary: &Dictionary, units: &[Unit]) -> Self {
        let mut posts_with: Vec<_> = dictionary.0.iter().map(|names| vec![0_u32; names.len()]).collect();
        let mut seen = Seen::new(posts_with.iter().map(Vec::len).max().unwrap_or(0));
        for (ids, kind) in units.iter().flat_map(|unit| unit.tokens.iter().zip(0_usize..)) {
            seen.distinct(ids.iter().copied()).for_each(|id| posts_with[kind][id as usize] += 1);
        }
        let mut next = 0..;
        let mut number = |&posts: &u32| if posts > 1 { next.next() } else { None };
        let rows = posts_with.iter().map(|kind| kind.iter().map(&mut number).collect()).collect();
        let frequencies: Vec<_> = posts_with.into_iter().flatten().filter(|&posts| posts > 1).collect();
        let mut words = Self { rows, vectors: Dense::zeros(0, DIMENSIONS) };

        let (mut meetings, mut seen) =
            (Meetings::new(frequencies.len(), &[1; REACH]), Seen::new(frequencies.len()));
        units.iter().for_each(|unit| meetings.push_post(seen.distinct(words.rows_of(unit)).map(Some)));
        let ppmi = meetings.ppmi(SMOOTHING);
        // A token's start follows from its name, so that a few other posts change the vectors only a little.
        let mut start = Dense::zeros(frequencies.len(), DIMENSIONS);
        let names = dictionary.0.iter().flat_map(|names| names.iter());
        for (name, row) in
            names.zip(words.rows.iter().flatten()).filter_map(|(name, &row)| Some((name, row?)))
        {
            let own = Dense::random(1, DIMENSIONS, 1.0, crc32fast::hash(name.as_bytes()).into());
            start.row_mut(row as usize).copy_from_slice(own.row(0));
        }
        words.vectors = embed_rows(ppmi, start, SVD_ROUNDS);

        // What all posts have in common tells no topic from another.
        let (mut mean, total) =
            (vec![0.0; DIMENSIONS], frequencies.iter().map(|&posts| posts as f32).sum::<f32>());
        for (row, &posts) in frequencies.iter().enumerate() {
            add_scaled(&mut mean, posts as f32 / total, words.vectors.row(row));
        }
        (0..frequencies.len()).for_each(|row| add_scaled(words.vectors.row_mut(row), -1.0, &mean));
        words
    }

    /// Lengthens each word's vector by what an encoder's `vectors` of the posts say of it. In the `units` the two
    /// parts weigh the same.
    pub fn teach(&mut self, data: &Data<'_>, vectors: &Vectors, units: &[Unit]) {
        let (words, mut seen) = (self.vectors.rows(), Seen::new(self.vectors.rows()));
        let mut words_of = |unit: &Unit| Vec::from_iter(seen.distinct(self.rows_of(unit)));
        let Some(taught) = taught::word_vectors(data, vectors, words, &mut words_of) else { return };
        let posts: Sparse =
            units.iter().map(|unit| words_of(unit).into_iter().map(|word| (word, 1.0))).collect();
        let [own_size, taught_size] = [&self.vectors, &taught].map(|words| {
            let sums = posts.times(words);
            dot(sums.values(), sums.values()).sqrt()
        });
        // Vectors that are all the same teach nothing.
        let scale = if taught_size > 1e-3 { (own_size / taught_size) as f32 } else { 0.0 };
        let both = |word| {
            let taught = taught.row(word)[..taught.columns()].iter().map(|value| scale * value);
            Vec::from_iter(self.vectors.row(word)[..DIMENSIONS].iter().copied().chain(taught))
        };
        self.vectors = Dense::from_rows(DIMENSIONS + taught.columns(), (0..words).map(both));
    }

    pub fn dimensions(&self) -> usize {
        self.vectors.columns()
    }

    fn rows_of(&self, unit: &Unit) -> impl Iterator<Item = u32> {
        unit.tokens
            .iter()
            .zip(&self.rows)
            .flat_map(|(ids, rows)| ids.iter().filter_map(|&id| rows[id as usize]))
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { words: self, seen: Seen::new(self.vectors.rows()) }
    }
}

/// Gives posts their vectors.
pub(super) struct Reader<'a> {
    words: &'a WordVectors,
    seen: Seen,
}

impl Reader<'_> {
    /// Makes a `vector` of zeros the direction of the sum of the unit's distinct tokens. Weighing rare ones more, as idf
    /// does, finds worse topics.
    pub fn write(&mut self, unit: &Unit, vector: &mut [f32]) {
        let rows = self.seen.distinct(self.words.rows_of(unit));
        rows.for_each(|row| add_scaled(vector, 1.0, self.words.vectors.row(row as usize)));
        set_length(vector, 1.0);
    }
}

/// For each id, the last list that had it.
struct Seen {
    last: Vec<u32>,
    list: u32,
}

impl Seen {
    fn new(ids: usize) -> Self {
        Self { last: vec![0; ids], list: 0 }
    }

    fn distinct(&mut self, ids: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
        self.list += 1;
        ids.filter(|&id| std::mem::replace(&mut self.last[id as usize], self.list) != self.list)
    }
}
