#![doc = include_str!("../README.md")]

mod config;
mod error;
mod hub;
mod layers;
mod transformer;
mod weights;

use std::fmt;
use std::path::Path;

use config::{Config, Pooling};
pub use error::Error;
use ndarray::Array2;
use rayon::prelude::*;
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};
use transformer::Transformer;

/// A thread takes so many texts through the layers together, which keeps their activations in its cache.
const BATCH_TEXTS: usize = 8;
/// Progress is reported after so many batches for each thread.
const ROUND_BATCHES: usize = 16;
/// No token is longer than this, so the rest of a long text need not be tokenized only to be cut off.
const MOST_BYTES_A_TOKEN: usize = 100;

/// A sentence encoder. It serves any number of threads.
pub struct Encoder {
    config: Config,
    tokenizer: Tokenizer,
    transformer: Transformer,
}

/// How far [`Encoder::encode_with`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The texts that have their vectors.
    pub done: usize,
    /// All of them.
    pub total: usize,
}

impl Encoder {
    /// Opens the model in a folder, or else the one of that name in the hub's cache. A name with no owner is one of
    /// `sentence-transformers/`.
    ///
    /// # Errors
    /// If there is no such model, it is of a kind that cannot be run, or a file is damaged.
    pub fn open(name_or_folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = hub::find(name_or_folder.as_ref())?;
        let config = Config::read(&folder)?;
        let path = config.folder.join("tokenizer.json");
        let tokenizer = tokenizers::from_file(&path).map_err(|error| Error::file(&path, error))?;
        Ok(Self { transformer: Transformer::read(&config)?, tokenizer, config })
    }

    /// The length of its vectors.
    pub fn dimensions(&self) -> usize {
        self.config.network.hidden_size
    }

    /// A row for each text. A long text is cut to the model's limit of tokens.
    ///
    /// # Errors
    /// If the model's tokenizer fails, or gives a token that its weights lack.
    pub fn encode(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Array2<f32>, Error> {
        self.encode_with(texts, |_| {})
    }

    /// As [`encode`](Self::encode), and tells `progress` on the calling thread how far it has come.
    ///
    /// # Errors
    /// As [`encode`](Self::encode).
    pub fn encode_with(
        &self,
        texts: &[impl AsRef<str> + Sync],
        mut progress: impl FnMut(Progress),
    ) -> Result<Array2<f32>, Error> {
        let (width, round) = (self.dimensions(), BATCH_TEXTS * ROUND_BATCHES * rayon::current_num_threads());
        let (mut vectors, mut done) = (vec![0.0; texts.len() * width], 0);
        for (some, vectors) in texts.chunks(round).zip(vectors.chunks_mut(round * width)) {
            let batches = some.par_chunks(BATCH_TEXTS).zip(vectors.par_chunks_mut(BATCH_TEXTS * width));
            batches.try_for_each(|(batch, vectors)| self.encode_batch(batch, vectors))?;
            done += some.len();
            progress(Progress { done, total: texts.len() });
        }
        Ok(Array2::from_shape_vec((texts.len(), width), vectors).expect("each text has a row"))
    }

    fn encode_batch(&self, texts: &[impl AsRef<str>], vectors: &mut [f32]) -> Result<(), Error> {
        let tokens = texts.iter().map(|text| self.tokens(text.as_ref())).collect::<Result<Vec<_>, _>>()?;
        let (states, width) = (self.transformer.states(&tokens)?, self.dimensions());
        let mut rows = states.chunks(width);
        for (tokens, vector) in tokens.iter().zip(vectors.chunks_mut(width)) {
            let pooled = if self.config.pooling == Pooling::FirstToken { 1 } else { tokens.len() };
            for (place, state) in rows.by_ref().take(tokens.len()).enumerate() {
                let weight = if place < pooled { 1.0 / pooled as f32 } else { 0.0 };
                vector.iter_mut().zip(state).for_each(|(sum, value)| *sum += weight * value);
            }
            if self.config.normalizes {
                let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
                vector.iter_mut().for_each(|value| *value /= length);
            }
        }
        Ok(())
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>, Error> {
        let max_length = self.config.max_tokens;
        let text = &text[..text.floor_char_boundary(max_length * MOST_BYTES_A_TOKEN)];
        let text = if self.config.lowercases { &text.to_lowercase() } else { text };
        let (mut options, mut truncation) = (EncodeOptions::default(), TruncationParams::default());
        truncation.max_length = max_length;
        (options.padding, options.truncation) = (Override::Off, Override::With(truncation));
        let mut tokens = Vec::new();
        self.tokenizer.encode_into(text, &options, &mut tokens).map_err(Error::Tokenizer)?;
        Ok(tokens.into_iter().take(max_length).map(u32::from).collect())
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("folder", &self.config.folder).finish_non_exhaustive()
    }
}
