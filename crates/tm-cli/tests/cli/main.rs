//! The binary, run as users run it. One module a command.

mod compare;
mod eval;
mod findings;
mod infer;
mod live;
mod matrices;
mod questions;
mod saving;
mod senses;
mod tokenize;
mod topics;
mod train;
mod update;
mod usim;
mod vectors;

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Flags that train a small model `m` on lines of text.
const PLAIN: &str = "--plain-text --out m --topics 2";

/// An empty folder in which to run the binary.
struct Folder(TempDir);

/// What a run printed.
struct Printed {
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// A folder whose `posts.csv` has so many synthetic posts, with ids from 0.
    fn with_sample(posts: usize) -> Self {
        let mut writer = csv::Writer::from_writer(b"id,author,text\n".to_vec());
        for (id, planted) in tm_corpus::sample::generate(posts, 1).enumerate() {
            writer.serialize((id, planted.post.author, planted.post.text)).unwrap();
        }
        Self::new().with_file("posts.csv", writer.into_inner().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The topics of a model, as JSON.
    fn topics(&self, model: &str) -> Vec<Value> {
        serde_json::from_str(&self.succeeds(&format!("topics {model} --json"), "").stdout).unwrap()
    }

    /// The binary with `arguments`, which are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_microtopic"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Runs `script` in a shell that has the binary on its path.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> std::process::Output {
        let script = format!("PATH=${{0%/*}}:$PATH; {script}");
        let arguments = ["-c", &script, env!("CARGO_BIN_EXE_microtopic")];
        Command::new("sh").current_dir(self.0.path()).args(arguments).output().unwrap()
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str, stdin: &str) -> Printed {
        self.run(arguments, stdin, true)
    }

    #[track_caller]
    fn fails(&self, arguments: &str, stdin: &str) -> Printed {
        self.run(arguments, stdin, false)
    }

    #[track_caller]
    fn run(&self, arguments: &str, stdin: &str, should_succeed: bool) -> Printed {
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(stdin.as_bytes()).and_then(|()| input.rewind()).unwrap();
        let output = self.command(arguments).stdin(input).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            output.status.success() == should_succeed && !stderr.contains("panicked"),
            "{arguments}: {stderr}"
        );
        Printed { stdout, stderr }
    }
}

impl Printed {
    fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[cfg(unix)]
fn send(signal: i32, child: &std::process::Child) {
    Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap();
}

#[test]
fn completions_know_the_commands_and_flags() {
    let script = Folder::new().succeeds("completions bash", "").stdout;
    assert!(script.contains("tokenize") && script.contains("--text-column"));
}
