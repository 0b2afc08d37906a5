//! The values of a JSON file, one at a time, whether they stand in a sequence or in one long array.

use serde::de::IgnoredAny;

use super::value::Value;
use crate::read::error::excerpt;
use crate::read::limits::MAX_JSON_DEPTH;
use crate::read::text::{Text, line_length};
use crate::read::{ReadError, ReadSummary, Skipped};

/// What Twitter's archives put before their arrays, followed by a name and `=`.
const ARCHIVE_PREFIXES: [&str; 2] = ["window.YTD.", "Grailbird.data."];
/// The names under which they have public posts. Others hold messages, likes or deleted tweets.
const ARCHIVE_POSTS: [&str; 4] = ["tweets", "tweet.", "note_tweet.", "community_tweet."];
/// How many lines show whether a file is JSON Lines.
const SAMPLE_LINES: usize = 20;

/// Whether `text` starts as JSON does, and not as a post such as `[video] ...` or `{sigh}`.
pub(in crate::read) fn starts(text: &str) -> bool {
    let mut rest = text.trim_start();
    while is_comment(rest) {
        rest = rest[line_length(rest, true)..].trim_start();
    }
    let mut marks = rest.chars().filter(|c| !c.is_whitespace());
    match (marks.next(), marks.next()) {
        // A single quote is a Python `dict`, which is better refused than read as text.
        (Some('{'), Some('"' | '\'' | '}')) | (Some('['), Some('{' | '"')) => true,
        (Some('['), Some('[')) => marks.next().is_none_or(|c| !c.is_alphabetic()),
        (Some('['), Some(']')) => marks.next().is_none(),
        _ => archive_name(rest).is_some() || is_mostly_objects(rest),
    }
}

/// Whether `text` is JSON Lines under a title or a cut line. Read as plain text, its keys would become words.
fn is_mostly_objects(text: &str) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_LINES);
    let objects = lines.clone().filter(|line| line.starts_with("{\"") && line.ends_with('}')).count();
    2 * objects > lines.count()
}

fn archive_name(text: &str) -> Option<&str> {
    ARCHIVE_PREFIXES.iter().find_map(|prefix| text.strip_prefix(prefix))
}

fn is_comment(text: &str) -> bool {
    ["#", "//", "```"].iter().any(|mark| text.starts_with(mark))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Top,
    InArray,
    /// Among the outbox's own keys.
    InOutbox,
    InOutboxArray,
}

pub(super) struct Stream<'a> {
    text: Text<'a>,
    place: Place,
    /// The length of the value last returned, which is still at the start of the pending text.
    lent: usize,
    /// Whether the values are of a part of an archive that is not public.
    pub is_private: bool,
}

impl<'a> Stream<'a> {
    pub fn new(mut text: Text<'a>) -> Self {
        let start = outbox_items(text.pending());
        text.consume(start.unwrap_or(0));
        Self { text, place: start.map_or(Place::Top, |_| Place::InOutboxArray), lent: 0, is_private: false }
    }

    /// The value that [`advance`](Self::advance) reached, and the number of its first line.
    pub fn value(&self) -> (Value<'_>, u64) {
        (Value(&self.text.pending()[..self.lent]), self.text.line())
    }

    /// Whether no more has come yet.
    pub fn is_drained(&self) -> bool {
        self.text.pending()[self.lent..].trim_start().is_empty()
    }

    /// Moves to the next value, if there is one.
    pub fn advance(&mut self, summary: &mut ReadSummary) -> Result<bool, ReadError> {
        self.text.consume(std::mem::take(&mut self.lent));
        let mut follows_items_key = false;
        loop {
            let pending = self.text.pending();
            let rest =
                pending.trim_start_matches(|c: char| c.is_whitespace() || ",;:\u{feff}\u{1e}".contains(c));
            self.text.consume(pending.len() - rest.len());
            let rest = self.text.pending();
            if rest.len() < 64 && !rest.contains('\n') && !self.text.at_end() {
                self.text.grow()?;
                continue;
            }
            self.place = match (self.place, rest.bytes().next()) {
                (Place::Top, None) => return Ok(false),
                (_, None) => return Err(self.damaged("the file ends before its array does")),
                (Place::Top, Some(b'[')) => Place::InArray,
                (Place::InArray, Some(b']')) | (Place::InOutbox, Some(b'}')) => Place::Top,
                // Mastodon has written the key twice, the first time with no items.
                (Place::InOutbox, Some(b'[')) if follows_items_key => Place::InOutboxArray,
                (Place::InOutboxArray, Some(b']')) => Place::InOutbox,
                _ if is_comment(rest) => {
                    self.text.skip_line()?;
                    summary.skip(Skipped::Title, 1);
                    continue;
                }
                (Place::Top, _) if let Some(name) = archive_name(rest) => {
                    self.is_private = !ARCHIVE_POSTS.iter().any(|posts| name.starts_with(posts));
                    match rest.find('=') {
                        Some(end) => self.text.consume(end + 1),
                        None if self.text.at_end() => return Err(self.damaged("the archive has no array")),
                        None => self.text.grow()?,
                    }
                    continue;
                }
                (Place::InOutbox, _) => {
                    let length = self.value_length()?;
                    follows_items_key = &self.text.pending()[..length] == "\"orderedItems\"";
                    self.text.consume(length);
                    continue;
                }
                _ => {
                    self.lent = self.value_length()?;
                    return Ok(true);
                }
            };
            self.text.consume(1);
        }
    }

    /// The length of the value that starts the pending text.
    fn value_length(&mut self) -> Result<usize, ReadError> {
        loop {
            let pending = self.text.pending();
            let parsed = first_value(pending);
            let reaches_end =
                parsed.as_ref().map_or_else(serde_json::Error::is_eof, |&end| end == pending.len());
            let seen = parsed.as_ref().map_or_else(|error| error_offset(pending, error), |&length| length);
            if is_too_deep(&pending[..seen]) {
                return Err(ReadError::TooDeep { line: self.text.line() });
            }
            match parsed {
                _ if reaches_end && !self.text.at_end() => self.text.grow()?,
                Ok(length) => return Ok(length),
                Err(error) => return Err(self.invalid(&error)?),
            }
        }
    }

    /// In JSON Lines a broken value is one bad row, which is passed. Elsewhere nothing says where the next starts.
    fn invalid(&mut self, error: &serde_json::Error) -> Result<ReadError, ReadError> {
        let (pending, line) = (self.text.pending(), self.text.line());
        let mut fault = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
        if !error.is_eof() {
            let last_read = pending.floor_char_boundary(error_offset(pending, error).saturating_sub(1));
            fault += &format!(", at {}", excerpt(&pending[last_read..]));
        }
        if self.place != Place::Top || pending[..line_length(pending, true)].trim() == "{" {
            let line = line + error.line().saturating_sub(1) as u64;
            return Ok(ReadError::Damaged { format: "JSON", cause: format!("line {line}: {fault}") });
        }
        self.text.skip_line()?;
        Ok(ReadError::BadRow { line, cause: format!("not valid JSON ({fault})") })
    }

    fn damaged(&self, fault: &str) -> ReadError {
        ReadError::Damaged { format: "JSON", cause: format!("line {}: {fault}", self.text.line()) }
    }
}

/// The length of the value that starts `text`.
fn first_value(text: &str) -> serde_json::Result<usize> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next().transpose()?;
    Ok(values.byte_offset())
}

/// How much of `text` had been read at `error`.
fn error_offset(text: &str, error: &serde_json::Error) -> usize {
    let lines_before: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    text.floor_char_boundary(lines_before + error.column())
}

/// Where the items start, if `sample` is the start of a Mastodon outbox or of a Telegram chat. Each is one
/// object, and often too large to hold.
fn outbox_items(sample: &str) -> Option<usize> {
    let mut rest = sample.trim_start().strip_prefix('{')?;
    let mut has_type = false;
    loop {
        let (key, after) = rest.split_at(first_value(rest).ok()?);
        let value = after.trim_start().strip_prefix(':')?.trim_start();
        has_type |= key.trim() == "\"type\"";
        let is_chat = has_type && key.trim() == "\"messages\"" && first_value(value).is_err();
        if key.trim() == "\"orderedItems\"" || is_chat {
            return Some(sample.len() - value.strip_prefix('[')?.len());
        }
        rest = value[first_value(value).ok()?..].trim_start().strip_prefix(',')?;
    }
}

fn is_too_deep(json: &str) -> bool {
    if memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(MAX_JSON_DEPTH).is_none() {
        return false;
    }
    let (mut depth, mut in_string, mut bytes) = (0_usize, false, json.bytes());
    while depth <= MAX_JSON_DEPTH {
        match bytes.next() {
            None => return false,
            Some(b'\\') => _ = bytes.next(),
            Some(b'"') => in_string = !in_string,
            Some(b'[' | b'{') if !in_string => depth += 1,
            Some(b']' | b'}') if !in_string => depth = depth.saturating_sub(1),
            Some(_) => {}
        }
    }
    true
}
