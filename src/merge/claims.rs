//! What a project declares of its own objects. Whatever it does not declare is Unknown.

use super::Entry;
use crate::k8s::{Kind, Object, Store};
use crate::report::Verdict;

/// Why an object of a kind such as PlacementRule is a gap even in `check`.
pub const DECIDES: &str =
    "it decides where or how resources are deployed, and its kind is not modelled";

pub struct Claims {
    /// The project's API groups end in these. So do the labels and annotations that it acts on.
    pub domains: &'static [&'static str],
    pub kinds: &'static [Claim],
    /// The kinds of which an edit can affect the rollouts of any namespace.
    pub hub_wide: &'static [&'static Kind],
    /// What a base lacks to show the effect of editing an object that is no rollout.
    pub lacks: fn(&Store, &Object) -> Option<String>,
}

/// The changes of one kind that are understood. A path covers all that lies inside it.
pub struct Claim {
    kind: &'static Kind,
    predicted: &'static [&'static str],
    /// Each path with the reason why it reaches no cluster.
    inert: &'static [(&'static str, &'static str)],
}

impl Claim {
    pub const fn new(kind: &'static Kind, predicted: &'static [&'static str]) -> Self {
        Self {
            kind,
            predicted,
            inert: &[],
        }
    }

    pub const fn inert(self, inert: &'static [(&'static str, &'static str)]) -> Self {
        Self { inert, ..self }
    }
}

impl Claims {
    pub fn has_group(&self, group: &str) -> bool {
        let is_within = |rest: &str| rest.is_empty() || rest.ends_with('.');
        (self.domains.iter()).any(|domain| group.strip_suffix(domain).is_some_and(is_within))
    }

    pub(super) fn settle(&self, entry: &mut Entry) {
        let Some(claim) = self.kinds.iter().find(|it| it.kind == entry.object.kind) else {
            return;
        };
        claim.predicted.iter().for_each(|path| entry.predict(path));
        for (path, why) in claim.inert {
            entry.settle(Verdict::Inert(why), |field| field.is_within(path));
        }
        entry.settle(
            Verdict::Inert("a finalizer only delays a later deletion"),
            |field| field.is_within("metadata.finalizers"),
        );
        // Some keys leave the top-level domain out, as `open-cluster-management/nodeSelector` does.
        let is_own =
            |key: &str| (self.domains.iter()).any(|it| key.contains(it.trim_end_matches(".io")));
        entry.settle(
            Verdict::Inert("the key is not one of its project's, and nothing selects by it"),
            |field| field.metadata_key().is_some_and(|key| !is_own(key)),
        );
    }
}

/// For [`Claims::lacks`]: the kind's name, if not one object of it was loaded.
pub fn unless_loaded(store: &Store, kind: &Kind) -> Option<String> {
    (!store.is_loaded(kind)).then(|| format!("the {}", kind.plural_name()))
}
