//! Checks on the files that a command writes, made before the work and not after.

use std::path::{self, Path};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use tm_models::file::atomically;

/// Refuses a `path`, given by `flag`, that is one of `inputs` under any name, or that cannot be written.
pub fn check(flag: &str, path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let name = path.display();
    ensure!(path != Path::new("-"), "{flag} needs the name of a file, not -");
    if let Some(input) = inputs.into_iter().find(|input| is_same(path, input.as_ref())) {
        bail!("{flag} {name} would overwrite the input {}: choose another name", input.as_ref().display());
    }
    try_writing(path).with_context(|| format!("cannot write {flag} {name}"))
}

/// Refuses to print into `input`, as `>> posts.csv` would.
pub fn check_stdout(input: &Path) -> Result<()> {
    let is_input = identity(input).is_some_and(|input| Some(input) == regular(Handle::stdout()));
    ensure!(!is_input, "standard output is the input {}: send it to another file", input.display());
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

fn try_writing(path: &Path) -> Result<()> {
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(path::is_separator);
    ensure!(!is_folder, "it is a folder: give the name of a file");
    match fs::metadata(path) {
        Ok(device) if !device.is_file() => return Ok(()),
        Ok(file) => ensure!(!file.permissions().readonly(), "the file is read-only"),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => bail!(error),
    }
    // A save that gives up as soon as it has begun leaves nothing behind.
    let mut has_begun = false;
    let given_up = atomically(path, |_| {
        has_begun = true;
        Err(io::Error::from(io::ErrorKind::Interrupted))
    });
    match given_up {
        Err(error) if error.kind() == io::ErrorKind::NotFound => bail!("its folder does not exist"),
        Err(error) if !has_begun => bail!(error),
        _ => Ok(()),
    }
}
