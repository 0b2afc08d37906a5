//! The periods or groups between which senses are compared.

use std::fmt;

use tm_corpus::{Corpus, PostView, Vocabulary};

use crate::Error;

/// A corpus's posts, parted into periods or groups.
#[derive(Clone)]
pub struct Slices {
    names: Vec<String>,
    /// For each post, an index into `names`.
    of_posts: Vec<Option<u32>>,
}

impl Slices {
    /// `name` gives a post's slice, or `None` to leave it out. For a group that is `post.extra(0)`, and for a period
    /// `Period::Year.name_of(post.time()?)`, with the `Period` of `tm-report`.
    ///
    /// # Errors
    /// If there are fewer than two slices.
    pub fn new<'a, S: AsRef<str>>(
        corpus: &'a Corpus,
        mut name: impl FnMut(PostView<'a>) -> Option<S>,
    ) -> Result<Self, Error> {
        let mut seen = Vocabulary::new();
        let ids: Vec<_> = corpus.posts().map(|post| Some(seen.intern(name(post)?.as_ref()))).collect();
        if seen.len() < 2 {
            return Err(Error::TooFewSlices(seen.len()));
        }
        let mut names: Vec<String> = seen.iter().map(String::from).collect();
        names.sort_unstable();
        let ranks: Vec<_> =
            seen.iter().map(|name| names.partition_point(|other| **other < *name) as u32).collect();
        Ok(Self { names, of_posts: ids.into_iter().map(|id| Some(ranks[id? as usize])).collect() })
    }

    /// The `early` half and the `late` half of the posts that have times.
    ///
    /// # Errors
    /// If no two posts have different times.
    pub fn halves(corpus: &Corpus) -> Result<Self, Error> {
        let mut times: Vec<i64> = corpus.posts().filter_map(|post| post.time()).collect();
        times.sort_unstable();
        // Where most posts have the first time, the late half starts with the second.
        let first = times.partition_point(|time| Some(time) == times.first());
        let middle = times.get(first.max(times.len() / 2)).copied().unwrap_or(i64::MAX);
        Self::new(corpus, |post| Some(if post.time()? < middle { "early" } else { "late" }))
    }

    /// Their names, sorted.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A post's slice, as an index into [`names`](Self::names).
    pub fn of(&self, post: usize) -> Option<usize> {
        self.of_posts.get(post)?.map(|slice| slice as usize)
    }
}

impl fmt::Debug for Slices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slices").field("count", &self.names.len()).finish_non_exhaustive()
    }
}
