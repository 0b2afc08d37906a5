//! A model's priors, in the engine's terms.

use std::collections::BTreeMap;

use tm_gibbs::{Kind, Leaning, Mixing, Spec};

use super::data::Data;
use crate::config::{Priors, SentimentPrior};
use crate::{Error, Prior, Sentiment, SentimentOrder};

/// What a seed word's prior is multiplied by in its own topic, and in the others.
const SEED_FACTORS: (f64, f64) = (100.0, 0.01);

/// The model that training starts from.
pub(super) fn first(priors: &Priors, data: &Data<'_>) -> Result<Spec, Error> {
    let (corpus, config) = (data.corpus, &data.config);
    let words = priors.beta.values("beta", corpus.words().len(), "words")?;
    let epsilon = priors.epsilon.clone().unwrap_or(priors.beta.mean().into());
    let hashtags = epsilon.values("epsilon", corpus.hashtags().len(), "hashtags")?;
    let by_kind = if config.definition.hashtags_apart {
        vec![words, hashtags]
    } else {
        vec![[words, hashtags].concat()]
    };
    let kind =
        |(kind, prior): (usize, Vec<f64>)| Kind { leanings: leanings(data, kind, 0..prior.len()), prior };
    let kinds: Vec<_> = by_kind.into_iter().enumerate().map(kind).collect();

    let mixing = mixing(priors, data)?;
    let mut spec = Spec::bags(mixing, kinds);
    (spec.grain, spec.background) = (config.definition.grain(), config.background);
    if config.definition.hashtags_apart {
        spec.kind_prior = Some(priors.kinds.values("the kind prior", 2, "kinds")?);
    }
    spec.validate()?;
    Ok(spec)
}

/// A trained model's priors, for vocabularies and topics that have grown. A new token gets a rare one's prior, the
/// lower quartile, and a new topic the mean.
pub(super) fn grown(old: &Spec, data: &Data<'_>) -> Spec {
    let (mut spec, old_topics, topics) = (old.clone(), old.mixing.topics(), data.config.topics);
    // Both alpha and a leaning's factors have a run of topics for each label.
    let widen = |values: &mut Vec<f64>, new: &dyn Fn(&[f64]) -> f64| {
        let widened = |old: &[f64]| [old, &vec![new(old); topics - old_topics]].concat();
        *values = values.chunks(old_topics).flat_map(widened).collect();
    };
    let (Mixing::Topic { alpha }
    | Mixing::TopicThenLabel { alpha, .. }
    | Mixing::LabelThenTopic { alpha, .. }) = &mut spec.mixing;
    widen(alpha, &|old| old.iter().sum::<f64>() / old.len() as f64);
    for leaning in spec.kinds.iter_mut().flat_map(|kind| &mut kind.leanings) {
        widen(&mut leaning.factors, &|old| old.iter().copied().fold(f64::MAX, f64::min));
    }
    for (index, (kind, names)) in spec.kinds.iter_mut().zip(&data.vocabularies.dictionary.0).enumerate() {
        let mut priors = kind.prior.clone();
        priors.sort_unstable_by(f64::total_cmp);
        let replaced = data.vocabularies.replaced.iter().filter(|it| it.0 == index).map(|it| it.1 as usize);
        let new_ids = replaced.chain(kind.prior.len()..names.len());
        kind.leanings.extend(leanings(data, index, new_ids.clone()));
        kind.prior.resize(names.len(), 0.0);
        new_ids.for_each(|id| kind.prior[id] = *priors.get(priors.len() / 4).unwrap_or(&0.05));
    }
    spec
}

/// The same model with its labels merged.
pub(crate) fn without_labels(spec: &Spec) -> Spec {
    let (mut merged, topics) = (spec.clone(), spec.mixing.topics());
    let alpha = (0..topics).map(|topic| spec.mixing.alpha()[topic..].iter().step_by(topics).sum::<f64>());
    let repeats = (spec.mixing.alpha().len() / topics) as f64;
    merged.mixing = Mixing::Topic { alpha: alpha.map(|sum| sum / repeats).collect() };
    merged
        .kinds
        .iter_mut()
        .flat_map(|kind| &mut kind.leanings)
        .for_each(|leaning| leaning.factors.truncate(topics));
    merged
}

/// The same model with so many topics, if it has no labels and tells no topic from another.
pub(super) fn with_topics(mut spec: Spec, topics: usize) -> Spec {
    if let Mixing::Topic { alpha } = &mut spec.mixing
        && alpha.iter().all(|&value| value == alpha[0])
        && spec.kinds.iter().all(|kind| kind.leanings.is_empty())
    {
        alpha.resize(topics, alpha[0]);
    }
    spec
}

/// A model without labels, with so many topics that are all alike.
pub(super) fn unseeded(spec: &Spec, topics: usize) -> Spec {
    let (mut alike, alpha) = (spec.clone(), spec.mixing.alpha());
    alike.mixing = Mixing::symmetric(topics, alpha.iter().sum::<f64>() / alpha.len() as f64);
    alike.kinds.iter_mut().for_each(|kind| kind.leanings.clear());
    alike
}

/// `labelled`, with what was `learned` while its labels were merged.
pub(super) fn with_labels(learned: &Spec, labelled: &Spec) -> Spec {
    let mut spec = labelled.clone();
    if without_labels(labelled).mixing != learned.mixing {
        spec.mixing
            .alpha_mut()
            .iter_mut()
            .zip(learned.mixing.alpha().iter().cycle())
            .for_each(|(a, b)| *a = *b);
    }
    spec.kinds
        .iter_mut()
        .zip(&learned.kinds)
        .for_each(|(kind, learned)| kind.prior.clone_from(&learned.prior));
    spec.kind_prior.clone_from(&learned.kind_prior);
    spec
}

fn mixing(priors: &Priors, data: &Data<'_>) -> Result<Mixing, Error> {
    let (topics, labels) = (data.config.topics, data.config.labels);
    // JST's rule gives the priors a twentieth of the weight of a post.
    let rule = |outcomes: usize| {
        let mean_length = data.corpus.token_count() as f64 / data.corpus.len() as f64;
        Prior::from((0.05 * mean_length / outcomes as f64).max(1e-6))
    };
    let alpha = priors.alpha.clone().unwrap_or_else(|| rule(topics * labels));
    let on_labels = priors.labels.clone().unwrap_or_else(|| rule(labels)).values(
        "the sentiment prior",
        labels,
        "labels",
    )?;
    Ok(match data.config.definition.sentiment {
        Some(SentimentOrder::TopicFirst) => {
            Mixing::TopicThenLabel { alpha: alpha.values("alpha", topics, "topics")?, lambda: on_labels }
        }
        Some(SentimentOrder::SentimentFirst) => {
            let for_every_label = alpha.values("alpha", topics, "topics").map(|alpha| alpha.repeat(labels));
            let alpha = for_every_label
                .or_else(|_| alpha.values("alpha", topics * labels, "sentiments and topics"))?;
            Mixing::LabelThenTopic { gamma: on_labels, alpha }
        }
        None => Mixing::Topic { alpha: alpha.values("alpha", topics, "topics")? },
    })
}

/// The leanings of lexicon words and seed words among `ids`.
fn leanings(data: &Data<'_>, kind: usize, ids: impl Iterator<Item = usize>) -> Vec<Leaning> {
    let config = &data.config;
    let mut groups = BTreeMap::<_, Vec<u32>>::new();
    for id in ids {
        let polarity =
            data.polarities.get(id).copied().filter(|&polarity| kind == 0 && polarity != Sentiment::Neutral);
        let label = polarity.and_then(|polarity| config.label_of(polarity));
        let topic = data.seeds.get(kind).and_then(|seeds| seeds[id]).map(usize::from);
        if label.or(topic).is_some() {
            groups.entry((label, topic)).or_default().push(id as u32);
        }
    }
    let lexicon =
        if let SentimentPrior::Lexicon { own, other } = config.sentiment { (own, other) } else { (1.0, 1.0) };
    let factor =
        |wish: Option<usize>, at, (own, other)| wish.map_or(1.0, |wish| if wish == at { own } else { other });
    let leaning = |((label, topic), tokens): (_, Vec<u32>)| Leaning {
        tokens,
        factors: (0..config.labels * config.topics)
            .map(|at| {
                factor(label, at / config.topics, lexicon) * factor(topic, at % config.topics, SEED_FACTORS)
            })
            .collect(),
    };
    groups.into_iter().map(leaning).collect()
}
