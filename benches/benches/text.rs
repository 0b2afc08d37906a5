//! Each stage from text to token ids, on generated posts.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tm_corpus::{Cleaner, Corpus, Post, Scratch, sample, tokenize};

fn stages(criterion: &mut Criterion) {
    for posts in [1_000, 100_000] {
        let texts: Vec<String> = sample::generate(posts, 1).map(|planted| Post::from(planted).text).collect();
        let build = || Corpus::from_texts(texts.iter().map(String::as_str)).expect("short posts");
        let (cleaner, mut scratch, corpus) = (Cleaner::default(), Scratch::default(), build());

        let mut group = criterion.benchmark_group(format!("text/{posts}"));
        group.throughput(Throughput::Elements(posts as u64));
        group.bench_function("tokenize", |b| b.iter(|| texts.iter().flat_map(|text| tokenize(text)).count()));
        group.bench_function("clean", |b| {
            b.iter(|| texts.iter().map(|text| cleaner.clean(text, &mut scratch).len()).sum::<usize>());
        });
        group.bench_function("build", |b| b.iter(build));
        group.bench_function("decode", |b| {
            b.iter(|| corpus.posts().flat_map(|post| post.tokens()).map(black_box).count());
        });
        group.finish();
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
