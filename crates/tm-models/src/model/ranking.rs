//! Finding the leading tokens of every topic in one pass over the counts.

use tm_corpus::is_hashtag;

use super::{Entry, Model, Ranking};

/// Sets of components whose tokens are listed together. Set `s` is told apart from the others of `s % families`.
pub(super) struct Sets<'a> {
    model: &'a Model,
    set_of: Vec<usize>,
    members: Vec<Vec<usize>>,
    families: usize,
}

impl<'a> Sets<'a> {
    pub fn new(model: &'a Model, sets: usize, families: usize, set_of: impl Fn(usize) -> usize) -> Self {
        let set_of: Vec<_> = (0..model.estimates().spec().mixing.components()).map(set_of).collect();
        let mut members = vec![Vec::new(); sets];
        set_of.iter().enumerate().for_each(|(component, &set)| members[set].push(component));
        Self { model, set_of, members, families }
    }

    /// The words and the hashtags of each set.
    pub fn list(&self, n: usize, ranking: Ranking) -> [Vec<Vec<Entry<'a>>>; 2] {
        if n == 0 {
            return [(); 2].map(|()| vec![Vec::new(); self.members.len()]);
        }
        let (words, hashtags) =
            rayon::join(|| self.leaders(false, n, ranking), || self.leaders(true, n, ranking));
        [words, hashtags]
    }

    fn leaders(&self, hashtags: bool, n: usize, ranking: Ranking) -> Vec<Vec<Entry<'a>>> {
        let (estimates, dictionary) = (self.model.estimates(), self.model.dictionary());
        let kind = if hashtags { dictionary.hashtag_kind() } else { 0 };
        let names = &dictionary.0[kind];
        let sizes: Vec<f64> = self
            .members
            .iter()
            .map(|set| set.iter().map(|&at| estimates.token_count(kind, at)).sum())
            .collect();
        let mut family_sizes = vec![0.0; self.families];
        sizes.iter().enumerate().for_each(|(set, size)| family_sizes[set % self.families] += size);
        let probability = |set: usize, id: u32| -> f64 {
            let part = |&at: &usize| {
                estimates.token_count(kind, at) / sizes[set] * estimates.probability(kind, id, at)
            };
            self.members[set].iter().map(part).sum()
        };

        let mut leaders = vec![Leaders::new(n); self.members.len()];
        let (mut counts, mut in_family, mut touched) =
            (vec![0.0; sizes.len()], vec![0.0; self.families], Vec::new());
        let is_listed = |name| dictionary.0.len() > 1 || is_hashtag(name) == hashtags;
        for (id, _) in (0..).zip(names.iter()).filter(|&(_, name)| is_listed(name)) {
            estimates.occurrences(kind, id, |component, count| {
                if let Some(&set) = self.set_of.get(component) {
                    touched.extend((counts[set] == 0.0).then_some(set));
                    counts[set] += count;
                    in_family[set % self.families] += count;
                }
            });
            for &set in &touched {
                let (count, family) = (counts[set], set % self.families);
                let score = match ranking {
                    Ranking::Probability => probability(set, id),
                    Ranking::Relevance => count * (count / in_family[family]).sqrt(),
                    Ranking::Distinctiveness => {
                        // One use more on each side keeps a token that is seen only here from scoring without bound.
                        let expected =
                            (in_family[family] - count + 1.0) / (family_sizes[family] - sizes[set] + 1.0);
                        let alone = family_sizes[family] <= sizes[set];
                        if alone { count } else { count * libm::log(count / sizes[set] / expected) }
                    }
                };
                leaders[set].offer(score, id);
            }
            touched.drain(..).for_each(|set| (counts[set], in_family[set % self.families]) = (0.0, 0.0));
        }
        let entries = |(set, leaders): (usize, Leaders)| {
            let entry = |id| Entry { token: names.name(id), probability: probability(set, id) };
            let mut entries: Vec<_> = leaders.best().map(entry).collect();
            if ranking == Ranking::Relevance {
                entries.sort_by(|a, b| b.probability.total_cmp(&a.probability));
            }
            entries
        };
        leaders.into_iter().enumerate().map(entries).collect()
    }
}

/// The `n` ids with the highest scores above zero.
#[derive(Clone)]
pub(super) struct Leaders {
    n: usize,
    /// No lower score can be among them.
    floor: f64,
    scored: Vec<(f64, u32)>,
}

impl Leaders {
    pub fn new(n: usize) -> Self {
        Self { n, floor: 0.0, scored: Vec::new() }
    }

    pub fn offer(&mut self, score: f64, id: u32) {
        if score > self.floor {
            self.scored.push((score, id));
            if self.scored.len() > self.n.saturating_mul(2) {
                self.trim();
                self.floor = self.scored.last().map_or(f64::MAX, |last| last.0);
            }
        }
    }

    fn trim(&mut self) {
        self.scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.scored.truncate(self.n);
    }

    pub fn best(mut self) -> impl Iterator<Item = u32> {
        self.trim();
        self.scored.into_iter().map(|(_, id)| id)
    }
}
