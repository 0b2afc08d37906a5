//! How do topics and their sentiment differ between groups?

use rayon::prelude::*;
use serde::Serialize;
use tm_eval::Interval;

use crate::estimate::{ALPHA, Sample, correlation};
use crate::shares::{Clusters, topic_counts};
use crate::survey::{Record, by_author};
use crate::tally::ByTopic;
use crate::{Error, Estimate, Mood, Report, Tally};

/// The posts that have one value in the column of groups.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group<'a> {
    /// The value.
    pub name: &'a str,
    /// All its posts.
    pub total: Tally,
    /// Every topic that is not hidden, from the one that it most favours to the one that it most avoids.
    pub topics: Vec<GroupTopic>,
    /// The sentiment of its posts, if any has one.
    pub mood: Option<Mood>,
}

/// A group's posts in one topic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupTopic {
    /// The topic's number.
    pub topic: usize,
    /// The posts.
    #[serde(flatten)]
    pub tally: Tally,
    /// Their share of the group's posts.
    pub share: f64,
    /// The topic's share of the posts of all other groups; 0 if there is no other.
    pub share_elsewhere: f64,
    /// The 95% interval of `share`.
    pub share_interval: Interval,
    /// That of `share_elsewhere`.
    pub share_elsewhere_interval: Interval,
    /// `share` less `share_elsewhere`.
    pub difference: Estimate,
    /// Whether that difference, up or down, is more than chance. One interval in twenty misses, so this asks for
    /// more, by Bonferroni's correction for all topics and groups.
    pub sets_apart: bool,
    /// The sentiment of the posts, if any has one.
    pub mood: Option<Mood>,
}

/// A group's name, and its posts in the order of their authors.
pub(crate) type Members<'a> = (&'a str, Vec<&'a Record>);

impl Report<'_> {
    /// The groups that [`ReportBuilder::groups`](crate::ReportBuilder::groups) asked for, the largest first. Their
    /// topics are in the order of `share - share_elsewhere`.
    ///
    /// # Errors
    ///
    /// No post has a group.
    pub fn groups(&self) -> Result<Vec<Group<'_>>, Error> {
        self.largest_groups(usize::MAX)
    }

    pub(crate) fn largest_groups(&self, most: usize) -> Result<Vec<Group<'_>>, Error> {
        let groups = self.members()?;
        let grouped: Vec<_> = self.survey.placed().filter(|post| post.group.is_some()).collect();
        let mut authors = vec![ByTopic::default(); self.survey.authors.rows.len()];
        for (author, posts) in by_author(&grouped).filter_map(|posts| Some((posts[0].author()?, posts))) {
            authors[author] = topic_counts(posts);
        }
        let (all, topics) = (Clusters::of(&grouped), Vec::from_iter(self.model.shown_topics()));
        // Two groups make one comparison.
        let comparisons = topics.len().max(1) * if groups.len() == 2 { 1 } else { groups.len() };

        let compare = |(name, posts): (_, Vec<_>)| {
            let (shares, contrast) = (self.shares_of(&posts), Contrast::new(&posts, &all, &authors));
            let [usual, strict] = [ALPHA, ALPHA / comparisons as f64].map(|alpha| contrast.samples(alpha));
            let part = |&topic: &usize| {
                let [share, elsewhere, difference] = contrast.estimates(topic, usual);
                let ([.., sure], own) = (contrast.estimates(topic, strict), shares.topic(topic));
                GroupTopic {
                    topic,
                    tally: own.tally,
                    share: share.value,
                    share_elsewhere: elsewhere.value,
                    share_interval: share.interval(),
                    share_elsewhere_interval: elsewhere.interval(),
                    difference,
                    sets_apart: sure.low > 0.0 || sure.high < 0.0,
                    mood: own.mood,
                }
            };
            let mut topics: Vec<_> = topics.iter().map(part).collect();
            topics.sort_by(|a, b| b.difference.value.total_cmp(&a.difference.value));
            Group { name, total: shares.total, topics, mood: shares.mood }
        };
        Ok(groups.into_par_iter().take(most).map(compare).collect())
    }

    /// Every group, the largest first.
    pub(crate) fn members(&self) -> Result<Vec<Members<'_>>, Error> {
        let mut groups: Vec<_> = self.survey.groups.iter().map(|name| (name, Vec::new())).collect();
        for (group, post) in self.survey.placed().filter_map(|post| Some((post.group?, post))) {
            groups[usize::from(group)].1.push(post);
        }
        groups.sort_by_key(|(_, posts)| std::cmp::Reverse(posts.len()));
        if groups.is_empty() { Err(Error::NoGroups) } else { Ok(groups) }
    }
}

/// A group against all others.
struct Contrast {
    /// The group, and the others.
    sides: [Clusters; 2],
    /// An author may post on both sides, which ties their errors together. These are the sums over such authors of
    /// their posts in a topic on one side times those on the other; then times all those on the other; and the reverse.
    products: Vec<[f64; 3]>,
    /// The same of all their posts.
    size_products: f64,
}

impl Contrast {
    /// The others are `all` the groups less this one, since counting them for each of thousands would be slow.
    fn new(posts: &[&Record], all: &Clusters, authors: &[ByTopic<f64>]) -> Self {
        let (mut own, mut others) = (Clusters::default(), all.clone());
        let (mut products, mut size_products) = (Vec::new(), 0.0);
        for author in by_author(posts) {
            let here = topic_counts(author);
            let whole = author[0].author().map_or(&here, |id| &authors[id]);
            let mut there = ByTopic::default();
            whole.iter().for_each(|(topic, posts)| there.add(topic, posts - here.get(topic)));
            own.add(&here, 1.0);
            others.add(whole, -1.0);
            others.add(&there, 1.0);

            let (size_here, size_there) = (here.total(), there.total());
            size_products += size_here * size_there;
            for (topic, there) in there.iter() {
                products.resize(products.len().max(topic + 1), [0.0; 3]);
                let ([a, b, c], here) = (products[topic], here.get(topic));
                products[topic] = [a + here * there, b + here * size_there, c + size_here * there];
            }
        }
        Self { sides: [own, others], products, size_products }
    }

    fn samples(&self, alpha: f64) -> [Sample; 2] {
        self.sides.each_ref().map(|side| side.sizes.sample(alpha))
    }

    /// A topic's share of the group, its share of the others, and their difference.
    fn estimates(&self, topic: usize, samples: [Sample; 2]) -> [Estimate; 3] {
        let [own, others] = [0, 1].map(|side| samples[side].estimate(self.sides[side].sums(topic)));
        let (p, q, [a, b, c]) =
            (own.value, others.value, self.products.get(topic).copied().unwrap_or_default());
        let residuals = self.sides.each_ref().map(|side| side.sizes.squared_residuals(side.sums(topic)));
        [
            own,
            others,
            own.minus(others, correlation(a - q * b - p * c + p * q * self.size_products, residuals)),
        ]
    }
}
