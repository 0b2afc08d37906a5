//! Splitting a topic in two.
//!
//! A model of two topics parts the topic's posts, and the topic's counts are shared out as those posts share their tokens
//! and authors. No other topic's counts change, and the posts need not be all those of training.

use std::collections::BTreeMap;
use std::convert::Infallible;

use tm_corpus::{Post, Scratch};
use tm_gibbs::{Counted, MIN_PRIOR, Mixing, Spec};

use super::{Model, NOT_PLACED};
use crate::{Error, Mtm};

/// A post of the topic, with its sentiment label.
type Member = (Post, usize);

impl Model {
    /// This model with `topic` split in two by what its `posts` say. Posts of other topics are passed over. The
    /// larger half keeps the number and the name, and the other is the new last topic. A topic that was
    /// [merged](Self::merge_topics) is parted again instead, whatever the posts are.
    ///
    /// # Errors
    /// If there is no such topic, its posts are too few or too alike to part, or the model has no room for another.
    pub fn split_topic(
        self,
        topic: usize,
        posts: impl IntoIterator<Item = impl Into<Post>>,
    ) -> Result<Self, Error> {
        let topic = self.existing(topic)?;
        if self.parts_of(topic).count() > 1 {
            return Ok(self.edited(|edits| edits.unmerge(topic)));
        }
        let members = self.members(topic, posts);
        let halves = Halves::of(&self, &members, &self.bisect(topic, &members)?);
        let (topics, share) = (self.topic_count(), halves.moved(Counted::Sizes, None));

        let old = self.estimates();
        let spec = with_half(old.spec(), topic, share);
        let moved = |row, label| halves.moved(row, Some(label));
        let counts = old.counts().reshaped(old.spec(), &spec)?.split_topic(&spec, topic, moved)?;

        let mut metadata = self.0.metadata.clone();
        metadata.config.topics += 1;
        metadata.annex.edits.split.insert(topic);
        metadata.annex.repeats.split(topic as u16, topics as u16, share);
        metadata.annex.readability.split(topic as u16, topics as u16, share);
        for component in metadata.placements.iter_mut().filter(|component| **component != NOT_PLACED) {
            let (label, own) = (usize::from(*component) / topics, usize::from(*component) % topics);
            *component = if own == topic { NOT_PLACED } else { (label * (topics + 1) + own) as u16 };
        }
        Self::new(metadata, self.cleaner().clone(), spec, counts)
    }

    fn members(&self, topic: usize, posts: impl IntoIterator<Item = impl Into<Post>>) -> Vec<Member> {
        let (posts, mut members) =
            (posts.into_iter().map(|post| Ok::<_, Infallible>(post.into())), Vec::new());
        let Ok(()) = self.infer_stream(posts, |post, inference| {
            if inference.topic == topic && inference.known_tokens > 0 {
                let label = inference.sentiment.and_then(|sentiment| self.config().label_of(sentiment.label));
                members.push((post, label.unwrap_or(0)));
            }
            Ok(())
        });
        members
    }

    /// Whether each post is in the smaller half.
    fn bisect(&self, topic: usize, members: &[Member]) -> Result<Vec<bool>, Error> {
        let refusal = || {
            let posts = members.len();
            Error::Parameter(format!(
                "cannot split topic {topic}: its {posts} posts are too few or too alike"
            ))
        };
        let posts = || members.iter().map(|(post, _)| post);
        let corpus = self.corpus_builder().build(posts()).map_err(|_| refusal())?;
        let two = match Mtm::params(2).seed(self.0.metadata.training.seed).fit(&corpus) {
            Err(Error::NoTokens { .. }) => return Err(refusal()),
            model => model?,
        };
        let sides: Vec<_> = two.infer_all(posts()).iter().map(|inference| inference.topic).collect();
        let smaller = usize::from(2 * sides.iter().sum::<usize>() <= sides.len());
        let moves: Vec<_> = sides.into_iter().map(|side| side == smaller).collect();
        if moves.contains(&true) { Ok(moves) } else { Err(refusal()) }
    }
}

/// How often each row of the counts occurs in the half that stays and in the one that moves: under one label, or any.
struct Halves(BTreeMap<(Counted, Option<usize>), [f64; 2]>);

impl Halves {
    fn of(model: &Model, members: &[Member], moves: &[bool]) -> Self {
        let (mut halves, mut scratch) = (BTreeMap::<_, [f64; 2]>::new(), Scratch::default());
        for ((post, label), &moves) in members.iter().zip(moves) {
            let terms = model.cleaner().clean(&post.text, &mut scratch);
            let known = terms.filter_map(|term| model.dictionary().code(term).0.known());
            let rows = known.map(|(kind, id)| Counted::Token(kind.into(), id)).chain([Counted::Sizes]);
            // Most models count an author's posts by topic alone.
            let author = model.authors().id(post.author.as_deref().unwrap_or_default());
            let author = author.map(|id| (Counted::Group(id as usize), None));
            for key in rows.flat_map(|row| [(row, Some(*label)), (row, None)]).chain(author) {
                halves.entry(key).or_default()[usize::from(moves)] += 1.0;
            }
        }
        Self(halves)
    }

    /// The share of a count that moves. What the posts lack follows the posts as a whole.
    fn moved(&self, row: Counted, label: Option<usize>) -> f64 {
        let keys = [(row, label), (row, None), (Counted::Sizes, None)];
        keys.iter().find_map(|key| self.0.get(key)).map_or(0.0, |[stays, moves]| moves / (stays + moves))
    }
}

/// `spec` with one more topic, which leans as `topic` does and takes a `share` of its alpha.
fn with_half(spec: &Spec, topic: usize, share: f64) -> Spec {
    let (mut spec, topics) = (spec.clone(), spec.mixing.topics());
    // Both alpha and a leaning's factors have a run of topics for each label.
    let widen = |values: &mut Vec<f64>, [stays, moves]: [f64; 2]| {
        let widened = |run: &[f64]| {
            let mut run = [run, &[(moves * run[topic]).max(MIN_PRIOR)]].concat();
            run[topic] = (stays * run[topic]).max(MIN_PRIOR);
            run
        };
        *values = values.chunks(topics).flat_map(widened).collect();
    };
    let (Mixing::Topic { alpha }
    | Mixing::TopicThenLabel { alpha, .. }
    | Mixing::LabelThenTopic { alpha, .. }) = &mut spec.mixing;
    widen(alpha, [1.0 - share, share]);
    for leaning in spec.kinds.iter_mut().flat_map(|kind| &mut kind.leanings) {
        widen(&mut leaning.factors, [1.0; 2]);
    }
    spec
}
