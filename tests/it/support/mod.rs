//! Running the program, and reading what it prints.

pub mod api_server;
pub mod hub;
pub mod objects;
#[cfg(unix)]
pub mod project;
pub mod stand_in;
pub mod templates;

use std::io::Write as _;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub use hub::{Hub, Work};
pub use objects::Objects;

pub const NOW: &str = "2026-09-14T12:00:00Z";

pub fn root() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(root().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// With no environment, and so no way to a real cluster.
pub fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mwrs"));
    command
        .args(shlex::split(line).unwrap())
        .current_dir(root())
        .env_clear()
        .env("KUBECONFIG", "/dev/null");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn finish(mut command: Command, stdin: impl AsRef<[u8]>) -> Run {
    let mut child = command.spawn().unwrap();
    let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
    let output = std::thread::scope(|scope| {
        scope.spawn(move || pipe.write_all(stdin).ok());
        child.wait_with_output().unwrap()
    });
    Run::from(output)
}

/// At the fixed time `NOW`, unless the line sets another.
pub fn pipe(line: &str, stdin: impl AsRef<[u8]>) -> Run {
    finish(
        command(&if line.contains("--now") {
            line.into()
        } else {
            format!("{line} --now {NOW}")
        }),
        stdin,
    )
}

pub fn mwrs(line: &str) -> Run {
    pipe(line, "")
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

fn validator(path: &str) -> jsonschema::Validator {
    jsonschema::validator_for(&serde_json::from_str(&read(path)).unwrap()).unwrap()
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    /// Exit 2 with this message, advice, and no result.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        let run = self.exits(2).warns(text).warns("try: ");
        assert_eq!(run.stdout, "");
        run
    }

    /// The report, which must fit the published schema.
    #[track_caller]
    pub fn json(&self) -> Value {
        static REPORT: LazyLock<jsonschema::Validator> =
            LazyLock::new(|| validator("docs/schema/report.json"));
        static PLACEMENT: LazyLock<jsonschema::Validator> =
            LazyLock::new(|| validator("docs/schema/placement.json"));
        let report: Value =
            serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {self:?}"));
        let schema = if report.get("rollouts").is_none() {
            &PLACEMENT
        } else {
            &REPORT
        };
        schema
            .validate(&report)
            .unwrap_or_else(|error| panic!("{error} at {}", error.instance_path()));
        report
    }

    #[track_caller]
    pub fn rollout(&self) -> Value {
        let report = self.json();
        assert_eq!(items(&report["rollouts"]).len(), 1, "{report:#}");
        report["rollouts"][0].clone()
    }
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// `["delete c3", "update c1"]`.
pub fn actions(holder: &Value) -> Vec<String> {
    let describe = |action: &Value| {
        format!("{} {}", text(&action["action"]), text(&action["target"]))
            .trim()
            .to_owned()
    };
    items(&holder["actions"]).iter().map(describe).collect()
}

/// The report's findings, of all rollouts and of none.
pub fn findings(report: &Value) -> Vec<&Value> {
    items(&report["rollouts"])
        .iter()
        .chain([report])
        .flat_map(|holder| items(&holder["findings"]))
        .collect()
}

/// A report without what tells where its input was read.
pub fn placeless(mut report: Value) -> Value {
    match &mut report {
        Value::Object(fields) => {
            fields.retain(|key, _| !["file", "line", "capturedAt"].contains(&key.as_str()));
            fields
                .values_mut()
                .for_each(|value| *value = placeless(value.take()));
        }
        Value::Array(values) => values
            .iter_mut()
            .for_each(|value| *value = placeless(value.take())),
        _ => {}
    }
    report
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self.path(name)
    }
}

/// The manifests of some of a hub's objects, with one field changed.
pub fn edit(hub: &Objects, which: &str, path: &str, value: impl Into<Value>) -> Objects {
    hub.clone().only(which).manifests().set(which, path, value)
}

/// `mwrs diff`, with the base from a file and the change from stdin.
pub fn diff(base: &Objects, change: &Objects, flags: &str) -> Run {
    let folder = Folder::new();
    pipe(
        &format!(
            "diff --base {} -f - {flags}",
            folder.write("base.json", base.json())
        ),
        change.json(),
    )
}

/// The codes of a report's findings.
pub fn codes(report: &Value) -> Vec<&str> {
    let findings = findings(report).into_iter();
    findings.map(|finding| text(&finding["code"])).collect()
}
