//! A delivery puts objects on all of its clusters at once, so it needs no engine.
//!
//! Its model says what each cluster has before and after a merge, and what a step from one to the
//! other does. The comparison is here.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use crate::engine::{Revision, Verb, Workload};
use crate::k8s::{KindKey, Object, ObjectKey, Store};
use crate::report::{
    Action, Change, ChangeKind, Deletion, Delivery, Finding, PlacementChange, Remediation,
};

/// What a model is told of the files of a merge.
pub struct MergeFiles<'a> {
    pub incoming: &'a Store,
    pub previous: &'a Store,
    /// Whether the base is a hub's state, and not merely the earlier manifests.
    pub has_hub: bool,
    pub show_secrets: bool,
    /// The labels and annotations that the merge edits and a model claims.
    pub edited_metadata: HashMap<(KindKey, ObjectKey), Vec<String>>,
    /// By the identity of a delivery, the edits of the plain objects that it reads.
    pub edited_inputs: HashMap<[String; 4], Vec<Change>>,
    /// The changed objects of any kind that the controller takes to clusters.
    pub copies: Vec<Copied>,
    pub commits: Option<&'a dyn Commits>,
}

pub struct Copied {
    pub object: Arc<Object>,
    pub before: Option<Arc<Object>>,
    pub change: ChangeKind,
}

/// All that a merge does outside any rollout.
#[derive(Default)]
pub struct Unstaged {
    pub placements: Vec<PlacementChange>,
    pub deliveries: Vec<Delivery>,
    pub findings: Vec<Finding>,
    /// Each object whose effect is not known after all, with the reason.
    pub gaps: Vec<(Arc<Object>, String)>,
}

/// The repository of `--since`, for a delivery that deploys from it.
pub trait Commits {
    /// `None` if the source is somewhere else, or the merge leaves it as it is.
    fn change_of(&self, source: &GitSource) -> Option<Rc<SourceChange>>;

    /// The files before and after the merge, if the source is this repository's branch.
    fn files_of(&self, source: &GitSource) -> Option<&[BTreeSet<String>; 2]>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GitSource {
    pub url: String,
    /// A branch, a tag or a commit. Empty for the default branch.
    pub revision: String,
    pub path: String,
    /// Whether plain manifests in its subfolders count too.
    pub is_recursive: bool,
}

#[derive(Default)]
pub struct SourceChange {
    pub files: Vec<String>,
    /// The titles of the objects that no changed file holds any more.
    pub removed: Vec<String>,
    /// The files whose change can take other objects out of what is rendered.
    pub may_remove: Vec<String>,
    /// Whether a chart is among them, of which only Helm knows the output.
    pub has_chart: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Cluster(String),
    /// Words for clusters that are not known. They are the same ones while the revision is.
    Among(String, Revision),
}

impl Place {
    pub fn among(words: impl Into<String>) -> Self {
        Self::Among(words.into(), Revision::default())
    }

    fn words(&self) -> &String {
        let (Self::Cluster(words) | Self::Among(words, _)) = self;
        words
    }
}

/// What each place has. Places that have the same are judged once.
pub type Reach<Cargo> = BTreeMap<Place, Cargo>;

/// What happens on one cluster.
#[derive(Default)]
pub struct Effect {
    /// Whether anything is written where the delivery stays.
    pub is_update: bool,
    /// Whether the controller leaves it on a cluster that it no longer reaches.
    pub stays: bool,
    /// What becomes of the workload where it is removed.
    pub workload: Option<Workload>,
    pub replicas: Option<i64>,
    pub remediation: Option<Remediation>,
    pub enforces: Vec<String>,
    pub changes: Vec<Change>,
    pub deletions: Vec<Deletion>,
    pub has_unread_source: bool,
    pub notes: Vec<String>,
}

impl Effect {
    pub fn deletes(&mut self, subject: impl Into<String>, because: impl Into<String>) {
        self.delete(subject.into(), because.into(), true);
    }

    /// For objects of which it is not known which they are, or how many.
    pub fn may_delete(&mut self, subject: impl Into<String>, because: impl Into<String>) {
        self.delete(subject.into(), because.into(), false)
            .may_be_all = true;
    }

    pub fn delete(&mut self, subject: String, because: String, certain: bool) -> &mut Deletion {
        self.deletions.push_mut(Deletion {
            subject,
            because,
            certain,
            targets: Vec::new(),
            may_be_all: false,
        })
    }
}

/// Returns `None` if no cluster is affected.
pub fn compare<Cargo: Ord>(
    [kind, namespace, name]: [&str; 3],
    [before, after]: &[Reach<Cargo>; 2],
    mut effect: impl FnMut(Option<&Cargo>, Option<&Cargo>) -> Effect,
) -> Option<Delivery> {
    let mut lots = BTreeMap::<_, Vec<&Place>>::new();
    for place in BTreeSet::from_iter(before.keys().chain(after.keys())) {
        let step = (before.get(place), after.get(place));
        lots.entry(step).or_default().push(place);
    }
    let mut delivery = Delivery {
        kind: kind.into(),
        namespace: namespace.into(),
        name: name.into(),
        size: before.len().max(after.len()),
        ..Delivery::default()
    };
    let (mut deletions, mut told) = (BTreeMap::new(), HashSet::new());
    for ((old, new), places) in lots {
        let effect = effect(old, new);
        let verb = match (old, new) {
            (None, _) => Verb::Create,
            (_, None) if !effect.stays => Verb::Delete,
            (_, Some(_)) if effect.is_update => Verb::Update,
            _ => continue,
        };
        delivery.actions.extend(places.iter().map(|place| Action {
            workload: effect.workload.filter(|_| verb == Verb::Delete),
            replicas: effect.replicas,
            ..action(verb, place)
        }));
        for mut deletion in effect.deletions {
            // Clusters that are not known may be those that it has just as unknowably gained.
            let may_stay = verb == Verb::Delete && after.keys().any(is_unknown);
            deletion.certain &= !may_stay;
            let key = (deletion.subject.clone(), deletion.because.clone());
            let targets = &mut deletions.entry(key).or_insert(deletion).targets;
            targets.extend(places.iter().map(|it| it.words().clone()));
        }
        let is_new = |it: &Change| told.insert((it.subject.clone(), it.change));
        (delivery.changes).extend(effect.changes.into_iter().filter(is_new));
        delivery.remediation_action = delivery.remediation_action.max(effect.remediation);
        delivery.enforces.extend(effect.enforces);
        delivery.notes.extend(effect.notes);
        delivery.has_unread_source |= effect.has_unread_source;
    }
    delivery.actions.sort_by(Action::order);
    delivery.deletions = deletions.into_values().collect();
    let targets = delivery.deletions.iter_mut().map(|it| &mut it.targets);
    for list in targets.chain([&mut delivery.enforces, &mut delivery.notes]) {
        list.sort();
        list.dedup();
    }
    (!delivery.actions.is_empty()).then_some(delivery)
}

fn is_unknown(place: &Place) -> bool {
    matches!(place, Place::Among(..))
}

fn action(verb: Verb, place: &Place) -> Action {
    match place {
        Place::Cluster(name) => Action::new(verb, name),
        Place::Among(words, _) => Action {
            among: Some(words.as_str().into()),
            ..Action::unnamed(verb)
        },
    }
}
