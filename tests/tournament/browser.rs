//! A headless Chromium, driven over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::class::eventually;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe --window-size=1280,860";

pub struct Browser {
    process: Child,
    messages: BufReader<ChildStdout>,
    session: Option<Value>,
    /// Uncaught exceptions, and anything that the page tried to fetch or was refused.
    pub complaints: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    pub fn open(page: &Path) -> Browser {
        let profile = tempfile::tempdir().unwrap();
        // Chromium reads descriptor 3 and writes descriptor 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]);
        command.args(FLAGS.split_whitespace()).arg(format!("--user-data-dir={}", profile.path().display()));
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let messages = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Browser { process, messages, session: None, complaints: Vec::new(), _profile: profile };
        let target = browser.send("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.send("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        browser.send("Runtime.enable", json!({}));
        browser.send("Log.enable", json!({}));
        browser.send("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        browser.wait_for("document.querySelector('.replay') !== null");
        browser
    }

    fn send(&mut self, method: &str, parameters: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.messages.read_until(0, &mut bytes).unwrap();
            let mut message: Value = serde_json::from_slice(bytes.strip_suffix(b"\0").expect("Chromium runs")).unwrap();
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{message}");
                return message["result"].take();
            }
            if message["method"] == "Runtime.exceptionThrown" || message["method"] == "Log.entryAdded" {
                self.complaints.push(message);
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let mut answer = self.send("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}));
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn wait_for(&mut self, condition: &str) {
        eventually(|| (self.evaluate(condition) == true).then_some(()));
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.evaluate(&format!("document.querySelector({selector:?}).textContent")).as_str().unwrap().into()
    }

    pub fn count(&mut self, selector: &str) -> u64 {
        self.evaluate(&format!("document.querySelectorAll({selector:?}).length")).as_u64().unwrap()
    }

    pub fn press(&mut self, key: &str) {
        // The browser closes a dialog by the key's code, not by its name.
        let code = if key == "Escape" { 27 } else { 0 };
        self.send("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "windowsVirtualKeyCode": code}));
        self.send("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium quits when its pipe closes, which `wait` does first.
        _ = self.process.wait();
    }
}
