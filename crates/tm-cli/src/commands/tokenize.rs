//! `microtopic tokenize`

use anyhow::Result;
use serde::Serialize;
use tm_corpus::{Cleaner, Files, Post, Scratch, Term, TermKind, decode_entities, tokenize};

use crate::cleanup::CleanupArgs;
use crate::input::{InputArgs, Posts};
use crate::output::{Output, json_line};
use crate::rows::Rows;

/// So many posts of each file show its languages.
const SAMPLE_POSTS: usize = 20_000;

/// Show each post's words and hashtags as training sees them
///
/// Prints one line of JSON a post, with id, author, words and hashtags. Rare words are still there: they go only
/// once all posts are counted. Languages are found from the start of each file, and not in a pipe.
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

impl<'a> CleanLine<'a> {
    fn new(id: &'a str, author: Option<&'a str>, terms: impl Iterator<Item = Term<'a>> + Clone) -> Self {
        let of_kind = |kind| terms.clone().filter(|term| term.kind == kind).map(|term| term.text).collect();
        Self { id, author, words: of_kind(TermKind::Word), hashtags: of_kind(TermKind::Hashtag) }
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let Args { raw, input, cleanup } = args;
    if *raw {
        print_raw(input, out)
    } else if cleanup.phrases {
        // Phrases are learnt from all posts before the first can be shown.
        let corpus =
            cleanup.builder(&input.read)?.try_build(Posts::new(&input.files, input.read.options()))?;
        corpus.posts().try_for_each(|post| {
            let author = Some(corpus.authors().name(post.author())).filter(|name| !name.is_empty());
            Ok(out.json_line(&CleanLine::new(post.id(), author, post.terms()))?)
        })
    } else {
        let cleaner = with_languages(cleanup, input)?;
        Rows::of(input.posts()).write(out, Scratch::default, |scratch, posts, rows| {
            posts.iter().try_for_each(|Post { id, author, text, .. }| {
                json_line(rows, &CleanLine::new(id, author.as_deref(), cleaner.clean(text, scratch)))
            })
        })
    }
}

/// The cleaner, with the languages of the files that can be read twice. Their faults are reported the second time.
fn with_languages(cleanup: &CleanupArgs, input: &InputArgs) -> Result<Cleaner> {
    let files = input.files.iter().filter(|file| file.is_file() || file.is_dir());
    let sample = |file| Files::new([file], input.read.options()).map_while(Result::ok).take(SAMPLE_POSTS);
    Ok(cleanup.builder(&input.read)?.build(files.flat_map(sample))?.cleaner().clone())
}

fn print_raw(input: &InputArgs, out: &mut Output) -> Result<()> {
    let row = |post: &Post, rows: &mut Vec<u8>| {
        let decoded = decode_entities(&post.text);
        let tokens = match input.read.pretokenized {
            true => post.text.split_whitespace().collect(),
            false => tokenize(&decoded).map(|token| token.text).collect(),
        };
        json_line(rows, &RawLine { id: &post.id, tokens })
    };
    Rows::of(input.posts())
        .write(out, <()>::default, |(), posts, rows| posts.iter().try_for_each(|post| row(post, rows)))
}
