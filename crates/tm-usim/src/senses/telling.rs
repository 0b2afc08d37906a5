//! The words by which a reader knows a sense.

use std::collections::HashMap;

use tm_corpus::TokenKind;

use super::contexts::Word;
use super::induction::sizes;

const TELLING_WORDS: usize = 10;
const KINDS: [TokenKind; 2] = [TokenKind::Word, TokenKind::Hashtag];

impl Word<'_> {
    /// For each sense of the posts, the words and hashtags that are most frequent in it, and more so than in the other
    /// senses and in the corpus: those that add most to the Kullback-Leibler divergence from either.
    pub fn telling_words(&self, posts: &[usize], senses: &[usize]) -> Vec<Vec<String>> {
        let corpus = self.finder.corpus;
        let mut counts = vec![HashMap::<_, f64>::new(); sizes(senses).len()];
        for (post, &sense) in posts.iter().filter_map(|&post| corpus.get(post)).zip(senses) {
            for token in post.tokens().filter(|&token| !self.matches(token)) {
                if let Some(kind) = KINDS.iter().position(|&kind| kind == token.kind) {
                    *counts[sense].entry((kind, token.id)).or_default() += 1.0;
                }
            }
        }
        let totals: Vec<f64> = counts.iter().map(|counts| counts.values().sum()).collect();
        let (total, corpus_total) = (totals.iter().sum::<f64>(), corpus.token_count() as f64);

        let of_sense = |(own, own_total): (&HashMap<(usize, u32), f64>, &f64)| {
            let score = |(&(kind, id), count): (&(usize, u32), &f64)| {
                let others = counts.iter().filter_map(|counts| counts.get(&(kind, id))).sum::<f64>() - count;
                let usual = corpus.counts(KINDS[kind])[id as usize] as f64 / corpus_total;
                let (rate, elsewhere) = (count / own_total, usual.max(others / (total - own_total).max(1.0)));
                (rate * (rate / elsewhere).ln(), corpus.vocabulary(KINDS[kind]).name(id))
            };
            let mut scored: Vec<_> = own.iter().map(score).filter(|&(score, _)| score > 0.0).collect();
            scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(b.1)));
            scored.into_iter().take(TELLING_WORDS).map(|(_, name)| name.to_owned()).collect()
        };
        counts.iter().zip(&totals).map(of_sense).collect()
    }
}
