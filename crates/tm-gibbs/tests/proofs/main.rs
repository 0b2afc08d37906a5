//! The engine against the mathematics, over every shape of model that it takes.

mod group_priors;
mod inference;
mod limits;
mod priors;
mod reference;
mod reproducible;
mod sampling;
mod weights;

use tm_gibbs::{GroupPriors, Kind, Leaning, Mixing, Options, Sampler, Schedule, Spec, Unit};

/// Uneven values, so that no symmetry can hide a mistake.
fn uneven(len: usize, scale: f64) -> Vec<f64> {
    (0..len).map(|at| scale * (1.0 + (at * 7 % 5) as f64 / 2.0)).collect()
}

/// One model of each shape, with `topics` topics, two labels where there are any, and `words` words.
fn specs(topics: usize, words: usize) -> Vec<(&'static str, Spec)> {
    let flat = || Mixing::Topic { alpha: uneven(topics, 0.4) };
    let topic_first = || Mixing::TopicThenLabel { alpha: uneven(topics, 0.4), lambda: vec![0.7, 1.5] };
    let label_first = || Mixing::LabelThenTopic { gamma: vec![0.6, 1.1], alpha: uneven(2 * topics, 0.3) };
    let plain = || Kind { prior: uneven(words, 0.2), leanings: Vec::new() };
    let leaning = || {
        let factors = (0..2 * topics).map(|component| if component < topics { 1.8 } else { 0.2 }).collect();
        Kind { leanings: vec![Leaning { tokens: vec![1], factors }], ..plain() }
    };
    let hashtags = || Kind::symmetric(3, 0.3);
    vec![
        ("DMM", Spec::bags(flat(), [plain()])),
        ("MTM", Spec::bags(flat(), [plain(), hashtags()]).kind_prior([2.0, 0.5])),
        ("MSTM", Spec::bags(topic_first(), [leaning(), hashtags()]).kind_prior([2.0, 0.5])),
        ("ASUM", Spec::bags(label_first(), [leaning()])),
        ("Twitter-LDA", Spec::bags(flat(), [plain()]).background(1.5)),
        (
            "MSTM with a background",
            Spec::bags(topic_first(), [leaning(), hashtags()]).kind_prior([2.0, 0.5]).background(1.5),
        ),
        ("two kinds, no proportions", Spec::bags(flat(), [plain(), hashtags()])),
        ("LDA", Spec::tokens(flat(), plain())),
        ("JST", Spec::tokens(label_first(), leaning())),
    ]
}

fn trained(spec: &Spec, units: &[Unit], seed: u64, schedule: Schedule, sweeps: usize) -> Sampler {
    let mut sampler =
        Sampler::new(spec.clone(), units, Options { seed, schedule, ..Options::default() }).unwrap();
    for _ in 0..sweeps {
        sampler.sweep();
    }
    sampler
}

/// `groups` groups of `each` units with `length` tokens.
fn shape(groups: u32, each: usize, length: usize) -> Vec<(u32, usize)> {
    (0..groups).flat_map(|group| vec![(group, length); each]).collect()
}

/// Weights that differ by unit and component, and rule out a third of the components.
fn uneven_weights(unit: usize, weights: &mut [f32]) {
    for (component, weight) in weights.iter_mut().enumerate() {
        *weight *= [0.0, 0.3, 2.0, 0.0, 7.0, 1.0][(unit + component) % 6];
    }
}

/// Two priors: one for groups 0 and 3, and one for group 2.
fn uneven_priors(spec: &Spec) -> GroupPriors {
    let len = spec.mixing.alpha().len();
    let alphas = vec![uneven(len + 1, 2.0)[1..].to_vec(), uneven(len + 2, 0.05)[2..].to_vec()];
    GroupPriors { alphas, rows: vec![Some(1), None, Some(0), Some(1)] }
}
