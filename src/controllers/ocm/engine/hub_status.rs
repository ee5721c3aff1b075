//! The status that the controller writes once a wave is out.

use super::{Engine, Mode, Turn, Wave};
use crate::controllers::ocm::work::{Work, is};
use crate::k8s::Truth;
use crate::report::{HubStatus, HubSummary, Status};

impl Engine {
    /// `self` is the state after `wave`; `status` is what was stored before.
    pub fn hub_status(&self, wave: &Wave, mut status: HubStatus) -> HubStatus {
        let mut set = |condition: &str, reason: &str| {
            drop(status.conditions.insert(condition.into(), reason.into()))
        };
        match self.setup.mode {
            Mode::Running if matches!(wave.turns.last(), Some(Turn::Missing)) => {
                set("PlacementVerified", "PlacementDecisionNotFound")
            }
            Mode::Running => {
                let (summary, is_complete) = self.count(wave);
                let HubSummary {
                    total,
                    available,
                    progressing,
                    degraded,
                    ..
                } = summary;
                set(
                    "PlacementVerified",
                    if total == 0 {
                        "PlacementDecisionEmpty"
                    } else {
                        "AsExpected"
                    },
                );
                set(
                    "PlacementRolledOut",
                    if is_complete {
                        "Complete"
                    } else {
                        "Progressing"
                    },
                );
                let applied = match (progressing, degraded) {
                    _ if total == 0 => "PlacementDecisionEmpty",
                    (0, 0) if available == total => "AsExpected",
                    (1.., 0) => "Processing",
                    _ => "NotAsExpected",
                };
                set("ManifestworkApplied", applied);
                status.summary = summary;
            }
            Mode::OwnerLabelTooLong => set("ManifestworkApplied", "NotAsExpected"),
            Mode::Deleting | Mode::Poisoned => {}
        }
        status
    }

    fn count(&self, wave: &Wave) -> (HubSummary, bool) {
        let mut summary = HubSummary::default();
        let (mut selected, mut succeeded) = (0_usize, 0);
        for (index, reference) in self.setup.refs.iter().enumerate() {
            let Some(choice) = wave.choice(index) else {
                continue;
            };
            selected = selected.saturating_add(
                reference
                    .selection
                    .as_ref()
                    .map_or(0, |selection| selection.reported),
            );
            // A cluster that the pass wrote to counts, even if the write did not hold.
            let mut is_counted = vec![false; self.works.len()];
            choice
                .list
                .iter()
                .for_each(|entry| is_counted[entry.cluster] = true);
            for (cluster, slot) in self.works.iter().enumerate() {
                let works = || slot.iter().filter(|work| reference.sees(work));
                is_counted[cluster] |=
                    reference.group_of[cluster].is_some() && works().next().is_some();
                succeeded += usize::from(
                    works().any(|work| work.status(self.release).0 == Status::Succeeded),
                );
                for Work { reports, .. } in works().filter(|work| work.deleted.is_none()) {
                    summary.applied += usize::from(is(reports.applied, Truth::True));
                    summary.available += usize::from(is(reports.available, Truth::True));
                    summary.progressing += usize::from(is(reports.progressing, Truth::True));
                    summary.degraded += usize::from(is(reports.degraded, Truth::True));
                }
            }
            summary.total += is_counted.iter().filter(|counted| **counted).count();
        }
        let done = if self.release.completes_on_success() {
            succeeded
        } else {
            summary.total
        };
        (
            if summary.total == 0 {
                HubSummary::default()
            } else {
                summary
            },
            done == selected,
        )
    }
}
