//! Runs the Python peers.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Runs a script in `benches/peers` with the interpreter that `PYTHON` names, passing JSON in and out.
pub fn ask_peer<T: DeserializeOwned>(script: &str, input: &impl Serialize) -> Result<T> {
    let failed = || format!("{script} gave no result: set PYTHON to an interpreter that has its packages");
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()))
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(failed)?;
    python.stdin.take().with_context(failed)?.write_all(&serde_json::to_vec(input)?).with_context(failed)?;
    serde_json::from_slice(&python.wait_with_output()?.stdout).with_context(failed)
}
