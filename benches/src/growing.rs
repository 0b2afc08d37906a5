//! Generated posts whose vocabulary keeps growing, as a real one does.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::{Post, sample};

/// The sample's posts with a long tail. Their `extra` columns are the planted sentiment and topic.
///
/// Vocabularies follow Heaps's law through the MSTM paper's sizes: 557,000 words and 100,000 hashtags in 2,400,000
/// posts. Each post has the newest word and three older ones, drawn by Zipf's law, and every fourth has the newest
/// hashtag.
pub fn growing_posts(posts: usize, seed: u64) -> impl Iterator<Item = Post> {
    let growth = (posts as f64 / 2.4e6).powf(0.8);
    let [words, hashtags] =
        [(557e3, 2), (100e3, 8)].map(|(size, gap)| ((size * growth) as usize).min(posts / gap));
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    sample::generate(posts, seed).enumerate().map(move |(number, planted)| {
        let sentiment = ["negative", "neutral", "positive"][(planted.sentiment + 1) as usize];
        let mut post = Post { extra: vec![sentiment.into(), planted.topic_name().into()], ..planted.post };
        let newest = number * words / posts;
        let [a, b, c] = [(); 3].map(|()| (newest as f64).powf(rng.random()) as usize);
        post.text += &format!(" w{newest} w{a} w{b} w{c}");
        if number % 4 == 0 {
            post.text += &format!(" #h{}", number * hashtags / posts);
        }
        post
    })
}

/// Writes [`growing_posts`] with the columns `id`, `author`, `time`, `text`, `sentiment` and `theme`.
pub fn write_csv(posts: impl Iterator<Item = Post>, out: impl std::io::Write) -> anyhow::Result<()> {
    let mut out = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    out.write_record(["id", "author", "time", "text", "sentiment", "theme"])?;
    for post in posts {
        out.serialize((post.id, post.author, post.time, post.text, post.extra))?;
    }
    Ok(out.flush()?)
}
