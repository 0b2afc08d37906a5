//! `microtopic suggest`

use anyhow::Result;
use tm_report::suggest_hashtags;

use crate::output::{Output, note};
use crate::question::Question;
use crate::table::{Table, Value};

/// Suggest hashtags for a text
///
/// They are the likeliest hashtags of the text's topics, without those that it has.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic suggest posts.model 'my flight is late again'")]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// The text. Quote it if it has a #, which a shell takes for a comment
    #[arg(required = true)]
    text: Vec<String>,
    /// The most hashtags to show
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.question.open()?;
    let suggestions = suggest_hashtags(&model, &args.text.join(" "), args.top);
    if suggestions.is_empty() {
        note("no hashtag to suggest: the model knows no word of the text, or no hashtag of its topics");
    }
    let rows = suggestions.iter().map(|it| [it.hashtag.into(), Value::Share(it.probability)]);
    Table::new(["hashtag", "probability"], rows).print(format, out)
}
