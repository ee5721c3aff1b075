//! Finds the files of a folder that are not read as manifests, and from which manifests may be made.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::Read as _;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::json;

use super::folder::has_manifest_extension;
use super::{Recorder, kustomization, sniff, stream, unrendered, yaml};
use crate::k8s::group_of;
use crate::merge::{Template, Yield};
use crate::problem::Origin;
use crate::words::lists;

/// How much of a file is read to tell a manifest from other text.
const OPENING_BYTES: u64 = 16 << 10;
/// Nobody applies a file with one of these extensions.
const SET_ASIDE: &str = "bak disabled example md old orig rej sample";
/// Languages that generate manifests.
const GENERATING: &str = "cue jsonnet libsonnet";

/// Comments and template directives, and then the start of a Kubernetes object.
static OPENING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let preamble =
        r"\s|---|\#[^!\n][^\n]*\n|\#\n|\{\{.*?\}\}|\{%.*?%\}|\{\#.*?\#\}|<%.*?%>|%\{.*?\}";
    let key = r#"\{?\s*["']?(?:apiVersion|kind|metadata)["']?\s*:"#;
    Regex::new(&format!(r"(?s)\A(?:{preamble})*{key}")).ok()
});

/// What a file's change can bear on.
enum Reach<'p> {
    /// The objects that are written in it.
    Itself,
    /// Everything in the Helm chart in this folder.
    Chart(&'p Path),
    /// It holds values or a fragment outside any chart, so any template may read it, as may what lies beside it.
    Values,
}

/// `files` are all those under `root`, and `skipped` those of them that could not be parsed.
pub fn find(
    (root, files): (&Path, &[PathBuf]),
    skipped: &HashSet<PathBuf>,
    origin: &dyn Fn(&Path) -> Origin,
    recorder: &Recorder,
) -> Vec<Template> {
    let charts = files.iter().filter(|it| it.ends_with("Chart.yaml"));
    let charts = HashSet::<_>::from_iter(charts.filter_map(|it| it.parent()));
    let found = files.iter().filter_map(|file| {
        let is_read = kustomization::has_name(file)
            || (has_manifest_extension(file) && !skipped.contains(file));
        Some((file, reach(file, root, is_read, &charts)?))
    });
    let found = Vec::from_iter(found);

    let mut by_folder = BTreeMap::<&Path, BTreeSet<Yield>>::new();
    let mut of_templates = BTreeSet::new();
    if found.iter().any(|(_, it)| !matches!(it, Reach::Itself)) {
        let unread = HashSet::<_>::from_iter(found.iter().map(|(file, _)| *file));
        for file in (files.iter()).filter(|it| has_manifest_extension(it) || unread.contains(it)) {
            let kinds = yields(file);
            if unread.contains(file) || file.ancestors().any(|it| charts.contains(it)) {
                of_templates.extend(kinds.iter().cloned());
            }
            for folder in file.ancestors().skip(1) {
                (by_folder.entry(folder).or_default()).extend(kinds.iter().cloned());
            }
        }
    }
    let under = |folder: &Path| by_folder.get(folder).cloned().unwrap_or_default();
    let template = |(file, reach): (&PathBuf, Reach<'_>)| {
        let name = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
        let head = json!({"apiVersion": "mwrs/v1", "kind": "Template", "metadata": {"name": name}});
        let mut object = recorder.other(&head, origin(file));
        object.namespace.clear();
        let content = fs::read(file).unwrap_or_default();
        // A new comment among values changes nothing.
        let text = str::from_utf8(&content).ok();
        let values = text.filter(|it| !it.contains(['{', '%']) && !it.contains("\n---"));
        match values.and_then(|it| yaml::parse(it).ok()) {
            Some(values) => object.digests_mut().insert("content".into(), values),
            None => object.digests_mut().insert("content".into(), content),
        }
        Template {
            object: Arc::new(object),
            yields: match reach {
                Reach::Itself => yields(file),
                Reach::Chart(folder) => under(folder),
                Reach::Values => &under(file.parent().unwrap_or(root)) | &of_templates,
            },
        }
    };
    found.into_iter().map(template).collect()
}

fn reach<'p>(
    file: &'p Path,
    root: &Path,
    is_read: bool,
    charts: &HashSet<&Path>,
) -> Option<Reach<'p>> {
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    if !extension.is_empty() && lists(SET_ASIDE, &extension) {
        return None;
    }
    let way = file.strip_prefix(root).ok()?;
    let is_fragment =
        || !is_read && sniff::text(file).is_some_and(|it| unrendered::in_text(&it).is_some());
    let is_values =
        || is_data(way) && (names_values(way) || is_fragment()) && !opens_as_manifest(file);
    let Some(chart) = file.ancestors().find(|it| charts.contains(it)) else {
        let is_generating = !extension.is_empty() && lists(GENERATING, &extension);
        return match is_values() {
            true => Some(Reach::Values),
            false if is_read => None,
            false => (is_generating || opens_as_manifest(file)).then_some(Reach::Itself),
        };
    };
    let part = file.strip_prefix(chart).ok()?.iter().next()?.to_str()?;
    let is_rendered = match part {
        "Chart.yaml" | "Chart.lock" | "files" => true,
        "templates" | "charts" => !is_read && !file.ends_with("NOTES.txt"),
        "ci" | "tests" => false,
        _ => is_values(),
    };
    is_rendered.then_some(Reach::Chart(chart))
}

/// YAML, JSON or a template of either, outside hidden folders such as a forge's.
fn is_data(way: &Path) -> bool {
    let is_hidden = way.iter().any(|it| it.to_string_lossy().starts_with('.'));
    !is_hidden && (has_manifest_extension(way) || has_manifest_extension(&way.with_extension("")))
}

/// As in `values-prod.yaml`, `values/prod.yaml` or Ansible's `group_vars/all.yml`.
fn names_values(way: &Path) -> bool {
    let text = way.to_string_lossy();
    let mut words = text.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| ["values", "vars"].contains(&word))
}

/// A README or a script may quote a manifest, but does not begin with one.
fn opens_as_manifest(file: &Path) -> bool {
    let mut opening = Vec::new();
    let read = |it| (stream::transcode(it).take(OPENING_BYTES)).read_to_end(&mut opening);
    File::open(file).and_then(read).is_ok()
        && (OPENING.as_ref()).is_some_and(|it| it.is_match(&String::from_utf8_lossy(&opening)))
}

fn yields(file: &Path) -> BTreeSet<Yield> {
    let text = sniff::text(file).unwrap_or_default();
    let heads = sniff::heads(&text).into_iter().map(|head| Yield {
        group: head.api_version.map(|it| group_of(it).to_owned()),
        kind: head.kind.map(str::to_owned),
    });
    // A chart's own `apiVersion: v2` names no group and no kind.
    let says_something = |it: &Yield| it.kind.is_some() || it.group.iter().any(|it| !it.is_empty());
    heads.filter(says_something).collect()
}
