use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tm_corpus::{Cleanup, Corpus, CorpusBuilder, Phrases, TokenKind, Vocabulary, tokenize};

use crate::{clean, show};

/// Parts of tokens of every kind, which meet in every order.
const PARTS: &str = "a|The|not|cat|dog|RT|x|D|o|3|10|'s|’|.|!|?|,|:|-|_|)|(|<|/|*|^|#|＃|@|$|&amp;|&#10;|&|http://|\
    .com|é|\u{301}|東|カ|😀|\u{FE0F}|\u{20E3}|\u{200D}|🇧|\n|\0|averyveryverylongword";

fn text() -> impl Strategy<Value = String> {
    let part = prop_oneof![
        12 => select(PARTS.split('|').collect::<Vec<_>>()).prop_map(String::from),
        6 => Just(" ".to_owned()),
        1 => any::<char>().prop_map(String::from),
    ];
    vec(part, 0..24).prop_map(|parts| parts.concat())
}

fn builder() -> impl Strategy<Value = CorpusBuilder> {
    (any::<[bool; 8]>(), 0..4_u64).prop_map(|(on, min_count)| {
        let cleanup = Cleanup {
            pretokenized: on[0] && on[1],
            shorten_stretched: on[2],
            keep_mentions: on[3],
            keep_numbers: on[4],
            mark_negation: on[5] && on[6],
            replacements: vec![("dog".into(), "a b #c d".into()), ("o".into(), String::new())],
            ..Cleanup::default()
        };
        Corpus::builder().cleanup(cleanup).min_count(min_count).deduplicate(on[7])
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tokens_are_in_order_and_leave_out_nothing_visible(texts in vec(text(), 20)) {
        for text in texts {
            let mut end = 0;
            let mut left_out = String::new();
            for token in tokenize(&text) {
                prop_assert!(token.start >= end && !token.text.is_empty() && !token.text.contains(char::is_whitespace));
                prop_assert_eq!(&text[token.span()], token.text);
                left_out += &text[end..token.start];
                end = token.span().end;
            }
            left_out += &text[end..];
            prop_assert!(!left_out.contains(|c: char| c.is_ascii_graphic() || "é東カ😀".contains(c)), "{text:?}");
        }
    }

    #[test]
    fn a_corpus_holds_what_its_cleaner_gives(texts in vec(text(), 0..30), builder in builder(), learns: bool) {
        let builder = if learns { builder.phrases(Phrases { min_count: 1, min_score: 0.3 }) } else { builder };
        let corpus = builder.build(texts.clone()).unwrap();
        for (text, post) in texts.iter().zip(corpus.posts()) {
            prop_assert_eq!(show(post.terms()), clean(corpus.cleaner().clone(), text), "{:?}", text);
        }
        for kind in [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop] {
            let mut counts = vec![0; corpus.vocabulary(kind).len()];
            let tokens = corpus.posts().filter(|post| post.is_trained()).flat_map(|post| post.tokens());
            tokens.filter(|token| token.kind == kind).for_each(|token| counts[token.id as usize] += 1);
            prop_assert!(counts == corpus.counts(kind) && counts.is_sorted_by(|a, b| a >= b));
        }
    }

    #[test]
    fn selecting_is_building_afresh(texts in vec(text(), 12), picks in vec(0..12_usize, 0..16), builder in builder()) {
        let whole = builder.build(&texts).unwrap();
        let afresh = builder.cleanup(whole.cleaner().clone()).build(picks.iter().map(|&pick| &texts[pick])).unwrap();
        prop_assert_eq!(whole.select(picks).unwrap(), afresh);
    }

    /// Names that differ in one byte, at every length around what a slot of the table holds.
    #[test]
    fn a_vocabulary_is_a_list_of_distinct_names(shapes in vec((0..16_usize, 0..16_usize), 0..200)) {
        let (mut vocabulary, mut list) = (Vocabulary::new(), Vec::new());
        for (length, odd) in shapes {
            let name: String = (0..length).map(|at| if at == odd { 'x' } else { '\0' }).collect();
            let known = list.iter().position(|other| *other == name);
            prop_assert_eq!(vocabulary.id(&name), known.map(|id| id as u32));
            prop_assert_eq!(vocabulary.intern(&name) as usize, known.unwrap_or(list.len()));
            list.extend(known.is_none().then_some(name));
        }
        prop_assert!(vocabulary.iter().eq(&list));
    }
}

/// The first batch fills the cache of pieces, and the later ones are read from it.
#[test]
fn remembered_pieces_give_the_same_terms() {
    use proptest::strategy::ValueTree;
    let texts = vec(text(), 3000)
        .new_tree(&mut proptest::test_runner::TestRunner::deterministic())
        .unwrap()
        .current();
    let corpus = Corpus::from_texts(texts.iter().cycle().take(12_000).map(String::as_str)).unwrap();
    for (text, post) in texts.iter().cycle().zip(corpus.posts()) {
        assert_eq!(show(post.terms()), clean(corpus.cleaner().clone(), text), "{text:?}");
    }
}
