//! Streams that are worked on in batches.

use tm_corpus::{Post, pipeline};

/// How many of the posts before a bad one are finished, and the error, if finishing fails at `last`.
fn finished(bad: usize, last: usize) -> (usize, Result<(), &'static str>) {
    let posts = (0..30_000).map(|n| if n == bad { Err("read") } else { Ok(Post::from(n.to_string())) });
    let mut count = 0;
    let number = |(): &mut (), post: &Post| post.text.parse::<usize>().unwrap();
    let result = pipeline::map_posts(
        posts,
        || (),
        number,
        |_, number| {
            assert_eq!(number, count);
            count += 1;
            if number == last { Err("finish") } else { Ok(()) }
        },
    );
    (count, result)
}

#[test]
fn posts_are_finished_in_order_up_to_the_first_error() {
    assert_eq!(finished(usize::MAX, usize::MAX), (30_000, Ok(())));
    assert_eq!(finished(20_000, usize::MAX), (20_000, Err("read")));
    assert_eq!(finished(20_000, 9_000), (9_001, Err("finish")));
    assert_eq!(finished(0, 0), (0, Err("read")));
}
