//! The flags that say how text becomes terms, and which terms a corpus keeps.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use tm_corpus::{Cleaner, Cleanup, Corpus, CorpusBuilder, Filter, Normalization, Phrases, Post};
use tm_models::Model;

use crate::input::ReadArgs;

/// How text becomes terms.
#[derive(Args, Clone)]
#[command(next_help_heading = "Cleanup")]
pub struct CleanupArgs {
    /// A file of stop words, one a line, in place of the built-in ones of every language
    #[arg(long, value_name = "FILE")]
    stop_words: Option<PathBuf>,
    /// A file of stop words to add to the list
    #[arg(long, value_name = "FILE")]
    more_stop_words: Option<PathBuf>,
    /// Use no built-in stop words
    #[arg(long, conflicts_with = "stop_words")]
    no_stop_words: bool,
    /// Take every post for English: look for no other language, and split no Chinese, Japanese or Thai into words
    #[arg(long)]
    english_only: bool,
    /// A normalisation dictionary: on each line a variant and its standard form, such as "tmrw tomorrow"
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Join pairs of words that belong together, such as new_york
    #[arg(long)]
    pub phrases: bool,
    /// Cut a letter that stands three times or more to two, so that "soooo" is "soo"
    #[arg(long)]
    shorten_stretched: bool,
    /// Put not_ before the words that follow a negation
    #[arg(long)]
    mark_negation: bool,
    /// What to keep of the things that go by default, separated by commas
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    keep: Vec<Keep>,
    /// The Unicode form of words [default: full]
    #[arg(long, value_name = "FORM")]
    unicode: Option<Form>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Keep {
    Case,
    Entities,
    Mentions,
    Numbers,
    Possessives,
    RetweetMarks,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    None,
    Nfc,
    Nfkc,
    /// NFKC, without placeholders, cut words or Arabic's short vowels
    Full,
}

impl CleanupArgs {
    /// Cleans as the release did that saved checkpoints of format 1, unless the flags say otherwise.
    pub fn default_to_format_1(&mut self, read: &ReadArgs) {
        self.english_only = true;
        self.unicode = self.unicode.or((!read.pretokenized).then_some(Form::Nfkc));
    }

    /// What the flags say, with the files that they name read. Languages and phrases are yet to be learnt.
    pub fn cleaner(&self, read: &ReadArgs) -> Result<Cleaner> {
        let mut cleanup = if read.pretokenized { Cleanup::pretokenized() } else { Cleanup::default() };
        let keeps = |what| self.keep.contains(&what);
        cleanup.lowercase &= !keeps(Keep::Case);
        cleanup.decode_entities &= !keeps(Keep::Entities);
        cleanup.strip_possessives &= !keeps(Keep::Possessives);
        cleanup.keep_mentions |= keeps(Keep::Mentions);
        cleanup.keep_numbers |= keeps(Keep::Numbers);
        cleanup.keep_retweet_marks |= keeps(Keep::RetweetMarks);
        cleanup.shorten_stretched |= self.shorten_stretched;
        cleanup.mark_negation |= self.mark_negation;
        cleanup.normalization = self.unicode.map_or(cleanup.normalization, |form| match form {
            Form::None => Normalization::None,
            Form::Nfc => Normalization::Nfc,
            Form::Nfkc => Normalization::Nfkc,
            Form::Full => Normalization::Full,
        });
        if self.no_stop_words || self.stop_words.is_some() {
            cleanup.stop_words.clear();
        }
        for path in self.stop_words.iter().chain(&self.more_stop_words) {
            for (_, line) in entries(path)? {
                cleanup
                    .stop_words
                    .extend(line.split(is_separator).filter(|word| !word.is_empty()).map(String::from));
            }
        }
        if let Some(path) = &self.dictionary {
            for (number, line) in entries(path)? {
                let (variant, form) = line.split_once(is_separator).with_context(|| {
                    format!("{}: line {number} needs a variant and its standard form", path.display())
                })?;
                cleanup.replacements.push((variant.to_owned(), form.trim_matches(is_separator).to_owned()));
            }
        }
        let cleaner = Cleaner::new(cleanup);
        Ok(if self.english_only { cleaner.english_only() } else { cleaner })
    }

    /// The files that the flags name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.stop_words, &self.more_stop_words, &self.dictionary].into_iter().flatten()
    }

    /// A builder that cleans as the flags say.
    pub fn builder(&self, read: &ReadArgs) -> Result<CorpusBuilder> {
        let builder = Corpus::builder().cleanup(self.cleaner(read)?);
        Ok(if self.phrases { builder.phrases(Phrases::default()) } else { builder })
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// The numbered lines of a word list, without blank lines and comments. `#tag` is an entry and `# note` is not.
fn entries(path: &Path) -> Result<Vec<(usize, String)>> {
    let text = fs::read_to_string(path).with_context(|| path.display().to_string())?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
    let entries =
        lines.filter(|(_, line)| !line.trim_start_matches('#').is_empty() && !line.starts_with("# "));
    Ok(entries.map(|(number, line)| (number, line.to_owned())).collect())
}

/// Which posts and terms are trained on.
#[derive(Args, Clone)]
#[command(next_help_heading = "Corpus")]
pub struct FilterArgs {
    /// Leave out the words and hashtags that are seen fewer times [default: 2, or 1 with --pretokenized]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// Leave out the words and hashtags that stand in a larger share of the posts, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    max_post_share: Option<f64>,
    /// Keep only this many of the most frequent words, and as many hashtags
    #[arg(long, value_name = "N")]
    max_vocabulary: Option<usize>,
    /// Leave out of the counts and shares too the later posts that have the same terms as an earlier one
    #[arg(long)]
    deduplicate: bool,
    /// Train only on posts in these languages, separated by commas, and on those too short to tell. The codes have
    /// three letters, such as eng, spa, por, ara, jpn or cmn
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    language: Vec<String>,
}

/// Parses a number from 0 to 1.
pub fn parse_share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1")
}

impl FilterArgs {
    /// `builder`, keeping what the flags say and, where they are silent, what an `earlier` corpus kept.
    pub fn apply(&self, builder: CorpusBuilder, pretokenized: bool, earlier: &Filter) -> CorpusBuilder {
        let mut builder = builder.deduplicate(self.deduplicate).languages(&self.language);
        if let Some(count) = self.min_count.or(earlier.min_count).or(pretokenized.then_some(1)) {
            builder = builder.min_count(count);
        }
        if let Some(share) = self.max_post_share {
            builder = builder.max_post_share(share);
        }
        if let Some(size) = self.max_vocabulary {
            builder = builder.max_vocabulary(size);
        }
        builder.or_filter(earlier)
    }
}

/// How posts become a corpus to train on.
#[derive(Args, Clone)]
pub struct CorpusArgs {
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    pub cleanup: CleanupArgs,
}

impl CorpusArgs {
    /// Builds the corpus of `posts` as the flags say.
    pub fn build(&self, read: &ReadArgs, posts: impl Iterator<Item = Result<Post>>) -> Result<Corpus> {
        Ok(self
            .filter
            .apply(self.cleanup.builder(read)?, read.pretokenized, &Filter::default())
            .try_build(posts)?)
    }
}

/// The cleaner of posts that `model` infers. Tokens that are given ready are still spelled as its own were.
pub fn cleaner_for(model: &Model, read: &ReadArgs) -> Cleaner {
    let own = model.cleaner();
    match read.pretokenized {
        true => own.with_options(Cleanup { pretokenized: true, ..own.options().clone() }),
        false => own.clone(),
    }
}

/// A builder of the corpus that `model` scores or learns from, which has to be cleaned exactly as its own was.
pub fn corpus_builder_for(model: &Model, read: &ReadArgs) -> Result<CorpusBuilder> {
    ensure!(
        !read.pretokenized || model.cleaner().options().pretokenized,
        "the model was trained on raw text, and these posts must be split in the same way: leave out \
         --pretokenized, or train with it"
    );
    Ok(model.corpus_builder())
}
