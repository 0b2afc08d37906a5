//! The published settings and the estimates, against the papers' numbers and equations.

use tm_corpus::Corpus;
use tm_gibbs::{Grain, Spec};
use tm_models::{Asum, Family, Jst, Mstm, Mtm, Sentiment};

use crate::{all_units, assert_close, awkward_corpus, corpus, to_the_end};

const TOPICS: usize = 3;

/// The published prior of a token under a label, where 0 is negative.
fn token_prior(family: Family, token: &str, label: usize) -> f64 {
    let (own, opposite, other) = match family {
        Family::Mstm => (0.09, 0.01, 0.05),
        Family::Jst => (0.01 * 0.9, 0.01 * 0.05, 0.01),
        // Published as 0, which would leave a sentence with words of both signs no label.
        Family::Asum => (0.1, 1e-7, 0.001),
        Family::Mtm => return 0.05,
        Family::SentenceLda => return 0.001,
        Family::Dmm => return 0.1,
        _ => return 0.01,
    };
    match (token, label) {
        ("bad", 0) | ("good", 1) => own,
        ("bad", 1) | ("good", 0) => opposite,
        _ => other,
    }
}

fn vocabularies(family: Family, corpus: &Corpus) -> Vec<Vec<&str>> {
    let kinds = vec![corpus.words().iter().collect::<Vec<_>>(), corpus.hashtags().iter().collect()];
    if family.keeps_hashtags_apart() { kinds } else { vec![kinds.concat()] }
}

fn prior_in(spec: &Spec, kind: usize, id: usize, component: usize) -> f64 {
    let leaning = spec.kinds[kind].leanings.iter().find(|leaning| leaning.tokens.contains(&(id as u32)));
    spec.kinds[kind].prior[id] * leaning.map_or(1.0, |leaning| leaning.factors[component])
}

fn normalised(weights: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let weights: Vec<_> = weights.into_iter().collect();
    weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
}

#[test]
fn the_priors_are_the_published_ones() {
    let corpus = awkward_corpus();
    let length = corpus.token_count() as f64 / corpus.len() as f64;
    for (family, alpha, on_labels, sweeps) in [
        (Family::Mtm, vec![1.0; TOPICS], vec![], Some(800)),
        (Family::Mstm, vec![1.0; TOPICS], vec![5.0; 2], Some(800)),
        (Family::Lda, vec![0.1; TOPICS], vec![], None),
        (Family::SentenceLda, vec![0.1; TOPICS], vec![], None),
        (
            Family::Jst,
            vec![0.05 * length / (2 * TOPICS) as f64; 2 * TOPICS],
            vec![0.05 * length / 2.0; 2],
            None,
        ),
        (Family::Asum, vec![0.1; 2 * TOPICS], vec![1.0; 2], None),
        (Family::Dmm, vec![0.1; TOPICS], vec![], Some(30)),
        (Family::TwitterLda, vec![0.5; TOPICS], vec![], None),
        (Family::Hdp, vec![1.0 / TOPICS as f64; TOPICS], vec![], None),
    ] {
        let trainer = family.paper(TOPICS).start(&corpus).unwrap();
        let (spec, name) = (trainer.sampler().spec(), family.name());
        assert_close(spec.mixing.alpha().to_vec(), &alpha, name);
        assert_close(spec.mixing.label_prior().unwrap_or_default().to_vec(), &on_labels, name);
        assert_eq!(spec.kind_prior, matches!(name, "mtm" | "mstm").then(|| vec![5.0; 2]), "{name}");
        assert_eq!(spec.background, (name == "twitter-lda").then_some(20.0), "{name}");
        assert_eq!(spec.grain == Grain::Token, matches!(name, "lda" | "jst" | "hdp"), "{name}");
        assert!(sweeps.is_none() || trainer.planned_sweeps() == sweeps, "{name}");
        for (kind, tokens) in vocabularies(family, &corpus).iter().enumerate() {
            for component in 0..spec.mixing.components() {
                let expected: Vec<_> =
                    tokens.iter().map(|token| token_prior(family, token, component / TOPICS)).collect();
                assert_close(
                    (0..spec.kinds[kind].prior.len()).map(|id| prior_in(spec, kind, id, component)),
                    &expected,
                    name,
                );
            }
        }
    }
}

#[test]
fn only_jst_and_hdp_change_their_published_priors() {
    let corpus = awkward_corpus();
    for &family in Family::ALL {
        let trainer = family.paper(TOPICS).sweeps(50).start(&corpus).unwrap();
        let first = trainer.sampler().spec().clone();
        let last = to_the_end(trainer).sampler().spec().clone();
        assert_eq!(first.mixing != last.mixing, matches!(family, Family::Jst | Family::Hdp), "{family}");
        assert_eq!(first.kinds, last.kinds, "{family}");
    }
}

#[test]
fn posts_start_at_their_lexicon_majority_and_ties_at_random() {
    // By VADER's scores the first is negative: it is the words that count.
    let corpus = corpus(["fine okay horrible", "bad bad good train", "good bad"].repeat(40));
    for params in [Mstm::paper(TOPICS), Asum::paper(TOPICS)] {
        let model = params.sweeps(0).fit(&corpus).unwrap();
        let positive = |first| {
            let placements = model.placements().skip(first).step_by(3);
            placements.filter(|placement| placement.unwrap().sentiment == Sentiment::Positive).count()
        };
        assert_eq!((positive(0), positive(1)), (40, 0));
        assert!((10..=30).contains(&positive(2)));
    }
}

#[test]
fn lexicon_tokens_start_in_their_label_in_jst() {
    let corpus = corpus(["good bad"; 40]);
    let start = Jst::paper(TOPICS).start(&corpus).unwrap().sampler().assignment().components;
    let labels: Vec<_> = start.iter().map(|&component| usize::from(component) / TOPICS).collect();
    assert_eq!(labels, [1, 0].repeat(40));
}

#[test]
fn phi_eta_and_pi_are_counts_plus_priors() {
    let corpus = awkward_corpus();
    for &family in Family::ALL {
        let trainer = to_the_end(family.paper(TOPICS).sweeps(7).start(&corpus).unwrap());
        let (assignment, grain) = (trainer.sampler().assignment(), trainer.sampler().spec().grain);
        let mut drawn = Vec::new();
        for (at, mut unit) in all_units(family, &corpus).into_iter().enumerate() {
            if grain == Grain::Bag {
                unit.tokens.iter_mut().for_each(|ids| ids.sort_unstable());
            }
            for (kind, &id) in
                unit.tokens.iter().enumerate().flat_map(|(kind, ids)| ids.iter().map(move |id| (kind, id)))
            {
                let component =
                    usize::from(assignment.components[if grain == Grain::Bag { at } else { drawn.len() }]);
                let in_topic = assignment.background.get(drawn.len()) != Some(&true);
                drawn.push(in_topic.then_some((component, kind, id as usize)));
            }
        }
        let model = trainer.finish().unwrap();
        for component in 0..TOPICS * model.labels().len() {
            let (label, topic) = (component / TOPICS, component % TOPICS);
            let mut totals = Vec::new();
            for (kind, tokens) in vocabularies(family, &corpus).iter().enumerate() {
                let count =
                    |id| drawn.iter().filter(|&&token| token == Some((component, kind, id))).count() as f64;
                let expected = normalised(
                    (0..tokens.len()).map(|id| count(id) + token_prior(family, tokens[id], label)),
                );
                let found = if kind == 0 { model.phi(topic) } else { model.eta(topic) };
                assert_close(found.unwrap().row(label).to_vec(), &expected, family.name());
                totals.push((0..tokens.len()).map(count).sum::<f64>() + 5.0);
            }
            match model.pi(topic) {
                Some(pi) => assert_close(pi.row(label).to_vec(), &normalised(totals), family.name()),
                None => assert!(totals.len() == 1 && model.eta(topic).is_none()),
            }
        }
        assert!(
            model.phi(TOPICS).is_none() && model.psi(TOPICS).is_none() && model.theta("nobody").is_none()
        );
    }
}

#[test]
fn theta_and_psi_are_counts_plus_priors() {
    let (corpus, alpha, lambda) = (awkward_corpus(), [0.5, 1.0, 3.0], [2.0, 7.0]);
    for params in [Mtm::paper(TOPICS), Mstm::paper(TOPICS).sentiment_prior(lambda)] {
        let model = params.alpha(alpha).sweeps(7).fit(&corpus).unwrap();
        let placed: Vec<_> = corpus
            .posts()
            .zip(model.placements())
            .filter_map(|(post, at)| Some((post.author(), at?)))
            .collect();
        assert_eq!(placed.len(), 5);
        for (author, name) in (0..).zip(corpus.authors().iter()) {
            let count =
                |topic| placed.iter().filter(|(by, at)| (*by, at.topic) == (author, topic)).count() as f64;
            assert_close(
                model.theta(name).unwrap(),
                &normalised((0..TOPICS).map(|topic| count(topic) + alpha[topic])),
                "theta",
            );
        }
        for topic in 0..TOPICS {
            let count =
                |label| placed.iter().filter(|(_, at)| (at.topic, at.label) == (topic, label)).count() as f64;
            let expected = normalised((0..model.labels().len()).map(|label| count(label) + lambda[label]));
            assert_close(model.psi(topic).unwrap(), &expected, "psi");
        }
    }
}

#[test]
fn a_new_post_gets_the_exact_posterior_and_likelihood() {
    let model = Mstm::paper(TOPICS).sweeps(7).fit(&awkward_corpus()).unwrap();
    let post = tm_corpus::Post::from("good rain rain zebra #rail").by("bob");
    let id = |word| model.words().id(word).unwrap() as usize;
    let rail = model.hashtags().unwrap().id("#rail").unwrap() as usize;
    let joint = |topic: usize, label: usize| {
        let (pi, phi, eta) = (model.pi(topic).unwrap(), model.phi(topic).unwrap(), model.eta(topic).unwrap());
        let words: f64 =
            ["good", "rain", "rain"].map(|word| pi[[label, 0]] * phi[[label, id(word)]]).iter().product();
        model.theta("bob").unwrap()[topic]
            * model.psi(topic).unwrap()[label]
            * words
            * pi[[label, 1]]
            * eta[[label, rail]]
    };
    let by_topic: Vec<_> = (0..TOPICS).map(|topic| joint(topic, 0) + joint(topic, 1)).collect();
    let (total, found) = (by_topic.iter().sum::<f64>(), model.infer_post(&post));
    assert_close(found.distribution.iter().copied().map(f64::from), &normalised(by_topic), "topics");
    let positive = (0..TOPICS).map(|topic| joint(topic, 1)).sum::<f64>() / total;
    assert_close([found.sentiment.unwrap().positive.into()], &[positive], "sentiment");
    let likelihood = model.likelihood(&corpus([post])).unwrap();
    assert_close([likelihood.log_likelihood], &[total.ln()], "likelihood");
    assert_eq!((likelihood.tokens, likelihood.unknown_tokens), (4, 1));
}

#[test]
fn vector_priors_go_to_their_own_tokens_and_must_fit() {
    let corpus = awkward_corpus();
    let beta: Vec<_> = (1..=corpus.words().len()).map(|rank| 0.01 * rank as f64).collect();
    let params = Mtm::paper(TOPICS).beta(beta.clone()).epsilon([0.3, 0.7]).kind_prior([9.0, 2.0]);
    let spec = params.start(&corpus).unwrap().sampler().spec().clone();
    assert_eq!((&spec.kinds[0].prior, &spec.kinds[1].prior), (&beta, &vec![0.3, 0.7]));
    assert_eq!(spec.kind_prior, Some(vec![9.0, 2.0]));
    let error = params.alpha([1.0, 2.0]).fit(&corpus).unwrap_err();
    assert_eq!(error.to_string(), "alpha has 2 values for 3 topics");
}
