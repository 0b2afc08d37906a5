//! `microtopic matrices`

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result};
use ndarray_npy::WriteNpyExt;
use tm_models::Model;
use tm_models::file::Kind;

use crate::cleanup::corpus_builder_for;
use crate::counts::CountsArgs;
use crate::destination;
use crate::input::{Posts, ReadArgs};
use crate::output::note;

const ARRAY: Kind<'_> = Kind { name: "NumPy array", start: b"\x93NUMPY" };
const NAMES: Kind<'_> = Kind { name: "vocabulary", start: b"[\"" };

/// Write a model's matrices for NumPy
///
/// Writes topic_word.npy, with a row for each topic, and vocabulary.json, which names its columns. Given posts, it
/// also writes document_topic.npy, with a row for each of them.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// Files of posts, or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write to
    #[arg(long, short, value_name = "FOLDER")]
    out: PathBuf,
    #[command(flatten)]
    counts: CountsArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let Args { files, out, read, .. } = args;
    let model = Model::load(&args.model)?;
    fs::create_dir_all(out).with_context(|| format!("cannot make the folder {}", out.display()))?;
    let [names, topics, documents] =
        ["vocabulary.json", "topic_word.npy", "document_topic.npy"].map(|it| out.join(it));
    let inputs = || files.iter().chain(&args.counts.vocabulary);
    let reserve = |(kind, path): (Kind<'_>, &PathBuf)| {
        destination::reserve("--out", path, inputs(), |path| kind.reserve(path))
    };
    let _reserved: Vec<_> = [(NAMES, &names), (ARRAY, &topics), (ARRAY, &documents)]
        .map(reserve)
        .into_iter()
        .collect::<Result<_>>()?;

    if !files.is_empty() {
        let corpus = match args.counts.corpus(files)? {
            Some(corpus) => corpus,
            None => corpus_builder_for(&model, read)?.try_build(Posts::new(files, read.options()))?,
        };
        let matrix = model.document_topic(&corpus)?;
        ARRAY.save(&documents, |file| matrix.write_npy(file).map_err(io::Error::other))?;
    }
    ARRAY.save(&topics, |file| model.topic_word().write_npy(file).map_err(io::Error::other))?;
    NAMES.save(&names, |file| {
        serde_json::to_writer(file, &Vec::from_iter(model.vocabulary())).map_err(io::Error::from)
    })?;
    note(format_args!("wrote {}", out.display()));
    Ok(())
}
