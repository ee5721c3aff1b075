//! What a merge changes under a path that a hub deploys from the same repository.
//!
//! Nothing is rendered, since the user did not ask to run what these folders name.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path};
use std::rc::Rc;

use serde_json::Value;

use super::git::Changes;
use super::{folder, kustomization, yaml};
use crate::controller::delivery::{Commits, GitSource, SourceChange};
use crate::problem::Problem;

const INCLUDES: [&str; 3] = ["resources", "bases", "components"];
/// Another value of one of these gives objects other names.
const RENAMING: [&str; 5] = [
    "namespace",
    "namePrefix",
    "nameSuffix",
    "helmCharts",
    "generators",
];

/// What each source that has been asked about comes to.
type Known = HashMap<(String, bool), Option<Rc<SourceChange>>>;

pub struct Deployed {
    git: Changes,
    changed: BTreeSet<String>,
    files: [BTreeSet<String>; 2],
    remotes: Vec<String>,
    /// The one that is merged into, if `--since` names it.
    branch: Option<String>,
    known: RefCell<Known>,
}

/// The titles of the objects that the changed files held, and hold now.
#[derive(Default)]
struct Survey {
    change: SourceChange,
    titles: [BTreeSet<String>; 2],
    seen: BTreeSet<String>,
}

/// A fork has another owner, and a mirror another host.
fn repository_name(url: &str) -> String {
    let path = url.trim_end_matches('/').trim_end_matches(".git");
    path.rsplit(['/', ':'])
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

fn joined(folder: &str, rest: &str) -> String {
    let mut steps = Vec::new();
    for step in Path::new(folder)
        .components()
        .chain(Path::new(rest).components())
    {
        match step {
            Component::ParentDir => drop(steps.pop()),
            Component::Normal(name) => steps.push(name.to_string_lossy()),
            _ => {}
        }
    }
    steps.join("/")
}

/// The file of this name, or those under the folder.
fn under<'f>(files: &'f BTreeSet<String>, path: &'f str) -> impl Iterator<Item = &'f String> {
    let near = files
        .range(path.to_owned()..)
        .take_while(move |it| it.starts_with(path));
    near.filter(move |it| Path::new(it).starts_with(path))
}

fn titles(text: &str) -> impl Iterator<Item = String> {
    text.split("\n---").filter_map(|document| {
        let object = yaml::parse(document).ok()?;
        let (kind, metadata) = (object["kind"].as_str()?, &object["metadata"]);
        let namespace = metadata["namespace"].as_str().map(|it| format!("{it}/"));
        Some(format!(
            "{kind} {}{}",
            namespace.unwrap_or_default(),
            metadata["name"].as_str()?
        ))
    })
}

impl Deployed {
    pub fn new(git: Changes, revision: &str) -> Result<Self, Problem> {
        let (changed, then) = (git.files()?, git.files_then()?);
        let mut now = &then - &changed;
        now.extend(
            changed
                .iter()
                .filter(|it| git.top.join(it).exists())
                .cloned(),
        );
        Ok(Self {
            remotes: git.remotes().iter().map(|it| repository_name(it)).collect(),
            branch: git.branch(revision),
            files: [then, now],
            changed,
            git,
            known: RefCell::default(),
        })
    }

    fn is_own(&self, source: &GitSource) -> bool {
        let (path, revision) = (
            joined("", &source.path),
            source.revision.trim_start_matches("refs/heads/"),
        );
        let has_path = !path.is_empty()
            && self
                .files
                .iter()
                .any(|it| under(it, &path).next().is_some());
        let is_pinned = (revision.len() >= 7 && revision.bytes().all(|it| it.is_ascii_hexdigit()))
            || revision
                .trim_start_matches('v')
                .starts_with(|c: char| c.is_ascii_digit());
        let follows = match &self.branch {
            _ if ["", "HEAD"].contains(&revision) => true,
            Some(branch) => branch == revision,
            None => !is_pinned,
        };
        follows
            && (self.remotes.contains(&repository_name(&source.url))
                || self.remotes.is_empty() && has_path)
    }

    fn has(&self, file: &str) -> bool {
        self.files.iter().any(|it| it.contains(file))
    }

    fn visit(&self, path: &str, is_recursive: bool, survey: &mut Survey) {
        if !survey.seen.insert(path.into()) {
            return;
        }
        let mut names = kustomization::NAMES.iter().map(|it| joined(path, it));
        if let Some(file) = names.find(|it| self.has(it)) {
            return self.kustomization(path, &file, survey);
        }
        let is_chart = self.has(&joined(path, "Chart.yaml"));
        for file in under(&self.changed, path) {
            let is_near =
                is_recursive || file == path || Path::new(file).parent() == Some(Path::new(path));
            if is_chart && !file.ends_with(".md") {
                survey.change.has_chart = true;
                survey.change.files.push(file.clone());
                (survey.change.may_remove)
                    .extend((!self.files[1].contains(file)).then(|| file.clone()));
            } else if is_near && folder::has_manifest_extension(Path::new(file)) {
                self.manifest(file, [true; 2], survey);
            }
        }
    }

    /// `is_used` tells on which sides the file is deployed.
    fn manifest(&self, file: &str, is_used: [bool; 2], survey: &mut Survey) {
        let texts = self.git.texts(file);
        survey.change.files.extend(self.changed.get(file).cloned());
        for side in (0..2).filter(|side| is_used[*side]) {
            survey.titles[side].extend(titles(&texts[side]));
        }
    }

    fn kustomization(&self, folder: &str, file: &str, survey: &mut Survey) {
        let texts = match self.changed.contains(file) {
            true => self.git.texts(file),
            false => {
                [(); 2].map(|()| super::sniff::text(&self.git.top.join(file)).unwrap_or_default())
            }
        };
        let values = texts
            .each_ref()
            .map(|it| yaml::parse(it).unwrap_or_default());
        let includes = values.each_ref().map(|value| {
            let entries = INCLUDES
                .iter()
                .filter_map(|key| value[key].as_array())
                .flatten();
            BTreeSet::from_iter(
                entries
                    .filter_map(Value::as_str)
                    .map(|it| joined(folder, it)),
            )
        });
        let mut may_remove =
            !texts[0].is_empty() && RENAMING.iter().any(|key| values[0][key] != values[1][key]);
        for path in includes[0].union(&includes[1]) {
            let is_used = includes.each_ref().map(|it| it.contains(path));
            match self.has(path) {
                true if is_used != [true; 2] || self.changed.contains(path) => {
                    self.manifest(path, is_used, survey)
                }
                true => {}
                false if is_used[1] => self.visit(path, false, survey),
                false => may_remove = true,
            }
        }
        // Patches and a generator's files are named somewhere in its text.
        let is_read = |it: &&String| {
            let rest = Path::new(it).strip_prefix(folder).unwrap_or(Path::new(it));
            !includes[1].contains(*it) && texts[1].contains(&*rest.to_string_lossy())
        };
        for other in under(&self.changed, folder).filter(|it| *it == file || is_read(it)) {
            let deletions = self
                .git
                .texts(other)
                .map(|it| it.matches("$patch: delete").count());
            may_remove |= deletions[1] > deletions[0];
            survey.change.files.push(other.clone());
        }
        survey
            .change
            .may_remove
            .extend(may_remove.then(|| file.to_owned()));
    }
}

impl Commits for Deployed {
    fn change_of(&self, source: &GitSource) -> Option<Rc<SourceChange>> {
        if source.path.contains("{{") || !self.is_own(source) {
            return None;
        }
        let path = joined("", &source.path);
        let find = || {
            let mut survey = Survey::default();
            self.visit(&path, source.is_recursive, &mut survey);
            let Survey {
                mut change,
                titles: [then, now],
                ..
            } = survey;
            change.removed = then.difference(&now).cloned().collect();
            change.files.sort();
            change.files.dedup();
            (!change.files.is_empty()).then(|| Rc::new(change))
        };
        let mut known = self.known.borrow_mut();
        known
            .entry((path.clone(), source.is_recursive))
            .or_insert_with(find)
            .clone()
    }

    fn files_of(&self, source: &GitSource) -> Option<&[BTreeSet<String>; 2]> {
        self.is_own(source).then_some(&self.files)
    }
}
