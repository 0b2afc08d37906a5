//! Where a corpus uses its targets, found in one pass however many there are.

use std::collections::HashMap;

use rayon::prelude::*;
use tm_corpus::{Corpus, Token};

use crate::token_table::TokenTable;
use crate::{Target, target};

/// The posts that one task looks through.
const TASK_POSTS: usize = 1 << 16;

pub(crate) struct TargetIndex {
    /// The posts that use each target, in order.
    pub posts: Vec<Vec<usize>>,
    /// Each token has the number of a list of targets. Most have the first, which is empty.
    list_of: TokenTable<u32>,
    lists: Vec<Vec<usize>>,
}

impl TargetIndex {
    pub fn new(corpus: &Corpus, targets: &[Target]) -> Self {
        let mut by_form = HashMap::<&str, Vec<usize>>::new();
        for (number, target) in targets.iter().enumerate() {
            target.forms().for_each(|form| by_form.entry(form).or_default().push(number));
        }
        let mut lists = vec![Vec::new()];
        let list_of = TokenTable::new(corpus, |name, _| {
            let name = name.to_lowercase();
            let mut list =
                Vec::from_iter(target::parts(&name).filter_map(|part| by_form.get(part)).flatten().copied());
            if list.is_empty() {
                return 0;
            }
            list.dedup();
            lists.push(list);
            lists.len() as u32 - 1
        });
        let uses_from = |first: usize| {
            let mut uses = Vec::new();
            for post in corpus.posts().skip(first).take(TASK_POSTS) {
                let numbers = post.tokens().flat_map(|token| &lists[*list_of.get(token) as usize]);
                numbers.for_each(|&number| uses.push((number, post.index())));
            }
            uses
        };
        let uses: Vec<_> = (0..corpus.len()).into_par_iter().step_by(TASK_POSTS).map(uses_from).collect();
        let mut posts = vec![Vec::new(); targets.len()];
        uses.into_iter().flatten().for_each(|(number, post)| posts[number].push(post));
        posts.iter_mut().for_each(Vec::dedup);
        Self { posts, list_of, lists }
    }

    /// Whether a token uses the target with this number.
    #[inline]
    pub fn matches(&self, target: usize, token: Token) -> bool {
        self.lists[*self.list_of.get(token) as usize].contains(&target)
    }
}
