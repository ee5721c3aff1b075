//! What the working tree has changed since a commit, anywhere in the repository.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::Git;
use crate::problem::Problem;

#[derive(Clone)]
pub struct Changes {
    pub top: PathBuf,
    pub commit: String,
}

impl Changes {
    fn names(&self, args: &[&str]) -> Result<Vec<String>, Problem> {
        let listing = Git::at(&self.top).run(args)?.map_err(|complaint| {
            let message = format!("--since cannot list the changed files; git says: {complaint}");
            Problem::new(message, "Check that `git status` works there.")
        })?;
        let names = listing.split(|byte| *byte == 0).filter(|it| !it.is_empty());
        Ok(names.map(|it| String::from_utf8_lossy(it).into()).collect())
    }

    /// From the top, with those that are new or gone.
    pub fn files(&self) -> Result<BTreeSet<String>, Problem> {
        // Unlike `git diff`, this never refreshes the index. The counts leave out what was only touched.
        let counted = self.names(&[
            "diff-index",
            "--numstat",
            "--no-renames",
            "-z",
            &self.commit,
        ])?;
        let changed = counted.iter().filter(|it| !it.starts_with("0\t0\t"));
        let names = changed.filter_map(|it| Some(it.splitn(3, '\t').nth(2)?.to_owned()));
        let untracked = self.names(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok(names.chain(untracked).collect())
    }

    pub fn files_then(&self) -> Result<BTreeSet<String>, Problem> {
        let names = self.names(&["ls-tree", "-r", "--name-only", "-z", &self.commit])?;
        Ok(names.into_iter().collect())
    }

    pub fn remotes(&self) -> Vec<String> {
        let settings = self.names(&["config", "-z", "--get-regexp", r"^remote\..*\.url$"]);
        let settings = settings.unwrap_or_default().into_iter();
        settings
            .filter_map(|it| Some(it.split_once('\n')?.1.to_owned()))
            .collect()
    }

    /// The branch that a revision such as `origin/main` names, if it names one.
    pub fn branch(&self, revision: &str) -> Option<String> {
        let args = [
            "rev-parse",
            "--verify",
            "--symbolic-full-name",
            "--end-of-options",
            revision,
        ];
        let name = Git::at(&self.top)
            .line(&args)
            .ok()?
            .filter(|_| revision != "HEAD")?;
        let of_remote = || Some(name.strip_prefix("refs/remotes/")?.split_once('/')?.1);
        name.strip_prefix("refs/heads/")
            .or_else(of_remote)
            .map(Into::into)
    }

    /// At the commit and now. A file that is not there is empty.
    pub fn texts(&self, file: &str) -> [String; 2] {
        let then =
            Git::at(&self.top).run(&["cat-file", "blob", &format!("{}:{file}", self.commit)]);
        [
            then.ok().and_then(Result::ok),
            fs::read(self.top.join(file)).ok(),
        ]
        .map(|bytes| {
            let bytes = bytes.unwrap_or_default();
            let text = crate::source::stream::transcode(bytes.as_slice());
            std::io::read_to_string(text).unwrap_or_default()
        })
    }
}
