//! The flags for a file that holds counts of words in place of posts.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use tm_corpus::Corpus;

/// How to read a document-term matrix.
#[derive(Args)]
#[command(next_help_heading = "Counts")]
pub struct CountsArgs {
    /// FILE is a document-term matrix, whose ids are kept and of which nothing is dropped
    #[arg(long, value_name = "FORMAT")]
    counts: Option<Format>,
    /// The names of its words, one a line
    #[arg(long, value_name = "FILE", requires = "counts")]
    pub vocabulary: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A docword file of the UCI bag-of-words data sets
    Uci,
    /// With a row for each document, as gensim writes it
    MatrixMarket,
}

impl CountsArgs {
    /// The corpus of `files`, if the flags say that they hold counts.
    pub fn corpus(&self, files: &[PathBuf]) -> Result<Option<Corpus>> {
        let Some(format) = self.counts else { return Ok(None) };
        let [file] = files else { bail!("--counts takes one file") };
        Ok(Some(match format {
            Format::Uci => Corpus::from_uci(file, self.vocabulary.as_deref())?,
            Format::MatrixMarket => Corpus::from_matrix_market(file, self.vocabulary.as_deref())?,
        }))
    }
}
