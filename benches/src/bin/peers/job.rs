//! Whole jobs, from files to a model, with the peak resident memory of their processes.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tm_benches::{on_threads, peak_megabytes, timed};
use tm_corpus::Corpus;
use tm_models::{Model, Mstm};

use crate::mallet::Mallet;
use crate::source::Source;
use crate::{Sizes, lda, or, print_head};

/// Memory is at its peak by then.
const FEW_SWEEPS: u64 = 10;

pub fn memory(sizes: &Sizes) -> Result<()> {
    for source in or(&sizes.data, &[Source::Congress]) {
        let corpus = source.corpus(sizes.posts.unwrap_or(usize::MAX))?;
        let mallet = Mallet::new(&corpus)?;
        print_head(
            &format!(
                "LDA's peak MB, ours from the raw file and MALLET's from tokens: {}",
                source.describe(&corpus)
            ),
            "K | ours | ours, two threads | MALLET | ours against MALLET's",
        );
        for topics in or(&sizes.topics, &[100]) {
            let ours = |threads: usize| -> Result<f64> {
                let arguments = format!(
                    "own-memory --data {source} --posts {} --topics {topics} --threads {threads}",
                    corpus.len()
                );
                let mut command = Command::new(std::env::current_exe()?);
                let output = command.args(arguments.split(' ')).stderr(Stdio::inherit()).output()?;
                serde_json::from_slice(&output.stdout).context("our own run gave no result")
            };
            let (one, two, peer) = (ours(1)?, ours(2)?, mallet.train(topics, 1, FEW_SWEEPS)?.peak_megabytes);
            println!("| {topics} | {one:.0} | {two:.0} | {peer:.0} | {:.2} |", one / peer);
        }
    }
    Ok(())
}

pub fn own_memory(sizes: &Sizes) -> Result<()> {
    on_threads(or(&sizes.threads, &[1])[0], || {
        let corpus = or(&sizes.data, &[Source::Congress])[0].corpus(sizes.posts.unwrap_or(usize::MAX))?;
        lda::params(or(&sizes.topics, &[100])[0]).sweeps(FEW_SWEEPS).fit(&corpus)?;
        println!("{}", peak_megabytes()?);
        Ok(())
    })
}

pub fn paper(sizes: &Sizes) -> Result<()> {
    let (topics, sweeps) = (or(&sizes.topics, &[100])[0], sizes.sweeps.unwrap_or(800));
    let threads = or(&sizes.threads, &[2])[0];
    let sources = or(&sizes.data, &[Source::General, Source::Congress, Source::Bots]);
    let file = tempfile::NamedTempFile::new()?;
    on_threads(threads, || {
        let readers = sources.into_iter().map(Source::posts).collect::<Result<Vec<_>>>()?;
        let posts = readers.into_iter().flat_map(|posts| posts.take(sizes.posts.unwrap_or(usize::MAX)));
        let (corpus, reading) = timed(|| Corpus::builder().try_build(posts));
        let corpus = corpus?;
        print_head(
            &format!("MSTM as published, K = {topics}, {sweeps} sweeps, {threads} threads: {corpus:?}"),
            "reading, s | training, s | saving, s | in all, s | peak MB | file, MB | loading, s",
        );
        let (model, training) = timed(|| Mstm::paper(topics).sweeps(sweeps).fit(&corpus));
        let (saved, saving) = timed(|| model?.save(&file));
        saved?;
        let (peak, size) = (peak_megabytes()?, file.path().metadata()?.len() as f64 / 1e6);
        let (loaded, loading) = timed(|| Model::load(&file));
        loaded?;
        let all = reading + training + saving;
        println!(
            "| {reading:.1} | {training:.1} | {saving:.2} | {all:.1} | {peak:.0} | {size:.0} | {loading:.2} |"
        );
        Ok(())
    })
}
