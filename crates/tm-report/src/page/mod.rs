//! The HTML page: a frame, a style sheet, the answers as JSON, and scripts that draw them.
//!
//! Users' text reaches the page only through [`data`], which hides names, and the scripts only ever set it as text.

mod data;
mod escape;
mod figures;
mod map;
pub(crate) mod privacy;

use std::io;
use std::path::Path;

use tm_models::file::{Kind, Reservation};

use crate::{Error, Report};
use data::Data;

pub(crate) const MAX_PERIODS: usize = 2_000;

/// A page is known by its head, which no page written by hand has. Saved pages are replaced only while that stays.
const PAGE: Kind<'_> = Kind { name: "page", start: include_bytes!("assets/head.html") };

const SCRIPT: &str = concat!(
    include_str!("assets/data.js"),
    include_str!("assets/parts.js"),
    include_str!("assets/saving.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/map.js"),
    include_str!("assets/overview.js"),
    include_str!("assets/topic.js"),
    include_str!("assets/search.js"),
    include_str!("assets/list.js"),
    include_str!("assets/main.js"),
);

/// What a page shows. The default is safe to share: it has no author's account name, no mention and no link.
///
/// ```
/// # use tm_corpus::{Corpus, Post, sample};
/// # let model = tm_models::Mtm::params(9).fit(&Corpus::from_texts(sample::generate(1_000, 1))?)?;
/// use tm_report::{PageOptions, Report};
///
/// let report = Report::builder(&model).read([Post::from("espresso at the cafe").by("jane_doe")])?;
/// let options = PageOptions::default().title("Coffee");
/// assert!(!report.page(&options)?.contains("jane_doe"));
/// assert!(report.page(&options.names(true))?.contains("jane_doe"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct PageOptions {
    title: String,
    names: bool,
    examples: bool,
    group_column: Option<String>,
}

impl Default for PageOptions {
    fn default() -> Self {
        Self { title: "Topic report".into(), names: false, examples: true, group_column: None }
    }
}

impl PageOptions {
    /// Its heading. The default is "Topic report".
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// What the groups are, such as "party".
    pub fn group_column(self, name: impl Into<String>) -> Self {
        Self { group_column: Some(name.into()), ..self }
    }

    /// Whether to show authors' account names, mentions and links. Off by default.
    pub fn names(self, names: bool) -> Self {
        Self { names, ..self }
    }

    /// Whether to show typical and random posts. On by default. Anyone can search the web for a public post's text.
    pub fn examples(self, examples: bool) -> Self {
        Self { examples, ..self }
    }
}

impl Report<'_> {
    /// The report as one HTML page that needs no network.
    ///
    /// # Errors
    ///
    /// The period that was chosen gives more than 2,000.
    pub fn page(&self, options: &PageOptions) -> Result<String, Error> {
        let data = Data::new(self, options)?;
        let plain_list: String = data
            .labels()
            .map(|(topic, label)| format!("<li value={topic}>{}</li>", escape::html(label)))
            .collect();
        Ok(format!(
            concat!(include_str!("assets/head.html"), include_str!("assets/frame.html")),
            title = escape::html(&options.title),
            style = include_str!("assets/style.css"),
            plain_list = plain_list,
            data = escape::json(&data)?,
            script = SCRIPT,
        ))
    }

    /// Writes the [`page`](Self::page) to a file. If that fails, an older page there stays whole.
    ///
    /// # Errors
    ///
    /// There is no page, or the file cannot be written, or holds something that is not such a page.
    pub fn save_page(&self, path: impl AsRef<Path>, options: &PageOptions) -> Result<(), Error> {
        let (path, page) = (path.as_ref(), self.page(options)?);
        PAGE.save(path, |file| file.write_all(page.as_bytes())).map_err(|error| at(path, &error))
    }

    /// Makes sure, before the work, that [`save_page`](Self::save_page) could write to `path`, and keeps others from
    /// reserving the file there.
    ///
    /// # Errors
    ///
    /// The file cannot be written, holds something that is not such a page, or is reserved already.
    pub fn reserve_page(path: impl AsRef<Path>) -> Result<Reservation, Error> {
        PAGE.reserve(path.as_ref()).map_err(|error| at(path.as_ref(), &error))
    }
}

fn at(path: &Path, error: &io::Error) -> Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}
