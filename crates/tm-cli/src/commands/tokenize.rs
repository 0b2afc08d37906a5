//! `microtopic tokenize`

use anyhow::Result;
use serde::Serialize;
use tm_corpus::{Cleaner, Post, Scratch, TermKind, decode_entities, tokenize};

use crate::cleanup::CleanupArgs;
use crate::input::InputArgs;
use crate::output::Output;

/// Show each post's words and hashtags as training sees them
///
/// Prints one line of JSON a post, with id, author, words and hashtags. Rare words are still there: they go only
/// once all posts are counted.
#[derive(clap::Args)]
pub struct Args {
    /// Print id and tokens instead: every token as typed, with entities decoded and nothing dropped
    #[arg(long, conflicts_with = "CleanupArgs")]
    raw: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    cleanup: CleanupArgs,
}

#[derive(Serialize)]
struct RawLine<'a> {
    id: &'a str,
    tokens: Vec<&'a str>,
}

#[derive(Serialize)]
struct CleanLine<'a> {
    id: &'a str,
    author: Option<&'a str>,
    words: Vec<&'a str>,
    hashtags: Vec<&'a str>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let Args { raw, input, cleanup } = args;
    if *raw {
        print_raw(input, out)
    } else if cleanup.phrases {
        // Phrases are learnt from all posts before the first can be shown.
        let posts = input.posts().collect::<Result<Vec<_>>>()?;
        let corpus = cleanup.builder(&input.read)?.build(posts.iter().cloned())?;
        print_clean(posts.into_iter().map(Ok), corpus.cleaner(), out)
    } else {
        print_clean(input.posts(), &Cleaner::new(cleanup.cleanup(&input.read)?), out)
    }
}

fn print_raw(input: &InputArgs, out: &mut Output) -> Result<()> {
    for post in input.posts() {
        let post = post?;
        let decoded = decode_entities(&post.text);
        let tokens = match input.read.pretokenized {
            true => post.text.split_whitespace().collect(),
            false => tokenize(&decoded).map(|token| token.text).collect(),
        };
        out.json_line(&RawLine { id: &post.id, tokens })?;
    }
    Ok(())
}

fn print_clean(posts: impl Iterator<Item = Result<Post>>, cleaner: &Cleaner, out: &mut Output) -> Result<()> {
    let mut scratch = Scratch::default();
    for post in posts {
        let post = post?;
        let terms = cleaner.clean(&post.text, &mut scratch);
        let of_kind = |kind| terms.clone().filter(|term| term.kind == kind).map(|term| term.text).collect();
        let (words, hashtags) = (of_kind(TermKind::Word), of_kind(TermKind::Hashtag));
        out.json_line(&CleanLine { id: &post.id, author: post.author.as_deref(), words, hashtags })?;
    }
    Ok(())
}
