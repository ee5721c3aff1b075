//! Which files of a folder are kustomize's input. A patch is no manifest, so they are not read.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::record::Recorder;
use super::{sniff, yaml};
use crate::controller::Controller;
use crate::k8s::KUSTOMIZE_GROUP;
use crate::problem::Origin;

pub const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub fn file_in(folder: &Path) -> Option<PathBuf> {
    let mut files = NAMES.iter().map(|name| folder.join(name));
    files.find(|file| file.is_file())
}

pub fn has_name(file: &Path) -> bool {
    (file.file_name()).is_some_and(|name| NAMES.iter().any(|known| name == *known))
}

struct Kustomization {
    text: String,
    /// Null if it does not parse.
    value: Value,
}

impl Kustomization {
    fn of(folder: &Path) -> Option<Self> {
        let text = sniff::text(&file_in(folder)?)?;
        let parsed = yaml::parse(&text);
        // Flux has a kind of this name too, and any manifest can be in a file of this name.
        let is_other = |head: &sniff::Head<'_>| {
            head.api_version
                .is_some_and(|it| !it.starts_with(KUSTOMIZE_GROUP))
        };
        let value = parsed.unwrap_or_default();
        let lists_files = ["resources", "patches"]
            .iter()
            .any(|key| value.get(key).is_some());
        let is_other = !lists_files
            && text.lines().any(|line| line.starts_with("apiVersion"))
            && sniff::heads(&text).iter().all(is_other);
        (!is_other).then_some(Self { text, value })
    }

    /// A generator, such as PolicyGenerator, names further files in a file of its own.
    fn has_generators(&self) -> bool {
        self.value.get("generators").is_some()
    }

    /// `rest` is the way from its folder to a file.
    fn claims(&self, rest: &Path) -> bool {
        let mut steps = rest.iter();
        let first = steps.next().unwrap_or_default().to_string_lossy();
        steps.next().is_none() || self.has_generators() || self.text.contains(&*first)
    }

    fn includes(&self) -> impl Iterator<Item = &str> {
        let lists = ["resources", "bases", "components"].into_iter();
        let entries = lists.filter_map(|key| self.value[key].as_array()).flatten();
        entries.filter_map(Value::as_str)
    }
}

/// The real paths of the patches that the kustomizations among `files` apply.
pub fn patches(files: &[PathBuf]) -> HashSet<PathBuf> {
    let mut found = HashSet::new();
    for folder in files
        .iter()
        .filter(|it| has_name(it))
        .filter_map(|it| it.parent())
    {
        let value = Kustomization::of(folder)
            .map(|it| it.value)
            .unwrap_or_default();
        let lists = ["patches", "patchesJson6902", "patchesStrategicMerge"]
            .map(|key| value[key].as_array());
        let entries = lists.into_iter().flatten().flatten();
        let paths = entries.filter_map(|it| it.as_str().or(it["path"].as_str()));
        found.extend(paths.filter_map(|path| folder.join(path).canonicalize().ok()));
    }
    found
}

/// Takes out of `files` those that a kustomization in or under `root` claims, by its folder.
pub fn take_claimed(root: &Path, files: &mut Vec<PathBuf>) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut known: BTreeMap<PathBuf, Option<Kustomization>> = BTreeMap::new();
    let mut claimed: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    files.retain(|file| {
        let mut folders = file
            .ancestors()
            .skip(1)
            .take_while(|it| it.starts_with(root));
        let owner = folders.find(|folder| {
            let entry = known.entry(folder.to_path_buf());
            let kustomization = entry.or_insert_with(|| Kustomization::of(folder));
            let rest = file.strip_prefix(folder).unwrap_or(file);
            kustomization.as_ref().is_some_and(|it| it.claims(rest))
        });
        if let Some(owner) = owner {
            claimed
                .entry(owner.to_owned())
                .or_default()
                .push(file.clone());
        }
        owner.is_none()
    });
    claimed
}

/// Whether its output may hold something that `check` reads or names, as far as local files show.
pub fn bears_on_check(
    folder: &Path,
    claimed: &[PathBuf],
    recorder: &Recorder,
    controllers: &[&'static dyn Controller],
) -> bool {
    let mut pending = Vec::from_iter(claimed.iter().cloned().chain([folder.to_owned()]));
    let mut seen = HashSet::new();
    while let Some(path) = pending.pop() {
        if !path.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        if path.is_file() && holds_placing_kind(&path, recorder, controllers) {
            return true;
        }
        if let Some(kustomization) = Kustomization::of(&path) {
            if recorder.is_relevant(&kustomization.text) {
                return true;
            }
            pending.extend(kustomization.includes().map(|entry| path.join(entry)));
        }
    }
    false
}

fn holds_placing_kind(
    file: &Path,
    recorder: &Recorder,
    controllers: &[&'static dyn Controller],
) -> bool {
    let matters = |head: &sniff::Head<'_>| {
        let value = json!({"apiVersion": head.api_version, "kind": head.kind});
        let other = recorder.other(&value, Origin::Hub);
        head.may_be_checked(&recorder.kinds)
            || controllers.iter().any(|it| it.leaves_out(&other).is_some())
    };
    sniff::text(file).is_none_or(|text| sniff::heads(&text).iter().any(matters))
}
