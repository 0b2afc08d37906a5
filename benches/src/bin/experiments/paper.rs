//! The MSTM paper's experiments. Figures 4 to 6 are here; `topics` has tables III to V and figure 3.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;
use tm_models::{Document, Family, Params};

use crate::run::{Preset, Scores};
use crate::split::{self, GENERAL, Split};
use crate::{print_head, topics};

const TOPICS: [usize; 4] = [5, 20, 50, 100];
/// The number of topics at which seeds are repeated and the controls run.
const USUAL: usize = 20;
const SEEDS: u64 = 3;
/// Topics for reading take more posts than perplexity does, and only a few runs.
const MORE_AUTHORS: usize = 4;

/// The paper's models, each followed by its baselines under both readings of "document".
const MODELS: [(&str, Family, Document); 10] = [
    ("MTM", Family::Mtm, Document::Author),
    ("SLDA by author", Family::SentenceLda, Document::Author),
    ("SLDA by post", Family::SentenceLda, Document::Post),
    ("LDA by author", Family::Lda, Document::Author),
    ("LDA by post", Family::Lda, Document::Post),
    ("MSTM", Family::Mstm, Document::Author),
    ("ASUM by author", Family::Asum, Document::Author),
    ("ASUM by post", Family::Asum, Document::Post),
    ("JST by author", Family::Jst, Document::Author),
    ("JST by post", Family::Jst, Document::Post),
];

/// A model under a preset: one line of a figure.
#[derive(Serialize)]
struct Line {
    model: &'static str,
    preset: Preset,
    points: Vec<Point>,
}

#[derive(Serialize)]
struct Point {
    topics: usize,
    seeds: Vec<Scores>,
}

pub fn run(folder: &Path, authors: usize, presets: &[Preset]) -> Result<()> {
    let general = split::read(GENERAL)?;
    let split = Split::with_sentiment140(format!("general {authors}"), split::of_authors(&general, authors))?;
    let mut lines = Vec::new();
    for &preset in presets {
        for model in MODELS {
            lines.push(line(model, preset, &split, folder)?);
        }
    }
    let no_topics = Scores::of(&Family::Mtm.paper(1).sweeps(1), &split, folder, "no topics")?;
    let mut runs = lines.iter().flat_map(|line| &line.points).flat_map(|point| &point.seeds);
    ensure!(runs.all(|run| run.tokens == no_topics.tokens), "the models scored different tokens");
    let Scores { perplexity, tokens, unknown_tokens, .. } = no_topics;
    println!("{tokens} tokens scored, {unknown_tokens} unknown; perplexity with one topic: {perplexity:.0}");

    print_lines("Figures 4 and 5: perplexity", &lines, 0, |run| Some(run.perplexity));
    print_lines("Figure 6: accuracy", &lines, 1, |run| run.accuracy);
    print_lines("NPMI", &lines, 3, |run| Some(run.npmi));

    let authors = MORE_AUTHORS * authors;
    let posts = split::of_authors(&general, authors);
    let larger = Split::new(format!("general {authors}"), posts.clone())?;
    let spam = topics::run(posts, &larger, authors, presets, folder)?;
    if presets.contains(&Preset::Paper) {
        controls(&split, &larger, folder)?;
    }

    let results =
        serde_json::json!({ "folder": folder, "lines": lines, "no_topics": perplexity, "spam": spam });
    let figures: Vec<String> = tm_benches::ask_peer("../plots/paper.py", &results)?;
    println!("\nFigures: {}", figures.join(", "));
    Ok(())
}

fn line(
    (model, family, document): (&'static str, Family, Document),
    preset: Preset,
    split: &Split,
    folder: &Path,
) -> Result<Line> {
    // Under the defaults a baseline runs once, to tell what is due to a model's structure and what to its priors.
    let in_full = preset == Preset::Paper || family.keeps_hashtags_apart();
    let point = |topics| {
        let params = preset.params(family, topics).document(document);
        let run = |seed| {
            let name = format!("{preset} {model} K {topics} seed {seed}");
            Scores::of(&params.clone().seed(seed), split, folder, &name)
        };
        let seeds = if in_full && topics == USUAL { SEEDS } else { 1 };
        Ok(Point { topics, seeds: (0..seeds).map(run).collect::<Result<_>>()? })
    };
    let points = TOPICS.into_iter().filter(|&topics| in_full || topics == USUAL).map(point);
    Ok(Line { model, preset, points: points.collect::<Result<_>>()? })
}

/// Prints a score of the lines that have it; over several seeds, its mean and range.
fn print_lines(title: &str, lines: &[Line], digits: usize, score: impl Fn(&Scores) -> Option<f64>) {
    print_head(title, &format!("Model | Settings | K = {}", TOPICS.map(|k| k.to_string()).join(" | K = ")));
    for line in lines {
        let cells = TOPICS.map(|topics| {
            let runs =
                line.points.iter().filter(|point| point.topics == topics).flat_map(|point| &point.seeds);
            let mut values: Vec<f64> = runs.filter_map(&score).collect();
            values.sort_by(f64::total_cmp);
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            match values[..] {
                [] => String::new(),
                [only] => format!("{only:.digits$}"),
                [low, .., high] => format!("{mean:.digits$} ({low:.digits$} to {high:.digits$})"),
            }
        });
        if cells.iter().any(|cell| !cell.is_empty()) {
            println!("| {} | {} | {} |", line.model, line.preset, cells.join(" | "));
        }
    }
}

/// The baselines with MTM's priors, MTM and its closest rival on more posts, and MSTM stopped early.
fn controls(split: &Split, larger: &Split, folder: &Path) -> Result<()> {
    print_head(&format!("Controls, K = {USUAL}"), "Posts | Run | Perplexity | Accuracy");
    let control = |split: &Split, name: String, params: Params| -> Result<()> {
        let scores = Scores::of(&params, split, folder, &name)?;
        let accuracy = scores.accuracy.map(|accuracy| format!("{accuracy:.1}")).unwrap_or_default();
        println!("| {} | {name} | {:.0} | {accuracy} |", split.train.len(), scores.perplexity);
        Ok(())
    };
    for (model, family, document) in MODELS {
        if matches!(family, Family::Lda | Family::SentenceLda) {
            let params = family.paper(USUAL).document(document).beta(0.05);
            // An alpha of 1 for each topic would drown the few tokens of one post.
            let params = if document == Document::Author { params.alpha(1.0) } else { params };
            control(split, format!("{model}, priors of MTM"), params)?;
        }
    }
    control(larger, "MTM".into(), Family::Mtm.paper(USUAL))?;
    control(larger, "LDA by author".into(), Family::Lda.paper(USUAL).document(Document::Author))?;
    for sweeps in [1, 5, 20, 200] {
        control(split, format!("MSTM, sweep {sweeps}"), Family::Mstm.paper(USUAL).sweeps(sweeps))?;
    }
    Ok(())
}
