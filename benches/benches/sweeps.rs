//! One sweep of each model after its burn-in, on generated posts.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use tm_corpus::{Corpus, sample};
use tm_models::Family;

const BURN_IN: usize = 20;

fn sweeps(criterion: &mut Criterion) {
    let corpus = Corpus::from_texts(sample::generate(50_000, 1)).expect("short posts");
    let mut group = criterion.benchmark_group("sweep");
    group.throughput(Throughput::Elements(corpus.token_count() as u64)).sample_size(10);
    for &family in Family::ALL {
        for topics in [20, 100, 500] {
            // Made on first use, so that a filter also skips the burn-in.
            let mut sampler = None;
            let burnt_in = || {
                let mut sampler = family.paper(topics).start(&corpus).expect("valid").sampler().clone();
                (0..BURN_IN).for_each(|_| _ = sampler.sweep());
                sampler
            };
            group.bench_function(BenchmarkId::new(family.name(), topics), |b| {
                let sampler = sampler.get_or_insert_with(burnt_in);
                b.iter(|| sampler.sweep());
            });
        }
    }
    group.finish();
}

criterion_group!(benches, sweeps);
criterion_main!(benches);
