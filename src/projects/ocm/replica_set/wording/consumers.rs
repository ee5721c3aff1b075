//! Who uses a Placement, and what they do as its clusters change.

use std::cmp::Reverse;

use crate::k8s::{Coverage, Object, Store};
use crate::projects::ocm::add_on::MANAGEMENT_ADD_ON;
use crate::projects::ocm::consumers::{Consumer, Fate, Impact, Remains, Route, Source, kinds};
use crate::projects::ocm::inventory::Inventory;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::report::{self, Finding, Harm, SideEffect};
use crate::words;

/// For `mwrs placement`.
pub fn standing(inventory: &Inventory<'_>, placement: &Object) -> Vec<report::Consumer> {
    let all = inventory.consumers().of(placement).iter();
    worst_first(all.map(|it| describe(it, placement, it.fate_in(placement))))
}

/// For `mwrs diff`. `left` is how many clusters leave.
pub fn affected(impacts: &[Impact], placement: &Object, left: usize) -> Vec<report::Consumer> {
    worst_first(impacts.iter().map(|impact| {
        let mut consumer = describe(&impact.consumer, placement, impact.fate);
        let keepers = words::few(&titles(&impact.kept_by));
        if left > 0 && impact.spared.len() == left {
            let title = impact.consumer.title();
            consumer.harm = Harm::Harmless;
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
        let mut own = impact.consumer.routes_from(placement);
        let is_enforced_elsewhere = impact.kept_by.iter().all(|route| route.enforces);
        if own.any(|route| route.enforces) && !is_enforced_elsewhere {
            consumer.harm = consumer.harm.max(Harm::Mild);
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
    let title = |route: &Route| match (&route.source, route.via.first()) {
        (Source::PlacementRule(name), _) => format!("PlacementRule {name}"),
        (Source::Placement(key), None) => format!("Placement {}", key.name()),
        (Source::Placement(key), Some(via)) => format!("Placement {} ({via})", key.name()),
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
        Fate::PolicyUnchanged => restricted(title),
        Fate::PolicyDisabled => disabled(title),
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
        Fate::ApplicationsFrozen => frozen(title),
        Fate::ParametersChange => parameters(title),
        Fate::Unregistered => format!(
            "{title} no longer registers them with Argo CD. Releases before February 2026 delete the cluster's Secret, so Argo CD can no longer manage what it deployed there."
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

fn on_join(title: &str, fate: Fate) -> String {
    match fate {
        Fate::WorkDeleted | Fate::RolloutStops => {
            format!("{title} creates a ManifestWork there, following its rollout strategy.")
        }
        Fate::AddOnUninstalled => {
            format!("{title} installs its agent there, following its rollout strategy.")
        }
        Fate::PolicyRemoved(_) => format!("{title} applies there at once."),
        Fate::PolicyUnenforced => format!("{title} is enforced there, where it already applies."),
        Fate::PolicyUnchanged => restricted(title),
        Fate::PolicyDisabled => disabled(title),
        Fate::ApplicationsAndResourcesDeleted
        | Fate::ApplicationsDeleted
        | Fate::ApplicationsKept => {
            format!("Argo CD creates the Applications of {title} there, if it knows the cluster.")
        }
        Fate::ApplicationsFrozen => frozen(title),
        Fate::ParametersChange => parameters(title),
        Fate::Unregistered => format!(
            "{title} registers them with Argo CD, so that every ApplicationSet there can reach them."
        ),
        Fate::SubscriptionUndeployed => format!("{title} deploys there at once."),
        Fate::RecoveryOverruled | Fate::RecoveryTornDown => format!(
            "{title} did not ask for this move, so the application may start there without its data."
        ),
    }
}

fn restricted(title: &str) -> String {
    format!("{title} is not affected, because this binding is restricted and overrides nothing.")
}

fn disabled(title: &str) -> String {
    format!("{title} is disabled, so it is on no cluster.")
}

fn frozen(title: &str) -> String {
    format!(
        "{title} finds no PlacementDecision, so Argo CD stops creating, updating and deleting all of its Applications."
    )
}

fn parameters(title: &str) -> String {
    format!("{title} gives its Applications there different parameters.")
}

/// Why the list of consumers may be short.
pub fn unseen(store: &Store, found: usize) -> Option<String> {
    let all = kinds::ALL.into_iter().chain([&MANAGEMENT_ADD_ON]);
    let unreadable =
        all.filter(|kind| matches!(store.coverage(kind), Some(Coverage::Unreadable(_))));
    let unreadable: Vec<String> = unreadable.map(|kind| kind.plural_name()).collect();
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

/// For each consumer that loses a cluster which the Placement still selects.
pub fn regrouped_away(placement: &Object, impacts: &[Impact]) -> Vec<Finding> {
    let losing =
        (impacts.iter()).filter(|it| !it.dropped.is_empty() && it.fate.harm() > Harm::Harmless);
    let finding = |impact: &Impact| {
        let message = format!(
            "Placement {} still selects {}, but no longer in a PlacementDecision that the generator reads. {}",
            placement.id(),
            words::few(&impact.dropped),
            on_leave(&impact.consumer.title(), impact.fate)
        );
        let fix = "Keep those clusters in their decision group, or first let the generator select every decision of the Placement.";
        Finding::warning(Code::RegroupingDeletes, message, fix)
            .targets(&impact.dropped)
            .with(SideEffect::MayDelete)
            .at(placement, "spec.decisionStrategy")
    };
    losing.map(finding).collect()
}

/// For each consumer that gains a cluster which the Placement already selected.
pub fn regrouped_into(placement: &Object, impacts: &[Impact]) -> Vec<Finding> {
    let finding = |impact: &Impact| {
        let message = format!(
            "Placement {} moves {} into a PlacementDecision that the generator reads. {}",
            placement.id(),
            words::few(&impact.gained),
            on_join(&impact.consumer.title(), impact.fate)
        );
        let fix = "If that is not intended, keep those clusters in their decision group.";
        Finding::note(Code::RegroupingDeploys, message, fix)
            .targets(&impact.gained)
            .at(placement, "spec.decisionStrategy")
    };
    let gaining = impacts.iter().filter(|impact| !impact.gained.is_empty());
    gaining.map(finding).collect()
}

/// For an ApplicationSet whose generator loses the last decision that it reads.
pub fn finds_nothing(placement: &Object, impact: &Impact) -> Finding {
    let message = format!(
        "Placement {} no longer has a PlacementDecision that the generator reads. {}",
        placement.id(),
        frozen(&impact.consumer.title())
    );
    let fix = "Keep the Placement and that decision group, with its name and at least one cluster, or change the generator's selector.";
    Finding::warning(Code::GeneratorFindsNothing, message, fix)
        .at(placement, "spec.decisionStrategy")
}

/// `moved` change their PlacementDecision. A rollout has a finding of its own for that.
pub fn shuffled(placement: &Object, impacts: &[Impact], moved: &[String]) -> Option<Finding> {
    // A dropped cluster has a finding of its own.
    let is_at_risk = |impact: &Impact, cluster: &String| {
        impact.dropped.binary_search(cluster).is_err()
            && impact.steady.binary_search(cluster).is_err()
    };
    let is_exposed = |it: &&Impact| {
        (it.fate.harm() >= Harm::Unknown && !it.fate.is_of_rollout())
            && moved.iter().any(|cluster| is_at_risk(it, cluster))
    };
    let exposed = Vec::from_iter(impacts.iter().filter(is_exposed));
    let worst = exposed
        .iter()
        .rev()
        .max_by_key(|impact| impact.fate.harm())?;
    let moved = moved
        .iter()
        .filter(|cluster| exposed.iter().any(|it| is_at_risk(it, cluster)));
    let moved = Vec::from_iter(moved);
    let message = format!(
        "{} will move between the PlacementDecisions of {}, which are rewritten one by one. If a cluster is in none of them for a moment: {}",
        words::few(&moved),
        placement.id(),
        on_leave(&worst.consumer.title(), worst.fate)
    );
    let fix = "Merge this when a short outage on those clusters is acceptable, and pass --waive decision-shuffle.";
    let finding = Finding::warning(Code::DecisionShuffle, message, fix).targets(moved);
    Some(finding.with(SideEffect::MayDelete).at(placement, "spec"))
}
