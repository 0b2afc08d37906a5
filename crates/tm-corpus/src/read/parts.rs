//! Folders and archives: which of their files hold the posts.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bytes::Source;
use super::format::{self, Opened};
use super::limits::{MAX_PARTS, max_expanded};
use super::twitter::{Notes, WithNotes};
use super::{ReadError, ReadOptions, ReadSummary, Records};

/// What a file is, by its name. Only the first of these that a folder has is read, with notes beside tweets: the
/// other files of a network's archive hold messages, likes and deleted posts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Note,
    Tweets,
    Outbox,
    Data,
}

impl Role {
    fn of(path: &str) -> Option<Self> {
        const ENDINGS: [&str; 7] = ["csv", "tsv", "txt", "json", "jsonl", "ndjson", "parquet"];
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let name = name.to_lowercase();
        let script = name.strip_suffix(".js").map(|stem| stem.split("-part").next().unwrap_or(stem));
        // Spark writes `_SUCCESS` and `.part-0.crc`, and macOS `__MACOSX`.
        let is_aside = path.split('/').any(|step| step.starts_with(['.', '_']) && step != ".")
            || ["readme", "licen"].iter().any(|start| name.starts_with(start));
        match script {
            _ if is_aside => None,
            Some("note-tweet") => Some(Self::Note),
            Some("tweets" | "tweet") => Some(Self::Tweets),
            Some(_) if folder.ends_with("js/tweets") => Some(Self::Tweets),
            _ if name == "outbox.json" => Some(Self::Outbox),
            _ => (ENDINGS.contains(&ending(&name)) || ending(&name) == "xlsx" || name.starts_with("part-"))
                .then_some(Self::Data),
        }
    }
}

/// The ending that tells a file's format, whether or not it is compressed.
fn ending(name: &str) -> &str {
    name.trim_end_matches(".gz").trim_end_matches(".zst").rsplit_once('.').map_or("", |(_, ending)| ending)
}

enum Place {
    Path(PathBuf),
    /// Members are copied to one temporary file with no name, so that nothing is left behind or written elsewhere.
    Copy(Arc<File>, Range<u64>),
}

/// The files that are still to be read, the next one last.
#[derive(Default)]
pub(super) struct Parts {
    files: Vec<(Role, String, Place)>,
    /// The name of the one that is open.
    open: Option<String>,
    notes: Notes,
    copies: Option<Arc<File>>,
}

impl Parts {
    pub fn of_folder(root: &Path) -> Result<Self, ReadError> {
        let (mut parts, mut folders) = (Self::default(), vec![(String::new(), root.to_owned())]);
        while let Some((above, folder)) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let (name, path) = (above.clone() + &entry.file_name().to_string_lossy(), entry.path());
                // A link to a folder is not followed, since it could lead back.
                if entry.file_type()?.is_dir() {
                    folders.push((name + "/", path));
                } else if let Some(role) = Role::of(&name).filter(|_| path.is_file()) {
                    parts.add(role, name, Place::Path(path))?;
                }
            }
        }
        parts.chosen()
    }

    pub fn of_tar(bytes: impl Read) -> Result<Self, ReadError> {
        let (mut parts, mut archive) = (Self::default(), tar::Archive::new(bytes));
        for member in archive.entries()? {
            let member = member.map_err(|error| ReadError::of_io("tar", error))?;
            let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
            if let Some(role) = Role::of(&name).filter(|_| member.header().entry_type().is_file()) {
                parts.copy(role, name, member, "tar")?;
            }
        }
        parts.chosen()
    }

    /// `None` if it is a workbook. The sizes that an archive states can be false, so its members are expanded and
    /// counted, a workbook's too.
    pub fn of_zip(file: &File) -> Result<Option<Self>, ReadError> {
        let damaged = |error| ReadError::damaged("zip", error);
        let mut left = max_expanded(file.metadata()?.len());
        let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let names = archive.file_names_raw().map(|name| String::from_utf8_lossy(name).replace('\\', "/"));
        let (mut parts, names) = (Self::default(), Vec::from_iter(names));
        let is_workbook = names.iter().any(|name| name == "xl/workbook.xml");
        for (index, name) in names.into_iter().enumerate() {
            let role = Role::of(&name).filter(|_| !is_workbook);
            if role.is_some() || is_workbook {
                let mut member = archive.by_index(index).map_err(damaged)?.take(left.saturating_add(1));
                let size = match role {
                    Some(role) => parts.copy(role, name, member, "zip")?,
                    None => io::copy(&mut member, &mut io::sink())
                        .map_err(|error| ReadError::of_io("zip", error))?,
                };
                left = left.checked_sub(size).ok_or(ReadError::TooCompressed)?;
            }
        }
        (!is_workbook).then(|| parts.chosen()).transpose()
    }

    fn copy(
        &mut self,
        role: Role,
        name: String,
        mut member: impl Read,
        format: &'static str,
    ) -> Result<u64, ReadError> {
        let mut copies = self.copies.take().map_or_else(|| tempfile::tempfile().map(Arc::new), Ok)?;
        let start = copies.stream_position()?;
        let size = io::copy(&mut member, &mut copies).map_err(|error| ReadError::of_io(format, error))?;
        self.copies = Some(copies.clone());
        self.add(role, name, Place::Copy(copies, start..start + size)).map(|()| size)
    }

    fn add(&mut self, role: Role, name: String, place: Place) -> Result<(), ReadError> {
        self.files.push((role, name, place));
        if self.files.len() > MAX_PARTS { Err(ReadError::TooManyParts) } else { Ok(()) }
    }

    /// Keeps the files that hold posts, in the order of their numbers. Unless a network's archive says which
    /// those are, all must be parts of one table: of one format, and in folders that differ only by a partition.
    fn chosen(mut self) -> Result<Self, ReadError> {
        let first = self.files.iter().map(|file| file.0).filter(|&role| role != Role::Note).min();
        self.files
            .retain(|file| Some(file.0) == first || (file.0, first) == (Role::Note, Some(Role::Tweets)));
        self.files.sort_by_cached_key(|(role, name, _)| {
            // `tweets.js` is part 0, and `part-9` comes before `part-10`.
            let runs = name
                .trim_end_matches(".js")
                .as_bytes()
                .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
            Reverse((*role, Vec::from_iter(runs.map(|run| (run.len(), run.to_vec())))))
        });
        let is_partition = |step: &&str| step.contains('=') || !step.contains(char::is_alphabetic);
        let kinds = self.files.iter().map(|(_, name, _)| {
            let mut steps = name.rsplit('/');
            (steps.next().map(ending), Vec::from_iter(steps.filter(|step| !is_partition(step))))
        });
        if BTreeSet::from_iter(kinds).len() != 1 {
            return Err(ReadError::WhichFile {
                files: self.files.into_iter().rev().map(|file| file.1).collect(),
            });
        }
        Ok(self)
    }

    /// Opens the next file of posts.
    pub fn open_next(
        &mut self,
        options: &ReadOptions,
        summary: &mut ReadSummary,
    ) -> Result<Option<Box<dyn Records>>, ReadError> {
        let (role, source) = loop {
            let next = self.files.pop();
            self.open = next.as_ref().map(|(_, name, _)| name.clone());
            let Some((role, _, place)) = next else { return Ok(None) };
            let source = match place {
                Place::Path(path) => Source::of_path(&path)?,
                Place::Copy(mut copies, range) => {
                    copies.seek(SeekFrom::Start(range.start))?;
                    Source::new(copies.take(range.end - range.start))?
                }
            };
            if !source.start.is_empty() {
                break (role, source);
            }
        };
        // Notes meet their tweets by time.
        let with_times = ReadOptions { ignore_time: false, ..options.clone() };
        let opened = match role {
            Role::Note => format::open(source, &ReadOptions::default(), &mut ReadSummary::default()),
            _ => format::open(source, if role == Role::Tweets { &with_times } else { options }, summary),
        };
        let Opened::Records(mut records) = opened? else {
            return format::unsupported("an archive", "unpack it");
        };
        if role == Role::Note {
            while let Some(note) = records.next(&mut ReadSummary::default())? {
                self.notes.add(note);
            }
            return Ok(Some(records));
        }
        summary.parts += 1;
        Ok(Some(if role == Role::Tweets {
            Box::new(WithNotes(records, self.notes.clone()))
        } else {
            records
        }))
    }

    /// `error` with the name of the file that is open.
    pub fn place(&mut self, error: ReadError) -> ReadError {
        match self.open.take() {
            Some(name) => ReadError::InPart { name, error: Box::new(error) },
            None => error,
        }
    }
}
