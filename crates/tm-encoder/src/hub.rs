//! Finds a model in the Hugging Face hub's cache, where the hub's own clients would.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::Error;

pub(crate) fn find(given: &Path) -> Result<PathBuf, Error> {
    if given.is_dir() {
        return Ok(given.into());
    }
    let name = given.to_string_lossy();
    let name = if name.contains('/') { name.into() } else { format!("sentence-transformers/{name}") };
    let snapshot = |cache: PathBuf| {
        let repository = cache.join(format!("models--{}", name.replace('/', "--")));
        let commit = fs::read_to_string(repository.join("refs/main")).ok()?;
        Some(repository.join("snapshots").join(commit.trim())).filter(|folder| folder.is_dir())
    };
    caches().find_map(snapshot).ok_or_else(|| Error::NotFound { given: given.into(), name })
}

fn caches() -> impl Iterator<Item = PathBuf> {
    let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let home = folder("HF_HOME").or_else(|| {
        let cache = folder("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")))?;
        Some(cache.join("huggingface"))
    });
    let hub = folder("HF_HUB_CACHE").or_else(|| Some(home?.join("hub")));
    folder("SENTENCE_TRANSFORMERS_HOME").into_iter().chain(hub)
}
