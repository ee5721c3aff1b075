//! A temporary copy of the repository at a merge base, and the way to each path in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use jiff::Timestamp;

use super::repository::Repository;
use super::scratch::Scratch;
use super::tree::Tree;
use super::{BINDINGS, Changes, Git, links};
use crate::problem::Problem;
use crate::source::Feed;

const SHORT_ID: usize = 8;

pub struct Checkout {
    repository: Repository,
    /// The working folder.
    current: PathBuf,
    commit: String,
    pub is_head: bool,
    copy: PathBuf,
    _scratch: Scratch,
}

fn no_room(error: io::Error) -> Problem {
    Problem::new(
        format!("--since cannot make a temporary copy of the repository: {error}"),
        "Set TMPDIR to a folder that is writable and has free space.",
    )
}

impl Checkout {
    /// Of the repository that the feeds read, at the merge base of `revision` and HEAD.
    pub fn new(revision: &str, feeds: &[Feed]) -> Result<Self, Problem> {
        let current = env::current_dir().map_err(|error| {
            let message = format!("cannot read the current folder: {error}");
            Problem::new(message, "Run the command from a folder in the repository.")
        })?;
        let repository = sole_repository(feeds, &current)?;
        let commit = repository.merge_base(revision)?;
        let scratch = Scratch::new().map_err(no_room)?;
        let top = &repository.top;
        // Under its own name, which a kustomization or a script may use.
        let name = top.file_name().unwrap_or("top".as_ref());
        let copy = scratch.path().join("tree").join(name);
        fs::create_dir_all(&copy).map_err(no_room)?;
        let place = |feed: &Feed| match feed {
            Feed::Files(path) => links::within(top, &current.join(path)),
            Feed::Kustomize(_) | Feed::Command { .. } => None,
        };
        let mut wanted: Option<Vec<_>> = feeds.iter().map(place).collect();
        if let Some(paths) = &mut wanted {
            // A file that has gone from elsewhere may be one of these under its old name.
            let mut lost = repository.lost_since(&commit)?;
            lost.retain(|file| !paths.iter().any(|it| file.starts_with(it)));
            paths.append(&mut lost);
        }
        let mut tree = Tree {
            wanted,
            top,
            copy: &copy,
            index: &scratch.path().join("index"),
            links: Vec::new(),
            gaps: Vec::new(),
        };
        tree.write(&Git::at(top), &commit, Path::new(""))?
            .map_err(|complaint| {
                Problem::new(
                    format!("--since cannot check out {commit}; git says: {complaint}"),
                    "Check that git can check out that commit, and that TMPDIR has free space.",
                )
            })?;
        let mut targets = Vec::new();
        for link in tree.links {
            let target = links::fix(top, &copy, &link).map_err(no_room)?;
            targets.extend(target.map(|target| (link, target)));
        }
        let gaps = tree.gaps;
        let checkout = Self {
            is_head: repository.commit("HEAD")?.as_ref() == Some(&commit),
            repository,
            current,
            commit,
            copy,
            _scratch: scratch,
        };
        for feed in feeds {
            checkout.refuse_working_tree(feed)?;
            checkout.refuse_gaps(feed, &gaps, &targets)?;
        }
        Ok(checkout)
    }

    /// The commit's short id.
    pub fn name(&self) -> &str {
        self.commit.get(..SHORT_ID).unwrap_or(&self.commit)
    }

    pub fn changes(&self) -> Changes {
        Changes {
            top: self.repository.top.clone(),
            commit: self.commit.clone(),
        }
    }

    pub fn committed_at(&self) -> Result<Option<Timestamp>, Problem> {
        let args = [
            "rev-list",
            "--timestamp",
            "--max-count=1",
            &self.commit,
            "--",
        ];
        let line = Git::at(&self.repository.top).line(&args)?;
        let seconds = line.and_then(|line| line.split(' ').next()?.parse().ok());
        Ok(seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()))
    }

    /// Where a path of the command line is in the copy.
    pub fn place(&self, path: &Path) -> Result<PathBuf, Problem> {
        Ok(self.copy.join(self.within(path)?))
    }

    pub fn is_ignored(&self, path: &Path) -> Result<bool, Problem> {
        self.repository.ignores(&self.within(path)?)
    }

    pub fn is_sparse_at(&self, path: &Path) -> Result<bool, Problem> {
        self.repository.is_sparse_at(&self.within(path)?)
    }

    /// Each file that has gone since the commit: its path from the top, and its place in the copy.
    pub fn lost_files(&self) -> Result<Vec<(PathBuf, PathBuf)>, Problem> {
        let files = self.repository.lost_since(&self.commit)?.into_iter();
        Ok(files.map(|it| (it.clone(), self.copy.join(it))).collect())
    }

    /// Makes a command run in the copy, as it would in the working tree.
    pub fn enter(&self, command: &mut Command) -> Result<(), Problem> {
        // `$GITHUB_WORKSPACE/chart` must mean the earlier chart.
        for (name, value) in env::vars_os().filter(|(name, _)| name != "HOME" && name != "PATH") {
            let path = Path::new(&value);
            let then = path.is_absolute().then(|| self.place(path).ok()).flatten();
            if let Some(then) = then.filter(|then| then.exists()) {
                command.env(name, then.components().as_path());
            }
        }
        for variable in BINDINGS {
            command.env_remove(variable);
        }
        command.current_dir(self.place(Path::new("."))?);
        Ok(())
    }

    fn within(&self, path: &Path) -> Result<PathBuf, Problem> {
        let top = &self.repository.top;
        links::within(top, &self.current.join(path)).ok_or_else(|| outside(path, top))
    }

    /// A command that names the working tree would render the same both times.
    fn refuse_working_tree(&self, feed: &Feed) -> Result<(), Problem> {
        let Feed::Command { text, .. } = feed else {
            return Ok(());
        };
        let top = &self.repository.top;
        let words = text.split(|c: char| c.is_whitespace() || "'\"=<>|;&(),".contains(c));
        let mut paths = words.map(Path::new).filter(|word| word.is_absolute());
        let has_spaced_top = top
            .to_str()
            .is_some_and(|top| top.contains(' ') && text.contains(top));
        match has_spaced_top || paths.any(|path| links::within(top, path).is_some()) {
            false => Ok(()),
            true => Err(Problem::new(
                format!(
                    "{} has an absolute path into {}, so it would read the current files for {} too",
                    feed.label(),
                    top.display(),
                    self.name()
                ),
                "Write the path relative to the current folder.",
            )),
        }
    }

    /// `targets` are the links, each with where it leads.
    fn refuse_gaps(
        &self,
        feed: &Feed,
        gaps: &[PathBuf],
        targets: &[(PathBuf, PathBuf)],
    ) -> Result<(), Problem> {
        let overlap = |a: &Path, b: &Path| a.starts_with(b) || b.starts_with(a);
        let path = match feed {
            Feed::Files(path) => self.within(path)?,
            // A renderer may read any part of the repository.
            Feed::Kustomize(_) | Feed::Command { .. } => PathBuf::new(),
        };
        let linked = targets.iter().filter(|(link, _)| overlap(link, &path));
        let read = Vec::from_iter(linked.map(|(_, target)| target).chain([&path]));
        match gaps
            .iter()
            .find(|gap| read.iter().any(|path| overlap(gap, path)))
        {
            None => Ok(()),
            Some(gap) => Err(Problem::new(
                format!(
                    "--since cannot compare the submodule {}: it is not checked out at the commit that this branch records, or lacks the commit that it had at {}",
                    gap.display(),
                    self.name()
                ),
                "Run `git submodule update --init --recursive`, and fetch its whole history. If it was removed, use --previous.",
            )),
        }
    }
}

fn sole_repository(feeds: &[Feed], current: &Path) -> Result<Repository, Problem> {
    let mut paths = feeds.iter().map(|it| it.path().unwrap_or(Path::new(".")));
    let first = Repository::of(paths.next().unwrap_or(Path::new(".")), current)?;
    for path in paths {
        if Repository::of(path, current)? != first {
            return Err(outside(path, &first.top));
        }
    }
    Ok(first)
}

fn outside(path: &Path, top: &Path) -> Problem {
    Problem::new(
        format!(
            "{} is not in the repository {}, so --since cannot tell what it contained before",
            path.display(),
            top.display()
        ),
        "Compare one repository at a time, or use --previous. Pass a dump of the hub with --base.",
    )
}
