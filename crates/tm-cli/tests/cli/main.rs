//! The binary, run as users run it. One module a command.

mod compare;
mod eval;
mod tokenize;

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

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
        std::fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    /// The binary with `arguments`, which are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_microtopic"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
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

#[test]
fn completions_know_the_commands_and_flags() {
    let script = Folder::new().succeeds("completions bash", "").stdout;
    assert!(script.contains("tokenize") && script.contains("--text-column"));
}
