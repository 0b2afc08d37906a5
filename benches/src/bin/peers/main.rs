//! The samplers beside their peers, on the same tokens and priors, as Markdown tables.
//!
//! `PYTHON` names an interpreter that has tomotopy, topica and vaderSentiment. MALLET's launcher is on the
//! `PATH`, or `MALLET` names it. Rates are in million tokens a second, and count sampling only.

mod equation1;
mod inference;
mod job;
mod lda;
mod mallet;
mod mixture;
mod own;
mod run;
mod source;

use anyhow::Result;
use clap::{Args, Parser, ValueEnum};
use source::Source;

/// Compares the samplers with their peers.
#[derive(Parser)]
struct Command {
    /// The parts to run [default: all but `job`]
    parts: Vec<Part>,
    #[command(flatten)]
    sizes: Sizes,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// MTM against its equation in scalar f64, and two threads against one
    Equation,
    /// MTM and DMM against topica's GSDMM
    Gsdmm,
    /// The other models of bags against MTM
    Bags,
    /// A model built outside the library against MTM
    Own,
    /// LDA against MALLET and tomotopy, by the sweep and to the same likelihood
    Lda,
    /// LDA's log-likelihood against MALLET's, sweep for sweep
    Likelihood,
    /// JST against tomotopy's LDA with as many components
    Jst,
    /// HDP against tomotopy's
    Hdp,
    /// LDA's peak memory against MALLET's
    Memory,
    /// From raw text to topic and sentiment, against vaderSentiment
    Vader,
    /// LDA's inference against tomotopy's, at the same error
    Inference,
    /// The paper's job: MSTM with 100 topics and 800 sweeps on all tweets. Run it alone, for its peak memory
    Job,
    /// What `memory` runs in a process of its own
    #[value(hide = true)]
    OwnMemory,
}

/// Each part has sizes of its own, which it prints. These replace them.
#[derive(Args)]
struct Sizes {
    /// The data sets
    #[arg(long, value_delimiter = ',')]
    data: Vec<Source>,
    /// Read only the first so many posts of each
    #[arg(long)]
    posts: Option<usize>,
    /// The numbers of topics
    #[arg(long, value_delimiter = ',')]
    topics: Vec<usize>,
    /// The numbers of threads
    #[arg(long, value_delimiter = ',')]
    threads: Vec<usize>,
    /// The number of sweeps
    #[arg(long)]
    sweeps: Option<u64>,
    /// Leave out MALLET and tomotopy in `lda`, `jst` and `hdp`
    #[arg(long)]
    alone: bool,
}

/// What was asked for, or else the part's `own` values.
fn or<T: Clone>(asked: &[T], own: &[T]) -> Vec<T> {
    if asked.is_empty() { own } else { asked }.to_vec()
}

/// Starts a table whose `columns` are parted by bars.
fn print_head(title: &str, columns: &str) {
    println!("\n{title}\n\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}

fn main() -> Result<()> {
    let Command { mut parts, sizes } = Command::parse();
    if parts.is_empty() {
        parts.extend(Part::value_variants().iter().take_while(|&&part| part != Part::Job));
    }
    parts.into_iter().try_for_each(|part| match part {
        Part::Equation => mixture::against_equation(&sizes),
        Part::Gsdmm => mixture::against_gsdmm(&sizes),
        Part::Bags => mixture::against_mtm(&sizes),
        Part::Own => own::against_mtm(&sizes),
        Part::Lda => lda::speed(&sizes),
        Part::Likelihood => lda::likelihood(&sizes),
        Part::Jst => lda::jst(&sizes),
        Part::Hdp => lda::hdp(&sizes),
        Part::Memory => job::memory(&sizes),
        Part::Vader => inference::against_vader(&sizes),
        Part::Inference => inference::against_tomotopy(&sizes),
        Part::Job => job::paper(&sizes),
        Part::OwnMemory => job::own_memory(&sizes),
    })
}
