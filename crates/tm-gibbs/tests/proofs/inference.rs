use tm_gibbs::{Context, Estimates, Grain, Kind, Mixing, Options, Sampler, Schedule, Spec, Unit, testkit};

use crate::{shape, specs, trained};

fn estimates(spec: &Spec) -> Estimates {
    let (units, _) = testkit::generate(spec, &shape(5, 6, 8), 1).unwrap();
    trained(spec, &units, 1, Schedule::Auto, 5).estimates().unwrap()
}

/// The probability of a site's tokens in a component, from the public estimates.
fn likelihood(estimates: &Estimates, tokens: &[Vec<u32>], component: usize) -> f64 {
    let (background, column) = (estimates.background_share(), estimates.spec().mixing.components());
    let token = |kind: usize, id: u32| {
        let topical = estimates.kind_share(kind, component) * estimates.probability(kind, id, component);
        let shared = if kind == 0 && background > 0.0 { estimates.probability(0, id, column) } else { 0.0 };
        (1.0 - background) * topical + background * shared
    };
    tokens.iter().enumerate().flat_map(|(kind, ids)| ids.iter().map(move |&id| token(kind, id))).product()
}

#[test]
fn one_bag_is_exact() {
    for (name, spec) in specs(9, 6).into_iter().filter(|(_, spec)| spec.grain == Grain::Bag) {
        let estimates = estimates(&spec);
        let tokens = &[[1, 1, 5, 0].repeat(9), vec![2]][..spec.kinds.len()];
        let tilt = [1.0, 3.0][..spec.mixing.labels()].to_vec();
        let post = [Unit { tilt: tilt.clone(), ..Unit::new(0, tokens) }];
        for context in [Context::Prior, Context::Corpus, Context::Group(2)] {
            let shares = estimates.shares(context);
            let joint: Vec<_> =
                (0..shares.len()).map(|at| shares[at] * likelihood(&estimates, tokens, at)).collect();
            let found = estimates.inferencer().log_likelihood(context, &post, 1, 0).unwrap();
            assert!((found - joint.iter().sum::<f64>().ln()).abs() < 1e-4, "{name}");

            let tilted: Vec<_> =
                joint.iter().enumerate().map(|(at, joint)| joint * f64::from(tilt[at / 9])).collect();
            for (&found, expected) in
                estimates.inferencer().distribution(context, &post).unwrap().iter().zip(&tilted)
            {
                assert!((f64::from(found) - expected / tilted.iter().sum::<f64>()).abs() < 1e-5, "{name}");
            }
        }
    }
}

#[test]
fn the_probabilities_of_single_tokens_sum_to_one() {
    for (name, spec) in
        specs(3, 6).into_iter().filter(|(_, spec)| spec.kinds.len() == 1 || spec.kind_prior.is_some())
    {
        let estimates = estimates(&spec);
        let mut sum = 0.0;
        for (kind, vocabulary) in spec.kinds.iter().enumerate() {
            for id in 0..vocabulary.prior.len() as u32 {
                let mut post = Unit::new(0, vec![Vec::new(); spec.kinds.len()]);
                post.tokens[kind].push(id);
                sum += estimates.inferencer().log_likelihood(Context::Group(1), &[post], 1, 0).unwrap().exp();
            }
        }
        assert!((sum - 1.0).abs() < 1e-5, "{name}: {sum}");
    }
}

#[test]
fn particles_agree_with_enumeration() {
    for (name, spec) in
        specs(2, 6).into_iter().filter(|(name, _)| ["LDA", "JST", "DMM", "ASUM"].contains(name))
    {
        let estimates = estimates(&spec);
        let words = [0, 4, 4, 1, 5];
        let document: Vec<_> = words.iter().map(|&word| Unit::new(0, [vec![word]])).collect();
        // With one word in the vocabulary, the joint is the probability of the components alone.
        let blind = Spec::bags(spec.mixing.clone(), [Kind::symmetric(1, 1.0)]);
        let (blanks, components) = (vec![Unit::new(0, [vec![0]]); words.len()], spec.mixing.components());
        let (mut exact, mut mean_counts) = (0.0, vec![0.0; components]);
        for state in 0..components.pow(5) {
            let chosen = (0..5).map(|site| (state / components.pow(site) % components) as u16).collect();
            let assignment = tm_gibbs::Assignment { components: chosen, ..Default::default() };
            let sites = assignment.components.iter().zip(&document);
            let tokens: f64 =
                sites.map(|(&at, unit)| likelihood(&estimates, &unit.tokens, at.into())).product();
            let joint = testkit::log_joint(&blind, &blanks, &assignment).unwrap().exp() * tokens;
            exact += joint;
            assignment.components.iter().for_each(|&at| mean_counts[usize::from(at)] += joint / 5.0);
        }
        let mut inferencer = estimates.inferencer();
        // Few particles and many runs: a bias would not average out.
        let run =
            |seed| inferencer.log_likelihood(Context::Prior, &document, 3, seed).unwrap().exp() / exact - 1.0;
        let errors: Vec<_> = (0..50_000).map(run).collect();
        let (bias, noise) =
            (errors.iter().sum::<f64>(), errors.iter().map(|error| error * error).sum::<f64>().sqrt());
        assert!(bias.abs() < 4.0 * noise && noise < 0.01 * 50_000.0, "{name}: {bias} with noise {noise}");
        // The fixed point is an approximation, and is furthest out on short posts with small priors, as here.
        for (&found, expected) in
            inferencer.distribution(Context::Prior, &document).unwrap().iter().zip(mean_counts)
        {
            assert!(
                (f64::from(found) - expected / exact).abs() < 0.1,
                "{name}: {found} against {}",
                expected / exact
            );
        }
    }
}

#[test]
fn the_fixed_point_is_exact_where_sites_do_not_sway_each_other() {
    let estimates =
        estimates(&Spec::tokens(Mixing::Topic { alpha: vec![1e6, 3e6, 2e6] }, Kind::symmetric(6, 0.1)));
    let words = [0, 4, 4, 1, 5];
    let mut expected = [0.0; 3];
    for word in words {
        let joint =
            [0, 1, 2].map(|at| estimates.spec().mixing.alpha()[at] * estimates.probability(0, word, at));
        (0..3).for_each(|at| expected[at] += joint[at] / joint.iter().sum::<f64>() / 5.0);
    }
    let mut inferencer = estimates.inferencer();
    for (&found, expected) in inferencer
        .distribution(Context::Prior, &[Unit::new(0, [words.to_vec()])])
        .unwrap()
        .iter()
        .zip(expected)
    {
        assert!((f64::from(found) - expected).abs() < 1e-5);
    }
}

#[test]
fn averaging_a_state_with_itself_changes_nothing() {
    for (name, spec) in specs(3, 6) {
        let (units, _) = testkit::generate(&spec, &shape(5, 6, 8), 1).unwrap();
        let sampler = trained(&spec, &units, 1, Schedule::Auto, 2);
        let mut counts = sampler.counts();
        assert!((0..2).all(|_| sampler.add_counts_to(&mut counts).unwrap()));
        let carried = Options { carried: Some(counts.clone()), ..Options::default() };
        assert!(Sampler::new(spec.clone(), &units, carried).is_err(), "{name}");
        let (once, thrice) = (sampler.estimates().unwrap(), Estimates::new(spec.clone(), counts).unwrap());
        let score = |estimates: &Estimates| {
            estimates.inferencer().log_likelihood(Context::Group(3), &units[..1], 8, 1).unwrap()
        };
        assert!((score(&once) - score(&thrice)).abs() < 1e-4, "{name}");
        assert_eq!(thrice.carry_over(&spec, 1.0, 1).unwrap(), sampler.counts(), "{name}");
    }
}

#[test]
fn carried_counts_weigh_as_the_units_they_came_from() {
    let spec = Spec::bags(Mixing::symmetric(3, 0.5), [Kind::symmetric(6, 0.1), Kind::symmetric(2, 0.2)])
        .kind_prior([1.0, 2.0]);
    let (old, _) = testkit::generate(&spec, &shape(3, 5, 6), 1).unwrap();
    let before = trained(&spec, &old, 1, Schedule::Auto, 3);
    let mut grown = spec.clone();
    grown.kinds[0].prior.push(0.1);
    let new = [Unit { start_topic: Some(1), ..Unit::new(2, [vec![6, 0, 0], vec![1]]) }];
    let carried = Some(before.estimates().unwrap().carry_over(&grown, 1.0, 1).unwrap());
    let on_top = Sampler::new(grown.clone(), &new, Options { carried, ..Options::default() }).unwrap();

    let mut assignment = before.assignment();
    assignment.components.push(1);
    let together =
        Sampler::resume(grown, &[&old[..], &new].concat(), Options::default(), &assignment).unwrap();
    assert_eq!(on_top.conditional(0), together.conditional(old.len()));
    assert_eq!(on_top.counts(), together.counts());
}
