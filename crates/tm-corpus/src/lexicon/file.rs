//! Lexicon files: tables of words and scores, plain word lists, and MPQA.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::LexiconError;
use crate::read::cells_of;

/// The largest file that is read. Lexicons of a million entries take under half of it.
pub(super) const MAX_BYTES: u64 = 64 << 20;
/// How many lines decide a table's layout.
const SAMPLE_LINES: usize = 500;
/// How far down a header is looked for.
const TITLE_LINES: usize = 10;
const SCORE_HEADINGS: [&str; 7] = ["score", "value", "weight", "polarity", "sentiment", "valence", "label"];
/// How many columns are searched for the words and the scores.
const MAX_COLUMNS: usize = 64;
/// On a tie the earlier wins, so that the comma of `good;1,5` is a decimal one.
const SEPARATORS: [u8; 5] = *b"\t;| ,";

type Entries = Vec<(String, f32)>;

/// A file's text, from UTF-8 or, after a byte order mark, UTF-16.
pub(super) fn text_of(path: &Path) -> Result<String, LexiconError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|source| LexiconError::Io { path: path.into(), source })?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(LexiconError::TooLarge { path: path.into() });
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed) {
        Some(at) => {
            Err(LexiconError::NotUtf8 { path: path.into(), line: 1 + text[..at].matches('\n').count() })
        }
        None => Ok(text.into_owned()),
    }
}

/// The one file in `folder` whose name starts with `prefix`, in any letter case.
pub(super) fn list_in(folder: &Path, prefix: &str) -> Result<PathBuf, LexiconError> {
    let files = folder.read_dir().map_err(|source| LexiconError::Io { path: folder.into(), source })?;
    let mut named =
        files.flatten().filter(|file| file.file_name().to_string_lossy().to_lowercase().starts_with(prefix));
    match (named.next(), named.next()) {
        (Some(file), None) => Ok(file.path()),
        _ => Err(LexiconError::NoWordLists { path: folder.into() }),
    }
}

/// The words of a list that has one on each line.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    lines(text).map(|(_, line)| line.trim()).filter(|line| !is_comment(line))
}

/// The entries of an MPQA file or of a table.
pub(super) fn entries(text: &str) -> Result<Entries, LexiconError> {
    if lines(text).take(SAMPLE_LINES).any(|(_, line)| mpqa_entry(line).is_some()) {
        return collect(text, None, mpqa_entry);
    }
    let sample: Vec<&str> =
        lines(text).map(|(_, line)| line).filter(|line| !is_comment(line)).take(SAMPLE_LINES).collect();
    let layout = SEPARATORS
        .into_iter()
        .rev()
        .filter_map(|separator| Layout::detect(&sample, separator))
        .max_by_key(|layout| sample.iter().filter_map(|line| layout.entry(line)).count())
        .ok_or(LexiconError::NoScores)?;
    // A title such as `My words, 2024` looks like an entry: only a header below it shows that it is none.
    let header = lines(text).take(TITLE_LINES).find(|(_, line)| layout.is_header(line));
    collect(text, header.map(|(number, _)| number), |line| layout.entry(line))
}

/// Parses every line below the `header` line or, if none is known, from the first entry on.
fn collect(
    text: &str,
    header: Option<usize>,
    parse: impl Fn(&str) -> Option<(String, f32)>,
) -> Result<Entries, LexiconError> {
    let mut entries = Vec::new();
    for (number, line) in lines(text).filter(|&(number, _)| Some(number) > header) {
        match parse(line) {
            Some(entry) => entries.push(entry),
            None if is_comment(line) || (header.is_none() && entries.is_empty()) => {}
            None => {
                return Err(LexiconError::BadLine { line: number, text: line.chars().take(60).collect() });
            }
        }
    }
    Ok(entries)
}

/// The lines that hold more than separators, numbered from 1, whichever way they end.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().flat_map(|line| line.split('\r')))
        .filter(|(_, line)| !line.bytes().all(|byte| SEPARATORS.contains(&byte) || byte == b'"'))
}

/// `# note` and `;; note` are comments; `#awful` and `;)` are entries.
fn is_comment(line: &str) -> bool {
    let rest = line.trim_start_matches(['#', ';']);
    rest.len() < line.len() && (rest.is_empty() || rest.starts_with(' '))
}

/// A line such as `type=strongsubj len=1 word1=abase pos1=verb priorpolarity=negative`.
fn mpqa_entry(line: &str) -> Option<(String, f32)> {
    let field = |name| line.split_whitespace().find_map(|field| field.strip_prefix(name));
    let polarity = field("priorpolarity=").or_else(|| field("mpqapolarity="))?;
    let sign = score(polarity.trim_start_matches("strong").trim_start_matches("weak"))?;
    let strength = if field("type=") == Some("strongsubj") { 2.0 } else { 1.0 };
    Some((field("word1=")?.to_owned(), sign * strength))
}

/// A number, with a decimal point or comma, or the name of a sentiment.
fn score(field: &str) -> Option<f32> {
    match field.to_lowercase().as_str() {
        "positive" | "pos" => Some(1.0),
        "negative" | "neg" => Some(-1.0),
        "neutral" | "both" => Some(0.0),
        number => {
            number.replace(',', ".").replace('−', "-").parse().ok().filter(|score: &f32| score.is_finite())
        }
    }
}

fn is_score_heading(cell: &str) -> bool {
    SCORE_HEADINGS.iter().any(|heading| heading.eq_ignore_ascii_case(cell))
}

/// Where a table keeps its words and scores.
struct Layout {
    separator: u8,
    word: usize,
    score: usize,
}

impl Layout {
    /// The words are in the first column of text. The scores are in the first column of scores that has a usual
    /// heading, or else the next one, or else the last one before: a first column of row numbers is thus passed over.
    fn detect(sample: &[&str], separator: u8) -> Option<Self> {
        let rows: Vec<Vec<String>> = sample.iter().map(|line| fields(line, separator)).collect();
        let width = rows.iter().map(Vec::len).max()?;
        let count = |column: usize, of_scores: bool| {
            let cells = rows.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_empty());
            cells.filter(|cell| score(cell).is_some() == of_scores).count()
        };
        let holds_scores = |&column: &usize| count(column, true) >= count(column, false).max(1);
        let word = (0..width).find(|column| count(*column, false) > 0 && !holds_scores(column))?;
        let is_headed = |&column: &usize| {
            rows.iter()
                .take(TITLE_LINES)
                .any(|row| row.get(column).is_some_and(|cell| is_score_heading(cell)))
        };
        let score =
            (0..width).filter(is_headed).chain(word..width).chain((0..word).rev()).find(holds_scores)?;
        Some(Self { separator, word, score })
    }

    fn is_header(&self, line: &str) -> bool {
        fields(line, self.separator).get(self.score).is_some_and(|cell| is_score_heading(cell))
    }

    fn entry(&self, line: &str) -> Option<(String, f32)> {
        let fields = fields(line, self.separator);
        let word = fields.get(self.word).filter(|word| !word.is_empty())?;
        Some((word.clone(), score(fields.get(self.score)?)?))
    }
}

/// A line's cells, without the quotes or spaces around them.
fn fields(line: &str, separator: u8) -> Vec<String> {
    if separator == b' ' {
        // Spaces also part the words of a phrase, so only the last one counts.
        let cells = line.trim().rsplit_once(' ').filter(|(word, _)| !word.ends_with(','));
        return cells.map_or_else(Vec::new, |(word, score)| vec![word.trim().into(), score.into()]);
    }
    cells_of(line, separator, MAX_COLUMNS)
}
