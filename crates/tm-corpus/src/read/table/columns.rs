//! Which cells of a row make the post.

use crate::Post;
use crate::read::names::{Role, SHORT_TEXT, VISIBILITY, is_missing, is_private, position_of, usual_columns};
use crate::read::{Column, ReadError, ReadOptions, Record};

/// The positions, from 0, of the columns in use.
pub(in crate::read) struct Columns {
    /// In the order of [`Role::ALL`].
    roles: [Option<usize>; 4],
    extra: Vec<Option<usize>>,
    /// Where the text is when its own cell has none.
    short_text: Option<usize>,
    /// `None` if private posts are wanted too.
    visibility: Option<usize>,
    /// What the summary shows.
    pub described: Vec<(&'static str, Column)>,
}

impl Columns {
    /// Finds the columns of the table that starts with `first_row`. `is_numeric` tells a column of numbers.
    pub fn new(
        first_row: &[String],
        is_header: bool,
        is_numeric: impl Fn(usize) -> bool,
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        let header = if is_header { first_row } else { &[] };
        let names = header.iter().map(String::as_str);
        let find = |column: &Column| match column {
            Column::Name(name) => position_of(name, names.clone()),
            Column::Number(number) => number.checked_sub(1).filter(|&position| position < first_row.len()),
        };
        let require = |column: &Column| {
            find(column)
                .ok_or_else(|| ReadError::NoColumn { column: column.clone(), found: first_row.to_vec() })
        };

        let mut roles = usual_columns(names.clone(), is_numeric);
        for (role, position) in Role::ALL.into_iter().zip(&mut roles) {
            let chosen = role.chosen(options).map(require).transpose()?;
            *position = chosen.or(*position).filter(|_| role.is_wanted(options));
        }
        let text = &mut roles[Role::Text as usize];
        if text.is_none() && first_row.len() != 1 {
            return Err(ReadError::NoTextColumn { found: first_row.to_vec() });
        }
        let text = *text.get_or_insert(0);
        let short_text =
            position_of(SHORT_TEXT, names.clone()).filter(|&at| at != text && options.text.is_none());
        let visibility = position_of(VISIBILITY, names.clone()).filter(|_| !options.include_private);

        let mut extra: Vec<_> =
            options.extra.iter().map(|column| require(column).map(Some)).collect::<Result<_, _>>()?;
        extra.extend(options.optional.iter().map(find));
        let describe = |position: usize| {
            header.get(position).cloned().map_or(Column::Number(position + 1), Column::Name)
        };
        let described =
            Role::ALL.into_iter().zip(roles).filter_map(|(role, at)| Some((role.name(), describe(at?))));
        Ok(Self { roles, extra, short_text, visibility, described: described.collect() })
    }

    /// The positions of all columns in use.
    #[cfg(feature = "parquet")]
    pub fn in_use(&self) -> impl Iterator<Item = usize> {
        self.roles.iter().chain(&self.extra).chain([&self.short_text, &self.visibility]).flatten().copied()
    }

    /// The record in the row whose cells `cell` gives.
    pub fn record(&self, line: u64, cell: impl Fn(usize) -> String) -> Record {
        let cell = |position: Option<usize>| position.map(&cell).unwrap_or_default();
        let [mut text, author, id, time] = self.roles.map(cell);
        if self.short_text.is_some() && is_missing(&text) {
            text = cell(self.short_text);
        }
        let is_private = is_private(&cell(self.visibility));
        let author = Some(author).filter(|author| !author.is_empty());
        let extra = self.extra.iter().copied().map(cell).collect();
        Record { post: Post { id, author, text, time: None, extra }, time, line, is_private }
    }
}
