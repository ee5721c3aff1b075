//! The status that the controller writes once a wave is out.

use super::engine::{Mode, RefId, ReplicaSetEngine, is};
use crate::engine::TargetStatus;
use crate::k8s::Truth;
use crate::report::{HubStatus, HubSummary};

/// `engine` is the state after the wave; `status` is what was stored before.
pub fn hub_status(engine: &ReplicaSetEngine, mut status: HubStatus) -> HubStatus {
    let mut set = |condition: &str, reason: &str| {
        drop(status.conditions.insert(condition.into(), reason.into()))
    };
    match engine.setup.mode {
        Mode::Running if engine.setup.refs.iter().any(|it| it.placement.is_none()) => {
            set("PlacementVerified", "PlacementDecisionNotFound");
        }
        Mode::Running => {
            let tally = Tally::of(engine, |id| engine.decision(id).is_some());
            let summary = tally.summary;
            let (verified, applied) = match (summary.total, summary.progressing, summary.degraded) {
                (0, ..) => ("PlacementDecisionEmpty", "PlacementDecisionEmpty"),
                (total, 0, 0) if summary.available == total => ("AsExpected", "AsExpected"),
                (_, 1.., 0) => ("AsExpected", "Processing"),
                _ => ("AsExpected", "NotAsExpected"),
            };
            let done = if engine.release.completes_on_success() {
                tally.succeeded
            } else {
                summary.total
            };
            set("PlacementVerified", verified);
            set(
                "PlacementRolledOut",
                if done == tally.selected {
                    "Complete"
                } else {
                    "Progressing"
                },
            );
            set("ManifestworkApplied", applied);
            status.summary = if summary.total == 0 {
                HubSummary::default()
            } else {
                summary
            };
        }
        Mode::OwnerLabelTooLong => set("ManifestworkApplied", "NotAsExpected"),
        Mode::Deleting | Mode::ControllerDown | Mode::GateOff => {}
    }
    status
}

/// Whether the controller wrote `stored` for the works as they are, and saw that some are missing.
pub fn is_current(engine: &ReplicaSetEngine, stored: &HubStatus) -> bool {
    let rolled_out = stored.conditions.get("PlacementRolledOut");
    !stored.conditions.is_empty()
        && Tally::of(engine, |_| true).summary == stored.summary
        && rolled_out.is_none_or(|reason| reason != "Complete")
}

/// The controller's counts. It adds up only the refs that its pass gets through.
#[derive(Default)]
struct Tally {
    summary: HubSummary,
    selected: usize,
    succeeded: usize,
}

impl Tally {
    fn of(engine: &ReplicaSetEngine, is_counted: impl Fn(RefId) -> bool) -> Self {
        let mut tally = Self::default();
        for (id, _) in engine.setup.each_ref().filter(|(id, _)| is_counted(*id)) {
            tally.add(engine, id);
        }
        tally
    }

    fn add(&mut self, engine: &ReplicaSetEngine, id: RefId) {
        let (reference, summary) = (&engine.setup.refs[id], &mut self.summary);
        let reported = reference
            .placement
            .map_or(0, |placement| placement.reported);
        self.selected = self.selected.saturating_add(reported);
        // A cluster that the pass wrote to counts, even if the write did not hold.
        let listed = foldhash::HashSet::from_iter(engine.list(id).iter().map(|it| it.cluster));
        for cluster in engine.clusters_of(id) {
            let works = || engine.seen_by(id, cluster);
            let has_work = reference.groups.selects(cluster) && works().next().is_some();
            let has_succeeded =
                works().any(|work| work.observed(engine.release).status == TargetStatus::Succeeded);
            summary.total += usize::from(has_work || listed.contains(&cluster));
            self.succeeded += usize::from(has_succeeded);
            for reports in works()
                .filter(|work| work.is_live())
                .map(|work| work.reports)
            {
                summary.applied += usize::from(is(reports.applied, Truth::True));
                summary.available += usize::from(is(reports.available, Truth::True));
                summary.progressing += usize::from(is(reports.progressing, Truth::True));
                summary.degraded += usize::from(is(reports.degraded, Truth::True));
            }
        }
    }
}
