//! The verdict on an eviction, in words.

use crate::engine::{TargetId, Verb};
use crate::projects::fleet::api::kinds::BUDGET;
use crate::projects::fleet::engine::reason::Code;
use crate::projects::fleet::engine::{Consequences, DisruptionBudget, Ruling, Verdict};
use crate::projects::fleet::eviction::{Stage, StoredEviction};
use crate::projects::fleet::rollout::LoadedPlacement;
use crate::report::Finding;
use crate::words;

pub fn orphan(eviction: &StoredEviction<'_>) -> Finding {
    invalid(eviction, "there is no such ClusterResourcePlacement")
}

pub fn finding(rollout: &LoadedPlacement<'_>, ruling: &Ruling) -> Finding {
    let eviction = &rollout.evictions[ruling.eviction.id];
    let follows = ruling
        .follows
        .as_ref()
        .map(|follows| consequences(rollout, follows))
        .unwrap_or_default();
    let allowed = |why: &str| {
        let message = format!("{} is allowed: {why}.{follows}", subject(eviction));
        let fix = "Taint the cluster first, or the scheduler may choose it again.";
        located(Finding::note(Code::EvictionAllowed, message, fix), eviction)
    };
    match ruling.verdict {
        Verdict::PlacementDeleting => invalid(eviction, "the placement is being deleted"),
        Verdict::PickFixed => invalid(eviction, "the placement is PickFixed"),
        Verdict::NoBinding => invalid(eviction, "the cluster has no binding"),
        Verdict::SeveralBindings => invalid(eviction, "the cluster has several bindings"),
        Verdict::AlreadyRefused => {
            let said = if let Stage::Refused(message) = &eviction.stage {
                message.trim_end_matches('.')
            } else {
                ""
            };
            refused(eviction, &format!("the hub has already reported: {said}"))
        }
        Verdict::NothingPlaced => refused(eviction, "nothing has been placed there yet"),
        Verdict::UnusableBudget => refused(
            eviction,
            "the budget of a PickAll placement must have an integer minAvailable, and nothing else",
        ),
        Verdict::AlreadyGoing => allowed("its binding is already being deleted"),
        Verdict::NotServing => {
            allowed("its binding is not serving, so the disruption budget is not checked")
        }
        Verdict::NoBudget if rollout.cx.store.is_listed(&BUDGET) => {
            allowed("the placement has no disruption budget")
        }
        Verdict::NoBudget => allowed("the input contains no disruption budget for the placement"),
        Verdict::ByBudget {
            available,
            total,
            has_room,
        } => {
            let rule = rollout
                .engine
                .disruption_budget
                .as_ref()
                .map(rule)
                .unwrap_or_default();
            let why = format!(
                "{available} of {total} bindings are available, and the disruption budget has {rule}"
            );
            if has_room {
                allowed(&why)
            } else {
                refused(eviction, &why)
            }
        }
    }
}

fn rule(budget: &DisruptionBudget) -> String {
    match (&budget.max_unavailable, &budget.min_available) {
        (Some(most), _) => format!("maxUnavailable {most}"),
        (None, Some(least)) => format!("minAvailable {least}"),
        (None, None) => "no limit set, which allows nothing".into(),
    }
}

fn consequences(
    rollout: &LoadedPlacement<'_>,
    Consequences { gained, lost }: &Consequences,
) -> String {
    let few = |writes: &[(Verb, TargetId)]| {
        let writes = writes
            .iter()
            .map(|(verb, cluster)| format!("{verb} {}", rollout.clusters[*cluster]));
        words::few(&writes.collect::<Vec<_>>())
    };
    let mut text = match gained.as_slice() {
        [] if !rollout.gaps.is_empty() => String::new(),
        [] => " The eviction unblocks nothing.".into(),
        gained => format!(
            " Once its binding is gone, these actions follow: {}.",
            few(gained)
        ),
    };
    if !lost.is_empty() {
        text += &format!(" It delays these actions: {}.", few(lost));
    }
    text
}

fn subject(eviction: &StoredEviction<'_>) -> String {
    format!(
        "Eviction {} of {} from {}",
        eviction.object.name, eviction.cluster, eviction.placement
    )
}

fn located(finding: Finding, eviction: &StoredEviction<'_>) -> Finding {
    finding.targets([&eviction.cluster]).at(eviction.object, "")
}

fn invalid(eviction: &StoredEviction<'_>, why: &str) -> Finding {
    let message = format!("{} is invalid: {why}.", subject(eviction));
    located(
        Finding::warning(
            Code::EvictionInvalid,
            message,
            "Create a new, corrected eviction.",
        ),
        eviction,
    )
}

fn refused(eviction: &StoredEviction<'_>, why: &str) -> Finding {
    let message = format!("{} is rejected: {why}.", subject(eviction));
    let fix = "Relax the disruption budget or wait until it allows an eviction, then create a new eviction: a rejected one is never retried.";
    located(
        Finding::warning(Code::EvictionRefused, message, fix),
        eviction,
    )
}
