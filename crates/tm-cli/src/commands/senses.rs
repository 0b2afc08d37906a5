//! `microtopic senses`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;
use tm_corpus::{Column, Corpus, Post, ReadOptions, is_missing};
use tm_report::Period;
use tm_usim::{Change, SenseFinder, Senses, Slices, Target, WordChange};

use crate::cleanup::CorpusArgs;
use crate::input::{InputArgs, Posts};
use crate::output::{Output, note, printable};
use crate::table::{Format, FormatArgs, Table, Value};

/// The typical posts of a sense that text shows.
const POSTS_SHOWN: usize = 3;
/// Word vectors from fewer posts are too poor to trust.
const FEW_POSTS: usize = 20_000;

/// Find the senses of a word, or the words whose use has changed most
///
/// With --word it lists that word's senses, with their shares, telling words and typical posts. With --period or
/// --group-column it adds the shares in each, how much they differ (change, in bits) and a permutation test.
///
/// Without --word it ranks the words by that change: between the periods or groups, or else between the early half
/// of the posts and the late half.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic senses posts.csv --word delta --period year")]
pub struct Args {
    /// The word, which also stands for its English inflections and its hashtag
    #[arg(long, value_name = "WORD")]
    word: Option<String>,
    /// The word's forms, separated by commas, in place of those inflections
    #[arg(long, value_name = "WORDS", value_delimiter = ',', requires = "word")]
    forms: Vec<String>,
    /// Print instead one JSON line for each post that uses the word: id and sense
    #[arg(long, requires = "word", conflicts_with = "format")]
    each: bool,
    /// Compare periods: minute, hour, day, week, month or year, in UTC
    #[arg(long, value_name = "NAME")]
    period: Option<Period>,
    /// Compare the groups in this column, such as parties or brands
    #[arg(long, value_name = "COLUMN", conflicts_with = "period")]
    group_column: Option<Column>,
    /// The most words to rank [default: 20 as text, and all as JSON or CSV]
    #[arg(long, value_name = "N", conflicts_with = "word")]
    top: Option<usize>,
    /// Rank only the words that this many posts use
    #[arg(long, value_name = "N", default_value_t = 100, conflicts_with = "word")]
    min_uses: usize,
    /// More posts to learn what words mean from, if yours are few or all have the word. Flags for reading do not apply
    #[arg(long, value_name = "FILE", num_args = 1..)]
    background: Vec<PathBuf>,
    /// Decides all that is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (corpus, texts) = &args.read()?;
    let (slices, format) = (args.slices(corpus)?, args.format.get());
    let finder = args.finder(corpus, texts)?;
    let Some(word) = &args.word else {
        let changes = slices.map_or_else(Vec::new, |slices| finder.changed_words(&slices, args.min_uses));
        ensure!(!changes.is_empty(), "no word is in {} posts: lower --min-uses", args.min_uses);
        note(format_args!("ranked {} words", changes.len()));
        let top = args.top.unwrap_or(if format == Format::Text { 20 } else { usize::MAX });
        return ranking(&changes[..top.min(changes.len())]).print(format, out);
    };

    let target =
        if args.forms.is_empty() { Target::new(word) } else { Target::with_forms(word, &args.forms) };
    let senses = finder.senses(&target)?;
    if args.background.is_empty() && corpus.len() < FEW_POSTS.max(2 * senses.uses.len()) {
        note("with few posts, or most of them with the word, topics pass for senses: give --background");
    }
    if args.each {
        return print_each(out, corpus, &senses, slices.as_ref());
    }
    let change = slices.map(|slices| finder.change(&senses, &slices));
    let answer = Answer::new(target.lemma(), &senses, change, corpus, texts);
    let slice = if args.period.is_some() { "period" } else { "group" };
    match format {
        Format::Json => Ok(out.json_line(&answer)?),
        Format::Text => answer.print(slice, out),
        Format::Csv => answer.table(slice).print(format, out),
    }
}

impl Args {
    fn needs_times(&self) -> bool {
        self.period.is_some() || self.word.is_none() && self.group_column.is_none()
    }

    /// The corpus, and its posts' texts if they will be needed.
    fn read(&self) -> Result<(Corpus, Vec<String>)> {
        let (InputArgs { files, read }, mut texts) = (&self.input, Vec::new());
        let extra = self.group_column.iter().cloned().collect();
        let options = ReadOptions { extra, ignore_time: !self.needs_times(), ..read.options() };
        let keeps_texts = self.word.is_some() && !self.each || !self.background.is_empty();
        let posts = Posts::new(files, options).with_progress();
        let posts = posts
            .inspect(|post| texts.extend(post.iter().filter(|_| keeps_texts).map(|post| post.text.clone())));
        Ok((self.corpus.build(read, posts)?, texts))
    }

    fn slices(&self, corpus: &Corpus) -> Result<Option<Slices>> {
        let has_times = corpus.posts().any(|post| post.time().is_some());
        ensure!(
            has_times || !self.needs_times(),
            "no post has a time: name their column with --time-column, or compare groups with --group-column"
        );
        let slices = match (self.period, &self.group_column) {
            (Some(period), _) => Slices::new(corpus, |post| period.name_of(post.time()?))?,
            (_, Some(_)) => {
                Slices::new(corpus, |post| Some(post.extra(0)?.trim()).filter(|group| !is_missing(group)))?
            }
            _ if self.word.is_none() => Slices::halves(corpus)?,
            _ => return Ok(None),
        };
        let left_out = (0..corpus.len()).filter(|&post| slices.of(post).is_none()).count();
        if left_out > 0 {
            note(format_args!("posts that are in no period or group: {left_out}"));
        }
        Ok(Some(slices))
    }

    fn finder<'a>(&self, corpus: &'a Corpus, texts: &[String]) -> Result<SenseFinder<'a>> {
        if self.background.is_empty() {
            return Ok(SenseFinder::new(corpus, self.seed)?);
        }
        let others =
            Posts::new(&self.background, ReadOptions { ignore_time: true, ..ReadOptions::default() });
        let posts = texts.iter().map(|text| Ok(Post::from(text))).chain(others.with_progress());
        Ok(SenseFinder::with_background(corpus, &self.corpus.build(&self.input.read, posts)?, self.seed)?)
    }
}

fn ranking(changes: &[WordChange]) -> Table<'_> {
    let words = changes.iter().map(|it| {
        [
            it.word.as_str().into(),
            it.uses.into(),
            it.senses.into(),
            Value::Number(it.bits),
            Value::Probability(it.p_value),
        ]
    });
    let shifts = changes.iter().map(|it| match &it.shift {
        Some(it) => [
            it.slice.as_str().into(),
            Value::Share(it.share),
            Value::Share(it.share_elsewhere),
            it.words.join(" ").into(),
        ],
        None => Default::default(),
    });
    Table::new(["word", "uses", "senses", "change", "p_value"], words)
        .beside(Table::new(["most_in", "share", "share_elsewhere", "words"], shifts))
}

fn print_each(out: &mut Output, corpus: &Corpus, senses: &Senses, slices: Option<&Slices>) -> Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        id: &'a str,
        sense: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        slice: Option<&'a String>,
    }
    for it in &senses.uses {
        let slice = slices.and_then(|slices| slices.names().get(slices.of(it.post)?));
        out.json_line(&Line { id: id(corpus, it.post), sense: it.sense, slice })?;
    }
    Ok(())
}

fn id(corpus: &Corpus, post: usize) -> &str {
    corpus.get(post).map_or("", |post| post.id())
}

/// All that is said of one word.
#[derive(Serialize)]
struct Answer<'a> {
    word: &'a str,
    uses: usize,
    senses: Vec<Sense<'a>>,
    #[serde(flatten)]
    change: Option<Change>,
}

#[derive(Serialize)]
struct Sense<'a> {
    sense: usize,
    uses: usize,
    share: f64,
    words: &'a [String],
    posts: Vec<Example<'a>>,
}

#[derive(Serialize)]
struct Example<'a> {
    id: &'a str,
    text: &'a str,
}

impl<'a> Answer<'a> {
    fn new(
        word: &'a str,
        found: &'a Senses,
        change: Option<Change>,
        corpus: &'a Corpus,
        texts: &'a [String],
    ) -> Self {
        let example = |&post: &usize| Example { id: id(corpus, post), text: &texts[post] };
        let senses = found.senses.iter().enumerate().map(|(sense, it)| {
            let posts = it.typical.iter().map(example).collect();
            Sense { sense, uses: it.uses, share: it.share, words: &it.words, posts }
        });
        Self { word, uses: found.uses.len(), senses: senses.collect(), change }
    }

    fn print(&self, slice: &'static str, out: &mut Output) -> Result<()> {
        let (word, count) = (printable(self.word), self.senses.len());
        writeln!(
            out,
            "{word}: {count} {} in {} posts",
            if count == 1 { "sense" } else { "senses" },
            self.uses
        )?;
        for Sense { sense, share, words, posts, .. } in &self.senses {
            writeln!(out, "\nsense {sense} ({:.1}%): {}", 100.0 * share, printable(&words.join(" ")))?;
            for post in posts.iter().take(POSTS_SHOWN) {
                writeln!(out, "  {}", printable(&Vec::from_iter(post.text.split_whitespace()).join(" ")))?;
            }
        }
        if let Some(change) = &self.change {
            writeln!(out)?;
            shares(change, slice).print(Format::Text, out)?;
            writeln!(out, "\nchange: {:.3} bits, p = {:.3}", change.bits, change.p_value)?;
        }
        Ok(())
    }

    /// A row for each sense, or for each sense in each slice.
    fn table(&self, slice: &'static str) -> Table<'_> {
        let Some(change) = &self.change else {
            let rows = self.senses.iter().map(|it| {
                let post = it.posts.first().map_or(Value::Missing, |post| post.text.into());
                [it.sense.into(), it.uses.into(), Value::Share(it.share), it.words.join(" ").into(), post]
            });
            return Table::new(["sense", "uses", "share", "words", "post"], rows);
        };
        let rows = self.senses.iter().cycle();
        let rows = rows.map(|it| {
            [it.words.join(" ").into(), Value::Number(change.bits), Value::Probability(change.p_value)]
        });
        shares(change, slice).beside(Table::new(["words", "change", "p_value"], rows))
    }
}

fn shares<'a>(change: &'a Change, slice: &'static str) -> Table<'a> {
    let rows = change.slices.iter().flat_map(|slice| {
        slice.shares.iter().enumerate().map(|(sense, &share)| {
            let uses = Value::Count((share * slice.uses as f64).round() as u64);
            [slice.name.as_str().into(), sense.into(), uses, Value::Share(share)]
        })
    });
    Table::new([slice, "sense", "uses", "share"], rows)
}
