//! The experiments of the usage similarity paper, on the data that can be had. Prints Markdown.

mod best;
mod sets;
mod tagger;

use anyhow::Result;
use tm_usim::Evaluation;

fn main() -> Result<()> {
    tagger::run()?;
    let sets = [
        sets::rated("TempoWiC", "usage/tempowic.csv")?,
        sets::rated("DWUG", "usage/dwug-ratings.csv.gz")?,
        sets::pseudo_words()?,
    ];
    for set in &sets {
        println!("\n## {}", set.name);
        if let Some(agreement) = set.pairs.agreement()? {
            let (all, kept) = (set.pairs.rating_count(), set.pairs.without_outliers()?.rating_count());
            println!(
                "\nAgreement between annotators: {agreement:.3}; the outlier rules keep {kept} of {all} ratings."
            );
        }
        best::run(set)?;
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
