//! The default method, on the lemmas by which its constants were chosen and on the others.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use tm_usim::{Pairs, Selection, UsageModel, Usim};

use crate::sets::Set;
use crate::{heading, rho};

pub fn run(set: &Set) -> Result<()> {
    let (model, seconds) = tm_benches::timed(|| Usim::params().fit(&set.corpus, &set.targets));
    let model = model?;
    let all = set.pairs.evaluate(&model);

    let columns = ["Lemmas", "Pairs", "Rho", "Mean rho within a lemma", "Mean rating, by people's rounded"];
    heading("The default method", &columns);
    print_row("All", &set.pairs, &model);
    for (half, name) in ["1st, 3rd... by alphabet", "2nd, 4th..."].into_iter().enumerate() {
        let lemmas: Vec<_> = all.lemmas.keys().skip(half).step_by(2).collect();
        let mut pairs = Pairs::default();
        for (pair, rating) in set.pairs.as_slice().iter().zip(set.pairs.mean_ratings()) {
            if let Some(rating) = rating.filter(|_| lemmas.contains(&&pair.lemma)) {
                pairs.rate(pair.clone(), rating)?;
            }
        }
        print_row(name, &pairs, &model);
    }
    println!("\nFitted in {seconds:.1} s; {} pairs lack their target.", all.skipped);

    // The same without the whole corpus: only the posts that use a target, as the paper gathered them.
    let backgrounds = Selection::default().backgrounds(&set.corpus, &set.targets, 0)?;
    let posts: BTreeSet<usize> = backgrounds.into_iter().flat_map(|b| b.original).collect();
    let narrow = Usim::params().fit(&set.corpus.select(posts.iter().copied())?, &set.targets)?;
    println!(
        "From only the {} posts that use a target: {:.2}",
        posts.len(),
        rho(&set.pairs.evaluate(&narrow))
    );
    Ok(())
}

fn print_row(name: &str, pairs: &Pairs, model: &Usim) {
    let mut ratings = BTreeMap::<i64, Vec<f64>>::new();
    for (people, result) in pairs.mean_ratings().into_iter().zip(model.compare_pairs(pairs.as_slice())) {
        if let (Some(people), Ok(similarity)) = (people, result) {
            ratings.entry(people.round() as i64).or_default().push(similarity.rating());
        }
    }
    let ratings = Vec::from_iter(ratings.iter().map(|(people, own)| format!("{people}: {:.1}", mean(own))));
    let evaluation = &pairs.evaluate(model);
    let within: Vec<f64> =
        evaluation.lemmas.values().filter_map(|score| Some(score.spearman?.coefficient)).collect();
    let (count, within, ratings) = (evaluation.overall.pairs, mean(&within), ratings.join(", "));
    println!("| {name} | {count} | {:.3} | {within:.3} | {ratings} |", rho(evaluation));
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
