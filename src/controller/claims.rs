//! What a project declares of its own objects. Whatever it does not declare is Unknown.

use crate::k8s::{Kind, Object, Store};

pub struct Claims {
    /// The project's API groups end in these. So do the labels and annotations that it acts on.
    pub domains: &'static [&'static str],
    pub kinds: &'static [Claim],
    /// The kinds of which an edit can affect the rollouts of any namespace.
    pub hub_wide: &'static [&'static Kind],
    /// The labels that select with no selector, each with the value that the hub gives in its absence.
    pub implicit_labels: &'static [(&'static str, &'static str)],
    /// What a base lacks to show the effect of editing an object that is no rollout.
    pub lacks: fn(&Store, &Object) -> Option<String>,
}

/// The changes of one kind that are understood. A path covers all that lies inside it.
pub struct Claim {
    pub kind: &'static Kind,
    pub predicted: &'static [&'static str],
    /// Each path with the reason why it reaches no cluster.
    pub inert: &'static [(&'static str, &'static str)],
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
}

/// For [`Claims::lacks`]: the kind's name, if not one object of it was loaded.
pub fn unless_loaded(store: &Store, kind: &Kind) -> Option<String> {
    (!store.is_loaded(kind)).then(|| format!("the {}", kind.plural_name()))
}
