//! The time and peak memory of each operation on a model, on generated posts whose vocabulary keeps growing.
//!
//! 2,400,000 posts have the size of the MSTM paper's corpus: 557,000 words and 100,000 hashtags.

use std::hint::black_box;

use anyhow::Result;
use clap::Parser;
use tm_benches::{growing_posts, peak_megabytes, reset_peak, timed};
use tm_corpus::{Corpus, Post};
use tm_models::{Checkpoint, Family, Model, Params};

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
    println!("| operation | seconds | peak MB |\n|---|---|---|");

    let corpus = row("generate and build the corpus", || Corpus::from_texts(texts(posts, 1)))?;
    let model = train(&params, &corpus, sweeps)?;
    row("save", || model.save(&file))?;
    let megabytes = file.path().metadata()?.len() / 1_000_000;
    let summary = format!("{family}, K = {topics}, a file of {megabytes} MB: {corpus:?}");
    drop((corpus, model));

    let model = row("load", || Model::load(&file))?;
    read(&model)?;
    use_on_new_posts(&model, posts.div_ceil(10), sweeps)?;
    println!("\n{summary}");
    Ok(())
}

/// What training reads of a post.
fn texts(posts: usize, seed: u64) -> impl Iterator<Item = Post> {
    growing_posts(posts, seed).map(|post| Post { author: post.author, ..post.text.into() })
}

fn train(params: &Params, corpus: &Corpus, sweeps: u64) -> Result<Model> {
    let file = tempfile::NamedTempFile::new()?;
    let mut trainer = row("start", || params.start(corpus))?;
    row(&format!("{sweeps} sweeps"), || (0..sweeps).try_for_each(|_| trainer.step().map(drop)))?;
    row("the joint likelihood", || anyhow::Ok(trainer.log_likelihood()))?;
    row("save a checkpoint", || trainer.checkpoint().save(&file))?;
    drop(trainer);
    let trainer = row("resume", || params.resume(corpus, Checkpoint::load(&file)?))?;
    row("finish", || trainer.finish())
}

fn read(model: &Model) -> Result<()> {
    fn each<T>(results: impl Iterator<Item = T>) -> Result<()> {
        results.for_each(|result| _ = black_box(result));
        Ok(())
    }
    let topics = model.topic_count();
    row("list the topics", || anyhow::Ok(model.topics()))?;
    row("phi and eta of five topics", || each((0..topics.min(5)).map(|at| (model.phi(at), model.eta(at)))))?;
    row("psi and pi of every topic", || each((0..topics).map(|at| (model.psi(at), model.pi(at)))))?;
    row("theta of every author", || each(model.authors().iter().map(|author| model.theta(author))))?;
    row("every placement", || each(model.placements()))?;
    row("leave out the authors", || model.without_authors()).map(drop)
}

fn use_on_new_posts(model: &Model, posts: usize, sweeps: u64) -> Result<()> {
    let new = model.corpus_builder().build(texts(posts, 2))?;
    row("infer a tenth as many posts", || {
        let mut inferencer = model.inferencer();
        new.posts().for_each(|post| _ = black_box(inferencer.infer_terms(post.terms(), None)));
        anyhow::Ok(())
    })?;
    row("their likelihood", || model.likelihood(&new))?;
    row("update with them", || model.updating(1.0).sweeps(sweeps.min(6)).fit(&new)).map(drop)
}

fn row<T, E: Into<anyhow::Error>>(operation: &str, work: impl FnOnce() -> Result<T, E>) -> Result<T> {
    reset_peak()?;
    let (result, seconds) = timed(work);
    println!("| {operation} | {seconds:.3} | {:.0} |", peak_megabytes()?);
    result.map_err(Into::into)
}
