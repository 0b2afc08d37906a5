//! A post's whole row, for writing it out again with more columns.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

use super::value::Value;
use crate::Post;

/// An object that lies deeper stays one cell.
const MAX_DEPTH: usize = 4;

/// Every column of the row that a post came from. It serialises as a JSON object, in which a table's cells are strings
/// and the values of a JSON file are as they were written.
///
/// ```
/// use tm_corpus::{ReadOptions, Reader, Row};
///
/// let file = r#"{"text": "rain", "user": {"id": 7}}"#;
/// let options = ReadOptions { whole_rows: true, ..ReadOptions::default() };
/// let post = Reader::new(file.as_bytes(), &options)?.next().unwrap()?;
/// let mut row = Row::of(&post);
/// row.push("topic", 3)?;
/// assert_eq!(row.cells(), [("text".into(), "rain".into()), ("user.id".into(), "7".into()), ("topic".into(), "3".into())]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row<'a> {
    /// Each value is JSON.
    columns: Vec<(String, Cow<'a, str>)>,
    names: HashSet<String>,
}

impl<'a> Row<'a> {
    /// The row of a post that was read with [`whole_rows`](crate::ReadOptions::whole_rows).
    pub fn of(post: &'a Post) -> Self {
        let (object, mut row) =
            (post.extra.last().and_then(|source| Value(source).object()), Self::default());
        object.unwrap_or_default().0.into_iter().for_each(|(name, value)| row.add(&name, value.0.into()));
        row
    }

    /// Adds a column. If its name is taken, it gets a number, as in `topic_2`.
    ///
    /// # Errors
    /// If `value` cannot be written as JSON.
    pub fn push(&mut self, name: &str, value: impl Serialize) -> std::io::Result<()> {
        self.add(name, serde_json::to_string(&value)?.into());
        Ok(())
    }

    /// Likewise adds a column for each field of a struct or a map.
    ///
    /// # Errors
    /// If `fields` cannot be written as JSON.
    pub fn extend(&mut self, fields: &impl Serialize) -> std::io::Result<()> {
        let source = serde_json::to_string(fields)?;
        let object = Value(&source).object().unwrap_or_default();
        object.0.into_iter().for_each(|(name, value)| self.add(&name, value.0.to_owned().into()));
        Ok(())
    }

    /// Its columns as a table has them: an object's fields have names such as `user.id`, a list is JSON, and null is
    /// empty.
    pub fn cells(&self) -> Vec<(Cow<'_, str>, Cow<'_, str>)> {
        let mut cells = Vec::with_capacity(self.columns.len());
        self.columns.iter().for_each(|(name, value)| flatten(name.into(), Value(value), 0, &mut cells));
        cells
    }

    fn add(&mut self, name: &str, value: Cow<'a, str>) {
        let mut unique = name.to_owned();
        // The second try is the column's own place, so that thousands of equal names take two tries each.
        for number in std::iter::once(2).chain(self.columns.len() + 1..) {
            if self.names.insert(unique.clone()) {
                break;
            }
            unique = format!("{name}_{number}");
        }
        self.columns.push((unique, value));
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let raw = |(name, value): &'_ (String, Cow<'_, str>)| {
            // A line can end only between JSON's tokens.
            Ok((name.clone(), RawValue::from_string(value.replace(['\n', '\r', '\t'], ""))?))
        };
        let columns: Result<Vec<_>, serde_json::Error> = self.columns.iter().map(raw).collect();
        serializer.collect_map(columns.map_err(ser::Error::custom)?)
    }
}

fn flatten<'a>(
    name: Cow<'a, str>,
    value: Value<'a>,
    depth: usize,
    cells: &mut Vec<(Cow<'a, str>, Cow<'a, str>)>,
) {
    match value.object().filter(|_| depth < MAX_DEPTH) {
        Some(object) => object
            .0
            .into_iter()
            .for_each(|(key, inner)| flatten(format!("{name}.{key}").into(), inner, depth + 1, cells)),
        None => cells.push((name, value.text())),
    }
}

/// A table's row as the source of a JSON object.
pub(in crate::read) fn object<'a>(cells: impl Iterator<Item = (&'a str, impl AsRef<str>)>) -> String {
    let string = |text: &str| serde_json::Value::from(text);
    let fields: Vec<_> =
        cells.map(|(name, cell)| format!("{}:{}", string(name), string(cell.as_ref()))).collect();
    format!("{{{}}}", fields.join(","))
}
