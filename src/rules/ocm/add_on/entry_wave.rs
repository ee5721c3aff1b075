//! What the next wave does to the clusters of one entry of `installStrategy.placements`.

use crate::engine::{TargetId, TargetStatus, Write};
use crate::projects::ocm::add_on::engine::{Cause, EntryId, PlacementState};
use crate::projects::ocm::add_on::rollout::{Assessment, LoadedAddOn};
use crate::report::Finding;
use crate::rules::ocm::strategy::{RolloutKind, Staging};
use crate::words;

pub struct EntryWave<'w, 'a> {
    pub rollout: &'w LoadedAddOn<'a>,
    pub state: &'w Assessment<'w>,
    pub id: EntryId,
    pub staging: Staging<'w>,
}

impl EntryWave<'_, '_> {
    /// The entry's clusters that get such a write.
    pub fn written(&self, wanted: impl Fn(&Write<Cause>) -> bool) -> Vec<TargetId> {
        let clusters = &self.rollout.engine.setup.clusters;
        let writes = self.state.step.wave.writes.iter().filter(|it| wanted(it));
        let targets = writes.filter_map(Write::target);
        targets
            .filter(|it| clusters[*it].entry == Some(self.id))
            .collect()
    }

    pub fn status_after(&self, cluster: TargetId) -> TargetStatus {
        self.state.step.after.status(cluster, self.state.step.now)
    }

    /// Gives a finding only if there are clusters. `word` is given a few of their names.
    pub fn about(
        &self,
        clusters: Vec<TargetId>,
        setting: &str,
        word: impl FnOnce(String) -> Finding,
    ) -> Option<Finding> {
        let names = self.rollout.names_of(clusters);
        names.first()?;
        let finding = word(words::few(&names)).targets(names);
        Some(finding.at(self.staging.object, self.staging.setting(setting)))
    }
}

impl LoadedAddOn<'_> {
    pub fn staging(&self, id: EntryId, state: &Assessment<'_>) -> Staging<'_> {
        let (entry, setup) = (self.entry(id), &self.engine.setup.entries[id]);
        let decision = state.step.after.decision(id);
        Staging {
            object: &self.management.object,
            path: entry.path.key("rolloutStrategy"),
            holder: format!("Placement {}", entry.id()),
            rollout: RolloutKind::AddOn,
            strategy: &setup.strategy,
            groups: (setup.placement == PlacementState::Known).then_some(&setup.groups),
            selection: self.selections[id].as_deref(),
            decision,
            last_group: decision.and_then(|it| Some(&self.groups[id][it.group?])),
            is_halted: decision.is_some_and(|it| it.halt.is_some()),
        }
    }
}
