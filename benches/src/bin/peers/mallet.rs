//! MALLET's LDA, through `benches/peers/MalletLda.java`.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tempfile::TempDir;
use tm_corpus::Corpus;

use crate::lda::{ALPHA, BETA};
use crate::run::Point;
use crate::source::documents;

/// MALLET, ready to train on one corpus.
pub struct Mallet {
    launcher: PathBuf,
    /// Holds the compiled driver and the tokens.
    folder: TempDir,
}

#[derive(Deserialize)]
pub struct Outcome {
    /// Every tenth sweep.
    pub trace: Vec<Point>,
    pub peak_megabytes: f64,
}

impl Mallet {
    pub fn new(corpus: &Corpus) -> Result<Self> {
        let on_path = || search_path().map(|folder| folder.join("mallet")).find(|path| path.is_file());
        let launcher = env::var_os("MALLET").map(PathBuf::from).or_else(on_path);
        let launcher = launcher.and_then(|path| path.canonicalize().ok());
        let launcher = launcher.context("put `mallet` on the PATH, or set MALLET to that file")?;
        let mallet = Self { launcher, folder: TempDir::new()? };

        let line = |ids: &Vec<u32>| ids.iter().map(|id| format!("{id} ")).collect::<String>() + "\n";
        fs::write(mallet.tokens(), documents(corpus).iter().map(line).collect::<String>())?;
        let home =
            mallet.launcher.ancestors().nth(2).context("MALLET's launcher is not in its bin folder")?;
        let mut javac = mallet.command("javac".as_ref())?;
        javac.arg("-cp").arg(env::join_paths([home.join("class"), home.join("lib/mallet-deps.jar")])?);
        javac
            .arg("-d")
            .arg(mallet.folder.path())
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/peers/MalletLda.java"));
        ensure!(javac.status().context("cannot run javac")?.success(), "cannot compile MALLET's driver");
        Ok(mallet)
    }

    pub fn train(&self, topics: usize, threads: usize, sweeps: u64) -> Result<Outcome> {
        ensure!(
            sweeps >= 10 && sweeps.is_multiple_of(10),
            "MALLET reports every tenth sweep, so not at {sweeps}"
        );
        let output = self
            .command(&self.launcher)?
            .args(["run", "MalletLda"])
            .args(
                [topics as f64, ALPHA, BETA, threads as f64, sweeps as f64].map(|number| number.to_string()),
            )
            .env("CLASSPATH", self.folder.path())
            .stdin(File::open(self.tokens())?)
            .stderr(Stdio::inherit())
            .output()?;
        serde_json::from_slice(&output.stdout).context("MALLET gave no result")
    }

    fn tokens(&self) -> PathBuf {
        self.folder.path().join("tokens.txt")
    }

    /// A conda environment keeps its Java beside the launcher.
    fn command(&self, program: &Path) -> Result<Command> {
        let beside = self.launcher.parent().map(PathBuf::from);
        let mut command = Command::new(program);
        command.env("PATH", env::join_paths(beside.into_iter().chain(search_path()))?);
        Ok(command)
    }
}

fn search_path() -> impl Iterator<Item = PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>().into_iter()
}
