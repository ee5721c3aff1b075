//! Which objects of kinds that no controller reads are gaps, and which are merely counted.

use std::collections::BTreeMap;

use super::accounting::gap_in_model;
use super::{Accountant, Analyse, Sides};
use crate::controller::{Context, Deliveries, Delivery, Surroundings, rollout_kinds};
use crate::k8s::{Edit, Edits, KUSTOMIZE_GROUP, Kind, Store, Unmodelled, UnmodelledKey};
use crate::report::{Code, Finding, Outcome};
use crate::words;

/// Further than this from a known name, a group or a kind is taken for another project's.
const MOST_TYPOS: usize = 2;
const NOT_RENDERED: &str =
    "it is not rendered, so what it adds or patches was not read; pass its folder with -k";

/// Why the object cannot simply be counted, whether or not it is edited.
pub fn deciding(controllers: &[&dyn Analyse], other: &Unmodelled) -> Option<String> {
    if controllers
        .iter()
        .any(|controller| controller.decides(other))
    {
        return Some(
            "it decides where or how resources are deployed, and its kind is not modelled".into(),
        );
    }
    let mut kinds = controllers.iter().flat_map(|controller| controller.kinds());
    let meant = kinds.find(|kind| !kind.is_commonplace() && is_misspelt(other, kind))?;
    Some(format!(
        "no such kind is known in the API group \"{}\", but {} exists in {}",
        other.group, meant.name, meant.group
    ))
}

/// A gap for each kustomization file that was read as a manifest.
pub fn kustomizations(files: &Store) -> impl Iterator<Item = Finding> {
    let all = files.unmodelled.iter();
    all.filter(|other| other.group == KUSTOMIZE_GROUP)
        .map(|other| not_judged(other, NOT_RENDERED))
}

pub fn not_judged(other: &Unmodelled, why: &str) -> Finding {
    gap_in_model(&other.title(), why).at_origin(other.title(), &other.origin)
}

/// The manifests that rollouts copy to their targets.
pub struct Delivered(Deliveries);

impl Delivered {
    pub fn of(&self, other: &Unmodelled) -> Option<&Delivery> {
        self.0.get(&other.key().map(str::to_owned))
    }

    pub fn is_predicted(&self, other: &Unmodelled) -> bool {
        self.of(other).is_some_and(|it| it.is_predicted)
    }
}

impl Accountant<'_> {
    pub(super) fn delivered(&self, cx: &Context<'_>) -> Delivered {
        let mut all = Deliveries::new();
        for controller in self.all {
            let is_wanted = self.wanted.iter().any(|it| it.name() == controller.name());
            for (key, mut delivery) in controller.deliveries(cx) {
                if !is_wanted && std::mem::take(&mut delivery.is_predicted) {
                    delivery.doubt =
                        Some("it is selected by a rollout that --controller excludes".into());
                }
                all.insert(key, delivery);
            }
        }
        Delivered(all)
    }

    /// One finding for all the folders that were left to kustomize. Each is named after its path.
    pub fn of_unrendered(&self, kustomizations: &[Unmodelled]) -> Outcome {
        let folders = Vec::from_iter(kustomizations.iter().map(|it| it.name.as_str()));
        let finding = |last: &Unmodelled| {
            let message = format!(
                "Nothing was checked in {} with a kustomization file, because the files there must be rendered first: {}.",
                words::count(folders.len(), "folder"),
                words::list(&folders, 20)
            );
            let fix = format!(
                "Check each overlay with -k, as in `mwrs check -k {}`.",
                last.name
            );
            Finding::warning(Code::NOT_JUDGED, message, fix).at_origin(last.title(), &last.origin)
        };
        Outcome {
            findings: Vec::from_iter(kustomizations.last().map(finding)),
            ..Outcome::default()
        }
    }
}

/// The unmodelled objects of a merge and of its base.
pub struct InMerge<'a> {
    controllers: &'a [&'a dyn Analyse],
    sides: Sides<'a>,
    /// Those on either side that select other objects by kind and name.
    policies: Vec<&'a Unmodelled>,
    delivered: Delivered,
}

impl<'a> InMerge<'a> {
    pub fn new(controllers: &'a [&'a dyn Analyse], sides: Sides<'a>, delivered: Delivered) -> Self {
        let all = (sides.after.store.unmodelled.iter()).chain(&sides.previous.unmodelled);
        let policies = all.filter(|other| !other.selected.is_empty());
        Self {
            controllers,
            sides,
            delivered,
            policies: policies.map(AsRef::as_ref).collect(),
        }
    }

    /// `edits` are those of modelled objects.
    pub fn account(&self, edits: &Edits) -> Outcome {
        let Sides {
            before,
            after,
            incoming,
            previous,
        } = self.sides;
        let [base, old, new] = [before.store, previous, incoming].map(by_key);
        let relabelled = relabelled_kinds(edits);
        let mut outcome = Outcome::default();
        for (key, other) in by_key(after.store) {
            let is_named = new.contains_key(&key);
            let earlier = old.get(&key).or(base.get(&key));
            let is_changed = is_named && !earlier.is_some_and(|earlier| other.repeats(earlier));
            let is_touched = is_named && !old.get(&key).is_some_and(|old| other.is_same(old));
            let why = match other.group.as_str() {
                KUSTOMIZE_GROUP => is_named.then(|| NOT_RENDERED.into()),
                _ if is_changed => self.of_edit(other),
                _ if is_touched && self.doubt(other).is_some() && !base.contains_key(&key) => {
                    self.doubt(other)
                }
                _ if !is_named && old.contains_key(&key) => continue,
                _ => self.of_selector(other, &relabelled),
            };
            match why {
                Some(why) => outcome.findings.push(not_judged(other, &why)),
                None if is_named => self.pass_over(other, &mut outcome),
                None => {}
            }
        }
        for (_, other) in old.iter().filter(|(key, _)| !new.contains_key(*key)) {
            match self.of_removal(other).or_else(|| self.of_edit(other)) {
                Some(why) => outcome.findings.push(not_judged(other, &why)),
                None => self.pass_over(other, &mut outcome),
            }
        }
        outcome
    }

    pub fn of_edit(&self, other: &Unmodelled) -> Option<String> {
        let surroundings = Surroundings {
            store: self.sides.after.store,
            policies: &self.policies,
        };
        let mut all = self.controllers.iter();
        deciding(self.controllers, other)
            .or_else(|| all.find_map(|controller| controller.carries(surroundings, other)))
            .or_else(|| self.doubt(other))
    }

    fn doubt(&self, other: &Unmodelled) -> Option<String> {
        self.delivered.of(other)?.doubt.clone()
    }

    /// Counts the object, unless a rollout's report has its effect.
    pub fn pass_over(&self, other: &Unmodelled, outcome: &mut Outcome) {
        if !self.delivered.is_predicted(other) {
            outcome.pass_over(&other.kind);
        }
    }

    /// What goes with the object, or stops working without it.
    fn of_removal(&self, other: &Unmodelled) -> Option<String> {
        let store = self.sides.before.store;
        let mut kinds = self
            .controllers
            .iter()
            .flat_map(|controller| controller.kinds());
        let held = match (other.group.as_str(), other.kind.as_str()) {
            ("", "Namespace") => {
                let mut held = kinds.flat_map(|kind| store.in_namespace(kind, &other.name));
                let unseen = || (!store.covers(&other.name)).then(|| "everything in it".into());
                held.find(|object| !object.kind.is_commonplace())
                    .map(|object| object.title())
                    .or_else(unseen)
            }
            ("apiextensions.k8s.io", "CustomResourceDefinition") => kinds
                .find(|kind| kind.resource() == other.name)
                .map(|kind| format!("every {}", kind.name)),
            (group, _) => {
                let mut rollouts = self.controllers.iter().flat_map(|it| rollout_kinds(*it));
                let kind = rollouts.find(|kind| group.ends_with(kind.group))?;
                return Some(format!(
                    "the merge removes it, and a {} may depend on it",
                    kind.name
                ));
            }
        };
        Some(format!(
            "the merge removes it, and that deletes {} too",
            held?
        ))
    }

    /// An object that is not edited itself can still select other clusters than before.
    fn of_selector(&self, other: &Unmodelled, relabelled: &[&Kind]) -> Option<String> {
        let mut selected = self
            .controllers
            .iter()
            .filter_map(|it| it.selects_from(other));
        let kind = selected.find(|kind| relabelled.contains(kind))?;
        Some(format!(
            "it selects from the {}, which the merge changes, and its kind is not modelled",
            kind.plural_name()
        ))
    }
}

/// The kinds of which an object comes, goes, or changes its labels or taints.
fn relabelled_kinds(edits: &Edits) -> Vec<&'static Kind> {
    let moves = |edit: &&Edit| match edit {
        Edit::Changed { before, after } => {
            before.labels != after.labels || (!after.kind.namespaced && before.spec != after.spec)
        }
        Edit::Added(_) | Edit::Removed(_) => true,
    };
    let mut kinds: Vec<_> = edits
        .iter()
        .filter(moves)
        .map(|edit| edit.object().kind)
        .collect();
    kinds.dedup();
    kinds
}

/// The last of each identity.
fn by_key(store: &Store) -> BTreeMap<UnmodelledKey<'_>, &Unmodelled> {
    let all = store.unmodelled.iter();
    all.map(|other| (other.key(), &**other)).collect()
}

fn is_misspelt(other: &Unmodelled, kind: &Kind) -> bool {
    let is_near = |a: &str, b: &str| {
        a.len().abs_diff(b.len()) <= MOST_TYPOS && strsim::damerau_levenshtein(a, b) <= MOST_TYPOS
    };
    if other.kind != kind.name {
        return other.group == kind.group && is_near(&other.kind, kind.name);
    }
    let project = match kind.group.split_once('.') {
        // Many projects share this one, kind's own Cluster among them.
        Some((_, "x-k8s.io")) | None => kind.group,
        Some((_, domain)) => domain,
    };
    other.group.is_empty() || is_near(&other.group, kind.group) || other.group.ends_with(project)
}
