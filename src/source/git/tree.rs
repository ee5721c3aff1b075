//! Writes a commit's files to a folder, through an index of its own, submodules included.
//!
//! `git archive` would obey `export-ignore`, and `git worktree` would write under `.git`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Git, path_from};
use crate::problem::Problem;

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// Paths are from the top of the outermost repository.
pub struct Tree<'a> {
    pub top: &'a Path,
    pub copy: &'a Path,
    pub index: &'a Path,
    pub links: Vec<PathBuf>,
    /// Submodules whose two sides cannot be compared.
    pub gaps: Vec<PathBuf>,
}

impl Tree<'_> {
    /// `git` reaches the repository at `within`. The inner error is git's complaint.
    pub fn write(
        &mut self,
        git: &Git,
        commit: &str,
        within: &Path,
    ) -> Result<Result<(), String>, Problem> {
        let own = git.clone().with("GIT_INDEX_FILE", self.index);
        let mut prefix = self.copy.join(within).into_os_string();
        prefix.push("/");
        let steps: [&[&OsStr]; 2] = [
            &["read-tree", commit].map(OsStr::new),
            &[
                "checkout-index".as_ref(),
                "--all".as_ref(),
                "--prefix".as_ref(),
                &prefix,
            ],
        ];
        fs::remove_file(self.index).ok();
        for step in steps {
            if let Err(complaint) = own.run(step)? {
                return Ok(Err(complaint));
            }
        }
        let listing = match own.run(&["ls-files", "--stage", "-z"])? {
            Ok(listing) => listing,
            Err(complaint) => return Ok(Err(complaint)),
        };
        let links = entries(&listing, LINK).into_keys();
        self.links.extend(links.map(|link| within.join(link)));
        self.submodules(git, &entries(&listing, SUBMODULE), within)
            .map(Ok)
    }

    fn submodules(
        &mut self,
        git: &Git,
        old: &BTreeMap<PathBuf, String>,
        within: &Path,
    ) -> Result<(), Problem> {
        let listing = git.run(&["ls-files", "--stage", "-z"])?.unwrap_or_default();
        let new = entries(&listing, SUBMODULE);
        for path in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let (old, new, place) = (old.get(path), new.get(path), within.join(path));
            let own = self.top.join(&place).join(".git");
            let checked_out = self
                .reach(&own, &place)
                .line(&["rev-parse", "--verify", "HEAD"])?;
            if old == new && checked_out.is_none() {
                continue;
            }
            // Until it is updated, the working tree does not show what the change does to it.
            let is_stale = new.is_some()
                && old != new
                && (checked_out.is_none() || checked_out.as_ref() == old);
            let mut is_written = true;
            if let Some(commit) = old {
                // A submodule that was removed leaves its history in the superproject.
                let kept = git
                    .line(&["rev-parse", "--absolute-git-dir"])?
                    .unwrap_or_default();
                let kept = Path::new(&kept).join("modules").join(path);
                let history = self.reach(if own.exists() { &own } else { &kept }, &place);
                is_written = self.write(&history, commit, &place)?.is_ok();
            }
            self.gaps.extend((is_stale || !is_written).then_some(place));
        }
        Ok(())
    }

    /// The submodule's own working tree may be gone, so git is pointed at the copy.
    fn reach(&self, history: &Path, place: &Path) -> Git {
        let folder = self.copy.join(place);
        let folder = if folder.is_dir() { &folder } else { self.copy };
        let git = Git::at(folder).with("GIT_DIR", history);
        git.with("GIT_WORK_TREE", folder)
    }
}

/// The path and the id of each entry of that mode.
fn entries(listing: &[u8], mode: &str) -> BTreeMap<PathBuf, String> {
    let entry = |line: &[u8]| {
        let (facts, path) = line.split_at(memchr::memchr(b'\t', line)?);
        let mut facts = str::from_utf8(facts).ok()?.split(' ');
        facts.next().filter(|it| *it == mode)?;
        Some((path_from(path.get(1..)?), facts.next()?.to_owned()))
    };
    listing.split(|byte| *byte == 0).filter_map(entry).collect()
}
