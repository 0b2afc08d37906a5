//! Topics over Time (Wang and McCallum, 2006): LDA in which each topic also has a beta distribution over time. A token
//! at time t, from 0 to 1, has the weight of topic k multiplied by Beta(t; a_k, b_k).
//!
//!     cargo run --release -p microtopic --example topics_over_time -- posts.csv

use microtopic::corpus::PostView;
use microtopic::models::{Definition, Site, TopicAssignment, Weighting};
use microtopic::prelude::*;

/// The first and last times of the corpus.
pub struct BetaOverTime(i64, i64);

impl BetaOverTime {
    /// Strictly between 0 and 1, where the density is finite.
    fn time(&self, post: PostView<'_>) -> Option<f64> {
        Some(((post.time()? - self.0) as f64 / (self.1 - self.0).max(1) as f64).clamp(1e-3, 1.0 - 1e-3))
    }
}

/// The parameters are a, b and ln B(a, b) for each topic.
impl Weighting for BetaOverTime {
    fn weigh(&self, parameters: &[f64], post: PostView<'_>, weights: &mut [f32]) {
        let Some((ln_t, ln_rest)) = self.time(post).map(|t| (t.ln(), (1.0 - t).ln())) else { return };
        for (weight, [a, b, ln_beta]) in weights.iter_mut().zip(parameters.as_chunks().0) {
            // Far from every topic's time, no density may round to zero.
            *weight = ((a - 1.0) * ln_t + (b - 1.0) * ln_rest - ln_beta).max(-60.0).exp() as f32;
        }
    }

    /// The method of moments, as in the paper. One token of uniform time keeps an empty topic flat.
    fn fit(&self, state: &TopicAssignment<'_>) -> Vec<f64> {
        let mut moments = vec![[1.0, 1.0 / 2.0, 1.0 / 3.0]; state.topic_count()];
        state.for_each(|post, topic| {
            if let (Some(t), [tokens, sum, squares]) = (self.time(post), moments[topic]) {
                moments[topic] = [tokens + 1.0, sum + t, squares + t * t];
            }
        });
        let beta = |[tokens, sum, squares]: [f64; 3]| {
            let mean = sum / tokens;
            let concentration = mean * (1.0 - mean) / (squares / tokens - mean * mean) - 1.0;
            let (a, b) = (mean * concentration, (1.0 - mean) * concentration);
            [a, b, libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b)]
        };
        moments.into_iter().flat_map(beta).collect()
    }
}

/// The model for `corpus`.
pub fn topics_over_time(corpus: &Corpus, topics: usize) -> Params {
    let times = || corpus.posts().filter_map(|post| post.time());
    let span = BetaOverTime(times().min().unwrap_or(0), times().max().unwrap_or(0));
    Definition::new("topics-over-time", Site::Token).params(topics).weighting(span)
}

/// How far through the corpus's span of time a topic's mean lies.
pub fn mean_time(model: &Model, topic: usize) -> f64 {
    let [a, b, _] = model.weighting_parameters().as_chunks().0[topic];
    a / (a + b)
}

fn main() -> microtopic::Result<()> {
    let (corpus, topics) = match std::env::args_os().nth(1) {
        Some(path) => (Corpus::from_path(path)?, 30),
        None => (Corpus::from_texts(sample::generate(3_000, 1))?, sample::TOPICS),
    };
    let model = topics_over_time(&corpus, topics).fit(&corpus)?;
    for topic in model.topics() {
        println!("{:3.0}% of the way: {topic}", 100.0 * mean_time(&model, topic.topic));
    }
    Ok(())
}
