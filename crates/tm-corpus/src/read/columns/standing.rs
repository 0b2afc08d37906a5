//! Whether a row is a public post, or else why it is left out.

use super::Cells;
use super::header::Header;
use crate::read::Skipped;

/// The columns that tell.
pub(super) struct Standing {
    /// They say who may see the post. `None` if nothing does, or if private posts are wanted too.
    audience: Option<Vec<usize>>,
    /// They say whether the row is a boost, a like or the like.
    types: Vec<usize>,
    reblogs: Vec<usize>,
}

impl Standing {
    pub fn new(header: &Header, include_private: bool) -> Self {
        let has = |names: &[&str]| !header.around(names).is_empty();
        let (has_content, has_actor) = (has(&["content", "objectcontent"]), has(&["actor", "attributedto"]));
        // Elsewhere than in ActivityPub, `to` is whom a public reply answers.
        let addressees = ["to", "to0"].into_iter().filter(|_| has_content || has_actor);
        let addressees: Vec<_> = addressees.flat_map(|name| header.own(name)).collect();
        let types =
            header.around(if has_actor || !addressees.is_empty() { &["type"] } else { &["reasontype"] });
        let audience = [header.own("visibility"), addressees].concat();
        // A note that is addressed to nobody is not public either.
        let is_note = has_content && has(&["attributedto"]) || has_actor && has(&["objectcontent"]);
        let is_addressed = !audience.is_empty() || is_note;
        let reblogs = header.around(if is_addressed {
            &["reblog", "reblogid", "reblogcontent"]
        } else {
            &["reblogid"]
        });
        Self { audience: (is_addressed && !include_private).then_some(audience), types, reblogs }
    }

    #[inline(always)]
    pub fn of<'a>(&self, row: &impl Cells<'a>) -> Option<Skipped> {
        let is_reblog =
            row.first(&self.reblogs).is_some_and(|cell| !cell.eq_ignore_ascii_case("false") && cell != "0");
        let is_private = self.audience.as_ref().is_some_and(|audience| {
            let mut cells = audience.iter().filter_map(|&at| row.first(&[at])).peekable();
            cells.peek().is_none() || cells.any(|cell| !is_public(&cell))
        });
        let by_type = self.types.iter().find_map(|&at| activity(&row(at)));
        by_type.or(is_reblog.then_some(Skipped::Repost)).or(is_private.then_some(Skipped::Private))
    }

    #[cfg(feature = "parquet")]
    pub fn in_use(&self) -> impl Iterator<Item = &usize> {
        self.audience.iter().flatten().chain(&self.types).chain(&self.reblogs)
    }
}

/// Whether a visibility is public, or a list of addressees has everyone in it (ActivityPub, section 5.6). An
/// unlisted post has everyone in `cc` only: its author chose to keep it out of public timelines.
fn is_public(cell: &str) -> bool {
    const EVERYONE: [&str; 3] = ["https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"];
    let mut addressees = cell.split([',', ';', '|', ' ', '"', '\'', '[', ']']);
    addressees
        .any(|to| EVERYONE.iter().any(|everyone| everyone.eq_ignore_ascii_case(&to.replace("\\/", "/"))))
}

/// Why an ActivityPub activity, an item of a Bluesky feed or a Telegram message of this type is no post.
fn activity(kind: &str) -> Option<Skipped> {
    match kind {
        "Announce" | "app.bsky.feed.defs#reasonRepost" => Some(Skipped::Repost),
        "Accept" | "Add" | "Block" | "Delete" | "Flag" | "Follow" | "Like" | "Move" | "Reject" | "Remove"
        | "Undo" | "Update" | "service" => Some(Skipped::NotAPost),
        _ => None,
    }
}
