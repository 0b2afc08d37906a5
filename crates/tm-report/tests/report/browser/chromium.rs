//! A headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(20);

pub struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    folder: TempDir,
    session: Option<Value>,
    calls: u64,
    /// Uncaught exceptions, and whatever the browser logged, such as a request that it refused.
    pub complaints: Vec<Value>,
}

impl Chromium {
    pub fn start() -> Self {
        // The protocol uses descriptors 3 and 4. Chromium's sandbox does not start as root, as CI often is.
        const COMMAND: &str = r#"exec "$(command -v chromium || command -v chromium-browser)" --headless --no-sandbox \
            --disable-background-networking --disable-component-update --no-first-run \
            --user-data-dir="$1" --remote-debugging-pipe 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
        let folder = TempDir::new().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", COMMAND, "sh"]).arg(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = shell.spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, folder, session: None, calls: 0, complaints: Vec::new() };

        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached =
            browser.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// Shows `page` on a screen that is `width` wide.
    pub fn open(&mut self, page: &str, width: u32) {
        let path = self.folder.path().join(format!("{}.html", self.calls));
        std::fs::write(&path, page).unwrap();
        self.resize(width);
        self.go_to(&format!("file://{}", path.display()));
    }

    pub fn resize(&mut self, width: u32) {
        let screen = json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn go_to(&mut self, url: &str) {
        self.call("Page.navigate", json!({ "url": url }));
        self.wait_for("document.readyState === 'complete'");
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        let start = Instant::now();
        while self.evaluate(condition) != true {
            assert!(start.elapsed() < PATIENCE, "{condition}");
        }
    }

    /// The text of each element that matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = self
            .evaluate(&format!("[...document.querySelectorAll({selector:?})].map((it) => it.textContent)"));
        serde_json::from_value(texts).unwrap()
    }

    /// The page printed on A4, in Base64.
    pub fn pdf(&mut self) -> String {
        self.call("Page.printToPDF", json!({ "paperWidth": 8.27, "paperHeight": 11.69 }))["data"]
            .as_str()
            .unwrap()
            .into()
    }

    /// Clicks a `button`, and reads the file that it saves under `name`.
    pub fn download(&mut self, button: &str, name: &str) -> String {
        self.call(
            "Page.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": self.folder.path() }),
        );
        let click = format!("document.querySelector({button:?}).click()");
        self.call("Runtime.evaluate", json!({ "expression": click, "userGesture": true }));
        let (start, path) = (Instant::now(), self.folder.path().join(name));
        while !path.metadata().is_ok_and(|file| file.len() > 0) {
            assert!(start.elapsed() < PATIENCE, "{name}: {:?}", self.complaints);
            self.evaluate("0");
        }
        std::fs::read_to_string(path).unwrap()
    }

    /// The value of a JavaScript expression, once the page has drawn what came before.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let expression = format!(
            "new Promise((go) => requestAnimationFrame(() => setTimeout(go))).then(() => {expression})"
        );
        let arguments = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let reply = self.call("Runtime.evaluate", arguments);
        assert!(reply["exceptionDetails"].is_null(), "{reply}");
        reply["result"]["value"].clone()
    }

    /// Presses a key, which is one character or a name such as `Tab`.
    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            _ => (0, if key.len() == 1 { key } else { "" }),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
        self.evaluate("0");
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        self.session.iter().for_each(|session| message["sessionId"] = session.clone());
        write!(self.process.stdin.as_ref().unwrap(), "{message}\0").expect("chromium must be on PATH");
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let reply: Value =
                serde_json::from_slice(bytes.strip_suffix(b"\0").expect("chromium must be on PATH")).unwrap();
            if reply["id"] == self.calls {
                assert!(reply["error"].is_null(), "{method}: {reply}");
                return reply["result"].clone();
            }
            if reply["method"] == "Runtime.exceptionThrown" || reply["method"] == "Log.entryAdded" {
                self.complaints.push(reply);
            }
        }
    }
}

impl Drop for Chromium {
    /// It ends when its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}
