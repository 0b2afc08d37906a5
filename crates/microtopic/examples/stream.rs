//! Follows a synthetic stream: labels each batch of posts as it comes, then learns from it.
//!
//! `cargo run --release -p microtopic --example stream`

use microtopic::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let posts: Vec<Post> = sample::generate(12_000, 1).map(Post::from).collect();
    let (first, later) = posts.split_at(3_000);
    let mut model = Mstm::params(sample::TOPICS).fit(&Corpus::from_texts(first.to_vec())?)?;

    for batch in later.chunks(1_500) {
        let mut inferencer = model.inferencer();
        let mut complaints = vec![0; model.topic_count()];
        for post in batch {
            let guess = inferencer.infer(&post.text, post.author.as_deref());
            if guess.sentiment.is_some_and(|sentiment| sentiment.label == Sentiment::Negative) {
                complaints[guess.topic] += 1;
            }
        }
        if let Some((count, words)) = complaints.into_iter().zip(model.top_words(3)).max() {
            println!("most complaints ({count}): {}", words.join(" "));
        }
        // Topics keep their numbers, and what was learned before fades by a fifth.
        model = model.updating(0.8).fit(&model.corpus_builder().build(batch.to_vec())?)?;
    }
    Ok(())
}
