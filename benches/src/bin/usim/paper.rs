//! The counterparts of the paper's tables 1 to 3.

use anyhow::Result;
use tm_eval::Correlation;
use tm_usim::{Evaluation, Expansion, Method, Sweep, Usim, UsimParams, Wtmf};

use crate::sets::Set;
use crate::{heading, rho};

pub const TOPICS: [usize; 6] = [2, 5, 8, 20, 50, 500];
/// The paper saw expansion help up to 20 topics, so the expanded backgrounds stop there.
const EXPANDED_TOPICS: usize = 4;
const MISSING_WEIGHTS: [f32; 4] = [0.05, 0.01, 0.005, 0.0005];
pub const BACKGROUNDS: [(&str, Expansion); 3] =
    [("ORIGINAL", Expansion::None), ("EXPANDED", Expansion::Hashtags), ("RANDEXPANDED", Expansion::Random)];
/// The paper's best number of topics on ORIGINAL.
const PAPERS_TOPICS: usize = 8;

/// Prints the tables, and returns LDA's rho at each of [`TOPICS`] for each background.
pub fn run(set: &Set) -> Result<Vec<Vec<f64>>> {
    sizes(set)?;
    let Set { pairs, corpus, targets, .. } = set;
    let mut lda = Vec::new();
    heading(
        "Table 2: Spearman's rho",
        &["Background", "Co-occurrence", "WTMF (best weight)", "LDA (best T)"],
    );
    for (name, expansion) in BACKGROUNDS {
        let params = |method| params(set, expansion).method(method);
        let baseline = rho(&evaluate(set, params(Method::Cooccurrence))?);
        let wtmf = |weight| params(Method::Wtmf(Wtmf::params().missing_weight(weight)));
        let wtmf = pairs.sweep(corpus, targets, &MISSING_WEIGHTS, wtmf)?;
        let topics = if expansion == Expansion::None { &TOPICS[..] } else { &TOPICS[..EXPANDED_TOPICS] };
        let sweep = pairs.sweep(corpus, targets, topics, |topics| params(Method::Lda { topics }))?;
        println!(
            "| {name} | {baseline:.2} | {} | {} |",
            with_setting(wtmf.best()),
            with_setting(sweep.best())
        );
        lda.push(sweep);
    }
    let shared = rho(&evaluate(set, params(set, Expansion::None).method(Method::SharedLda { topics: 50 }))?);
    let hdp = rho(&evaluate(set, params(set, Expansion::None).method(Method::Hdp { max_topics: 50 }))?);
    println!("\nOn ORIGINAL, one LDA of 50 topics for all targets: {shared:.2}; HDP: {hdp:.2}");
    by_lemma(set, &lda[..2]);

    let curves: Vec<Vec<f64>> =
        lda.iter().map(|sweep| sweep.runs.iter().map(|run| rho(&run.1)).collect()).collect();
    println!("\nFigure 1, at {TOPICS:?} topics: {curves:.2?}");
    Ok(curves)
}

/// Whether expansion does more than a change of seed, when it adds half as many posts again.
pub fn expansion_over_seeds(set: &Set) -> Result<()> {
    heading("LDA with 8 topics at three seeds, with 50% added", &["Background", "Rho"]);
    for (name, expansion) in BACKGROUNDS {
        let selection = set.selection.clone().expansion(expansion).added_share(0.5);
        let params = Usim::params().selection(selection).method(Method::Lda { topics: PAPERS_TOPICS });
        let sweep =
            set.pairs.sweep(&set.corpus, &set.targets, &[1, 2, 3], |seed| params.clone().seed(seed))?;
        println!("| {name} | {:.2?} |", Vec::from_iter(sweep.runs.iter().map(|run| rho(&run.1))));
    }
    Ok(())
}

fn params(set: &Set, expansion: Expansion) -> UsimParams {
    Usim::params().selection(set.selection.clone().expansion(expansion))
}

fn evaluate(set: &Set, params: UsimParams) -> Result<Evaluation> {
    Ok(set.pairs.evaluate(&params.fit(&set.corpus, &set.targets)?))
}

fn sizes(set: &Set) -> Result<()> {
    heading("Table 1: posts in each background", &["Word", "ORIGINAL", "EXPANDED and RANDEXPANDED"]);
    let selection = set.selection.clone().expansion(Expansion::Hashtags);
    for (target, background) in set.targets.iter().zip(selection.backgrounds(&set.corpus, &set.targets, 0)?) {
        let original = background.original.len();
        println!("| {} | {original} | {} |", target.lemma(), original + background.added.len());
    }
    Ok(())
}

fn by_lemma(set: &Set, sweeps: &[Sweep<usize>]) {
    let columns = ["Lemma", "ORIGINAL, own T", "ORIGINAL, global T", "EXPANDED, own T", "EXPANDED, global T"];
    heading("Table 3: LDA by lemma, bold where p < 0.05", &columns);
    for lemma in set.targets.iter().map(|target| target.lemma()) {
        print!("| {lemma} |");
        for sweep in sweeps {
            let global = sweep.runs.iter().find(|run| sweep.best().is_some_and(|best| *best.0 == run.0));
            let global =
                global.and_then(|(topics, result)| Some((topics, result.lemmas.get(lemma)?.spearman?)));
            print!(" {} | {} |", with_setting(sweep.best_for(lemma)), with_setting(global));
        }
        println!();
    }
}

fn with_setting(result: Option<(impl std::fmt::Display, Correlation)>) -> String {
    result.map_or("-".into(), |(setting, rho)| {
        let bold = if rho.p_value < 0.05 { "**" } else { "" };
        format!("{bold}{:.2}{bold} ({setting})", rho.coefficient)
    })
}
