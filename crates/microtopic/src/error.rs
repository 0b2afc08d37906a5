use std::{error, fmt, io};

/// A result whose error is any of this library's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! errors {
    ($($(#[$attribute:meta])* $variant:ident($inner:ty) = $context:literal,)*) => {
        /// Any error of this library, so that `?` works across its parts.
        ///
        /// It says which step failed. Its [`source`](error::Error::source) says why, and is the error of that part.
        ///
        /// ```
        /// use std::error::Error;
        ///
        /// let open = || -> microtopic::Result<_> { Ok(microtopic::Model::load("no such.model")?) };
        /// let error = open().unwrap_err();
        /// assert!(matches!(error, microtopic::Error::Model(_)));
        /// assert!(error.source().unwrap().to_string().contains("no such.model"));
        /// ```
        #[derive(Debug)]
        #[non_exhaustive]
        pub enum Error {
            $($(#[$attribute])* #[doc = concat!("\"", $context, "\"")] $variant($inner),)*
        }

        impl fmt::Display for Error {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $($(#[$attribute])* Self::$variant(_) => $context,)*
                })
            }
        }

        impl error::Error for Error {
            fn source(&self) -> Option<&(dyn error::Error + 'static)> {
                Some(match self {
                    $($(#[$attribute])* Self::$variant(cause) => cause,)*
                })
            }
        }

        $($(#[$attribute])* impl From<$inner> for Error {
            fn from(cause: $inner) -> Self {
                Self::$variant(cause)
            }
        })*
    };
}

errors! {
    Io(io::Error) = "cannot read or write",
    Read(tm_corpus::ReadError) = "cannot read the posts",
    Corpus(tm_corpus::CorpusError) = "cannot build the corpus",
    Step(tm_corpus::StepError) = "cannot restore the cleanup",
    Lexicon(tm_corpus::LexiconError) = "cannot use the lexicon",
    Sentiment(tm_sentiment::Error) = "cannot learn the sentiment",
    Engine(tm_gibbs::Error) = "cannot sample the model",
    Model(tm_models::Error) = "cannot train, use or open the model",
    File(tm_models::file::FileError) = "cannot save or open the file",
    #[cfg(feature = "encoder")]
    Encoder(tm_encoder::Error) = "cannot run the encoder",
    #[cfg(feature = "eval")]
    Score(tm_eval::Error) = "cannot work out the score",
    #[cfg(feature = "eval")]
    Evaluation(tm_eval::EvaluationError) = "cannot evaluate the model",
    #[cfg(feature = "report")]
    Report(tm_report::Error) = "cannot make the report",
    #[cfg(feature = "usim")]
    Usim(tm_usim::Error) = "cannot compare the uses of the word",
}
