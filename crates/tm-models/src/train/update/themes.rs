//! Finds the themes of new posts that a model has no topic for.
//!
//! With enough posts any split of an old topic raises the likelihood, so that cannot tell what is new. What can is
//! a *burst*: a token that the new posts use far more than the model's counts predict. The posts that have one are
//! clustered, and a cluster pays for a topic by what its bursts cost the old model.

use std::convert::Infallible;

use tm_gibbs::{Kind, Mixing, Options, Sampler, Spec, Unit};

use crate::train::data::Data;
use crate::{Error, Model};

/// A burst is so many times the expected count, and so many nats too unlikely for chance.
const BURST_RATIO: f64 = 5.0;
const BURST_NATS: f64 = 6.0;
/// What a theme's bursts must save, for each of its tokens and in all.
const NATS_A_TOKEN: f64 = 0.25;
const NATS_A_THEME: f64 = 50.0;
/// The least size of a theme, as a share of the new posts in an average topic.
const LEAST_SIZE: f64 = 0.25;
/// Clusters whose bursts have a higher cosine are one theme.
const SAME_THEME: f64 = 0.5;
const MOST_CLUSTERS: usize = 400;
const SWEEPS: usize = 20;

/// The posts of up to `most` new themes, those that save most first.
pub(in crate::train) fn find_themes(
    data: &Data<'_>,
    model: &Model,
    most: usize,
    seed: u64,
) -> Result<Vec<Vec<usize>>, Error> {
    if most == 0 {
        return Ok(Vec::new());
    }
    // Here the tokens of all kinds are numbered together.
    let kinds = &data.vocabularies.dictionary.0;
    let (mut posts, mut units) = (Vec::new(), Vec::new());
    let Ok(()) = data.each_post(|post, encoded| {
        let lists =
            encoded.units().iter().flat_map(|unit| unit.tokens.iter().zip([0, kinds[0].len() as u32]));
        let tokens: Vec<_> = lists.flat_map(|(ids, first)| ids.iter().map(move |id| first + id)).collect();
        if !tokens.is_empty() {
            posts.push(post.index());
            units.push(Unit::new(0, [tokens]));
        }
        Ok::<_, Infallible>(())
    });
    let least_posts = LEAST_SIZE * posts.len() as f64 / model.topic_count() as f64;
    let surprises = surprises(data, model, &units);
    let has_burst = |unit: &Unit| unit.tokens[0].iter().any(|&token| surprises[token as usize] > 0.0);
    let (posts, units): (Vec<_>, Vec<_>) =
        posts.into_iter().zip(units).filter(|(_, unit)| has_burst(unit)).unzip();

    let clusters = most.saturating_mul(4).clamp(16, MOST_CLUSTERS);
    let spec = Spec::bags(Mixing::symmetric(clusters, 0.1), [Kind::symmetric(surprises.len(), 0.05)]);
    let mut sampler = Sampler::new(spec, &units, Options { seed, ..Options::default() })?;
    (0..SWEEPS).for_each(|_| _ = sampler.sweep());
    let mut clusters = vec![Theme::default(); clusters];
    for ((post, unit), cluster) in posts.into_iter().zip(&units).zip(sampler.assignment().components) {
        let savings = unit.tokens[0].iter().map(|&token| (token, surprises[token as usize]));
        clusters[usize::from(cluster)].add([post], unit.token_count(), savings);
    }

    clusters.retain(|cluster| cluster.saving() > NATS_A_TOKEN * cluster.tokens as f64);
    clusters.sort_by(|a, b| b.saving().total_cmp(&a.saving()));
    let mut themes: Vec<Theme> = Vec::new();
    for cluster in clusters {
        match themes.iter_mut().find(|theme| theme.cosine(&cluster) > SAME_THEME) {
            Some(theme) => theme.add(cluster.posts, cluster.tokens, cluster.savings),
            None => themes.push(cluster),
        }
    }
    themes.retain(|theme| theme.saving() > NATS_A_THEME && theme.posts.len() as f64 >= least_posts);
    themes.sort_by(|a, b| b.saving().total_cmp(&a.saving()));
    Ok(themes.into_iter().take(most).map(|theme| theme.posts).collect())
}

/// For each token that bursts, the log of its rate in the new posts over its rate in the model; else 0.
fn surprises(data: &Data<'_>, model: &Model, units: &[Unit]) -> Vec<f64> {
    let estimates = model.topic_estimates();
    let mut counts = Vec::new();
    for (kind, names) in data.vocabularies.dictionary.0.iter().enumerate() {
        counts.extend((0..names.len() as u32).map(|id| {
            let mut old = 0.0;
            if model.dictionary().0[kind].name(id) == names.name(id) {
                estimates.occurrences(kind, id, |_, count| old += count);
            }
            // The model may have left out a use or two.
            [old + 1.0, 0.0]
        }));
    }
    units.iter().flat_map(|unit| &unit.tokens[0]).for_each(|&token| counts[token as usize][1] += 1.0);
    let totals = [estimates.total_tokens().max(1.0), counts.iter().map(|count| count[1]).sum()];
    let surprise = |counts: &[f64; 2]| {
        let rates = [counts[0] / totals[0], counts[1] / totals[1]];
        let pooled = (counts[0] + counts[1]) / (totals[0] + totals[1]);
        // The log-likelihood ratio of two rates against one.
        let nats =
            || counts.iter().zip(rates).map(|(count, rate)| count * libm::log(rate / pooled)).sum::<f64>();
        if rates[1] >= BURST_RATIO * rates[0] && nats() >= BURST_NATS {
            libm::log(rates[1] / rates[0])
        } else {
            0.0
        }
    };
    counts.iter().map(surprise).collect()
}

#[derive(Clone, Default)]
struct Theme {
    posts: Vec<usize>,
    tokens: usize,
    /// The nats that each of its bursts would save.
    savings: std::collections::BTreeMap<u32, f64>,
}

impl Theme {
    fn add(
        &mut self,
        posts: impl IntoIterator<Item = usize>,
        tokens: usize,
        savings: impl IntoIterator<Item = (u32, f64)>,
    ) {
        self.posts.extend(posts);
        self.tokens += tokens;
        for (token, nats) in savings.into_iter().filter(|saving| saving.1 > 0.0) {
            *self.savings.entry(token).or_default() += nats;
        }
    }

    fn saving(&self) -> f64 {
        self.savings.values().sum()
    }

    /// Of the square roots of their savings.
    fn cosine(&self, other: &Self) -> f64 {
        let shared =
            self.savings.iter().filter_map(|(token, own)| Some((own * other.savings.get(token)?).sqrt()));
        shared.sum::<f64>() / (self.saving() * other.saving()).sqrt()
    }
}
