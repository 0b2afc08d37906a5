//! What the fuzz targets share.

use tm_corpus::{Post, ReadError, ReadOptions, Reader};

/// Reads `file`, and checks what must hold of any input: the summary agrees with the posts, and an error is safe to
/// print.
pub fn read(file: &[u8], options: &ReadOptions) -> Result<Vec<Post>, ReadError> {
    let posts = Reader::new(file, options).and_then(|mut reader| {
        let posts = reader.by_ref().collect::<Result<Vec<_>, _>>()?;
        assert_eq!(reader.summary().posts, posts.len() as u64);
        Ok(posts)
    });
    match &posts {
        Ok(posts) => {
            let extras = options.extra.len() + options.optional.len();
            assert!(posts.iter().all(|post| !post.id.is_empty() && post.extra.len() == extras));
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
    posts
}
