//! A model built outside the library, as in the example `own_model`, against MTM.

use anyhow::Result;
use tm_benches::{on_threads, timed};
use tm_corpus::{Cleanup, Corpus, PostView, TokenKind, Vocabulary};
use tm_gibbs::{Kind, Options, Sampler, Unit};
use tm_models::Mtm;

use crate::run::Point;
use crate::source::Source;
use crate::{Sizes, or, print_head};

/// Both keep the mentions: MTM among its words, and the other as a third kind.
pub fn against_mtm(sizes: &Sizes) -> Result<()> {
    let sweeps = sizes.sweeps.unwrap_or(30);
    for source in or(&sizes.data, &[Source::Congress]) {
        let builder = Corpus::builder().cleanup(Cleanup { keep_mentions: true, ..Cleanup::default() });
        let corpus = builder.try_build(source.posts()?.take(sizes.posts.unwrap_or(100_000)))?;
        let mut names = [(); 3].map(|()| Vocabulary::new());
        let units = corpus.posts().map(|post| unit(post, &mut names));
        let units: Vec<_> = units.filter(|unit| unit.token_count() > 0).collect();
        print_head(
            &format!("Mentions as a third kind, over {sweeps} sweeps: {}", source.describe(&corpus)),
            "K | threads | MTM | with mentions | time against MTM's",
        );
        for topics in or(&sizes.topics, &[100]) {
            let mtm = Mtm::paper(topics).start(&corpus)?.sampler().clone();
            let mut spec = mtm.spec().clone().kind_prior([5.0; 3]);
            spec.kinds = names.iter().map(|names| Kind::symmetric(names.len(), 0.05)).collect();
            let own = Sampler::new(spec, &units, Options::default())?;
            for threads in or(&sizes.threads, &[1, 2]) {
                let rate = |mut sampler: Sampler| {
                    on_threads(threads, || {
                        let ((), seconds) = timed(|| (0..sweeps).for_each(|_| _ = sampler.sweep()));
                        Ok(Point { sweep: sweeps, seconds, ..Point::default() }.rate(&corpus))
                    })
                };
                let (mtm, own) = (rate(mtm.clone())?, rate(own.clone())?);
                println!("| {topics} | {threads} | {mtm:.1} | {own:.1} | {:.2}x |", mtm / own);
            }
        }
    }
    Ok(())
}

fn unit(post: PostView<'_>, names: &mut [Vocabulary; 3]) -> Unit {
    let mut tokens = vec![Vec::new(); names.len()];
    let counted = |kind| matches!(kind, TokenKind::Word | TokenKind::Hashtag);
    for (_, term) in post.tokens().zip(post.terms()).filter(|(token, _)| counted(token.kind)) {
        let kind = ['#', '@'].iter().position(|&mark| term.text.starts_with(mark)).map_or(0, |at| at + 1);
        tokens[kind].push(names[kind].intern(term.text));
    }
    Unit::new(post.author(), tokens)
}
