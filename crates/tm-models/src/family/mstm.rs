use crate::{Definition, Document, Learn, Params, SentimentOrder, Site};

/// The microblog sentiment topic model: [`Mtm`](super::Mtm) with one sentiment a post.
///
/// A post of author u takes topic k and sentiment s with the weight
///
/// ```text
/// (N_uk + α) · (L_ks + λ) / (L_k + S λ) · DM(words | M_ks, β_s) · DM(hashtags | H_ks, ε) · DM(kinds | C_ks, γ)
/// ```
///
/// N and L count posts; M and H count the words and hashtags of the topic under that sentiment, and C how many it
/// has of each kind. As published, β_s is 0.09 for a lexicon word under its own sentiment, 0.01 under the other, and
/// 0.05 for other words. The counts soon swamp that, and s becomes a second topic. So by default k is drawn as in
/// MTM, and s is read from the post's [evidence](tm_sentiment::Evidence).
///
/// [`Family`](super::Family) defines DM.
///
/// Source: Ahuja, Wei and Carley, *Microblog Sentiment Topic Model*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mstm;

impl Mstm {
    /// Its structure.
    pub fn definition() -> Definition {
        Definition::new("mstm", Site::Post).with_hashtags_apart().with_sentiment(SentimentOrder::TopicFirst)
    }

    /// The published parameters for so many topics.
    pub fn paper(topics: usize) -> Params {
        Self::definition()
            .paper(topics)
            .document(Document::Author)
            .alpha(1.0)
            .beta(0.05)
            .kind_prior(5.0)
            .sentiment_prior(5.0)
            .lexicon_priors(0.09 / 0.05, 0.01 / 0.05)
    }

    /// The default parameters for so many topics.
    pub fn params(topics: usize) -> Params {
        // As in MTM, whose topics it has.
        Self::paper(topics).with_defaults(Learn::Nothing, Learn::Each)
    }
}
