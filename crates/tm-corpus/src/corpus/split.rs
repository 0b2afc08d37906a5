//! Splits into a training and a test corpus.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Corpus, CorpusError, PostView, repeats};

/// Each split returns `(train, test)`. Both keep the order of the posts, have at least one, and are made by
/// [`select`](Self::select), so the test posts have no say in the training vocabulary.
impl Corpus {
    /// Holds out a random `test_share` of the posts. Duplicates and [near copies](Self::repeats) stay with their
    /// original, so that no model is scored on a retweet of what it has learned.
    ///
    /// ```
    /// let corpus = tm_corpus::Corpus::from_texts(["rain", "sun", "wind", "hail", "fog"].repeat(2))?;
    /// let (train, test) = corpus.split_by_post(0.2, 7)?;
    /// assert_eq!((train.len(), test.len()), (8, 2));
    /// assert_eq!(train.words().id(test.words().name(0)), None);
    /// # Ok::<(), tm_corpus::CorpusError>(())
    /// ```
    ///
    /// # Errors
    /// If the share is not between 0 and 1, or there are fewer than two distinct posts.
    pub fn split_by_post(&self, test_share: f64, seed: u64) -> Result<(Self, Self), CorpusError> {
        let originals = repeats::originals(self);
        let group_of = |post: PostView| originals[post.duplicate_of().unwrap_or(post.index())] as usize;
        let mut sizes = vec![0; self.len()];
        self.posts().for_each(|post| sizes[group_of(post)] += 1);
        self.split_groups(test_share, seed, "posts", &sizes, group_of)
    }

    /// Holds out all posts of a random `test_share` of the authors.
    ///
    /// # Errors
    /// If the share is not between 0 and 1, or there are fewer than two authors.
    pub fn split_by_author(&self, test_share: f64, seed: u64) -> Result<(Self, Self), CorpusError> {
        let sizes = vec![1; self.authors().len()];
        self.split_groups(test_share, seed, "authors", &sizes, |post| post.author() as usize)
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

    /// Holds out whole groups, whose `sizes` add up to the share as nearly as they can.
    fn split_groups(
        &self,
        test_share: f64,
        seed: u64,
        groups_are: &'static str,
        sizes: &[usize],
        group_of: impl Fn(PostView) -> usize,
    ) -> Result<(Self, Self), CorpusError> {
        let mut room = held_out(test_share, sizes.iter().sum(), groups_are)?;
        let mut groups: Vec<usize> = (0..sizes.len()).filter(|&group| sizes[group] > 0).collect();
        if groups.len() < 2 {
            return Err(CorpusError::NothingToSplit(groups_are));
        }
        // The test side needs a group even if all are too large for it.
        room = room.max(groups.iter().map(|&group| sizes[group]).min().unwrap_or(0));
        groups.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut is_test = vec![false; sizes.len()];
        for group in groups {
            if let Some(left) = room.checked_sub(sizes[group]) {
                (is_test[group], room) = (true, left);
            }
        }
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
