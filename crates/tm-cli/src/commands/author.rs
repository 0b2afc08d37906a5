//! `microtopic author`

use std::path::PathBuf;

use anyhow::Result;
use tm_models::Model;
use tm_report::{SimilarAuthor, TopicShare};

use crate::output::Output;
use crate::question::{Needs, PostArgs, topic_row};
use crate::table::{self, FormatArgs, Value, text};

/// Show what an author posts about, and who is like them
///
/// The answer is about the posts in FILE. Without any, it is about the model's own authors.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// The author
    name: String,
    /// The most topics to show, and the most authors
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    posts: PostArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    let report = args.posts.report(&model, &Needs::default())?;
    let mut profile = report.author(&args.name, args.top)?;
    profile.topics.truncate(args.top);
    let topic = |it: &TopicShare| topic_row(&report, it.topic, [("share", Value::Share(it.share))]);
    let author = |it: &SimilarAuthor<'_>| {
        vec![("similar_author", text(it.author.to_owned())), ("similarity", Value::Number(it.similarity))]
    };
    let (topics, authors) =
        (profile.topics.iter().map(topic).collect(), profile.similar.iter().map(author).collect());
    table::print_two(&profile, [topics, authors], args.format.get(), out)
}
