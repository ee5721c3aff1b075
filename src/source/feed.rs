//! Where one layer of objects comes from: `-f`, `-k` or `--render`.

use std::path::{Path, PathBuf};

use crate::problem::Origin;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Feed {
    /// A file, a folder or `-`.
    Files(PathBuf),
    Kustomize(PathBuf),
    /// `number` tells it from the other commands of the run, if there are any.
    Command {
        text: String,
        number: Option<usize>,
    },
}

impl Feed {
    pub fn files(paths: &[PathBuf]) -> Vec<Self> {
        paths.iter().cloned().map(Self::Files).collect()
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Files(path) | Self::Kustomize(path) => Some(path),
            Self::Command { .. } => None,
        }
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self, Self::Files(path) if path == Path::new("-"))
    }

    /// A command's text is never repeated, as it may hold a password.
    pub fn label(&self) -> String {
        match self {
            Self::Files(path) => format!("-f {}", path.display()),
            Self::Kustomize(path) => format!("-k {}", path.display()),
            Self::Command { number: None, .. } => "--render".into(),
            Self::Command {
                number: Some(number),
                ..
            } => format!("--render #{number}"),
        }
    }

    /// As the subject of a sentence.
    pub fn name(&self) -> String {
        match self {
            _ if self.is_stdin() => "stdin".into(),
            Self::Files(path) => path.display().to_string(),
            _ => format!("the output of {}", self.label()),
        }
    }

    /// Quoted for a suggested command. `None` if the input cannot be given again.
    pub fn as_flag(&self) -> Option<String> {
        let (flag, path) = match self {
            Self::Files(path) if !self.is_stdin() => ("-f", path),
            Self::Kustomize(path) => ("-k", path),
            Self::Files(_) | Self::Command { .. } => return None,
        };
        Some(format!("{flag} {}", shlex::try_quote(path.to_str()?).ok()?))
    }
}

pub fn derived(name: &str) -> Origin {
    Origin::Derived {
        name: name.into(),
        line: 1,
    }
}
