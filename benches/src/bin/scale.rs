//! The time of each operation, and the peak memory so far, on generated posts whose vocabulary keeps growing.
//!
//! 2,400,000 posts have the size of the MSTM paper's corpus: 557,000 words and 100,000 hashtags.

use std::hint::black_box;

use anyhow::Result;
use clap::Parser;
use tm_benches::{growing_posts, peak_megabytes, timed};
use tm_corpus::Corpus;
use tm_models::{Checkpoint, Family, Model};

/// Times each operation on generated posts.
#[derive(Parser)]
struct Command {
    /// How many posts
    #[arg(default_value_t = 2_400_000)]
    posts: usize,
    /// The model
    #[arg(long, default_value = "mstm")]
    model: Family,
    /// The number of topics
    #[arg(long, default_value_t = 100)]
    topics: usize,
    /// The number of sweeps
    #[arg(long, default_value_t = 6)]
    sweeps: u64,
    /// Use the published parameters instead of the defaults
    #[arg(long)]
    paper: bool,
}

fn main() -> Result<()> {
    let Command { posts, model: family, topics, sweeps, paper } = Command::parse();
    let params = if paper { family.paper(topics) } else { family.params(topics) }.sweeps(sweeps);
    let file = tempfile::NamedTempFile::new()?;
    println!("| operation | seconds | peak MB so far |\n|---|---|---|");

    let corpus = row("generate and build the corpus", || Corpus::from_texts(growing_posts(posts, 1)))?;
    let mut trainer = row("start", || params.start(&corpus))?;
    row(&format!("{sweeps} sweeps"), || (0..sweeps).try_for_each(|_| trainer.step().map(drop)))?;
    row("save a checkpoint", || trainer.checkpoint().save(&file))?;
    drop(trainer);
    let trainer = row("resume", || params.resume(&corpus, Checkpoint::load(&file)?))?;
    let model = row("finish", || trainer.finish())?;
    row("list the topics", || anyhow::Ok(model.topics()))?;
    row("save", || model.save(&file))?;
    let summary = format!(
        "{family}, K = {topics}, a file of {} MB: {corpus:?}",
        file.path().metadata()?.len() / 1_000_000
    );
    drop((corpus, model));
    use_again(&row("load", || Model::load(&file))?, posts.div_ceil(10), sweeps)?;
    println!("\n{summary}");
    Ok(())
}

fn use_again(model: &Model, posts: usize, sweeps: u64) -> Result<()> {
    let new = model.corpus_builder().build(growing_posts(posts, 2))?;
    row("infer a tenth as many posts", || {
        let mut inferencer = model.inferencer();
        new.posts().for_each(|post| _ = black_box(inferencer.infer_terms(post.terms(), None)));
        anyhow::Ok(())
    })?;
    row("their likelihood", || model.likelihood(&new))?;
    row("update with them", || model.updating(1.0).sweeps(sweeps).fit(&new)).map(drop)
}

fn row<T, E: Into<anyhow::Error>>(operation: &str, work: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let (result, seconds) = timed(work);
    println!("| {operation} | {seconds:.3} | {:.0} |", peak_megabytes()?);
    result.map_err(Into::into)
}
