//! The files of an earlier commit, by way of the user's own `git`. The repository is only read.

mod changes;
mod checkout;
mod ignored;
mod links;
mod repository;
mod scratch;
mod tree;

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use changes::Changes;
pub use checkout::Checkout;
pub use ignored::is_ignored;

use crate::problem::Problem;

/// Each of these could make git write under `.git`, run a hook, or leave files out.
const SETTINGS: [&str; 6] = [
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.sparseCheckout=false",
    "index.sparse=false",
    "submodule.recurse=false",
];
/// In a hook, these tie every git that is started to the one repository.
const BINDINGS: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

#[derive(Clone)]
struct Git {
    folder: PathBuf,
    variables: Vec<(&'static str, PathBuf)>,
}

/// What git printed, or else the first line of its complaint.
type Answer = Result<Vec<u8>, String>;

impl Git {
    fn at(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            variables: Vec::new(),
        }
    }

    fn with(mut self, variable: &'static str, path: &Path) -> Self {
        self.variables.push((variable, path.to_owned()));
        self
    }

    fn run<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<Answer, Problem> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder).stdin(Stdio::null());
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        for variable in BINDINGS {
            command.env_remove(variable);
        }
        command.envs(self.variables.iter().cloned());
        let output = command.args(args).output().map_err(|error| {
            let message = match error.kind() {
                ErrorKind::NotFound => "--since needs git, which is not on PATH".into(),
                _ => format!("cannot run git: {error}"),
            };
            let hint = "Install git, or pass the earlier manifests with --previous.";
            Problem::new(message, hint)
        })?;
        if output.status.success() {
            return Ok(Ok(output.stdout));
        }
        // Other lines come from filters, which may quote a file.
        let complaint = String::from_utf8_lossy(&output.stderr);
        let mut own = complaint
            .lines()
            .filter_map(|line| line.strip_prefix("fatal: "));
        Ok(Err(own
            .next()
            .map_or_else(|| output.status.to_string(), str::to_owned)))
    }

    /// The one line that git answers with. `None` if it fails or says nothing.
    fn line(&self, args: &[&str]) -> Result<Option<String>, Problem> {
        let bytes = self.run(args)?.unwrap_or_default();
        let line = String::from_utf8_lossy(bytes.trim_ascii()).into_owned();
        Ok(Some(line).filter(|line| !line.is_empty()))
    }
}

#[cfg(unix)]
fn path_from(bytes: &[u8]) -> PathBuf {
    <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
