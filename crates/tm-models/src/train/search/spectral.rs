//! A partition of the sample that depends on no seed: many small clusters of vectors, merged by their words.

use tm_algebra::bisect;
use tm_gibbs::{Learn, Learning, Options, Sampler, Spec, Unit};

use super::guide::{Guide, centroids};
use super::sample::Sample;
use crate::Error;
use crate::train::{per_token, plan, spec};

const LLOYD_ROUNDS: usize = 4;
/// A prior for each token takes one step a fit.
const FITS: usize = 2;

/// No more topics are chosen than a person will read, or than have so many posts each.
const MOST_TOPICS: usize = 100;
const LEAST_POSTS_A_TOPIC: usize = 30;
/// A topic must raise the marginal likelihood by so many nats a token: it must lower perplexity by 0.1%.
const PRICE: f64 = 0.001;

/// Each post's topic, and `spec` with priors that suit them.
pub(super) fn partition(
    sample: &Sample,
    spec: &Spec,
    learning: Option<Learning>,
    options: &Options,
) -> Result<(Vec<u16>, Spec), Error> {
    let topics = spec.mixing.topics();
    let count = plan::explored_topics(topics);
    let fine = sample.sampler(spec::unseeded(spec, count), fine_clusters(sample, count), options)?;
    let topics = merged(sample, &fine, topics, options)?;
    let spec = match learning {
        Some(learning) => fit(sample, spec.clone(), topics.clone(), learning, options)?.0,
        None => spec.clone(),
    };
    Ok((topics, spec))
}

/// Each post's topic once the clusters of a `fine` sampler are merged into so many. The posts that may join a seeded topic
/// start in it, and it merges with nothing. Where every topic is seeded, the others are shared out.
pub(super) fn merged(
    sample: &Sample,
    fine: &Sampler,
    topics: usize,
    options: &Options,
) -> Result<Vec<u16>, Error> {
    let (clusters, Guide { seeded, admitted, .. }) = (fine.assignment().components, &sample.bars);
    if seeded.is_empty() {
        return Ok(renumbered(&clusters, &fine.counts_without_groups().merged(topics)));
    }
    let free: Vec<_> =
        (0..topics).filter(|topic| seeded.len() == topics || !seeded.contains(topic)).collect();
    let in_cluster =
        |post: usize| Unit { start_topic: Some(clusters[post].into()), ..sample.units[post].clone() };
    let others: Vec<_> =
        (0..clusters.len()).filter(|&post| admitted[post].is_none()).map(in_cluster).collect();
    let mut spec = fine.spec().clone();
    // A background would start at random.
    spec.background = None;
    let merged = Sampler::new(spec, &others, options.clone())?.counts_without_groups().merged(free.len());
    let topic = |(cluster, admitted): (u16, &Option<u16>)| {
        admitted.unwrap_or(free[usize::from(merged[usize::from(cluster)])] as u16)
    };
    Ok(clusters.into_iter().zip(admitted).map(topic).collect())
}

/// The number of topics at which the sample's marginal likelihood, less a price for each, is highest.
pub(super) fn topic_count(sample: &Sample, spec: &Spec, options: &Options) -> Result<usize, Error> {
    // A sample shows fewer topics than its corpus has, so the corpus's size sets a floor.
    let fewest = (sample.corpus_posts.isqrt() / 16).clamp(2, MOST_TOPICS / 2).max(spec.mixing.topics());
    let most = (sample.units.len() / LEAST_POSTS_A_TOPIC).min(MOST_TOPICS);
    if most <= fewest {
        return Ok(fewest);
    }
    let clusters = fine_clusters(sample, 2 * most);
    let fine = sample.sampler(spec::unseeded(spec, 2 * most), clusters.clone(), options)?;
    let dendrogram = fine.counts_without_groups().dendrogram(fewest);
    let learning =
        Learning { alpha: Learn::Nothing, labels: Learn::Nothing, tokens: Learn::Each, kinds: Learn::Each };
    let merit = |topics: usize| {
        let assignment = renumbered(&clusters, &dendrogram.cut(topics));
        let (_, log_likelihood) = fit(sample, spec::unseeded(spec, topics), assignment, learning, options)?;
        Ok::<_, Error>(log_likelihood - PRICE * topics as f64)
    };
    // A golden-section search, by ratios: the step from 4 topics to 5 matters as much as that from 40 to 50.
    let (mut below, mut above) = (fewest - 1, most + 1);
    let mut best = (fewest * most).isqrt();
    let mut best_merit = merit(best)?;
    while above - below > 2 && 10 * above > 11 * below {
        let goes_up = best - below < 2 || above - best > 1 && above * below > best * best;
        let tried = if goes_up {
            (best * above).isqrt().max(best + 1)
        } else {
            (best * below).isqrt().max(below + 1)
        };
        let tried_merit = merit(tried)?;
        let worse = if tried_merit > best_merit { std::mem::replace(&mut best, tried) } else { tried };
        best_merit = best_merit.max(tried_merit);
        *(if worse < best { &mut below } else { &mut above }) = worse;
    }
    Ok(best)
}

fn fine_clusters(sample: &Sample, count: usize) -> Vec<u16> {
    let vectors = &sample.vectors;
    let lloyd = |clusters: Vec<u16>, _| {
        // A tie leaves a post where it is.
        let stay = |post: usize, cosines: &mut [f32]| cosines[usize::from(clusters[post])] += 1e-5;
        centroids(vectors, &clusters, count).nearest(vectors, stay)
    };
    (0..LLOYD_ROUNDS).fold(bisect(vectors, count), lloyd)
}

fn renumbered(clusters: &[u16], numbers: &[u16]) -> Vec<u16> {
    clusters.iter().map(|&cluster| numbers[usize::from(cluster)]).collect()
}

/// `spec` with priors fitted to these `topics`, and their log-likelihood a token under it.
fn fit(
    sample: &Sample,
    spec: Spec,
    topics: Vec<u16>,
    learning: Learning,
    options: &Options,
) -> Result<(Spec, f64), Error> {
    let mut sampler = sample.sampler(spec, topics, options)?;
    for _ in 0..FITS {
        sampler.set_priors(sampler.statistics().fitted(learning))?;
    }
    Ok((sampler.spec().clone(), per_token(&sampler.statistics())))
}
