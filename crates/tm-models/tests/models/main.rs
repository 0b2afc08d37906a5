//! Every family against the mathematics, and against what users bring.

mod cases;
mod consensus;
mod disk;
mod edits;
mod files;
mod limits;
mod living;
mod published;
mod real;
mod recovery;
mod reproducible;
mod sampling;
mod saved;
mod subjects;
mod suites;
mod tamper;
mod vectors;

use tm_corpus::{Corpus, Post, PostView, TokenKind, sample};
use tm_gibbs::Unit;
use tm_models::{Family, Model, Params, Sentiment, Trainer};

/// The published and the default parameters of every family, each with a name.
fn every_model(topics: usize) -> impl Iterator<Item = (String, Params)> {
    Family::ALL.iter().flat_map(move |family| {
        [
            (format!("published {family}"), family.paper(topics)),
            (format!("default {family}"), family.params(topics)),
        ]
    })
}

fn generated(posts: usize) -> Corpus {
    Corpus::from_texts(sample::generate(posts, 1)).unwrap()
}

/// A corpus that keeps words that are seen once.
fn corpus(posts: impl IntoIterator<Item = impl Into<Post>>) -> Corpus {
    Corpus::builder().min_count(1).build(posts).unwrap()
}

fn bytes(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write_to(&mut bytes).unwrap();
    bytes
}

fn to_the_end(mut trainer: Trainer<'_>) -> Trainer<'_> {
    while trainer.step().unwrap().is_some() {}
    trainer
}

fn sentiment(model: &Model, text: &str) -> Sentiment {
    model.infer(text).sentiment.unwrap().label
}

#[track_caller]
fn assert_close(found: impl IntoIterator<Item = f64>, expected: &[f64], what: &str) {
    let found: Vec<_> = found.into_iter().collect();
    let close = |(found, expected): (&f64, &f64)| (found - expected).abs() <= 1e-5 * expected.abs();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(close),
        "{what}: {found:?} against {expected:?}"
    );
}

/// What each family's paper takes as its units and their groups, worked out apart from the library.
fn units(family: Family, post: PostView<'_>, corpus: &Corpus) -> Vec<Unit> {
    let group = match family {
        Family::Mtm | Family::Mstm | Family::TwitterLda => post.author(),
        Family::Dmm => 0,
        _ => post.index() as u32,
    };
    let two_kinds = matches!(family, Family::Mtm | Family::Mstm);
    let empty = Unit::new(group, vec![Vec::new(); 1 + usize::from(two_kinds)]);
    let mut units = vec![empty.clone()];
    for token in post.tokens() {
        if token.starts_sentence && matches!(family, Family::SentenceLda | Family::Asum) {
            units.push(empty.clone());
        }
        let tokens = &mut units.last_mut().unwrap().tokens;
        match token.kind {
            TokenKind::Word => tokens[0].push(token.id),
            TokenKind::Hashtag if two_kinds => tokens[1].push(token.id),
            TokenKind::Hashtag => tokens[0].push(corpus.words().len() as u32 + token.id),
            TokenKind::Rare | TokenKind::Stop => {}
        }
    }
    units.retain(|unit| unit.token_count() > 0);
    units
}

fn all_units(family: Family, corpus: &Corpus) -> Vec<Unit> {
    corpus.posts().flat_map(|post| units(family, post, corpus)).collect()
}

/// Repeated words, two sentences, no hashtag, only hashtags, nothing at all, and `good` and `bad` in one post.
fn awkward_corpus() -> Corpus {
    let posts = [
        ("ann", "Good good coffee. The train is bad #cafe"),
        ("ann", "Bad train, rain"),
        ("bob", "#cafe #rail #cafe"),
        ("bob", "the of and"),
        ("bob", "Coffee. Good rain #rail"),
        ("cat", "train train train"),
    ];
    corpus(posts.map(|(author, text)| Post::from(text).by(author)))
}
