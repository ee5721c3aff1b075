//! Hazards in the rollout's name, and in the hub as a whole.

use jiff::SignedDuration;

use super::Case;
use crate::controllers::ocm::assess::Assessment;
use crate::controllers::ocm::engine::{Engine, Mode, Wave};
use crate::controllers::ocm::vocabulary::Code;
use crate::controllers::ocm::{Release, kinds};
use crate::report::{Finding, ModelSource, Severity};
use crate::words;

/// A working controller acts within seconds.
const PATIENCE: SignedDuration = SignedDuration::from_mins(5);

pub fn examine(case: &mut Case<'_>) {
    name(case);
    collision(case);
    poisoned(case);
    if !case.state.outlook.is_final && case.refs().all(|(_, reference)| reference.is_known()) {
        behind(case);
        release_assumed(case);
    }
}

fn name(case: &mut Case<'_>) {
    let owner = kinds::owner(&case.set.object);
    if case.state.engine.setup.mode == Mode::OwnerLabelTooLong {
        let message = format!(
            "The works' owner label, {owner}, would have {} characters, and a label holds 63. Nothing is deployed.",
            owner.len()
        );
        case.add(
            Finding::error(
                Code::OwnerLabelTooLong,
                message,
                "Create it again under a shorter name.",
            ),
            "metadata.name",
        );
    }
    if case.set.object.name.contains('.') {
        let is_staged = case
            .refs()
            .any(|(_, reference)| reference.strategy.is_staged());
        let (severity, effect) = if is_staged {
            (Severity::Warning, "each wave waits")
        } else {
            (Severity::Note, "its status waits")
        };
        let message = format!(
            "The dot in its name keeps work events from waking the controller, so {effect} for the 30-minute resync."
        );
        let fix = "Use a name without dots. Deleting the old one deletes its works, unless they are orphaned.";
        case.add(
            Finding::new(Code::DottedName, severity, message, fix),
            "metadata.name",
        );
    }
}

fn collision(case: &mut Case<'_>) {
    let (own, state) = (&case.set.object, case.state);
    if case.inventory.release.generates_names() {
        return;
    }
    let sets = case.inventory.cx.store.all(&kinds::REPLICA_SET);
    let namesakes: Vec<String> = sets
        .filter(|set| set.name == own.name && set.namespace != own.namespace)
        .map(|set| set.id())
        .collect();
    let rows = case.rows(|row| {
        state.engine.works[row.cluster]
            .iter()
            .any(|work| work.is_foreign)
    });
    let message = match (rows.as_slice(), namesakes.as_slice()) {
        ([], []) => return,
        ([], _) => format!(
            "{} has the same name. On this release, the two fight over one work on any cluster that both select.",
            words::few(&namesakes)
        ),
        _ => format!(
            "A work named {} on {} belongs to someone else. On this release, this rollout overwrites it.",
            own.name,
            case.names(&rows)
        ),
    };
    let finding = Finding::new(
        Code::NameCollision,
        Severity::error_if(!rows.is_empty()),
        message,
        "Rename one of them, or upgrade the hub to OCM 1.3.",
    );
    case.add(
        finding.targets(rows.iter().map(|row| state.name(row.cluster))),
        "metadata.name",
    );
}

fn poisoned(case: &mut Case<'_>) {
    if let Some(culprit) = case
        .inventory
        .poisoned_by
        .filter(|culprit| culprit.id() != case.set.object.id())
    {
        let message = format!(
            "{} has a minSuccessTime that is no duration, which stops the controller for every rollout on the hub.",
            culprit.title()
        );
        let finding = Finding::error(
            Code::InvalidValue,
            message,
            "Correct it there: the units are h, m and s.",
        );
        case.findings
            .push(finding.at(culprit, "spec.placementRefs"));
    }
}

fn behind(case: &mut Case<'_>) {
    let (cx, state) = (&case.inventory.cx, case.state);
    let is_as_on_hub = case.set.spec.is_stored
        && cx.store.edits.is_empty()
        && case.refs().all(|(_, reference)| {
            reference
                .selection
                .as_ref()
                .is_some_and(|selection| selection.computed.is_none())
        });
    let quiet_since = state
        .last_event
        .filter(|time| is_as_on_hub && cx.now.duration_since(*time) >= PATIENCE);
    let Some(since) = quiet_since.filter(|_| !state.wave.never_settles) else {
        return;
    };
    let stored = case.set.stored_status();
    let sign = if !state.wave.writes.is_empty() {
        "A wave is due"
    } else if !stored.conditions.is_empty()
        && stored.summary != state.after.hub_status(&state.wave, stored.clone()).summary
    {
        "The stored status disagrees with the works"
    } else {
        return;
    };
    let message = format!(
        "{sign}, and the last change seen is {} old. Unless something has only just changed, the hub's controller is not acting.",
        words::span(cx.now.duration_since(since))
    );
    let fix = "Check that the hub's work controller runs, and that the ClusterManager enables the ManifestWorkReplicaSet feature gate.";
    case.add(Finding::warning(Code::HubBehind, message, fix), "status");
}

fn release_assumed(case: &mut Case<'_>) {
    let state = case.state;
    if case.inventory.model.source != ModelSource::Assumed {
        return;
    }
    let writes = |wave: &Wave| {
        let mut writes: Vec<_> = wave
            .writes
            .iter()
            .map(|write| (write.verb, write.cluster))
            .collect();
        writes.sort_unstable();
        writes
    };
    let differs = |release: &Release| {
        let other = Engine {
            release: *release,
            ..state.engine.clone()
        };
        writes(
            &other
                .clone()
                .settle_up_to(state.outlook.now, state.wave.writes.len()),
        ) != writes(&state.wave)
            || (state.wave.writes.is_empty() && !same_outcome(state, &other))
    };
    let others = Release::NEWEST_FIRST
        .into_iter()
        .filter(|release| *release != case.inventory.release);
    let differing: Vec<String> = others
        .filter(differs)
        .map(|release| release.to_string())
        .collect();
    if !differing.is_empty() {
        let message = format!(
            "OCM {} is assumed, and {} would act differently.",
            case.inventory.release,
            differing.join(", ")
        );
        case.add(
            Finding::warning(
                Code::ReleaseAssumed,
                message,
                "Name the hub's release with --ocm-version.",
            ),
            "",
        );
    }
}

fn same_outcome(state: &Assessment<'_>, other: &Engine) -> bool {
    let phase = Assessment::new(other, state.outlook).phase;
    phase == state.phase || (phase.is_done() && state.phase.is_done())
}
