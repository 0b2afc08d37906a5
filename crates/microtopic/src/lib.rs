//! The topics in microblog posts, the sentiment of each topic and post, and how alike two uses of a word are.
//!
//! Posts become a [`Corpus`]. A family such as [`Mstm`] or [`Lda`] gives [`Params`], which fit a [`Model`]. That
//! lists its topics, infers new posts on any number of threads, learns from more, and saves to one file.
//!
//! ```
//! use microtopic::prelude::*;
//!
//! let corpus = Corpus::from_texts(sample::generate(3_000, 1))?; // or Corpus::from_path("tweets.csv")?
//! let model = Mstm::params(9).seed(7).fit(&corpus)?;
//! let guess = model.infer("flight delayed again #awful");
//! assert!(model.topics()[guess.topic].words.iter().any(|word| word.token == "flight"));
//! assert_eq!(guess.sentiment.map(|sentiment| sentiment.label), Some(Sentiment::Negative));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each module is a crate that can also be used alone.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `eval`, `report`, `usim` | Those modules. They are on by default; training and inference need none of them |
//! | `encoder` | That module, which runs sentence encoders for a [`TextSample`](models::TextSample) |
//! | `language` | Dictionaries that split Chinese, Japanese and Thai into words |
//! | `xlsx` | Reading Excel workbooks |
//! | `parquet`, `zstd` | Reading those formats. They need a C compiler |

mod error;

pub use error::{Error, Result};
/// The version of `ndarray` that matrices come in.
pub use ndarray;
#[cfg(feature = "encoder")]
#[doc(inline)]
pub use tm_encoder as encoder;
#[cfg(feature = "eval")]
#[doc(inline)]
pub use tm_eval as eval;
#[cfg(feature = "report")]
#[doc(inline)]
pub use tm_report as report;
#[cfg(feature = "usim")]
#[doc(inline)]
pub use tm_usim as usim;
#[doc(inline)]
pub use {tm_corpus as corpus, tm_gibbs as gibbs, tm_models as models, tm_sentiment as sentiment};

pub use prelude::*;

/// What the main job needs, for `use microtopic::prelude::*`.
pub mod prelude {
    pub use tm_corpus::{Cleanup, Corpus, Lexicon, Post, ReadOptions, Reader, sample};
    pub use tm_models::{
        Asum, Dmm, Document, Family, Hdp, Inference, Jst, Lda, Model, Mstm, Mtm, Params, Polarity,
        SentenceLda, Sentiment, Topic, TopicModel, TwitterLda,
    };
}

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
