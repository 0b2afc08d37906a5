//! Splits into a training and a test corpus.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Corpus, CorpusError, PostView};

/// Each split returns `(train, test)`. Both keep the order of the posts, have at least one, and are made by
/// [`select`](Self::select), so the test posts have no say in the training vocabulary.
impl Corpus {
    /// Holds out a random `test_share` of the posts. With de-duplication on, copies stay with their original.
    ///
    /// ```
    /// let corpus = tm_corpus::Corpus::from_texts(["rain"; 10])?;
    /// let (train, test) = corpus.split_by_post(0.2, 7)?;
    /// assert_eq!((train.len(), test.len()), (8, 2));
    /// # Ok::<(), tm_corpus::CorpusError>(())
    /// ```
    ///
    /// # Errors
    /// If the share is not between 0 and 1, or there are fewer than two distinct posts.
    pub fn split_by_post(&self, test_share: f64, seed: u64) -> Result<(Self, Self), CorpusError> {
        self.split_groups(test_share, seed, "posts", |post| post.duplicate_of().unwrap_or(post.index()))
    }

    /// Holds out all posts of a random `test_share` of the authors.
    ///
    /// # Errors
    /// If the share is not between 0 and 1, or there are fewer than two authors.
    pub fn split_by_author(&self, test_share: f64, seed: u64) -> Result<(Self, Self), CorpusError> {
        self.split_groups(test_share, seed, "authors", |post| post.author() as usize)
    }

    /// Holds out the latest `test_share` of the posts. Among posts of one time, later rows count as later.
    ///
    /// # Errors
    /// If the share is not between 0 and 1, a post has no time, or there are fewer than two posts.
    pub fn split_by_time(&self, test_share: f64) -> Result<(Self, Self), CorpusError> {
        let held_out = held_out(test_share, self.len(), "posts")?;
        let moment = |post: PostView| match post.time() {
            Some(time) => Ok((time, post.index())),
            None => Err(CorpusError::NoTime { number: post.index() + 1 }),
        };
        let mut moments = self.posts().map(moment).collect::<Result<Vec<_>, _>>()?;
        let (_, &mut (time, index), _) = moments.select_nth_unstable(self.len() - held_out);
        Ok(self.partition(|post| (post.time(), post.index()) >= (Some(time), index)))
    }

    /// Holds out whole groups, which are numbered below the number of posts.
    fn split_groups(
        &self,
        test_share: f64,
        seed: u64,
        groups_are: &'static str,
        group_of: impl Fn(PostView) -> usize,
    ) -> Result<(Self, Self), CorpusError> {
        let mut groups: Vec<usize> = self.posts().map(&group_of).collect();
        groups.sort_unstable();
        groups.dedup();
        let held_out = held_out(test_share, groups.len(), groups_are)?;
        groups.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut is_test = vec![false; self.len()];
        groups[..held_out].iter().for_each(|&group| is_test[group] = true);
        Ok(self.partition(|post| is_test[group_of(post)]))
    }

    fn partition(&self, is_test: impl Fn(PostView) -> bool) -> (Self, Self) {
        let (test, train): (Vec<_>, Vec<_>) =
            (0..self.len()).partition(|&index| self.get(index).is_some_and(&is_test));
        rayon::join(|| self.subset(&train), || self.subset(&test))
    }
}

/// How many of `count` things the test side gets.
fn held_out(share: f64, count: usize, things: &'static str) -> Result<usize, CorpusError> {
    CorpusError::unless(share > 0.0 && share < 1.0, "the test share", "between 0 and 1", share)?;
    if count < 2 {
        return Err(CorpusError::NothingToSplit(things));
    }
    Ok(((share * count as f64).round() as usize).clamp(1, count - 1))
}
