//! Labeled LDA (Ramage, Hall, Nallapati and Manning, 2009): LDA with a topic for each label, in which a post's tokens
//! may take only the topics of its own labels.
//!
//!     cargo run --release -p microtopic --example labeled_lda -- posts.csv
//!
//! The file has a column `label`, with `;` between a post's labels. A post with none may take any topic.

use microtopic::corpus::{PostView, Vocabulary};
use microtopic::models::{Definition, Site};
use microtopic::prelude::*;

fn labels_of(post: PostView<'_>) -> impl Iterator<Item = &str> {
    post.extra(0).unwrap_or_default().split(';').map(str::trim).filter(|label| !label.is_empty())
}

/// The model for `corpus`, and the label of each topic.
pub fn labeled_lda(corpus: &Corpus) -> (Params, Vocabulary) {
    let labels: Vocabulary = corpus.posts().flat_map(labels_of).collect();
    let topics = labels.clone();
    let only_its_labels = move |post: PostView<'_>, weights: &mut [f32]| {
        if labels_of(post).next().is_some() {
            weights.fill(0.0);
            labels_of(post)
                .filter_map(|label| topics.id(label))
                .for_each(|topic| weights[topic as usize] = 1.0);
        }
    };
    (Definition::new("labeled-lda", Site::Token).params(labels.len()).weighting(only_its_labels), labels)
}

/// Synthetic posts, of which a fifth have their label.
pub fn synthetic_posts() -> impl Iterator<Item = Post> {
    sample::generate(3_000, 1).enumerate().map(|(number, planted)| {
        let label = if number % 5 == 0 { planted.topic_name() } else { "" };
        Post { extra: vec![label.into()], ..planted.post }
    })
}

fn main() -> microtopic::Result<()> {
    let options = ReadOptions { extra: vec!["label".into()], ..ReadOptions::default() };
    let corpus = match std::env::args_os().nth(1) {
        Some(path) => Corpus::builder().try_build(Reader::open(path, &options)?)?,
        None => Corpus::from_texts(synthetic_posts())?,
    };
    let (params, labels) = labeled_lda(&corpus);
    for (topic, label) in params.fit(&corpus)?.topics().iter().zip(labels.iter()) {
        println!("{label:?} is {topic}");
    }
    Ok(())
}
