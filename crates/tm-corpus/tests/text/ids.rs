//! Corpora of ids and counts.

use tm_corpus::{Corpus, CorpusError, Lexicon, TermKind, TokenKind};

pub fn documents(corpus: &Corpus) -> Vec<Vec<u32>> {
    corpus.posts().map(|post| post.tokens().map(|token| token.id).collect()).collect()
}

#[test]
fn ids_and_documents_are_kept_through_selections_and_splits() {
    let names = ["the", "unused", "#tag", "new york", "once"];
    let mut given = vec![vec![4], vec![]];
    given.extend(vec![vec![3, 2, 0, 2]; 200]);
    let corpus = Corpus::from_ids(&given, names).unwrap();
    assert_eq!(
        (documents(&corpus), corpus.counts(TokenKind::Word)),
        (given.clone(), &[200, 0, 400, 200, 1][..])
    );

    let (train, test) = corpus.split_by_post(0.5, 1).unwrap();
    assert_eq!((train.len(), test.len()), (101, 101));
    for part in [corpus.select([5, 1]).unwrap(), train, test, corpus] {
        assert!(part.words().iter().eq(names) && part.hashtags().is_empty() && !part.has_text());
        assert_eq!(part.repeats().all().iter().count(), 0);
        assert_eq!(part.token_count(), documents(&part).concat().len());
        for (post, ids) in part.posts().zip(documents(&part)) {
            assert_eq!(ids, given[post.id().parse::<usize>().unwrap() - 1]);
            assert!(post.terms().all(|term| term.kind == TermKind::Word));
        }
    }
}

#[test]
fn rows_and_triplets_give_the_corpus_of_their_tokens() {
    let corpus = Corpus::from_ids([vec![], vec![1, 1, 9_000], vec![0], vec![]], 0..10_000).unwrap();
    let rows = [vec![], vec![(1, 2), (7, 0), (9_000, 1)], vec![(0, 1)], vec![]];
    assert_eq!(Corpus::from_counts(&rows, 0..10_000).unwrap(), corpus);
    let triplets = [(2, 0, 1), (1, 1, 1), (1, 9_000, 1), (1, 1, 1)];
    assert_eq!(Corpus::from_triplets(4, triplets, 0..10_000).unwrap(), corpus);
}

#[test]
fn numbers_have_no_sentiment() {
    for lexicon in [Lexicon::vader(), Lexicon::symbols()] {
        assert_eq!((0..20_000).find(|id| lexicon.score(&id.to_string()).is_some()), None);
    }
}

#[test]
fn refusals_name_their_cause() {
    let refused = |result: Result<Corpus, CorpusError>, cause| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    };
    refused(Corpus::from_ids([[0], [2]], 0..2), "document 2 has the word id 2, but there are only 2");
    refused(Corpus::from_ids([[0]], ["a", "b", "a"]), "0 and 2 are both named \"a\"");
    refused(Corpus::from_ids([[0]], 0..usize::MAX), "at most");
    refused(Corpus::from_counts([[(0, u32::MAX)]], 0..1), "document 1 is over the limit");
    refused(Corpus::from_triplets(2, [(2, 0, 1)], 0..1), "no post at index 2");
    refused(Corpus::from_triplets(usize::MAX, [], 0..1), "at most");
}
