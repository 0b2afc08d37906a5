//! Where estimates put a corpus's own posts.

use rayon::prelude::*;
use tm_corpus::PostView;
use tm_gibbs::{Context, Estimates, Inferencer};

use super::data::Data;
use crate::dictionary::Encoded;
use crate::model::{likeliest, sum_labels};
use crate::{Error, Model};

impl Data<'_> {
    /// What `read` makes of each of `posts`, given its units and its distribution over the topics. The `estimates` have
    /// the run's own groups.
    pub fn infer<T: Send>(
        &self,
        estimates: &Estimates,
        posts: &[u32],
        read: impl Fn(&Encoded, &[f32]) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        self.infer_in(estimates, posts, |post| Context::Group(self.group(post) as usize), read)
    }

    /// The same under a finished `model`.
    pub fn infer_under<T: Send>(
        &self,
        model: &Model,
        posts: &[u32],
        read: impl Fn(&Encoded, &[f32]) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let context = |post: PostView<'_>| model.context(Some(self.corpus.authors().name(post.author())));
        self.infer_in(model.topic_estimates(), posts, context, read)
    }

    fn infer_in<T: Send>(
        &self,
        estimates: &Estimates,
        posts: &[u32],
        context: impl Fn(PostView<'_>) -> Context + Sync,
        read: impl Fn(&Encoded, &[f32]) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let scratch = || (estimates.inferencer(), Encoded::new(&self.config), Vec::new());
        let infer = |(engine, encoded, by_topic): &mut (Inferencer<'_>, Encoded, Vec<f32>), &index: &u32| {
            let post = self.corpus.get(index as usize).expect("the trainer lists only posts of its corpus");
            encoded.fill(self.codes.of(post));
            sum_labels(engine.distribution(context(post), encoded.units())?, self.config.topics, by_topic);
            Ok(read(encoded, by_topic))
        };
        posts.par_iter().with_min_len(256).map_init(scratch, infer).collect()
    }

    /// By post of the corpus: the likeliest topic of each of `posts`, and 0 for the others.
    pub fn starts_under(&self, estimates: &Estimates, posts: &[u32]) -> Result<Vec<u16>, Error> {
        let topics = self.infer(estimates, posts, |_, by_topic| likeliest(by_topic) as u16)?;
        let mut starts = vec![0; self.corpus.len()];
        posts.iter().zip(topics).for_each(|(&post, topic)| starts[post as usize] = topic);
        Ok(starts)
    }
}
