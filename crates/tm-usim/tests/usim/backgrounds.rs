use tm_corpus::{Corpus, Post};
use tm_usim::{Background, Expansion, PostFilter, Selection, Target};

fn background(selection: &Selection, corpus: &Corpus) -> Background {
    selection.backgrounds(corpus, &[Target::new("match")], 3).unwrap().remove(0)
}

/// Posts 0 to 39 use the target. Then come 20 with its medium hashtag, 200 with its frequent one, one with its
/// rare one, and 20 with a medium one that it never has.
fn posts() -> Vec<Post> {
    let groups = [
        ("match #medium #frequent", 39),
        ("match #rare", 1),
        ("goal #medium", 20),
        ("goal #frequent", 200),
        ("goal #rare", 1),
        ("goal #other", 20),
    ];
    groups.into_iter().flat_map(|(text, count)| vec![text.into(); count]).collect()
}

fn expanded() -> Selection {
    Selection::default().expansion(Expansion::Hashtags).uses(10..=100).added_share(1.0)
}

#[test]
fn expansion_adds_the_posts_of_medium_hashtags() {
    let corpus = Corpus::from_texts(posts()).unwrap();
    let all = background(&expanded(), &corpus);
    assert_eq!((all.original, all.added), ((0..40).collect(), (40..60).collect()));
    assert_eq!(background(&expanded().added_share(0.04), &corpus).added.len(), 2);
    assert!(background(&Selection::default(), &corpus).added.is_empty());
}

#[test]
fn posts_with_times_are_judged_by_uses_an_hour() {
    // Over ten hours #frequent has 23.9 uses an hour, and #medium 5.9.
    let timed = (0..).zip(posts()).map(|(i, post)| Post { time: Some(i * 36_000 / 280), ..post });
    let stray = Post { time: Some(-1_000_000_000), .."long ago".into() };
    let corpus = Corpus::from_texts(timed.chain([stray])).unwrap();
    assert_eq!(background(&expanded().added_share(10.0), &corpus).added, Vec::from_iter(60..260));
}

#[test]
fn the_control_is_as_large_and_takes_further_uses_first() {
    let corpus = Corpus::from_texts(posts()).unwrap();
    for (max_posts, further_uses) in [(10, 10), (35, 5), (40, 0)] {
        let [hashtags, random] = [Expansion::Hashtags, Expansion::Random]
            .map(|expansion| background(&expanded().expansion(expansion).max_posts(max_posts), &corpus));
        assert_eq!((random.original.len(), &random.original), (max_posts, &hashtags.original));
        assert_eq!(random.added.len(), hashtags.added.len());
        assert_eq!(random.added.iter().filter(|&&post| post < 40).count(), further_uses);
        assert!(random.added.iter().all(|post| !random.original.contains(post)));
    }
}

#[test]
fn verbs_thin_posts_misspelt_posts_and_duplicates_stay_out() {
    let good = "the tennis match ended very late";
    let posts =
        [good, "we match the tennis score very late", "the match", "teh tenis match endd very late", good];
    let corpus = Corpus::builder().deduplicate(true).build(posts).unwrap();
    let filter = PostFilter::new("The tennis match ended very late we score".split(' '));
    assert_eq!(background(&Selection::default(), &corpus).original, [0, 1, 2, 3]);
    assert_eq!(background(&Selection::default().nouns_only(true), &corpus).original, [0, 2, 3]);
    assert_eq!(background(&Selection::default().filter(filter), &corpus).original, [0, 1]);
}
