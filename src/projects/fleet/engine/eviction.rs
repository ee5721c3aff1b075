//! Evictions, each judged once against the disruption budget.

use std::collections::HashSet;

use serde::Deserialize;

use super::binding::{Binding, BindingState};
use super::rollout::{Bindings, Cause, EvictionId, Mode, scale};
use crate::engine::{TargetId, Verb, Write};
use crate::k8s::IntOrString;
use crate::projects::fleet::api::policy::PlacementType;

#[derive(Clone, Copy)]
pub struct Eviction {
    pub id: EvictionId,
    pub cluster: TargetId,
    /// An eviction that the hub has refused is not judged again.
    pub is_refused: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DisruptionBudget {
    pub max_unavailable: Option<IntOrString>,
    pub min_available: Option<IntOrString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Invalid(Invalid),
    Refused(Refused),
    Allowed(Allowed),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    PlacementDeleting,
    PickFixed,
    NoBinding,
    SeveralBindings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refused {
    ByHub,
    NothingPlaced,
    /// A PickAll placement's budget must be an integer `minAvailable`.
    UnusableBudget,
    BeyondBudget(Availability),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowed {
    AlreadyDeleting,
    NotServing,
    NoBudget,
    WithinBudget(Availability),
}

/// The counts of bindings that a disruption budget is checked against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Availability {
    pub available: i64,
    pub total: i64,
}

#[derive(Clone)]
pub struct Ruling {
    pub eviction: Eviction,
    pub verdict: Verdict,
    /// Only an eviction that deletes a binding has consequences.
    pub follows: Option<Consequences>,
}

/// The writes to other clusters that an eviction brings about, and those that it prevents.
#[derive(Clone)]
pub struct Consequences {
    pub gained: Vec<(Verb, TargetId)>,
    pub lost: Vec<(Verb, TargetId)>,
}

/// Carries out one eviction. There is no ruling on a refused one whose binding has gone anyway.
pub fn execute(
    bindings: &mut Bindings,
    eviction: Eviction,
    budget: Option<&DisruptionBudget>,
) -> Option<Ruling> {
    let own: Vec<Binding> = bindings
        .all
        .iter()
        .filter(|binding| binding.cluster == eviction.cluster)
        .copied()
        .collect();
    let verdict = match eviction.is_refused {
        true => own
            .iter()
            .any(|binding| binding.deleted.is_none())
            .then_some(Verdict::Refused(Refused::ByHub))?,
        false => judge(bindings, &own, budget),
    };
    let deletes = matches!(verdict, Verdict::Allowed(why) if why != Allowed::AlreadyDeleting);
    let follows = own.first().filter(|_| deletes).map(|binding| {
        let without = bindings.writes_after_removals();
        bindings.evict(binding.id);
        let with = bindings.writes_after_removals();
        Consequences {
            gained: only_in(&with, &without, eviction.cluster),
            lost: only_in(&without, &with, eviction.cluster),
        }
    });
    Some(Ruling {
        eviction,
        verdict,
        follows,
    })
}

fn only_in(
    own: &[Write<Cause>],
    other: &[Write<Cause>],
    evicted: TargetId,
) -> Vec<(Verb, TargetId)> {
    let key = |write: &Write<Cause>| Some((write.verb, write.target()?));
    let other: HashSet<_> = other.iter().filter_map(key).collect();
    own.iter()
        .filter_map(key)
        .filter(|write| write.1 != evicted && !other.contains(write))
        .collect()
}

fn judge(bindings: &Bindings, own: &[Binding], budget: Option<&DisruptionBudget>) -> Verdict {
    let binding = match own {
        _ if bindings.setup.mode == Mode::Deleting => {
            return Verdict::Invalid(Invalid::PlacementDeleting);
        }
        _ if bindings.setup.pick == PlacementType::Fixed => {
            return Verdict::Invalid(Invalid::PickFixed);
        }
        [] => return Verdict::Invalid(Invalid::NoBinding),
        [only] => only,
        _ => return Verdict::Invalid(Invalid::SeveralBindings),
    };
    let is_placed = binding.state == BindingState::Bound
        || (binding.state == BindingState::Unscheduled && binding.was_bound);
    match budget {
        _ if binding.deleted.is_some() => Verdict::Allowed(Allowed::AlreadyDeleting),
        _ if !is_placed => Verdict::Refused(Refused::NothingPlaced),
        _ if !binding.is_serving() => Verdict::Allowed(Allowed::NotServing),
        None => Verdict::Allowed(Allowed::NoBudget),
        Some(budget) => budget.judge(bindings),
    }
}

impl DisruptionBudget {
    fn judge(&self, bindings: &Bindings) -> Verdict {
        let needs_total = self.max_unavailable.is_some()
            || matches!(self.min_available, Some(IntOrString::String(_)));
        if bindings.setup.pick == PlacementType::All && needs_total {
            return Verdict::Refused(Refused::UnusableBudget);
        }
        let (wanted, total) = (bindings.setup.picks, bindings.all.len() as i64);
        let available = bindings.count(|binding| binding.report.is_available);
        let room = match (&self.max_unavailable, &self.min_available) {
            (Some(most), _) => scale(most, wanted) - (total - available),
            (None, Some(least)) => available - scale(least, wanted),
            (None, None) => 0,
        };
        let availability = Availability { available, total };
        match room > 0 {
            true => Verdict::Allowed(Allowed::WithinBudget(availability)),
            false => Verdict::Refused(Refused::BeyondBudget(availability)),
        }
    }
}
