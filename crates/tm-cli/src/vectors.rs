//! The flags by which a sentence encoder teaches a model.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use ndarray::Array2;
use ndarray_npy::{ReadNpyError, ReadNpyExt};
use tm_corpus::Post;
use tm_models::{Params, TextSample, Vectors};

/// Where the posts' vectors come from.
#[derive(Args)]
#[command(next_help_heading = "Encoder")]
pub struct VectorArgs {
    /// A sentence-transformers model that teaches topics and sentiment: a folder, or a name in the Hugging Face cache
    /// such as all-MiniLM-L6-v2. Nothing is downloaded
    #[arg(long, value_name = "NAME_OR_FOLDER", conflicts_with_all = ["vectors", "counts"])]
    encoder: Option<PathBuf>,
    /// The most posts that the encoder reads
    #[arg(long, value_name = "N", requires = "encoder", default_value_t = TextSample::DEFAULT_SIZE, value_parser = crate::model::count_parser())]
    encoder_posts: usize,
    /// Vectors from any encoder that teach topics: a NumPy file with a row for each post
    #[arg(long, value_name = "FILE.npy")]
    pub vectors: Option<PathBuf>,
}

/// What the flags name, opened before the posts are read so that a fault shows at once.
pub enum Source {
    None,
    Given(Vectors),
    #[cfg(feature = "encoder")]
    Encoder(Box<tm_encoder::Encoder>, TextSample),
}

impl VectorArgs {
    pub fn open(&self) -> Result<Source> {
        match (&self.vectors, &self.encoder) {
            (Some(path), _) => read(path).map(Source::Given).with_context(|| path.display().to_string()),
            #[cfg(feature = "encoder")]
            (_, Some(name)) => {
                let encoder = tm_encoder::Encoder::open(name).context("--encoder")?;
                Ok(Source::Encoder(Box::new(encoder), TextSample::new(self.encoder_posts)))
            }
            #[cfg(not(feature = "encoder"))]
            (_, Some(_)) => {
                bail!("this build has no encoder: install it with --features encoder, or give --vectors")
            }
            (None, None) => Ok(Source::None),
        }
    }
}

impl Source {
    /// Shows it the next post of the corpus.
    #[cfg_attr(not(feature = "encoder"), expect(unused_variables))]
    pub fn offer(&mut self, post: &Post) {
        #[cfg(feature = "encoder")]
        if let Self::Encoder(_, sample) = self {
            sample.push(&post.text);
        }
    }

    /// `params` with the vectors, which an encoder makes now.
    pub fn apply(self, params: Params) -> Result<Params> {
        match self {
            Self::None => Ok(params),
            Self::Given(vectors) => Ok(params.vectors(vectors)),
            #[cfg(feature = "encoder")]
            Self::Encoder(encoder, sample) => {
                Ok(params.vectors(sample.encode(|texts| crate::progress::encode(&encoder, texts))?))
            }
        }
    }
}

fn read(path: &Path) -> Result<Vectors> {
    let bytes = fs::read(path)?;
    let rows = match Array2::<f32>::read_npy(&bytes[..]) {
        Err(ReadNpyError::WrongDescriptor(_)) => {
            Array2::<f64>::read_npy(&bytes[..]).map(|rows| rows.mapv(|value| value as f32))
        }
        single => single,
    };
    match rows {
        Ok(rows) => Ok(Vectors::new(rows)?),
        Err(ReadNpyError::WrongDescriptor(kind)) => {
            bail!("it holds values of the type {kind}: save them as float32")
        }
        Err(ReadNpyError::WrongNdim(_, axes)) => {
            bail!("the array must have two dimensions, with a row for each post, and has {axes}")
        }
        Err(error) => Err(error).context("it is not an array as numpy.save writes one"),
    }
}
