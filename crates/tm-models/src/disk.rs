//! Putting a file on disk so that nothing is lost: not the older file, not one of another kind, and not the work of
//! another program that is saving there too.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

/// How every model and checkpoint starts.
pub(crate) const MAGIC: &[u8; 8] = b"microtop";

/// A kind of file, known by how it starts. It takes the place only of its own kind, or of an empty file.
///
/// ```
/// use tm_models::file::Kind;
///
/// const TOPICS: Kind<'_> = Kind { name: "list of topics", start: b"topic," };
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("posts.csv");
/// std::fs::write(&path, "id,text\n")?;
/// assert!(TOPICS.save(&path, |file| file.write_all(b"topic,words\n")).is_err());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Kind<'a> {
    /// What users call it.
    pub name: &'a str,
    /// The bytes that every such file starts with.
    pub start: &'a [u8],
}

impl Kind<'_> {
    /// Writes such a file, [`atomically`].
    ///
    /// # Errors
    /// If `path` holds something else or cannot be written, or `write` fails.
    pub fn save<E: From<io::Error>>(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), E> {
        self.check(path, &Target::of(path)?)?;
        atomically(path, write)
    }

    /// Makes sure that such a file could be saved at `path`, and keeps others from reserving the file there.
    ///
    /// # Errors
    /// If `path` holds something else, cannot be written, or is reserved already.
    pub fn reserve(&self, path: &Path) -> io::Result<Reservation> {
        let target = Target::of(path)?;
        self.check(path, &target)?;
        let Target::File(path) = target else { return Ok(Reservation { _lock: None }) };
        draft_beside(&path)?;
        Ok(Reservation { _lock: lock(&path)? })
    }

    fn check(&self, path: &Path, target: &Target) -> io::Result<()> {
        if !fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
            return Ok(());
        }
        let name = self.name;
        let problem = match target {
            Target::File(_) if starts_with(path, self.start)? => return Ok(()),
            Target::File(_) => {
                format!("the file there is not a microtopic {name}: remove it, or choose another name")
            }
            // Text can follow text, as in a log.
            _ if !self.start.starts_with(MAGIC) && !is_container(path) => return Ok(()),
            _ => format!("a {name} cannot be added to the file there: choose an empty one"),
        };
        Err(io::Error::new(ErrorKind::AlreadyExists, problem))
    }
}

/// The sole right to replace a file. It lasts until the file is replaced, this is dropped or the process ends.
///
/// Take it before loading a model that is to be updated and saved in its place. A second program that does the same
/// then gets an error, where otherwise one of the two updates would be lost. It is an advisory lock, taken on Unix.
#[derive(Debug)]
#[must_use = "the file is reserved only while this is held"]
pub struct Reservation {
    _lock: Option<Handle>,
}

fn lock(path: &Path) -> io::Result<Option<Handle>> {
    // On Windows a lock would keep its own holder from loading the file.
    while cfg!(unix) && path.exists() {
        // NFS locks only a file that is open for writing.
        let file = File::options().write(true).open(path).or_else(|_| File::open(path))?;
        // Any other failure says that the file system has no locks, which is no reason not to save.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let problem = "another run is working on this file: try again when it has ended";
            return Err(io::Error::new(ErrorKind::ResourceBusy, problem));
        }
        // The last holder may have replaced the file since it was opened here.
        let locked = Handle::from_file(file)?;
        if locked == Handle::from_path(path)? {
            return Ok(Some(locked));
        }
    }
    Ok(None)
}

/// Whether `path` is a model or a checkpoint of any sort, which anything added to it would ruin.
pub fn is_container(path: &Path) -> bool {
    path.is_file() && starts_with(path, MAGIC).unwrap_or(false)
}

fn starts_with(path: &Path, start: &[u8]) -> io::Result<bool> {
    let mut found = Vec::new();
    File::open(path)?.take(start.len() as u64).read_to_end(&mut found)?;
    Ok(found == start)
}

/// Replaces the file at `path` with what `write` writes, or leaves it whole if anything fails.
///
/// The new file has the old one's permissions and, where the system allows, its owner and group. It is on the disk
/// when this returns. A device, a pipe or an open descriptor such as `/dev/stdout` is written to, not replaced.
///
/// # Errors
/// If `write` fails, the file is read-only, or its folder cannot be written to.
pub fn atomically<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let path = match Target::of(path)? {
        Target::File(path) => path,
        Target::Stream(path) => return write(&mut open_stream(&path)?),
    };
    let draft = draft_beside(&path)?;
    let mut writer = BufWriter::new(draft.as_file());
    write(&mut writer)?;
    writer.into_inner().map_err(io::Error::from)?.sync_all()?;
    draft.persist(&path).map_err(io::Error::from)?;
    Ok(sync_folder(folder_of(&path))?)
}

/// Where a path leads, past its links. Replacing the file there keeps a link a link.
enum Target {
    /// A regular file, which need not exist yet.
    File(PathBuf),
    /// A device, a pipe or an open descriptor.
    Stream(PathBuf),
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        const MOST_LINKS: usize = 40;
        if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder: give the name of a file"));
        }
        let mut path = path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            match path.read_link() {
                // Whoever opened a descriptor chose how it is written, as `>>` does.
                _ if is_descriptor(&path) => return Ok(Self::Stream(path)),
                Ok(target) => path = path.with_file_name(target),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Stream(path)),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

fn is_descriptor(path: &Path) -> bool {
    let is_table = |folder: PathBuf| {
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    };
    folder_of(path).canonicalize().is_ok_and(is_table)
}

fn open_stream(path: &Path) -> io::Result<File> {
    // Opened anew, a file would have a position of its own, and what the shell writes next would land on top.
    #[cfg(unix)]
    if same_file::is_same_file(folder_of(path), "/dev/fd").unwrap_or(false) {
        use std::os::fd::AsFd;
        if path.ends_with("1") {
            return io::stdout().as_fd().try_clone_to_owned().map(File::from);
        } else if path.ends_with("2") {
            return io::stderr().as_fd().try_clone_to_owned().map(File::from);
        }
    }
    File::options().append(true).open(path)
}

/// An empty file that can take the place of `path`, and is removed if it does not.
fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let old = match fs::metadata(path) {
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Ok(old) => Some(old),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        Err(_) if folder_of(path).is_dir() => None,
        Err(_) => return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist")),
    };
    // Not `tempfile_in`, whose file only its owner could read.
    let draft = tempfile::Builder::new()
        .prefix(".microtopic-")
        .make_in(folder_of(path), |path| File::create_new(path))?;
    old.map(|old| inherit(draft.as_file(), &old)).transpose()?;
    Ok(draft)
}

fn inherit(new: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but any member of a group may give it to that group.
        _ = fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid())));
    }
    new.set_permissions(old.permissions())
}

/// Until its folder is synced, a rename can be undone by a power cut.
fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder).and_then(|folder| folder.sync_all()).map_err(|error| (error.kind(), error)) {
        // Windows, some network file systems and a folder that may not be listed have no way to do it.
        Ok(()) | Err((ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::Unsupported, _)) => {
            Ok(())
        }
        Err((_, error)) => Err(error),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
