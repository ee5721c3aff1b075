//! In English, what a Placement's consumers do as clusters join and leave it.

use std::cmp::Reverse;

use super::consumer::Consumer;
use super::fate::{Fate, Remains};
use super::impact::Impact;
use super::index::Consumers;
use super::kinds;
use super::route::Route;
use crate::k8s::Object;
use crate::report::{self, PlacementChange};
use crate::words;

/// Describes a Placement's consumers for `mwrs placement`.
pub fn all(consumers: &Consumers<'_>, placement: &Object) -> Vec<report::Consumer> {
    let all = consumers.of(placement).iter();
    worst_first(all.map(|it| describe(it, placement, it.fate_in(placement))))
}

/// Describes what a merge does to each consumer, for `mwrs diff`.
pub fn affected(
    impacts: &[Impact],
    placement: &Object,
    change: &PlacementChange,
) -> Vec<report::Consumer> {
    worst_first(impacts.iter().map(|impact| {
        let mut consumer = describe(&impact.consumer, placement, impact.fate);
        let keepers = words::few(&titles(&impact.kept_by));
        if impact.spares_all(change) {
            let title = impact.consumer.title();
            consumer.on_leave = match impact.kept_by.is_empty() {
                true => format!(
                    "{title} did not get those clusters from this Placement, and loses nothing."
                ),
                false => format!("{title} stays there, through {keepers}."),
            };
        } else if !impact.spared.is_empty() {
            consumer.on_leave += &format!(" That does not affect {}", words::few(&impact.spared));
            consumer.on_leave += &match impact.kept_by.is_empty() {
                true => ", where this Placement did not deploy it.".into(),
                false => format!(", where it stays through {keepers}."),
            };
        }
        if impact.ends_enforcement(placement) {
            consumer.on_leave += " Where it stays, this binding no longer enforces it.";
        }
        if !impact.maybe_kept_by.is_empty() {
            consumer.on_leave += &format!(
                " It may stay through {}, whose clusters are not known.",
                words::few(&titles(&impact.maybe_kept_by))
            );
        }
        if !impact.unread.is_empty() {
            consumer.on_join += &format!(
                " That does not affect {}, in a decision group that it does not read.",
                words::few(&impact.unread)
            );
        }
        consumer.harm = impact.harm(placement, change);
        consumer.spared.clone_from(&impact.spared);
        consumer
    }))
}

fn worst_first(consumers: impl Iterator<Item = report::Consumer>) -> Vec<report::Consumer> {
    let mut all: Vec<_> = consumers.collect();
    all.sort_by_key(|consumer| Reverse(consumer.harm));
    all
}

fn titles(routes: &[Route]) -> Vec<String> {
    let title = |route: &Route| match (route.source.name(), route.via.first()) {
        (name, _) if route.is_of_rule => format!("PlacementRule {name}"),
        (name, None) => format!("Placement {name}"),
        (name, Some(via)) => format!("Placement {name} ({via})"),
    };
    let mut titles: Vec<String> = routes.iter().map(title).collect();
    titles.dedup();
    titles
}

fn describe(consumer: &Consumer, placement: &Object, fate: Fate) -> report::Consumer {
    let routes = || consumer.routes_from(placement);
    let mut via: Vec<String> = routes().flat_map(|route| route.via.clone()).collect();
    via.sort();
    via.dedup();
    let sets: Vec<&String> = (via.iter())
        .filter(|title| title.starts_with(kinds::POLICY_SET.name))
        .collect();
    let title = match sets.as_slice() {
        [] => consumer.title(),
        sets => format!("{} (in {})", consumer.title(), words::few(sets)),
    };
    let doubt = match routes().all(|route| route.is_doubtful) {
        true => " That applies to the clusters that its generator's selector or template accepts.",
        false => "",
    };
    report::Consumer {
        kind: consumer.kind.name.into(),
        namespace: consumer.namespace.clone(),
        name: consumer.name.clone(),
        on_leave: on_leave(&title, fate) + doubt,
        on_join: on_join(&title, fate) + doubt,
        harm: fate.harm(),
        spared: Vec::new(),
        is_rollout: fate.is_of_rollout(),
        via,
    }
}

pub fn on_leave(title: &str, fate: Fate) -> String {
    match fate {
        Fate::WorkDeleted => format!("{title} deletes its ManifestWork there."),
        Fate::RolloutStops => {
            format!("{title} keeps its ManifestWorks there, and no longer updates them.")
        }
        Fate::AddOnUninstalled => format!("{title} uninstalls its agent there."),
        Fate::PolicyRemoved(remains) => {
            let rest = match remains {
                Remains::Stay => {
                    "and no longer counts in compliance; the objects that it manages stay"
                }
                Remains::Unknown => "and it is not in the input, so what that deletes is not known",
                Remains::ConstraintsDeleted => "with its Gatekeeper constraints",
                Remains::CreatedDeleted => {
                    "and deletes the objects that it created (DeleteIfCreated)"
                }
                Remains::AllDeleted => "and deletes every object that it manages (DeleteAll)",
            };
            format!("{title} is removed there, {rest}.")
        }
        Fate::PolicyUnenforced => {
            format!("{title} stays there, but this binding no longer enforces it.")
        }
        Fate::PolicyUnchanged => format!(
            "{title} is not affected, because this binding is restricted and overrides nothing."
        ),
        Fate::PolicyDisabled => format!("{title} is disabled, so it is on no cluster."),
        Fate::ApplicationsAndResourcesDeleted => {
            format!("Argo CD deletes the Applications of {title} there, with their resources.")
        }
        Fate::ApplicationsDeleted => {
            format!(
                "Argo CD deletes the Applications of {title} there, and leaves their resources."
            )
        }
        Fate::ApplicationsKept => format!(
            "Argo CD keeps the Applications of {title} there, because of applicationsSync, unless its controller runs with --policy."
        ),
        Fate::ApplicationsFrozen => format!(
            "{title} finds no PlacementDecision, so Argo CD stops creating, updating and deleting all of its Applications."
        ),
        Fate::ParametersChange => {
            format!("{title} gives its Applications there different parameters.")
        }
        Fate::Unregistered => format!(
            "{title} no longer registers them with Argo CD. Versions from before February 2026 delete the cluster's Secret, so Argo CD can no longer manage what it deployed there."
        ),
        Fate::SubscriptionUndeployed => {
            format!("{title} deletes everything that it deployed there.")
        }
        Fate::RecoveryOverruled => format!(
            "{title} did not ask for this move, so the application may leave its data behind."
        ),
        Fate::RecoveryTornDown => {
            format!(
                "{title} is deleted with the Placement, which ends replication on both clusters."
            )
        }
    }
}

pub fn on_join(title: &str, fate: Fate) -> String {
    match fate {
        Fate::WorkDeleted | Fate::RolloutStops => {
            format!("{title} creates a ManifestWork there, following its rollout strategy.")
        }
        Fate::AddOnUninstalled => {
            format!("{title} installs its agent there, following its rollout strategy.")
        }
        Fate::PolicyRemoved(_) => format!("{title} applies there at once."),
        Fate::PolicyUnenforced => format!("{title} is enforced there, where it already applies."),
        Fate::ApplicationsAndResourcesDeleted
        | Fate::ApplicationsDeleted
        | Fate::ApplicationsKept => {
            format!("Argo CD creates the Applications of {title} there, if it knows the cluster.")
        }
        Fate::PolicyUnchanged
        | Fate::PolicyDisabled
        | Fate::ApplicationsFrozen
        | Fate::ParametersChange => on_leave(title, fate),
        Fate::Unregistered => format!(
            "{title} registers them with Argo CD, so that every ApplicationSet there can reach them."
        ),
        Fate::SubscriptionUndeployed => format!("{title} deploys there at once."),
        Fate::RecoveryOverruled | Fate::RecoveryTornDown => format!(
            "{title} did not ask for this move, so the application may start there without its data."
        ),
    }
}

/// Why the list of consumers may be short.
pub fn caveat(consumers: &Consumers<'_>, found: usize) -> Option<String> {
    let unreadable = Vec::from_iter(consumers.unreadable_kinds().map(|kind| kind.plural_name()));
    match (unreadable.as_slice(), found) {
        ([], 0) => Some(
            "Nothing in the input uses this Placement. Something outside the input may still use it.".into(),
        ),
        ([], _) => None,
        (kinds, _) => Some(format!(
            "The hub did not allow listing its {}, so any of them that use this Placement are not shown.",
            kinds.join(", ")
        )),
    }
}
