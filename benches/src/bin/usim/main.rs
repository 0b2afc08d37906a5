//! The experiments of the usage similarity paper, on the data that can be had. Prints Markdown.
//!
//! `usim FIGURE.svg` runs them all and draws the figure; `usim` alone measures only the default method, and
//! `usim senses` only senses and their change.

mod best;
mod figure;
mod paper;
mod senses;
mod sets;
mod tagger;

use anyhow::Result;
use tm_usim::Evaluation;

fn main() -> Result<()> {
    let figure = std::env::args_os().nth(1);
    if figure.as_ref().is_some_and(|word| word == "senses") {
        return senses::run();
    }
    tagger::run()?;
    let sets = [
        sets::rated("TempoWiC", "usage/tempowic.csv")?,
        sets::rated("DWUG", "usage/dwug-ratings.csv.gz")?,
        sets::pseudo_words()?,
    ];
    let mut panels = Vec::new();
    for set in &sets {
        println!("\n## {}", set.name);
        if let Some(agreement) = set.pairs.agreement()? {
            let (all, kept) = (set.pairs.rating_count(), set.pairs.without_outliers()?.rating_count());
            println!(
                "\nAgreement between annotators: {agreement:.3}; the outlier rules keep {kept} of {all} ratings."
            );
        }
        best::run(set)?;
        if figure.is_some() {
            panels.push((set.name, paper::run(set)?));
        }
    }
    if let Some(path) = figure {
        let [.., pseudo_words] = &sets;
        paper::expansion_over_seeds(pseudo_words)?;
        std::fs::write(path, figure::svg(&panels)?)?;
    }
    Ok(())
}

/// Begins a table.
fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// Over all pairs. A model that gives them all one cosine gets 0.
fn rho(evaluation: &Evaluation) -> f64 {
    evaluation.overall.spearman.map_or(0.0, |rho| rho.coefficient)
}
