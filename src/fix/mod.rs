//! Turns findings into edited files: check, edit, and check again, until no edit is left.

mod diff;
mod file;
mod rounds;
mod save;

pub use diff::Diff;
pub use file::Edited;
pub use rounds::run;
pub use save::save;

use crate::edit::Unsafe;
use crate::report::{Finding, Report};

/// Where the edits go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Preview,
    Files,
    Stream,
}

pub struct Fixes {
    /// What was found before any edit.
    pub before: Report,
    /// What is left, with its lines in the edited text.
    pub after: Report,
    /// The findings whose edits were made, in the order in which they were.
    pub made: Vec<Finding>,
    /// The findings that are left although they have edits, or a suggestion in their place.
    pub unmade: Vec<(Finding, Unsafe)>,
    pub files: Vec<Edited>,
}

impl Fixes {
    /// For a run that writes nothing, where people will look in the files as they are.
    pub fn keep_old_lines(&mut self) {
        let lines: std::collections::HashMap<_, _> = (self.files.iter())
            .map(|file| (&file.name, diff::old_lines(file)))
            .collect();
        let unmade = self.unmade.iter_mut().map(|(finding, _)| finding);
        for finding in findings_mut(&mut self.after).chain(unmade) {
            let lines = finding.file.as_ref().and_then(|file| lines.get(file));
            let index = finding.line.and_then(|line| line.checked_sub(1));
            let old = lines.zip(index).and_then(|(lines, index)| lines.get(index));
            finding.line = old.copied().or(finding.line);
        }
    }
}

fn findings_mut(report: &mut Report) -> impl Iterator<Item = &mut Finding> {
    let rollouts = report.rollouts.iter_mut();
    (rollouts.flat_map(|rollout| &mut rollout.findings)).chain(&mut report.findings)
}
