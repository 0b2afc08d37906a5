#![doc = include_str!("../README.md")]

mod authors;
mod bursts;
mod error;
mod groups;
mod hashtags;
mod label;
mod page;
mod period;
mod ranking;
mod report;
mod signature;
mod spam;
mod survey;
mod tally;
mod topics;
mod trends;

pub use authors::{AuthorProfile, SimilarAuthor};
pub use bursts::Burst;
pub use error::Error;
pub use groups::{Group, GroupTopic};
pub use hashtags::{Suggestion, hashtag_topics, suggest_hashtags};
pub use page::PageOptions;
pub use period::Period;
pub use ranking::TopicShare;
pub use report::{Report, ReportBuilder};
pub use signature::Neighbour;
pub use spam::{Spam, SpamAccount, SpamTopic};
pub use survey::Example;
pub use tally::Tally;
pub use topics::TopicProfile;
pub use trends::{Moment, Trends};
