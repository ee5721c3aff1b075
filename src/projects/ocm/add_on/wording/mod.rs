//! A ClusterManagementAddOn in English.

mod story;

use super::engine::{Cause, ClusterState, EntryId, Mode, PlacementState};
use super::prunes;
use super::rollout::{Assessment, LoadedAddOn};
use crate::controller::version::Held;
use crate::controller::{Overview, Wording};
use crate::engine::{Verb, Write};
use crate::projects::ocm::add_on::engine::Configs;
use crate::projects::ocm::api::kinds::CLUSTER;
use crate::report::{Action, Fact, Target};

impl Wording for LoadedAddOn<'_> {
    const NOUN: &'static str = "cluster";
    const OWN_WAY_BACK: Option<&'static str> = Some(
        "Name the earlier AddOnTemplate or config in the ClusterManagementAddOn again, or revert the edit of the config.",
    );
    const RELEASE: &'static str = "the configs";
    const FAILURE: &'static str = "not Applied";

    fn overview(&self, state: &Assessment<'_>) -> Overview {
        Overview {
            rollout_strategies: self
                .entry_ids()
                .map(|id| self.entry(id).strategy.clone())
                .collect(),
            versions: versions(self, state),
            strategy: strategy(self),
            facts: story::facts(self, state),
            assumptions: assumptions(self, state),
            waiting: story::waiting(self, state),
            hub_status: None,
        }
    }

    fn action(&self, write: &Write<Cause>, action: Action) -> Action {
        let cause = match (write.cause, write.verb) {
            (Cause::Selected | Cause::Turn, _) => None,
            (Cause::Unselected, _) => {
                Some("no Placement of the add-on selects them, so it is uninstalled")
            }
            (Cause::ByHand, Verb::Delete) => {
                Some("their ManagedClusterAddOn or ManagedCluster is removed, so it is uninstalled")
            }
            (Cause::ByHand, _) => Some("a manifest adds their ManagedClusterAddOn"),
            (Cause::RolloutDeleted, _) => {
                Some("the ClusterManagementAddOn is deleted, so it is uninstalled")
            }
            (Cause::CountsAtOnce { .. }, _) => Some("each counts as succeeded before it reports"),
            (Cause::Renamed, _) => Some("only the names of the configs change"),
            (Cause::OwnConfigEdited, _) => Some("a config of their own changes"),
            (Cause::NoEntry, _) => Some("no rollout strategy applies to them"),
        };
        let deleted = write.target().filter(|_| write.verb == Verb::Delete);
        Action {
            group: write
                .target()
                .and_then(|it| self.group_of(it))
                .cloned()
                .map(Box::new),
            cause: cause.map(str::to_owned),
            workload: deleted.map(|cluster| prunes::fate(self, cluster)),
            ..action
        }
    }

    fn target(&self, target: &ClusterState, row: Target, state: &Assessment<'_>) -> Target {
        let entry = self.engine.setup.clusters[target.id].entry;
        let outage = self.sites[target.id]
            .outage
            .as_ref()
            .filter(|_| row.is_out_of_touch());
        Target {
            since: outage.and_then(|it| it.last_transition_time).or(row.since),
            placement: entry.map(|id| self.entry(id).id()),
            group: self.group_of(target.id).cloned(),
            detail: story::detail(self, target, state),
            ..row
        }
    }

    fn story(&self, target: &ClusterState, state: &Assessment<'_>) -> Vec<Fact> {
        story::of_cluster(self, target, state)
    }
}

/// A version is the set of configs from which a cluster's works were rendered.
fn versions(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Held> {
    let held = |target: &ClusterState| {
        let add_on = rollout.engine.add_ons[target.id].as_ref()?;
        let configs = add_on.works.as_ref()?.configs.clone()?;
        let desired = Configs::from_iter(add_on.references.iter().map(|it| it.desired));
        Some((!target.is_queued() && configs == desired, configs))
    };
    Held::by(state, held, |(is_current, configs)| {
        let names = configs
            .all()
            .iter()
            .filter_map(|it| rollout.config_named(it.name));
        let names = Vec::from_iter(names.map(|(it, _)| it.name.clone()));
        // A hash is made from the values of a config, and those can be credentials.
        let word = if *is_current { "current" } else { "earlier" };
        Held::new(names, *is_current, move || word.into())
    })
}

fn strategy(rollout: &LoadedAddOn<'_>) -> String {
    let setup = &rollout.engine.setup;
    let describe = |id: EntryId| {
        let entry = &setup.entries[id];
        let is_known = entry.placement == PlacementState::Known;
        let text = entry.strategy.describe(is_known.then_some(&entry.groups));
        match setup.entries.len() {
            1 => text,
            _ => format!("{}: {text}", rollout.entry(id).id()),
        }
    };
    match setup.mode {
        Mode::SelfManaged => "left to the add-on's own manager".into(),
        _ if !setup.installs => "Manual, new configs go to every cluster at once".into(),
        _ if setup.entries.is_empty() => "Placements, but none is listed".into(),
        _ => Vec::from_iter(rollout.entry_ids().map(describe)).join("; "),
    }
}

fn assumptions(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for selection in rollout.selections.iter().flatten() {
        let name = selection.placement.object.id();
        lines.extend(selection.computed.map(|why| format!("The decisions of Placement {name} are computed from the ManagedClusters, because {why}.")));
    }
    let has_add_ons = rollout.sites.iter().any(|site| site.object.is_some());
    if has_add_ons && !rollout.has_works {
        lines.push("No ManifestWork of this add-on is in the input, so each cluster's conditions are used as they are.".into());
    }
    if has_add_ons && !rollout.inventory.cx.store.is_loaded(&CLUSTER) {
        lines.push("No ManagedCluster is in the input, so an unavailable cluster looks like a silent agent.".into());
    }
    if state.targets.iter().any(ClusterState::is_queued) {
        lines.push(match rollout.management.is_template_add_on {
            true => "New configs are assumed to change what is rendered. If they do not, the waves run together.",
            false => "The add-on's own manager is assumed to be running, and new configs are assumed to change what it renders.",
        }.into());
    }
    lines
}
