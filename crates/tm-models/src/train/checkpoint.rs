//! A run's state on disk.

use std::io::{Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tm_gibbs::{Assignment, Spec};

use super::RunState;
use crate::Error;
use crate::config::{ModelConfig, TrainingConfig};
use crate::file::{Format, Reservation};

const FORMAT: Format = Format { name: "checkpoint", tag: *b"ckpt", version: 2 };

/// A run between two sweeps. It holds no posts: [`Params::resume`](crate::Params::resume) needs the same corpus.
#[derive(Clone)]
pub struct Checkpoint(pub(super) Saved);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Saved {
    pub config: ModelConfig,
    pub training: TrainingConfig,
    /// Of the posts, the sources of sentiment, the priors that the run began with, and any counts carried over.
    pub fingerprint: u32,
    pub spec: Spec,
    pub assignment: Assignment,
    pub run: RunState,
    #[serde(deserialize_with = "crate::format1::true_if_absent")]
    pub began_in_format_1: bool,
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checkpoint")
            .field("config", &self.0.config)
            .field("sweeps", &self.sweeps())
            .finish_non_exhaustive()
    }
}

impl Checkpoint {
    /// The sweeps made so far.
    pub fn sweeps(&self) -> u64 {
        self.0.run.trace.len() as u64
    }

    /// Whether its run began when checkpoints had format 1. It then goes on as it began, and needs its corpus cleaned
    /// as it was then, when the default normalisation was [NFKC](tm_corpus::Normalization::Nfkc).
    pub fn began_in_format_1(&self) -> bool {
        self.0.began_in_format_1
    }

    /// Writes it to a file.
    ///
    /// # Errors
    /// If the file cannot be written, or holds something that is no checkpoint. An older one there then stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(&self.0, path.as_ref())?)
    }

    /// Makes sure, before the work, that [`save`](Self::save) could write to `path`, and keeps others from reserving
    /// the file there.
    ///
    /// # Errors
    /// As [`save`](Self::save), or if the file is reserved already.
    pub fn reserve(path: impl AsRef<Path>) -> Result<Reservation, Error> {
        Ok(FORMAT.reserve(path.as_ref())?)
    }

    /// Reads it from a file.
    ///
    /// # Errors
    /// If the file cannot be read, is of another sort or a newer version, or is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(FORMAT.load(path.as_ref())?))
    }

    /// Writes it anywhere.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        Ok(FORMAT.write(&self.0, writer)?)
    }

    /// Reads it from anywhere.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read_from(reader: impl Read) -> Result<Self, Error> {
        Ok(Self(FORMAT.read(reader)?))
    }
}
