//! Default MTM and MSTM against their published settings, on whole files.

use std::path::Path;

use anyhow::Result;
use tm_models::Family;

use crate::print_head;
use crate::run::{Preset, Scores};
use crate::split::{self, CONGRESS, GENERAL, Split};

const TOPICS: usize = 50;

pub fn run(folder: &Path, presets: &[Preset]) -> Result<()> {
    for (name, file) in [("general", GENERAL), ("congress", CONGRESS)] {
        let split = Split::new(name.into(), split::read(file)?)?;
        let columns = "Model | Settings | Sweeps | Perplexity | NPMI | Held-out NPMI | Diversity | Topics | By relevance";
        print_head(&format!("K = {TOPICS}"), columns);
        for family in [Family::Mtm, Family::Mstm] {
            let mut published = None;
            for &preset in presets {
                let name = format!("{preset} {family} K {TOPICS}");
                let Scores {
                    sweeps, perplexity, npmi, held_out_npmi, diversity, topics, by_relevance, ..
                } = Scores::of(&preset.params(family, TOPICS), &split, folder, &name)?;
                let change = |before: f64| format!(" ({:+.1}%)", 100.0 * (perplexity / before - 1.0));
                let change = published.replace(perplexity).map(change).unwrap_or_default();
                let listed = by_relevance.map(|(npmi, diversity)| format!("{npmi:.3}, {diversity:.2}"));
                print!("| {family} | {preset} | {sweeps} | {perplexity:.0}{change} ");
                println!(
                    "| {npmi:.3} | {held_out_npmi:.3} | {diversity:.2} | {topics} | {} |",
                    listed.unwrap_or_default()
                );
            }
        }
    }
    Ok(())
}
