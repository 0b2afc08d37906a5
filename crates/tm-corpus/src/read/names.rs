//! The usual names of columns, as [`fold`] leaves them. In each list the most telling comes first.

#[rustfmt::skip]
pub(super) const TEXTS: [&str; 28] = [
    "fulltext", "text", "tweettext", "texttweet", "posttext", "statustext", "sentimenttext", "rawcontent",
    "tweetcontent", "postcontent", "content", "originaltweet", "tweet", "selftext", "body", "message", "post",
    "texts", "tweets", "posts", "comment", "commenttext", "caption", "review", "reviewtext", "sentence", "document",
    "textoriginal",
];
/// Where a tweet of more than 140 characters has all of its text in version 1.1, and one of more than 280 in 2.
pub(super) const LONG_TEXTS: [&str; 2] = ["extendedtweetfulltext", "notetweettext"];
pub(super) const IDS: [&str; 7] = ["idstr", "tweetid", "postid", "statusid", "id", "uri", "notetweetid"];
#[rustfmt::skip]
pub(super) const TIMES: [&str; 15] = [
    "createdat", "tweetcreatedat", "tweetcreated", "createdutc", "postedat", "publishedat", "published",
    "timestamp", "datetime", "date", "created", "tweettime", "time", "takenat", "createtime",
];

/// What stands for the author: a column, or an object with [`ACCOUNT_NAMES`] and [`ACCOUNT_IDS`] in it.
pub(super) const PERSONS: [&str; 6] = ["author", "user", "fromuser", "account", "attributedto", "actor"];
/// Mastodon's `username` lacks the server, so `acct` is before it.
pub(super) const ACCOUNT_NAMES: [&str; 5] = ["acct", "screenname", "username", "handle", "uniqueid"];
pub(super) const ACCOUNT_IDS: [&str; 3] = ["did", "idstr", "id"];

/// The objects that hold a post, or the text of one.
#[rustfmt::skip]
pub(super) const ENVELOPES: [&str; 17] = [
    "data", "tweet", "post", "status", "toot", "object", "commit", "record", "value", "notetweet", "extendedtweet",
    "core", "legacy", "caption", "content", "message", "source",
];

/// Whether a cell is empty, or what R, pandas or a spreadsheet writes for no value.
#[inline]
pub fn is_missing(cell: &str) -> bool {
    const MISSING: [&str; 8] = ["", "NA", "N/A", "#N/A", "NaN", "NaT", "null", "None"];
    cell.len() <= 4 && MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell))
}

/// The letters and digits of a name in lower case, so that `Created At` equals `created_at`.
pub(super) fn fold(name: &str) -> String {
    let mut folded = name.to_lowercase();
    folded.retain(char::is_alphanumeric);
    folded
}

/// How deep in envelopes a usual name for text lies, and its place in [`TEXTS`].
pub(super) fn text_rank(name: &str) -> Option<(usize, usize)> {
    let rank = |name: &str| TEXTS.iter().position(|usual| *usual == name);
    let mut path: Vec<_> = name.split(['.', '/']).map(fold).collect();
    let last = path.pop()?;
    match path.iter().all(|outer| ENVELOPES.contains(&&**outer)) {
        // An API's response often has a `message` of its own beside its `data`.
        true => Some((path.iter().filter(|outer| *outer != "data").count(), rank(&last)?)),
        false => Some((0, rank(&fold(name))?)),
    }
}

/// How many of author, id and time have a usual name among `names`.
pub(super) fn other_roles(names: &[String]) -> usize {
    let names: Vec<_> = names.iter().map(|name| fold(name)).collect();
    let is_author = |name: &str| {
        let mut rests = PERSONS.iter().filter_map(|person| name.strip_prefix(person));
        ACCOUNT_NAMES.contains(&name)
            || rests.any(|rest| ["", "id", "name"].contains(&rest) || ACCOUNT_NAMES.contains(&rest))
    };
    let has = |usual: &[&str]| usize::from(names.iter().any(|name| usual.contains(&&**name)));
    usize::from(names.iter().any(|name| is_author(name))) + has(&IDS) + has(&TIMES)
}

/// The position of `wanted` among `names`: spelt exactly so, in any case and punctuation, or inside envelopes.
pub(super) fn position_of(wanted: &str, names: &[String]) -> Option<usize> {
    let folded = Some(fold(wanted)).filter(|folded| !folded.is_empty());
    let depth = |name: &String| {
        let paths = std::iter::successors(Some(&**name), |path| {
            path.split_once('.').filter(|(outer, _)| ENVELOPES.contains(&&*fold(outer))).map(|(_, rest)| rest)
        });
        paths.take(8).position(|path| Some(fold(path)) == folded)
    };
    let nearest = || names.iter().enumerate().filter_map(|(at, name)| Some((depth(name)?, at))).min();
    names.iter().position(|name| name == wanted).or_else(|| Some(nearest()?.1))
}
