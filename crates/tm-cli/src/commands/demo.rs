//! `microtopic demo`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use tm_corpus::{Corpus, sample};
use tm_models::{Model, Mstm};

use crate::destination::{self, Stream};
use crate::output::Output;
use crate::progress;

const POSTS: usize = 10_000;
const NEW_POSTS: [&str; 3] = [
    "My flight is delayed again #awful",
    "Best espresso in town, I love it :)",
    "The forecast says rain on Tuesday",
];

/// Show topics and sentiment on a synthetic sample; needs no file
#[derive(clap::Args)]
pub struct Args {
    /// The seed of the sample and of training
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also save the model, to try the other commands on
    #[arg(long, short, value_name = "MODEL")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let reserve = |path| {
        Stream::Output.check_apart("--out", path)?;
        destination::reserve("--out", path, None::<PathBuf>, Model::reserve)
    };
    let _reserved = args.out.as_deref().map(reserve).transpose()?;
    let corpus = Corpus::from_texts(sample::generate(POSTS, args.seed))?;
    let model = progress::fit(&Mstm::params(sample::TOPICS).seed(args.seed), &corpus)?;
    args.out.iter().try_for_each(|path| model.save(path))?;

    writeln!(
        out,
        "This sample is synthetic: a program wrote its {POSTS} posts on {} topics, such as\n",
        sample::TOPICS
    )?;
    for planted in sample::generate(POSTS, args.seed).take(3) {
        writeln!(out, "  {}", planted.post.text)?;
    }
    writeln!(
        out,
        "\nFrom the posts alone the model finds these topics, with their positive and negative words:\n"
    )?;
    for topic in model.topics() {
        writeln!(out, "{topic}")?;
    }
    writeln!(out, "\nNew posts get a topic and a sentiment:\n")?;
    for text in NEW_POSTS {
        let guess = model.infer(text);
        let sentiment = guess.sentiment.map_or("", |sentiment| sentiment.label.name());
        writeln!(out, "  topic {}, {sentiment:8}  {text}", guess.topic)?;
    }
    Ok(writeln!(out, "\nFor your own posts: microtopic train posts.csv --out posts.model")?)
}
