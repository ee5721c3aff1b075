//! Which project an object belongs to, and whether a model in scope reads it.

use super::{Claimant, NotJudged, gitops};
use crate::controller::{Context, rollout_kinds};
use crate::k8s::{Kind, Object, Role, Store};
use crate::problem::Problem;
use crate::words;

/// Further than this from a known name, a group or a kind is taken for another project's.
const MOST_TYPOS: usize = 2;

pub struct Models {
    /// Every controller, wanted or not.
    pub all: Vec<&'static dyn Claimant>,
    pub wanted: Vec<&'static dyn Claimant>,
    /// Whether `-n` gives a namespace to objects that name none.
    pub is_namespace_named: bool,
    pub allows_empty: bool,
}

impl Models {
    pub(super) fn readers(&self, kind: &Kind) -> impl Iterator<Item = &'static dyn Claimant> {
        let all = self.all.iter().copied();
        all.filter(move |controller| controller.about().kinds.contains(&kind))
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &'static Kind> {
        self.all.iter().flat_map(|it| it.about().kinds).copied()
    }

    /// Whether the object is a supported project's, as opposed to plain Kubernetes.
    pub(super) fn is_of_a_project(&self, object: &Object) -> bool {
        self.has_kind(object.group(), object.kind_name())
    }

    pub(super) fn has_kind(&self, group: &str, name: &str) -> bool {
        let is_consumer = |kind: &Kind| kind.is_consumer() && kind.key() == (group, name);
        self.all.iter().any(|it| it.about().claims.has_group(group))
            || self.kinds().any(is_consumer)
            || gitops::is_applier(group, name)
    }

    /// A Service, say, is read only where there is a rollout that could be about it.
    pub(super) fn is_read(&self, object: &Object, store: &Store) -> bool {
        let may_be_about = |kind: &Kind| match object.kind.family {
            None if object.kind.namespaced => {
                let mut anywhere = store.all(kind).filter(|_| object.has_default_namespace());
                store.get(kind, &object.namespace, &object.name).is_some()
                    || anywhere.any(|rollout| rollout.name == object.name)
            }
            _ => store.count(kind) > 0,
        };
        let mut rollouts = self.readers(object.kind).flat_map(rollout_kinds);
        object.kind.is_consumer()
            || object.is_modelled() && (!object.kind.is_commonplace() || rollouts.any(may_be_about))
    }

    pub(super) fn is_delivery(&self, object: &Object) -> bool {
        object.kind.is_consumer() || self.all.iter().any(|it| (it.about().is_by_hand)(object))
    }

    pub(super) fn is_in_scope(&self, object: &Object, cx: Context<'_>) -> bool {
        let mut wanted = self.wanted.iter();
        wanted.any(|controller| controller.about().kinds.contains(&object.kind))
            && match object.kind.role {
                Role::Rollout => cx.scope.covers(object),
                _ => cx.scope.covers_namespace(object) || object.kind.is_per_cluster,
            }
    }

    /// Why the object is a gap in itself, whichever of its fields may change.
    pub(super) fn left_out(&self, object: &Object) -> Option<NotJudged> {
        if let Some(why) = self.all.iter().find_map(|it| it.leaves_out(object)) {
            return Some(NotJudged::Because(why.into()));
        }
        let mut known = self.kinds().filter(|_| !object.is_modelled());
        let meant = known.find(|kind| !kind.is_commonplace() && is_misspelt(object, kind));
        meant.map(NotJudged::Misspelt)
    }

    /// Files of which nothing is in scope most likely mean that a flag is wrong.
    pub(super) fn refuse_empty_scope(&self, titles: &[String]) -> Result<(), Problem> {
        if self.allows_empty {
            return Ok(());
        }
        let held = match titles {
            [] => {
                "no kind that mwrs reads for a rollout, and nothing that a rollout selects".into()
            }
            titles => words::few(titles),
        };
        let hint = format!(
            "The files contain {held}. Check the name, -n, -l and --controller. --allow-empty accepts this."
        );
        Err(Problem::new("nothing in the files is in scope", hint))
    }
}

fn is_misspelt(object: &Object, kind: &Kind) -> bool {
    let (group, name) = (object.group(), object.kind_name());
    let is_near = |a: &str, b: &str| {
        a.len().abs_diff(b.len()) <= MOST_TYPOS && strsim::damerau_levenshtein(a, b) <= MOST_TYPOS
    };
    if name != kind.name {
        return group == kind.group && is_near(name, kind.name);
    }
    let project = match kind.group.split_once('.') {
        // Many projects share this domain, and kind's own Cluster is among them.
        Some((_, "x-k8s.io")) | None => kind.group,
        Some((_, domain)) => domain,
    };
    group.is_empty() || is_near(group, kind.group) || group.ends_with(&format!(".{project}"))
}
