//! Posts as the engine's units, with their groups, tilts and starts.

use tm_corpus::PostView;
use tm_gibbs::{Grain, Spec, Unit, Units};

use super::data::Data;
use crate::Sentiment;
use crate::config::SentimentPrior;
use crate::dictionary::Encoded;

pub(super) struct Feed<'d, 'a> {
    data: &'d Data<'a>,
    /// The indices of its posts, unless it has them all.
    posts: Option<&'d [u32]>,
    /// The topic that each post of the corpus starts in, if there are any.
    starts: &'d [u16],
    labelled: bool,
}

impl<'a> Data<'a> {
    /// The units, for a sampler of `spec`, which may not have the labels yet.
    pub fn units(&self, spec: &Spec) -> Feed<'_, 'a> {
        Feed { data: self, posts: None, starts: &self.starts, labelled: spec.mixing.label_prior().is_some() }
    }

    /// The units of some `posts`, without labels.
    pub fn units_of<'d>(&'d self, posts: &'d [u32], starts: &'d [u16]) -> Feed<'d, 'a> {
        Feed { data: self, posts: Some(posts), starts, labelled: false }
    }

    /// The label of most of the unit's lexicon words.
    fn lexicon_majority(&self, unit: &Unit) -> Option<usize> {
        let polarities = unit.tokens[0].iter().filter_map(|&word| self.polarities.get(word as usize));
        match polarities.map(|&polarity| polarity as i32 - Sentiment::Neutral as i32).sum::<i32>().signum() {
            1 => self.config.label_of(Sentiment::Positive),
            -1 => self.config.label_of(Sentiment::Negative),
            _ => None,
        }
    }

    fn first_seed(&self, unit: &Unit) -> Option<usize> {
        let mut kinds = unit.tokens.iter().zip(&self.seeds);
        kinds.find_map(|(ids, seeds)| ids.iter().find_map(|&id| seeds[id as usize])).map(usize::from)
    }
}

impl Feed<'_, '_> {
    /// Visits each unit with its post.
    pub fn each<E>(&self, mut visit: impl FnMut(PostView<'_>, &Unit) -> Result<(), E>) -> Result<(), E> {
        let data = self.data;
        let visit_post = |post: PostView<'_>, encoded: &mut Encoded| {
            if self.labelled && matches!(data.config.sentiment, SentimentPrior::Evidence { .. }) {
                data.log_probabilities(post).into_iter().for_each(|logs| encoded.tilt(logs));
            }
            let (group, start) = (data.group(post), self.starts.get(post.index()).copied().map(usize::from));
            let label = self.labelled.then(|| data.likeliest_label(post)).flatten();
            encoded.units_mut().iter_mut().try_for_each(|unit| {
                (unit.group, unit.start_topic) = (group, start.or_else(|| data.first_seed(unit)));
                unit.start_label = match data.config.sentiment {
                    // In JST the engine starts each lexicon word in its own label.
                    SentimentPrior::Lexicon { .. } if data.config.definition.grain() == Grain::Bag => {
                        data.lexicon_majority(unit)
                    }
                    _ => label,
                };
                if data.config.definition.lexicon_decides && !data.polarities.is_empty() {
                    hold_to_its_label(unit, data.config.labels);
                }
                visit(post, unit)
            })
        };
        match self.posts {
            Some(posts) => {
                data.each_of(posts.iter().filter_map(|&at| data.corpus.get(at as usize)), visit_post)
            }
            None => data.each_post(visit_post),
        }
    }
}

impl Units for Feed<'_, '_> {
    fn visit(
        &self,
        visit: &mut dyn FnMut(&Unit) -> Result<(), tm_gibbs::Error>,
    ) -> Result<(), tm_gibbs::Error> {
        self.each(|_, unit| visit(unit))
    }

    fn size_hint(&self) -> (usize, usize) {
        let corpus = self.data.corpus;
        let share = |posts: &[u32]| (posts.len(), corpus.token_count().div_ceil(corpus.len()) * posts.len());
        self.posts.map_or((corpus.len(), corpus.token_count()), share)
    }
}

/// ASUM's published prior of 0 holds a sentence to the label of its lexicon words, and has no answer if they
/// disagree. Here the majority holds it, and a tie leaves it free.
fn hold_to_its_label(unit: &mut Unit, labels: usize) {
    unit.tilt.clear();
    unit.tilt.extend((0..labels).map(|label| f32::from(unit.start_label.is_none_or(|held| held == label))));
}
