//! A [`Weighting`] of posts and topics, as the engine's weights of units and components.

use std::convert::Infallible;
use std::sync::Arc;

use tm_corpus::PostView;
use tm_gibbs::{Options, Sampler, Spec, Weights};

use super::data::Data;
use crate::{Error, TopicAssignment, Weighting};

#[derive(Debug)]
pub(super) struct PostWeights {
    weighting: Arc<dyn Weighting>,
    /// The post of each unit.
    posts: Vec<u32>,
}

impl PostWeights {
    pub fn new(weighting: Arc<dyn Weighting>, data: &Data<'_>) -> Self {
        let mut posts = Vec::new();
        let Ok(()) = data.each_post(|post, encoded| {
            posts.resize(posts.len() + encoded.units().len(), post.index() as u32);
            Ok::<_, Infallible>(())
        });
        Self { weighting, posts }
    }

    /// The weighting's parameters for the sampler's present state.
    pub fn fit(&self, data: &Data<'_>, sampler: &Sampler) -> Vec<f64> {
        let topics = data.config.topics;
        let visit = |visit: &mut dyn FnMut(PostView<'_>, usize)| {
            data.each_assigned(&mut sampler.assignment().components, |post, components| {
                components.iter().for_each(|&component| visit(post, usize::from(component) % topics));
            });
        };
        self.weighting.fit(&TopicAssignment { topics, visit: &visit })
    }

    pub fn with<'a>(&'a self, data: &'a Data<'_>, parameters: Vec<f64>) -> impl Weights + 'a {
        let (corpus, topics) = (data.corpus, data.config.topics);
        move |unit: usize, weights: &mut [f32]| {
            if let Some(post) = self.posts.get(unit).and_then(|&post| corpus.get(post as usize)) {
                let (by_topic, other_labels) = weights.split_at_mut(topics);
                self.weighting.weigh(&parameters, post, by_topic);
                other_labels.chunks_exact_mut(topics).for_each(|label| label.copy_from_slice(by_topic));
            }
        }
    }

    /// The engine's `error`, naming the post in place of its unit.
    fn blame(&self, error: tm_gibbs::Error) -> Error {
        match error {
            tm_gibbs::Error::Unit { index, problem } if index < self.posts.len() => {
                Error::Weights { post: self.posts[index] as usize + 1, problem }
            }
            other => other.into(),
        }
    }
}

impl Data<'_> {
    /// A sampler whose units start where they ask to, and otherwise at random, within their weights.
    pub fn sampler(&self, spec: Spec, options: Options) -> Result<Sampler, Error> {
        let units = self.units(&spec);
        match &self.weights {
            None => Ok(Sampler::new(spec, &units, options)?),
            Some(weights) => Sampler::new_with(spec, &units, options, &weights.with(self, Vec::new()))
                .map_err(|error| weights.blame(error)),
        }
    }

    /// Makes a sweep, and returns the share of the sites that moved.
    pub fn sweep(&self, sampler: &mut Sampler) -> Result<f64, Error> {
        let Some(weights) = &self.weights else { return self.guide.sweep(sampler) };
        let parameters = weights.fit(self, sampler);
        sampler.sweep_with(&weights.with(self, parameters)).map_err(|error| weights.blame(error))
    }
}
