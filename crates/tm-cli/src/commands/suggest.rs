//! `microtopic suggest`

use std::path::PathBuf;

use anyhow::Result;
use tm_models::Model;
use tm_report::suggest_hashtags;

use crate::output::{Output, note};
use crate::table::{self, FormatArgs, Value, text};

/// Suggest hashtags for a text
///
/// They are the likeliest hashtags of the text's topics, without those that it has.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// The text
    #[arg(required = true)]
    text: Vec<String>,
    /// The most hashtags to show
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    let suggestions = suggest_hashtags(&model, &args.text.join(" "), args.top);
    if suggestions.is_empty() {
        note("no hashtag to suggest: the model knows no word of the text, or no hashtag of its topics");
    }
    let rows = suggestions
        .iter()
        .map(|it| vec![("hashtag", text(it.hashtag)), ("probability", Value::Share(it.probability))]);
    table::print(rows, args.format.get(), out)
}
