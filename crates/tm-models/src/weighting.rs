//! A model's own factor on each topic of each post.

use std::fmt;

use tm_corpus::PostView;

/// What a model of your own knows of a post besides its words, such as its labels or its time, as a weight on each
/// topic. Give one to [`Params::weighting`](crate::Params::weighting).
///
/// A function of a post and its weights is one:
///
/// ```
/// use tm_corpus::{Corpus, PostView};
///
/// let corpus = Corpus::from_texts(["rain again"; 10])?;
/// let odd_or_even = |post: PostView<'_>, weights: &mut [f32]| weights[post.index() % 2] = 0.0;
/// let model = tm_models::Mtm::params(2).weighting(odd_or_even).fit(&corpus)?;
/// assert!(model.placements().map(|at| at.unwrap().topic).eq([1, 0].repeat(5)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Weighting: Send + Sync + 'static {
    /// Sets what each topic's probability is multiplied by for `post`. The `weights` arrive as ones, and 0 rules a
    /// topic out. It is called for every draw, on any thread, so nothing is stored for each post and topic.
    ///
    /// `parameters` are what [`fit`](Self::fit) last gave, and empty while the posts take their first topics.
    fn weigh(&self, parameters: &[f64], post: PostView<'_>, weights: &mut [f32]);

    /// Its parameters, given where the posts are. It is called before each sweep and at the end, and the model
    /// [keeps](crate::Model::weighting_parameters) the last. It must depend on nothing else, or a run would not
    /// resume from its checkpoint.
    fn fit(&self, _state: &TopicAssignment<'_>) -> Vec<f64> {
        Vec::new()
    }
}

impl<F: Fn(PostView<'_>, &mut [f32]) + Send + Sync + 'static> Weighting for F {
    fn weigh(&self, _: &[f64], post: PostView<'_>, weights: &mut [f32]) {
        self(post, weights);
    }
}

impl fmt::Debug for dyn Weighting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Weighting")
    }
}

/// Calls its argument with each post and topic.
type Visit<'a> = &'a dyn Fn(&mut dyn FnMut(PostView<'_>, usize));

/// The topics that a run's posts have now.
#[derive(Clone, Copy)]
pub struct TopicAssignment<'a> {
    pub(crate) topics: usize,
    pub(crate) visit: Visit<'a>,
}

impl TopicAssignment<'_> {
    /// The number of topics.
    pub fn topic_count(&self) -> usize {
        self.topics
    }

    /// Visits the post and the topic of every [site](crate::Site), in the order of the corpus.
    pub fn for_each(&self, mut visit: impl FnMut(PostView<'_>, usize)) {
        (self.visit)(&mut visit);
    }
}

impl fmt::Debug for TopicAssignment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TopicAssignment").field("topics", &self.topics).finish_non_exhaustive()
    }
}
