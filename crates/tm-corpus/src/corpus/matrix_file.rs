//! Document-term matrices in UCI bag-of-words and Matrix Market files.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::{Corpus, CorpusError};
use crate::read::{decompressed, excerpt};
use crate::{ReadError, Vocabulary};

// A few bytes can declare any size, so these bound the memory that a small file can ask for.
const MAX_DOCUMENTS: u64 = 1 << 25;
const MAX_WORDS: u64 = 1 << 24;
const FREE_TOKENS: u64 = 1 << 26;
const TOKENS_AN_ENTRY: u64 = 100;
const MAX_LINE_BYTES: usize = 1 << 16;

/// Corpora from files of counts, which may be compressed as files of posts may. They are as [`from_ids`](Self::from_ids) makes them.
///
/// Both formats count from 1, so a file's word `n` has the id `n − 1`. Its name is line `n` of the `vocabulary` file,
/// which may have more words than the matrix, or else the number `n`.
impl Corpus {
    /// Reads a UCI `docword` file: a line each for the numbers of documents, words and entries, and then a document,
    /// a word and a count on each line.
    ///
    /// # Errors
    /// If a file cannot be read or breaks its format; if it declares more than 2²⁵ documents or 2²⁴ words; or if it
    /// has more tokens than 2²⁶ and 100 for each entry, or a line over 64 KiB.
    pub fn from_uci(docword: impl AsRef<Path>, vocabulary: Option<&Path>) -> Result<Self, CorpusError> {
        let mut lines = Lines::open(docword.as_ref())?;
        let documents =
            lines.parse("the number of documents", |[field]| number_of("documents", field, MAX_DOCUMENTS))?;
        let words = lines.parse("the number of words", |[field]| number_of("words", field, MAX_WORDS))?;
        let entries =
            lines.parse("the number of entries", |[field]| number_of("entries", field, u64::MAX))?;
        let mut matrix = Matrix { documents, words, ..Matrix::default() };
        matrix.read_triplets(&mut lines, entries)?;
        matrix.finish(lines, vocabulary)
    }

    /// Reads a Matrix Market file whose rows are documents and whose columns are words, as gensim's are. It may be
    /// sparse or dense, general or symmetric, and hold whole numbers or a pattern.
    ///
    /// # Errors
    /// As [`from_uci`](Self::from_uci).
    pub fn from_matrix_market(
        path: impl AsRef<Path>,
        vocabulary: Option<&Path>,
    ) -> Result<Self, CorpusError> {
        let mut lines = Lines::open(path.as_ref())?;
        let (layout, is_symmetric) = lines.parse("`%%MatrixMarket matrix` and three words", banner)?;
        lines.has_comments = true;
        let sized = |rows: &str, columns: &str| {
            let documents = number_of("documents", rows, MAX_DOCUMENTS)?;
            let words = number_of("words", columns, MAX_WORDS)?;
            if is_symmetric && documents != words {
                return Err("a symmetric matrix must be square".to_owned());
            }
            Ok(Matrix { documents, words, is_symmetric, ..Matrix::default() })
        };
        if layout == Layout::Array {
            let mut matrix =
                lines.parse("the numbers of rows and columns", |[rows, columns]| sized(rows, columns))?;
            matrix.read_array(&mut lines)?;
            return matrix.finish(lines, vocabulary);
        }
        let (mut matrix, entries) = lines
            .parse("the numbers of rows, columns and entries", |[rows, columns, entries]| {
                Ok((sized(rows, columns)?, number_of("entries", entries, u64::MAX)?))
            })?;
        if layout == Layout::Pattern {
            matrix.read_pattern(&mut lines, entries)?;
        } else {
            matrix.read_triplets(&mut lines, entries)?;
        }
        matrix.finish(lines, vocabulary)
    }
}

/// What a Matrix Market file has on each line.
#[derive(PartialEq)]
enum Layout {
    Triplets,
    Pattern,
    Array,
}

/// The layout, and whether the matrix is symmetric.
fn banner(fields: [&str; 5]) -> Result<(Layout, bool), String> {
    let fields = fields.map(str::to_ascii_lowercase);
    let ["%%matrixmarket", "matrix", format, field, symmetry] = fields.each_ref().map(String::as_str) else {
        return Err("a Matrix Market file starts with `%%MatrixMarket matrix`".into());
    };
    // SciPy writes `unsigned-integer`, and calls any matrix symmetric that happens to be.
    let is_number = matches!(field, "integer" | "unsigned-integer" | "real" | "double");
    let layout = match format {
        "coordinate" if field == "pattern" => Layout::Pattern,
        "coordinate" if is_number => Layout::Triplets,
        "array" if is_number => Layout::Array,
        _ => return Err(format!("`{format} {field}` is no matrix of counts")),
    };
    match symmetry {
        "general" | "symmetric" => Ok((layout, symmetry == "symmetric")),
        _ => Err(format!("a matrix of counts is general or symmetric, not `{symmetry}`")),
    }
}

#[derive(Default)]
struct Matrix {
    documents: u64,
    words: u64,
    /// Whether the file has only the lower triangle.
    is_symmetric: bool,
    entries: Vec<(u32, u32, u32)>,
    tokens: u64,
}

impl Matrix {
    fn read_triplets(&mut self, lines: &mut Lines, entries: u64) -> Result<(), CorpusError> {
        (0..entries).try_for_each(|_| {
            lines.parse("a document, a word and a count", |[row, column, count]| {
                self.add(self.cell(row, column)?, count)
            })
        })
    }

    fn read_pattern(&mut self, lines: &mut Lines, entries: u64) -> Result<(), CorpusError> {
        (0..entries).try_for_each(|_| {
            lines.parse("a document and a word", |[row, column]| self.add(self.cell(row, column)?, "1"))
        })
    }

    /// An array goes column by column.
    fn read_array(&mut self, lines: &mut Lines) -> Result<(), CorpusError> {
        for word in 0..self.words as u32 {
            for document in if self.is_symmetric { word } else { 0 }..self.documents as u32 {
                lines.parse("a count", |[count]| self.add((document, word), count))?;
            }
        }
        Ok(())
    }

    fn cell(&self, row: &str, column: &str) -> Result<(u32, u32), String> {
        let index = |what, field: &str, size| match field.parse::<u64>() {
            Ok(number @ 1..) if number <= size => Ok(number as u32 - 1),
            _ => Err(format!("the {what} must be from 1 to {size}, not {}", excerpt(field))),
        };
        let (document, word) = (index("document", row, self.documents)?, index("word", column, self.words)?);
        if self.is_symmetric && word > document {
            return Err("a symmetric matrix has no entries above its diagonal".into());
        }
        Ok((document, word))
    }

    fn add(&mut self, (document, word): (u32, u32), count: &str) -> Result<(), String> {
        let most = Corpus::MAX_POST_TOKENS as f64;
        let count = match count.parse::<f64>() {
            Ok(0.0) => return Ok(()),
            Ok(count) if count.fract() == 0.0 && (1.0..=most).contains(&count) => count as u32,
            _ => {
                return Err(format!(
                    "a count must be a whole number from 0 to {most}, not {}",
                    excerpt(count)
                ));
            }
        };
        let mirrored = (self.is_symmetric && word != document).then_some((word, document, count));
        for entry in [(document, word, count)].into_iter().chain(mirrored) {
            self.entries.push(entry);
            self.tokens += u64::from(count);
        }
        if self.tokens > FREE_TOKENS + TOKENS_AN_ENTRY * self.entries.len() as u64 {
            return Err(format!(
                "the counts pass the limit of {FREE_TOKENS} and {TOKENS_AN_ENTRY} for each entry"
            ));
        }
        Ok(())
    }

    fn finish(self, mut lines: Lines, vocabulary: Option<&Path>) -> Result<Corpus, CorpusError> {
        if lines.advance()? {
            return Err(lines.error("there are more entries than the header says"));
        }
        let documents = self.documents as usize;
        let corpus = match vocabulary {
            Some(path) => Corpus::from_triplets(documents, self.entries, names(path, self.words)?.iter()),
            None => Corpus::from_triplets(documents, self.entries, 1..=self.words),
        };
        corpus.map_err(|error| error.in_file(lines.path))
    }
}

/// Reads a word from each line, `at_least` of them.
fn names(path: &Path, at_least: u64) -> Result<Vocabulary, CorpusError> {
    let (mut lines, mut names) = (Lines::open(path)?, Vocabulary::new());
    while lines.advance()? {
        let expected = names.len() as u64 + 1;
        let first = u64::from(names.intern(lines.text())) + 1;
        if lines.number != expected {
            return Err(Lines { number: expected, ..lines }.error("a word is missing: the line is blank"));
        } else if first != expected {
            return Err(lines.error(format!("{} is on line {first} too", excerpt(lines.text()))));
        } else if expected > MAX_WORDS {
            return Err(lines.error(format!("there are more words than the limit of {MAX_WORDS}")));
        }
    }
    if (names.len() as u64) < at_least {
        return Err(
            lines.error(format!("the file ends after {} of the matrix's {at_least} words", names.len()))
        );
    }
    Ok(names)
}

fn number_of(things: &str, field: &str, limit: u64) -> Result<u64, String> {
    match field.parse() {
        Ok(number) if number <= limit => Ok(number),
        Ok(number) => Err(format!("{number} {things} are over the limit of {limit}")),
        Err(_) => Err(format!("expected the number of {things}, found {}", excerpt(field))),
    }
}

fn unreadable(path: &Path, error: ReadError) -> CorpusError {
    CorpusError::Source(error.into()).in_file(path)
}

/// The lines of a file that are neither blank nor comments.
struct Lines<'a> {
    path: &'a Path,
    source: Box<dyn BufRead>,
    has_comments: bool,
    line: String,
    /// The line's number, from 1.
    number: u64,
}

impl<'a> Lines<'a> {
    fn open(path: &'a Path) -> Result<Self, CorpusError> {
        let bytes = decompressed(path).map_err(|error| unreadable(path, error))?;
        let source = Box::new(BufReader::new(bytes));
        Ok(Self { path, source, has_comments: false, line: String::new(), number: 0 })
    }

    fn text(&self) -> &str {
        self.line.trim_start_matches('\u{FEFF}').trim_ascii()
    }

    /// Moves to the next line, and says whether there is one.
    fn advance(&mut self) -> Result<bool, CorpusError> {
        loop {
            let mut bytes = std::mem::take(&mut self.line).into_bytes();
            bytes.clear();
            self.number += 1;
            match self.source.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes) {
                Ok(0) => return Ok(false),
                Ok(..=MAX_LINE_BYTES) => {}
                Ok(_) => return Err(self.error("the line is over the limit of 64 KiB")),
                Err(error) => return Err(unreadable(self.path, error.into())),
            }
            if !(self.has_comments && bytes.starts_with(b"%")) {
                self.line = String::from_utf8(bytes).map_err(|_| self.error("the line is not UTF-8"))?;
            }
            if !self.text().is_empty() {
                return Ok(true);
            }
        }
    }

    /// What `parse` makes of the next line, which must have the `N` fields that are `expected`.
    fn parse<T, const N: usize>(
        &mut self,
        expected: &str,
        parse: impl FnOnce([&str; N]) -> Result<T, String>,
    ) -> Result<T, CorpusError> {
        if !self.advance()? {
            return Err(self.error(format!("expected {expected}, but the file ends")));
        }
        let mut rest = self.text().split_ascii_whitespace();
        let fields = std::array::from_fn(|_| rest.next().unwrap_or_default());
        if fields.contains(&"") || rest.next().is_some() {
            return Err(self.error(format!("expected {expected}, found {}", excerpt(self.text()))));
        }
        parse(fields).map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: impl Into<String>) -> CorpusError {
        CorpusError::Malformed { path: self.path.into(), line: self.number, cause: cause.into() }
    }
}
