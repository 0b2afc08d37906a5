//! A model of your own: MTM with mentions as a third kind of token, built on the engine's public API.
//!
//! `cargo run --release -p microtopic --example own_model -- tweets.csv`

use std::error::Error;

use microtopic::corpus::{PostView, TermKind, Vocabulary};
use microtopic::gibbs::{Estimates, Kind, Mixing, Options, Sampler, Spec, Unit, testkit};
use microtopic::prelude::*;

const WORDS: usize = 0;
const HASHTAGS: usize = 1;
const MENTIONS: usize = 2;
const SWEEPS: usize = 200;

/// The whole model. An author has proportions of topics, and a post takes one. A topic has its own proportions
/// of the three kinds, and a distribution over each kind's vocabulary.
fn spec(topics: usize, vocabulary_sizes: [usize; 3]) -> Spec {
    let kinds = vocabulary_sizes.map(|size| Kind::symmetric(size, 0.05));
    Spec::bags(Mixing::symmetric(topics, 1.0), kinds).kind_prior([5.0; 3])
}

/// A post as the engine takes it: its author, and the ids of its tokens of each kind.
fn unit(post: PostView<'_>, vocabularies: &mut [Vocabulary; 3]) -> Unit {
    let mut tokens = vec![Vec::new(); 3];
    for term in post.terms() {
        let kind = match term.kind {
            TermKind::Stop => continue,
            TermKind::Hashtag => HASHTAGS,
            TermKind::Word if term.text.starts_with('@') => MENTIONS,
            TermKind::Word => WORDS,
        };
        tokens[kind].push(vocabularies[kind].intern(term.text));
    }
    Unit::new(post.author(), tokens)
}

fn train(corpus: &Corpus, topics: usize) -> Result<(Estimates, [Vocabulary; 3]), Box<dyn Error>> {
    let mut vocabularies = [(); 3].map(|()| Vocabulary::new());
    let units: Vec<_> = corpus.posts().map(|post| unit(post, &mut vocabularies)).collect();
    let spec = spec(topics, vocabularies.each_ref().map(Vocabulary::len));
    let mut sampler = Sampler::new(spec, &units, Options::default())?;
    for _ in 0..SWEEPS {
        sampler.sweep();
    }
    Ok((sampler.estimates()?, vocabularies))
}

/// The `n` most probable tokens of one kind in a topic.
fn top<'a>(
    estimates: &Estimates,
    names: &'a [Vocabulary],
    kind: usize,
    topic: usize,
    n: usize,
) -> Vec<&'a str> {
    let scored =
        (0..).zip(names[kind].iter()).map(|(id, name)| (estimates.probability(kind, id, topic), name));
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(n).map(|(_, name)| name).collect()
}

/// Holds the sampler against the mathematics, on a tiny instance of the model.
fn prove() -> Result<(), Box<dyn Error>> {
    let (spec, shape) = (spec(2, [3, 2, 2]), [(0, 2), (0, 1), (1, 2)]);
    let (units, _) = testkit::generate(&spec, &shape, 1)?;
    let sampler = Sampler::new(spec.clone(), &units, Options::default())?;
    assert!(testkit::conditional_error(&sampler, &units)? < 1e-5);
    assert!(testkit::posterior_distance(&spec, &units, 20_000, 1)? < 0.03);
    assert!(testkit::geweke(&spec, &shape, 2_000, 1)? < 4.0);
    Ok(())
}

/// Synthetic posts, every third of which mentions an account that belongs to its topic.
fn synthetic_posts() -> impl Iterator<Item = Post> {
    sample::generate(3_000, 1).enumerate().map(|(number, planted)| {
        let mention =
            if number % 3 == 0 { format!(" @{}_desk", planted.topic_name()) } else { String::new() };
        Post { text: planted.post.text + &mention, ..planted.post }
    })
}

fn builder() -> microtopic::corpus::CorpusBuilder {
    Corpus::builder().cleanup(Cleanup { keep_mentions: true, ..Cleanup::default() })
}

fn main() -> Result<(), Box<dyn Error>> {
    prove()?;
    let (corpus, topics) = match std::env::args_os().nth(1) {
        Some(path) => (builder().try_build(Reader::open(path, &ReadOptions::default())?)?, 30),
        None => (builder().build(synthetic_posts())?, sample::TOPICS),
    };
    let (estimates, names) = train(&corpus, topics)?;
    for topic in 0..topics {
        let tokens = [(WORDS, 6), (HASHTAGS, 2), (MENTIONS, 1)]
            .map(|(kind, n)| top(&estimates, &names, kind, topic, n));
        println!("topic {topic}: {:?}", tokens.concat());
    }
    Ok(())
}

#[test]
fn it_passes_the_test_kit_and_finds_who_is_mentioned() -> Result<(), Box<dyn Error>> {
    prove()?;
    let (estimates, names) = train(&builder().build(synthetic_posts())?, sample::TOPICS)?;
    let about_coffee = |&topic: &usize| top(&estimates, &names, WORDS, topic, 3).contains(&"coffee");
    let coffee = (0..sample::TOPICS).find(about_coffee).ok_or("no topic is about coffee")?;
    assert!(top(&estimates, &names, MENTIONS, coffee, 2).contains(&"@coffee_desk"));
    Ok(())
}
