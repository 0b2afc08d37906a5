//! Checks on the files that a command writes, made before the work and not after.

use std::io;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use same_file::Handle;
use tm_models::file::{Reservation, is_container};

/// The arguments that name a file to write. Every other path on a command line is read.
const OUTPUTS: [&str; 2] = ["out", "checkpoint"];

/// Refuses a `path`, given by `flag`, that is one of `inputs` under any name, or that the library will not `reserve`
/// for the kind of file that is to go there.
pub fn reserve<'p, E: std::error::Error + Send + Sync + 'static>(
    flag: &str,
    path: &'p Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    reserve: impl FnOnce(&'p Path) -> Result<Reservation, E>,
) -> Result<Reservation> {
    let name = path.display();
    ensure!(path != Path::new("-"), "{flag} needs the name of a file, not -");
    if let Some(input) = inputs.into_iter().find(|input| is_same(path, input.as_ref())) {
        bail!("{flag} {name} would overwrite the input {}: choose another name", input.as_ref().display());
    }
    reserve(path).with_context(|| format!("cannot write {flag}"))
}

/// One of the two streams that a command prints to.
#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

impl Stream {
    /// Refuses to print into a model, or into a file that the command is to read, as `>> posts.csv` would.
    pub fn check(self, command: &ArgMatches) -> Result<()> {
        ensure!(
            !is_container(self.path()),
            "{} is a saved model or run: send it to another file",
            self.name()
        );
        let ids = command.ids().map(clap::Id::as_str).filter(|id| !OUTPUTS.contains(id));
        let mut inputs = ids.filter_map(|id| command.try_get_many::<PathBuf>(id).ok().flatten()).flatten();
        inputs.try_for_each(|input| self.check_apart("the input", input))
    }

    /// Refuses to print into the file at `path`, which has another `role`.
    pub fn check_apart(self, role: &str, path: &Path) -> Result<()> {
        let own = regular(match self {
            Self::Output => Handle::stdout(),
            Self::Error => Handle::stderr(),
        });
        let is_apart = own.is_none() || own != identity(path);
        ensure!(is_apart, "{} is {role} {}: send it to another file", self.name(), path.display());
        Ok(())
    }

    fn name(self) -> &'static str {
        match self {
            Self::Output => "standard output",
            Self::Error => "standard error",
        }
    }

    /// The stream itself is open only for writing, but under this name its file can be read.
    fn path(self) -> &'static Path {
        Path::new(match self {
            Self::Output => "/dev/stdout",
            Self::Error => "/dev/stderr",
        })
    }
}

/// Refuses to print into any file of a `folder` of posts, since all of them are read.
pub fn check_stdout(folder: &Path) -> Result<()> {
    let [file, within] = [Stream::Output.path(), folder].map(|path| path.canonicalize().ok());
    let is_inside = folder.is_dir()
        && stdout_is_file()
        && file.zip(within).is_some_and(|(file, within)| file.starts_with(within));
    ensure!(!is_inside, "standard output is in the input folder {}: send it elsewhere", folder.display());
    Ok(())
}

/// Whether standard output goes to a file, from where it cannot come back to the terminal.
pub fn stdout_is_file() -> bool {
    regular(Handle::stdout()).is_some()
}

/// Whether two paths name one file, which need not exist yet.
fn is_same(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let path = path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    match (identity(a), identity(b)) {
        (None, None) => !a.exists() && place(a).is_some_and(|a| Some(a) == place(b)),
        (a, b) => a == b,
    }
}

/// The regular file behind `path`. A pipe is not opened, since that would disturb it.
fn identity(path: &Path) -> Option<Handle> {
    if path == Path::new("-") {
        regular(Handle::stdin())
    } else {
        path.is_file().then(|| Handle::from_path(path).ok()).flatten()
    }
}

fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}
