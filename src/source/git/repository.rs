//! Which repository a path is in, and where its HEAD left another revision.

use std::path::{Path, PathBuf};

use super::{Git, path_from};
use crate::problem::Problem;

const FETCH_ALL: &str = "Fetch the history: `git fetch --unshallow`, `fetch-depth: 0` in actions/checkout, or `GIT_DEPTH: \"0\"` in GitLab.";

#[derive(PartialEq, Eq)]
pub struct Repository {
    /// The real path of the working tree.
    pub top: PathBuf,
}

impl Repository {
    /// That of `path`, which need not exist. A submodule's history is that of its superproject,
    /// unless `current`, the working folder, is inside it.
    pub fn of(path: &Path, current: &Path) -> Result<Self, Problem> {
        let absolute = current.join(path);
        let mut existing = absolute
            .ancestors()
            .filter_map(|it| dunce::canonicalize(it).ok());
        let real = existing.next().unwrap_or_default();
        let folder = real.ancestors().find(|it| it.is_dir()).unwrap_or(current);
        let ask = |folder: &Path, what| {
            let answer = Git::at(folder).run(&["rev-parse", what])?;
            Ok::<_, Problem>(
                answer.map(|line| path_from(line.strip_suffix(b"\n").unwrap_or(&line))),
            )
        };
        let mut top = ask(folder, "--show-toplevel")?.map_err(|complaint| {
            let place = if path == Path::new(".") { current } else { path };
            Problem::new(
                format!("--since finds no git repository at {}; git says: {complaint}", place.display()),
                "Run it in a clone, or pass the earlier manifests with --previous. Pass a dump of the hub with --base.",
            )
        })?;
        while !current.starts_with(&top)
            && let Ok(outer) = ask(&top, "--show-superproject-working-tree")?
            && outer.is_absolute()
            && outer != top
        {
            top = outer;
        }
        let top = dunce::canonicalize(&top).unwrap_or(top);
        Ok(Self { top })
    }

    pub fn commit(&self, revision: &str) -> Result<Option<String>, Problem> {
        let git = Git::at(&self.top);
        let parse = |text: &str| {
            let id = git.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", text])?;
            // `^main` gives `^` and an id.
            Ok::<_, Problem>(id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())))
        };
        parse(revision)?.map_or(Ok(None), |id| parse(&format!("{id}^{{commit}}")))
    }

    pub fn merge_base(&self, revision: &str) -> Result<String, Problem> {
        let git = Git::at(&self.top);
        let shallow = git.line(&["rev-parse", "--is-shallow-repository"])?;
        let is_shallow = shallow.is_some_and(|answer| answer == "true");
        let Some(other) = self.commit(revision)? else {
            let message = format!("--since: git cannot find the commit `{revision}`");
            let hint = "Check the name, and fetch the branches: `git fetch origin '+refs/heads/*:refs/remotes/origin/*'`.";
            return Err(match is_shallow {
                true => Problem::new(
                    format!("{message} in this shallow clone"),
                    format!("{FETCH_ALL} {hint}"),
                ),
                false => Problem::new(message, hint),
            });
        };
        git.line(&["merge-base", &other, "HEAD"])?.ok_or_else(|| match is_shallow {
            true => Problem::new(
                format!("--since: this shallow clone does not reach back to where HEAD branched from {revision}"),
                FETCH_ALL,
            ),
            false => Problem::new(
                format!("--since: {revision} and HEAD have no commit in common"),
                "Name the branch that this one will be merged into.",
            ),
        })
    }

    /// The files of the commit that the working tree no longer has, whether deleted or moved.
    pub fn lost_since(&self, commit: &str) -> Result<Vec<PathBuf>, Problem> {
        // Unlike `git diff`, this never refreshes the index.
        let args = ["diff-index", "--name-only", "--diff-filter=D", "-z", commit];
        let listing = Git::at(&self.top).run(&args)?.unwrap_or_default();
        let names = listing.split(|byte| *byte == 0);
        Ok(names.filter(|it| !it.is_empty()).map(path_from).collect())
    }

    /// Whether a sparse checkout leaves a file at or under the path out of the working tree.
    pub fn is_sparse_at(&self, path: &Path) -> Result<bool, Problem> {
        let listing = Git::at(&self.top).run(&["ls-files", "-t", "-z"])?;
        let listing = listing.unwrap_or_default();
        let entries = listing.split(|byte| *byte == 0);
        let mut skipped = entries.filter_map(|it| it.strip_prefix(b"S ").map(path_from));
        Ok(skipped.any(|file| file.starts_with(path) && !self.top.join(file).exists()))
    }

    pub fn ignores(&self, path: &Path) -> Result<bool, Problem> {
        // With `./` first, git cannot take a name for a pattern's magic.
        let path = Path::new(".").join(path);
        let args = [Path::new("check-ignore"), Path::new("--quiet"), &path];
        Ok(Git::at(&self.top).run(&args)?.is_ok())
    }
}
