use std::path::{Path, PathBuf};

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a model could not be opened or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is neither a folder nor in the hub's cache.
    #[error(
        "{given:?} is neither a folder nor a model in the Hugging Face cache, and nothing is downloaded unasked. To \
         fetch it, install Python's huggingface_hub and run: hf download {name} --include '*.json' --include \
         model.safetensors"
    )]
    NotFound {
        /// What was asked for.
        given: PathBuf,
        /// Its name on the hub.
        name: String,
    },
    /// One of its files is missing or damaged.
    #[error("cannot read {}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Cause,
    },
    /// It has a part that cannot be run here.
    #[error("a model with {0} cannot be run here: make its vectors with another tool")]
    Unsupported(String),
    /// Its tokenizer failed on a text, or does not fit its weights.
    #[error("cannot turn a text into the model's tokens")]
    Tokenizer(#[source] Cause),
}

impl Error {
    pub(crate) fn file(path: &Path, source: impl Into<Cause>) -> Self {
        Self::File { path: path.into(), source: source.into() }
    }
}
