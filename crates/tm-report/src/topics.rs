//! What is each topic?

use serde::Serialize;
use tm_models::{Listing, Topic};

use crate::{Example, Neighbour, Report, Tally};

const NEIGHBOURS: usize = 5;

/// All that a report knows of a topic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicProfile<'a> {
    /// Its name, or else three of its most distinctive words.
    pub label: &'a str,
    /// What the model holds: its number, share, words, hashtags and sentiment.
    #[serde(flatten)]
    pub topic: Topic<'a>,
    /// The report's posts that belong to it.
    pub tally: Tally,
    /// Up to five topics that are like it, the nearest first.
    pub nearest: Vec<Neighbour>,
    /// Its most typical posts, the most typical first. No two of one sentiment are near copies.
    pub examples: Vec<&'a Example>,
    /// Random posts of it, which show the faults that typical ones hide.
    pub random_examples: Vec<&'a Example>,
}

impl Report<'_> {
    /// Every topic, hidden or not, in the order of their numbers, with words and hashtags as `listing` says.
    ///
    /// ```
    /// # use tm_corpus::{Corpus, sample};
    /// # let model = tm_models::Mtm::params(9).fit(&Corpus::from_texts(sample::generate(3_000, 1))?)?;
    /// let report = tm_report::Report::builder(&model).read(["espresso at the cafe", "my flight is late"])?;
    /// let coffee = &report.topics(model.listing())[model.infer("espresso").topic];
    /// assert!(coffee.label.contains("coffee"));
    /// assert_eq!(coffee.examples[0].text, "espresso at the cafe");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn topics(&self, listing: Listing) -> Vec<TopicProfile<'_>> {
        let neighbours = self.signatures.neighbours(self.model, NEIGHBOURS);
        let topics = self.model.list_topics(listing).into_iter().zip(neighbours).enumerate();
        topics
            .map(|(number, (topic, nearest))| TopicProfile {
                label: self.label(number),
                topic,
                tally: self.survey.topics[number],
                nearest,
                examples: self.survey.examples.of(number),
                random_examples: self.survey.examples.random(number),
            })
            .collect()
    }
}
