//! The default method, on the lemmas by which its constants were chosen and on the others.

use anyhow::Result;
use tm_usim::{Evaluation, Pairs, Selection, Usim};

use crate::sets::Set;
use crate::{heading, rho};

pub fn run(set: &Set) -> Result<()> {
    let (model, seconds) = tm_benches::timed(|| Usim::params().fit(&set.corpus, &set.targets));
    let model = model?;
    let all = set.pairs.evaluate(&model);

    heading("The default method", &["Lemmas", "Pairs", "Rho", "Mean rho within a lemma"]);
    print_row("All", &all);
    for (half, name) in ["1st, 3rd... by alphabet", "2nd, 4th..."].into_iter().enumerate() {
        let lemmas: Vec<_> = all.lemmas.keys().skip(half).step_by(2).collect();
        let mut pairs = Pairs::default();
        for (pair, rating) in set.pairs.as_slice().iter().zip(set.pairs.mean_ratings()) {
            if let Some(rating) = rating.filter(|_| lemmas.contains(&&pair.lemma)) {
                pairs.rate(pair.clone(), rating)?;
            }
        }
        print_row(name, &pairs.evaluate(&model));
    }
    println!("\nFitted in {seconds:.1} s; {} pairs lack their target.", all.skipped);

    // The same without the whole corpus: only the posts that use a target, as the paper gathered them.
    let backgrounds = Selection::default().backgrounds(&set.corpus, &set.targets, 0)?;
    let posts: std::collections::BTreeSet<usize> = backgrounds.into_iter().flat_map(|b| b.original).collect();
    let narrow = Usim::params().fit(&set.corpus.select(posts.iter().copied())?, &set.targets)?;
    println!(
        "From only the {} posts that use a target: {:.2}",
        posts.len(),
        rho(&set.pairs.evaluate(&narrow))
    );
    Ok(())
}

fn print_row(name: &str, evaluation: &Evaluation) {
    let within: Vec<f64> =
        evaluation.lemmas.values().filter_map(|score| Some(score.spearman?.coefficient)).collect();
    let within = within.iter().sum::<f64>() / within.len() as f64;
    println!("| {name} | {} | {:.3} | {within:.3} |", evaluation.overall.pairs, rho(evaluation));
}
