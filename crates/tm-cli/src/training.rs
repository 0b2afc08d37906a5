//! A run that ends in a model file, and that can be interrupted and taken up again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use tm_corpus::{Corpus, Post, is_hashtag};
use tm_models::file::Reservation;
use tm_models::{Checkpoint, Error, Model, Params, Trainer};

use crate::destination::{self, Stream};
use crate::input::InputArgs;
use crate::interrupt;
use crate::labels::LabelArgs;
use crate::output::note;
use crate::progress::SweepBar;

/// Where a run's model and checkpoints go.
#[derive(Args)]
#[command(next_help_heading = "Saving")]
pub struct SaveArgs {
    /// The model file to write
    #[arg(long, short, value_name = "MODEL")]
    out: PathBuf,
    /// Leave the authors' names and proportions out of the model, for sharing it
    #[arg(long)]
    without_authors: bool,
    /// Where an unfinished run is kept, and taken up from [default: MODEL.checkpoint]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints. Ctrl-C also saves one
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    checkpoint_every: u64,
}

impl SaveArgs {
    /// Makes sure that the files can be written and are none of `inputs`, and reads the checkpoint if there is one.
    /// No other run can take the files until this one has saved its model.
    pub fn prepare<'p>(&self, inputs: impl Iterator<Item = &'p PathBuf>) -> Result<Run<'_>> {
        let inputs: Vec<_> = inputs.collect();
        let mut reserved = vec![destination::reserve("--out", &self.out, &inputs, Model::reserve)?];
        Stream::Error.check_apart("--out", &self.out)?;
        let path = self.checkpoint.clone().or_else(|| checkpoint_beside(&self.out));
        if let Some(path) = &path {
            let inputs = inputs.into_iter().chain([&self.out]);
            reserved.push(destination::reserve("--checkpoint", path, inputs, Checkpoint::reserve)?);
        }
        let saved = path.as_ref().filter(|path| has_content(path)).map(Checkpoint::load).transpose();
        let saved = saved.context("cannot resume: remove the file, or name another with --checkpoint")?;
        Ok(Run { args: self, path, saved, _reserved: reserved })
    }
}

/// A device or a pipe has no place beside it, and what counts of a link, such as `/dev/stdout`, is its target.
fn checkpoint_beside(out: &Path) -> Option<PathBuf> {
    let target = if out.is_symlink() && out.is_file() { out.canonicalize().ok()? } else { out.into() };
    (!is_stream(&target)).then(|| target.with_added_extension("checkpoint"))
}

fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0)
}

/// A run whose files are in order.
pub struct Run<'a> {
    args: &'a SaveArgs,
    /// Where its checkpoints go.
    path: Option<PathBuf>,
    /// What was there.
    saved: Option<Checkpoint>,
    _reserved: Vec<Reservation>,
}

impl Run<'_> {
    /// Whether it takes up a run that began when checkpoints had format 1.
    pub fn began_in_format_1(&self) -> bool {
        self.saved.as_ref().is_some_and(Checkpoint::began_in_format_1)
    }

    /// Trains a model and saves it, with notes on what it was made of. Returns it, unless a signal has come.
    pub fn train(mut self, params: &Params, corpus: &Corpus) -> Result<Option<Model>> {
        let started = Instant::now();
        let mut trainer = self.start(params, corpus)?;
        note(format_args!(
            "training on {} tokens: {} distinct words and {} hashtags",
            trainer.sampler().token_count(),
            trainer.vocabulary().filter(|name| !is_hashtag(name)).count(),
            trainer.vocabulary().filter(|name| is_hashtag(name)).count()
        ));
        let languages = corpus.cleaner().languages();
        if !languages.is_english() {
            let names: Vec<_> = languages.iter().map(|language| language.to_string()).collect();
            note(format_args!("the posts are in {}", names.join(", ")));
        }
        if let repeats @ 1.. = trainer.repeats() {
            note(format_args!(
                "{repeats} of the {} posts are repeats or near copies of earlier ones: they count in shares, and are not \
                 trained on",
                corpus.len()
            ));
        }
        if !self.sweep(&mut trainer)? {
            return Ok(None);
        }
        let mut model = trainer.finish()?;
        if self.args.without_authors {
            model = model.without_authors()?;
        }
        model.save(&self.args.out)?;
        if let Some(path) = self.path.filter(|path| path.is_file()) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        interrupt::release();
        if interrupt::is_pending() {
            note(format_args!("stopped, but the run was over: {} is saved", self.args.out.display()));
            return Ok(None);
        }

        if let Some(lexicon) = model.lexicon().filter(|_| model.lexicon_matched()) {
            note(format_args!("the lexicon covers {}", lexicon.coverage(corpus)));
        }
        note_if_all_neutral(&model);
        model.too_few_posts().into_iter().for_each(note);
        note(format_args!(
            "{}: {} with {} topics, after {} sweeps and {:.1} s",
            self.args.out.display(),
            model.definition().name,
            model.topic_count(),
            model.trace().len(),
            started.elapsed().as_secs_f64()
        ));
        Ok(Some(model))
    }

    fn start<'c>(&mut self, params: &Params, corpus: &'c Corpus) -> Result<Trainer<'c>> {
        let (Some(saved), Some(path)) = (self.saved.take(), &self.path) else {
            return params.start(corpus).map_err(with_advice);
        };
        match params.resume(corpus, saved) {
            Ok(trainer) => {
                note(format_args!("{}: resuming after sweep {}", path.display(), trainer.sweeps()));
                Ok(trainer)
            }
            // An earlier run for the same --out gives way to this one, as its model would have.
            Err(error @ Error::OtherRun) if self.args.checkpoint.is_none() => {
                note(format_args!("{}: {error}: starting anew", path.display()));
                params.start(corpus).map_err(with_advice)
            }
            Err(error @ Error::OtherRun) => bail!(
                "{}: {error}: repeat that run's command to resume it; to start anew, remove the file or name \
                 another with --checkpoint",
                path.display()
            ),
            Err(error) => Err(with_advice(error)),
        }
    }

    /// Sweeps to the end of the run, or until a signal says to stop. Says whether it got to the end.
    fn sweep(&self, trainer: &mut Trainer<'_>) -> Result<bool> {
        let bar = SweepBar::new();
        let Some(path) = &self.path else {
            while bar.step(trainer)? {}
            return Ok(true);
        };
        interrupt::hold(None)?;
        let mut last_saved = Instant::now();
        while bar.step(trainer)? && !interrupt::is_pending() {
            if last_saved.elapsed() >= Duration::from_secs(self.args.checkpoint_every) {
                // The run is worth more than its checkpoint, and the disk may have room again by the end.
                if let Err(error) = trainer.checkpoint().save(path) {
                    bar.suspend(|| note(format_args!("cannot save a checkpoint: {error}")));
                }
                last_saved = Instant::now();
            }
        }
        drop(bar);
        if is_stream(&self.args.out) {
            // A signal can wait for a file to be saved, but a pipe may never be read.
            interrupt::release();
        }
        if !interrupt::is_pending() {
            return Ok(true);
        }
        trainer.checkpoint().save(path)?;
        let (sweeps, path) = (trainer.sweeps(), path.display());
        note(format_args!(
            "stopped after sweep {sweeps}. The run is in {path}: repeat the command to resume it"
        ));
        Ok(false)
    }
}

/// The posts without what training has no use for, which would be a third of the corpus's memory. A bad label is
/// reported by its post's id, so labelled posts keep theirs.
pub fn posts_to_train_on(labels: &LabelArgs, input: &InputArgs) -> impl Iterator<Item = Result<Post>> {
    let keeps_ids = labels.label_column.is_some();
    let lighten =
        move |post: Post| Post { id: if keeps_ids { post.id } else { String::new() }, time: None, ..post };
    labels.posts(input).map(move |post| post.map(lighten))
}

/// The library's error, with the flags that bear on it.
fn with_advice(error: Error) -> anyhow::Error {
    let flags = match &error {
        Error::NoTokens { posts: 0 } => return anyhow!("there are no posts to train on"),
        Error::NoTokens { .. } => "--min-count and --text-column",
        Error::Engine(tm_gibbs::Error::TableTooLarge) => "--topics, --min-count and --max-vocabulary",
        Error::Sentiment(tm_sentiment::Error::LexiconMatchesNothing) => "--lexicon",
        _ => return error.into(),
    };
    anyhow!("{error}; see {flags}")
}

/// What would read the posts that have no sentiment.
pub const TO_READ_MORE: &str = "To read them, train with --encoder paraphrase-multilingual-MiniLM-L12-v2, or with \
 --lexicon or --label-column in their language";

/// Says why a model that should have sentiment finds none in all of its posts, or in more than a stray one.
pub fn note_if_all_neutral(model: &Model) {
    let languages = model.cleaner().languages();
    let unread: Vec<_> =
        languages.iter().filter(|&one| !model.reads(one)).map(|one| one.to_string()).collect();
    if !unread.is_empty() && model.unreadable_posts() > 0 {
        note(format_args!(
            "{} training posts have no sentiment, and are left out of its shares: in {}, the model reads little but \
             emoticons and emoji. {TO_READ_MORE}",
            model.unreadable_posts(),
            unread.join(", ")
        ));
    } else if model.has_sentiment() && !model.lexicon_matched() {
        note(
            "every post and topic is neutral, because the built-in English lexicon matched no word of the training \
             posts: train with --lexicon for their language",
        );
    }
}
