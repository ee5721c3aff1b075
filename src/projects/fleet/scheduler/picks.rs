//! The scheduler's picks, where objects fix them. It follows Azure/fleet v0.18.9:
//! <https://github.com/Azure/fleet/blob/942238f38d35a80a710cfabf9ca3e91233eceda6/pkg/scheduler/framework/framework.go>

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::projects::fleet::api::member::{Member, Members};
use crate::projects::fleet::api::policy::{PlacementType, Policy, Term};
use crate::projects::fleet::binding::StoredBinding;
use crate::projects::fleet::engine::BindingState;
use crate::projects::fleet::placement::Placement;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// The fit depends on the cluster's properties.
    Unknown,
    Yes,
}

/// Why the picks are not predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unpredictable {
    PropertySelector,
    PropertySorter,
    SpreadConstraints,
    NoMembers,
    NoMemberStatus,
}

/// Whether the policy would take the member, if it were eligible.
pub fn fit(placement: &Placement, name: &str, member: &Member) -> Fit {
    let (policy, namespace) = (&placement.policy, &placement.object.namespace);
    if policy.placement_type == PlacementType::Fixed {
        let is_named = policy.cluster_names.iter().any(|named| named == name);
        return if is_named { Fit::Yes } else { Fit::No };
    }
    let is_tolerated = |taint| policy.tolerations.iter().any(|it| it.tolerates(taint));
    if !member.taints.iter().all(is_tolerated)
        || !(namespace.is_empty() || member.may_have_namespace(namespace))
    {
        return Fit::No;
    }
    let fit = |term: &Term| match term.property_selector {
        _ if !term.has_labels(&member.labels) => Fit::No,
        Some(_) => Fit::Unknown,
        None => Fit::Yes,
    };
    let terms = &policy.affinity.cluster_affinity.required;
    (terms.cluster_selector_terms.iter().map(fit).max()).unwrap_or(Fit::Yes)
}

/// The clusters that have a Scheduled or Bound binding after one cycle. `placed` are those
/// bindings before it, and `is_new_policy` says that they were made under another policy.
pub fn picks(
    placement: &Placement,
    members: &Members<'_>,
    placed: &[&StoredBinding],
    is_new_policy: bool,
) -> Result<BTreeSet<String>, Unpredictable> {
    let policy = &placement.policy;
    let has_left = |name: &str| members.get(name).is_none_or(|it| it.is_deleting);
    let mut placed: BTreeMap<&str, &StoredBinding> =
        placed.iter().map(|it| (it.cluster.as_str(), *it)).collect();
    placed.retain(|name, _| !has_left(name));
    let is_idle = policy.placement_type == PlacementType::Fixed && policy.cluster_names.is_empty();
    let mut kept: Vec<&StoredBinding> = placed.values().copied().collect();
    if is_new_policy && !is_idle {
        kept.clear();
    }
    let wanted = match policy.placement_type {
        PlacementType::N => policy.number_of_clusters as usize,
        PlacementType::All | PlacementType::Fixed => usize::MAX,
    };
    kept.sort_by_key(|it| Reverse((it.state == BindingState::Bound, it.score, &it.cluster)));
    kept.truncate(wanted);
    let mut picks: BTreeSet<String> = kept.iter().map(|it| it.cluster.clone()).collect();
    let free = wanted - picks.len();
    if free == 0 || is_idle {
        return Ok(picks);
    }
    if !members.is_empty() && !members.values().any(|it| it.has_status) {
        return Err(Unpredictable::NoMemberStatus);
    }
    let mut fitting = Vec::new();
    for (name, member) in members.iter().filter(|it| !picks.contains(*it.0)) {
        match fit(placement, name, member) {
            _ if !member.is_eligible => {}
            Fit::Yes => fitting.push((score(policy, member), placed.contains_key(name), *name)),
            Fit::Unknown => return Err(Unpredictable::PropertySelector),
            Fit::No => {}
        }
    }
    let mut preferred = policy.affinity.cluster_affinity.preferred.iter();
    if !fitting.is_empty() && !policy.topology_spread_constraints.is_empty() {
        return Err(Unpredictable::SpreadConstraints);
    }
    if fitting.len() > free && preferred.any(|it| it.preference.property_sorter.is_some()) {
        return Err(Unpredictable::PropertySorter);
    }
    fitting.sort_unstable();
    let best = fitting.iter().rev().take(free);
    picks.extend(best.map(|(.., name)| (*name).to_owned()));
    Ok(picks)
}

fn score(policy: &Policy, member: &Member) -> i64 {
    let preferred = policy.affinity.cluster_affinity.preferred.iter();
    let matching = preferred.filter(|it| it.preference.has_labels(&member.labels));
    matching.map(|it| i64::from(it.weight)).sum()
}
