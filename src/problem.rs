//! An error that the user can fix: where it is, what is wrong and what to try.

use std::fmt;
use std::sync::Arc;

/// Where an object or a fault was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    #[default]
    Hub,
    File {
        path: Arc<str>,
        line: usize,
    },
    /// In a text that is no file to open: a renderer's output, or a file of an earlier commit.
    Derived {
        name: Arc<str>,
        line: usize,
    },
}

impl Origin {
    pub fn at_line(&self, line: usize) -> Self {
        match self {
            Self::Hub => Self::Hub,
            Self::File { path, .. } => Self::File {
                path: path.clone(),
                line,
            },
            Self::Derived { name, .. } => Self::Derived {
                name: name.clone(),
                line,
            },
        }
    }

    pub fn line(&self) -> usize {
        match self {
            Self::Hub => 1,
            Self::File { line, .. } | Self::Derived { line, .. } => *line,
        }
    }

    /// That of the file or the text.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Hub => None,
            Self::File { path: name, .. } | Self::Derived { name, .. } => Some(name),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hub => f.write_str("the hub"),
            Self::File { path, line } => write!(f, "{path}:{line}"),
            Self::Derived { name, line } => write!(f, "{name}, line {line}"),
        }
    }
}

/// What code may ask of a problem, so that it never has to read the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The input is a template that has not been rendered.
    Unrendered,
    /// The input is beyond a limit in `docs/input.md`.
    OverLimit,
    Other,
}

/// Never holds a value from a manifest, which could be a Secret's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub origin: Option<Origin>,
    pub message: String,
    pub hint: String,
}

impl Problem {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            kind: ProblemKind::Other,
            origin: None,
            message: message.into(),
            hint: hint.into(),
        }
    }

    pub fn of_kind(mut self, kind: ProblemKind) -> Self {
        self.kind = kind;
        self
    }

    pub fn at(mut self, origin: Origin) -> Self {
        self.origin = Some(origin);
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(origin) = &self.origin {
            write!(f, "{origin}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

/// Several problems, reported in one run.
#[derive(Debug)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn check(problems: Vec<Problem>) -> Result<(), Self> {
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Self(problems))
        }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|problem| writeln!(f, "{problem}"))
    }
}

impl std::error::Error for Problems {}
