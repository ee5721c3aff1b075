//! Writes a commit's files to a folder, through an index of its own, submodules included.
//!
//! `git archive` would obey `export-ignore`, and `git worktree` would write under `.git`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Git, path_from};
use crate::problem::Problem;
use crate::source::kustomization;

/// One command line takes this many paths on every system.
const MOST_PATHS: usize = 100;
const FILES: [&str; 2] = ["100644", "100755"];
const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// Paths are from the top of the outermost repository.
pub struct Tree<'a> {
    pub top: &'a Path,
    pub copy: &'a Path,
    pub index: &'a Path,
    /// The files and folders that will be read, unless a renderer may read any.
    pub wanted: Option<Vec<PathBuf>>,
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
        let wanted = self.wanted.take();
        fs::remove_file(self.index).ok();
        if let Err(complaint) = own.run(&["read-tree", commit])? {
            return Ok(Err(complaint));
        }
        let listing = match own.run(&["ls-files", "--stage", "-z"])? {
            Ok(listing) => listing,
            Err(complaint) => return Ok(Err(complaint)),
        };
        let needed = wanted
            .as_deref()
            .and_then(|wanted| needed(&listing, wanted));
        self.prefetch(git, commit, wanted.as_deref().filter(|_| needed.is_some()))?;
        let batches = match &needed {
            Some(files) => files
                .chunks(MOST_PATHS)
                .map(|it| with_paths(&["--"], it))
                .collect(),
            None => vec![with_paths(&["--all"], &[])],
        };
        for batch in batches {
            let command = [
                "checkout-index".as_ref(),
                "--prefix".as_ref(),
                prefix.as_os_str(),
            ];
            if let Err(complaint) = own.run(&[&command, &batch[..]].concat())? {
                return Ok(Err(complaint));
            }
        }
        let links = entries(&listing, LINK).into_keys();
        self.links.extend(links.map(|link| within.join(link)));
        self.submodules(git, &entries(&listing, SUBMODULE), within)
            .map(Ok)
    }

    /// In a partial clone, `checkout-index` fetches each file on its own, and a diff fetches all at once.
    fn prefetch(&self, git: &Git, commit: &str, paths: Option<&[PathBuf]>) -> Result<(), Problem> {
        if git
            .line(&["config", "--get-regexp", r"^remote\..*\.promisor$"])?
            .is_some()
        {
            let empty = git
                .clone()
                .with("GIT_INDEX_FILE", &self.index.with_extension("empty"));
            let paths = paths
                .filter(|it| it.len() <= MOST_PATHS)
                .unwrap_or_default();
            let diff = [
                "--literal-pathspecs",
                "diff",
                "--cached",
                "--shortstat",
                "--no-ext-diff",
                "--no-textconv",
                commit,
                "--",
            ];
            empty.run(&with_paths(&diff, paths))?.ok();
        }
        Ok(())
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

fn with_paths<'a>(words: &[&'a str], paths: &'a [PathBuf]) -> Vec<&'a OsStr> {
    let words = words.iter().map(|it| OsStr::new(*it));
    words.chain(paths.iter().map(|it| it.as_os_str())).collect()
}

/// The files to write, unless something among them can lead to any other.
fn needed(listing: &[u8], wanted: &[PathBuf]) -> Option<Vec<PathBuf>> {
    let above: BTreeSet<_> = wanted.iter().flat_map(|it| it.ancestors()).collect();
    let wanted: BTreeSet<_> = wanted.iter().map(PathBuf::as_path).collect();
    let is_wanted = |path: &Path| path.ancestors().any(|it| wanted.contains(it));
    let mut special = Vec::from_iter(
        [LINK, SUBMODULE]
            .into_iter()
            .flat_map(|mode| entries(listing, mode).into_keys()),
    );
    let mut files = Vec::from_iter(
        FILES
            .into_iter()
            .flat_map(|mode| entries(listing, mode).into_keys()),
    );
    let is_rendered = |path: &PathBuf| {
        let is_near = is_wanted(path) || path.parent().is_some_and(|it| above.contains(it));
        is_near && (kustomization::has_name(path) || path.ends_with("Chart.yaml"))
    };
    if wanted.contains(Path::new(""))
        || special
            .iter()
            .any(|it| is_wanted(it) || above.contains(it.as_path()))
        || files.iter().any(is_rendered)
    {
        return None;
    }
    files.retain(|it| is_wanted(it));
    files.append(&mut special);
    Some(files)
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
