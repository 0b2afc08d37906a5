//! How do topics and their sentiment differ between groups?

use serde::Serialize;

use crate::{Error, Report, Tally};

/// The posts that have one value in the column of groups.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group<'a> {
    /// The value.
    pub name: &'a str,
    /// All its posts.
    pub total: Tally,
    /// The topics that it has posts in, from the one that most sets it apart to the one that it most avoids.
    pub topics: Vec<GroupTopic>,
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
}

impl Report<'_> {
    /// The groups that [`ReportBuilder::groups`](crate::ReportBuilder::groups) asked for, the largest first. Their
    /// topics are in the order of `share - share_elsewhere`.
    ///
    /// # Errors
    ///
    /// No post has a group.
    pub fn groups(&self) -> Result<Vec<Group<'_>>, Error> {
        let groups = &self.survey.groups;
        let mut by_topic = vec![0; self.model.topic_count()];
        groups
            .rows
            .iter()
            .flat_map(|row| row.iter())
            .for_each(|(topic, tally)| by_topic[topic] += tally.posts);
        let all: u64 = by_topic.iter().sum();

        let mut compared = Vec::new();
        for (name, row) in groups.names.iter().zip(&groups.rows) {
            let total = row.total();
            let compare = |(topic, tally): (usize, Tally)| {
                let share_elsewhere =
                    (by_topic[topic] - tally.posts) as f64 / (all - total.posts).max(1) as f64;
                GroupTopic { topic, tally, share: tally.share_of(&total), share_elsewhere }
            };
            let mut topics: Vec<_> = row.iter().map(compare).collect();
            topics.sort_by(|a, b| (b.share - b.share_elsewhere).total_cmp(&(a.share - a.share_elsewhere)));
            compared.push(Group { name, total, topics });
        }
        compared.sort_by_key(|group| std::cmp::Reverse(group.total.posts));
        if compared.is_empty() { Err(Error::NoGroups) } else { Ok(compared) }
    }
}
