//! OCM: add-ons.

mod agent_silent;
mod apply_failed;
mod cluster_unavailable;
mod config_edited_in_place;
mod config_missing;
mod config_shadowed;
mod config_unsupported;
mod data_loss;
mod deadline_inherited;
mod decision_shuffle;
mod degraded_counts_as_success;
mod entry_wave;
mod group_index_gap;
mod hub_behind;
mod ignored_strategy_block;
mod input_incomplete;
mod invalid_value;
mod manifests;
mod overlapping_placements;
mod placement_empty;
mod placement_missing;
mod placement_recreated;
mod placement_renamed;
mod places;
mod selection;
mod self_managed;
mod soak_never_ends;
mod soak_skipped;
mod updates_not_staged;
mod window_overrun;

use std::rc::Rc;
use std::sync::Arc;

use self::entry_wave::EntryWave;
use super::replica_set::decisions_stale;
use super::strategy::{self, RolloutKind, cluster_failed, failed_holds_slot};
use crate::controller::{Controller, Part, Patience, Review, Reviews, Rules};
use crate::engine::Stall;
use crate::k8s::{Edits, Object};
use crate::problem::Problem;
use crate::projects::ocm::AddOns;
use crate::projects::ocm::add_on::api::config::{Config, ConfigName};
use crate::projects::ocm::add_on::api::management::{ENTRIES, installing_placements};
use crate::projects::ocm::add_on::engine::Obstacle;
use crate::projects::ocm::add_on::hash::Found;
use crate::projects::ocm::add_on::inventory::AddOnInventory;
use crate::projects::ocm::add_on::observations::Seen;
use crate::projects::ocm::add_on::rollout::{Assessment, LoadedAddOn};
use crate::projects::ocm::api::kinds::PLACEMENT;
use crate::projects::ocm::placement::order;
use crate::report::{Finding, Phase, RuleSet, Target};
use crate::rules::ocm::evidence::with_evidence;

pub const RULES: RuleSet = RuleSet {
    title: "OCM: add-ons",
    terms: "An [add-on](add-ons.md) also gets the codes above about Placements and strategies, those about a template's manifests, such as `data-loss`, and `decisions-stale`. For an add-on, deleting a work means uninstalling, and the only failure is a timeout.",
    rules: &[
        config_edited_in_place::RULE,
        placement_renamed::RULE,
        config_missing::RULE,
        config_unsupported::RULE,
        config_shadowed::RULE,
        soak_never_ends::RULE,
        window_overrun::RULE,
        self_managed::RULE,
        placement_missing::RULE,
        placement_empty::RULE,
        overlapping_placements::RULE,
        group_index_gap::RULE,
        placement_recreated::RULE,
        decision_shuffle::RULE,
        ignored_strategy_block::RULE,
        updates_not_staged::RULE,
        soak_skipped::RULE,
        deadline_inherited::RULE,
        apply_failed::RULE,
        cluster_unavailable::RULE,
        agent_silent::RULE,
        degraded_counts_as_success::RULE,
        hub_behind::RULE,
    ],
};

impl Rules for LoadedAddOn<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Finding {
        if let Some(finding) = invalid_value::behind(self, &stall.kind) {
            return finding;
        }
        let few = &Target::few(about);
        let on_clusters = |finding| self.at(with_evidence(finding, about), "spec.installStrategy");
        match &stall.kind {
            Obstacle::ManagerDown => invalid_value::manager_down(self),
            Obstacle::SelfManaged => self_managed::finding(self),
            Obstacle::PlacementMissing(id) => placement_missing::finding(self, *id, state),
            Obstacle::BadGroupIndex(id) => invalid_value::bad_index(self, *id),
            Obstacle::BadStrategy(id) => invalid_value::bad_strategy(self, *id),
            Obstacle::NoClusters => placement_empty::finding(self, state),
            Obstacle::EmptyHash(config) => empty_hash(self, *config, about),
            Obstacle::OwnConfigUnsupported => on_clusters(config_unsupported::of_own_config(few)),
            Obstacle::NoManagedCluster => on_clusters(cluster_unavailable::unregistered(few)),
            Obstacle::Overlap(id, taken) => overlapping_placements::finding(self, *id, taken),
            Obstacle::Halted(id, halt) => strategy::halted(&self.staging(*id, state), *halt, about),
            Obstacle::ApplyFailed => on_clusters(apply_failed::finding(few)),
            Obstacle::FailedHoldsSlot(id) => {
                failed_holds_slot::of_add_ons(&self.staging(*id, state), about)
            }
            Obstacle::SoakNeverEnds => on_clusters(soak_never_ends::finding(few)),
            Obstacle::Unreachable => on_clusters(cluster_unavailable::finding(few)),
            Obstacle::Silent => on_clusters(agent_silent::finding(few)),
            Obstacle::CannotGo => on_clusters(agent_silent::terminating(few)),
            Obstacle::Tolerated => {
                let finding = cluster_failed::tolerated(RolloutKind::AddOn, about, state.phase);
                self.at(finding, "spec.installStrategy")
            }
            Obstacle::AgentUnavailable => on_clusters(degraded_counts_as_success::finding(few)),
        }
    }

    fn observation(&self, seen: &Seen, state: &Assessment<'_>) -> Finding {
        match seen {
            Seen::AddOnsNotLoaded => input_incomplete::add_ons(self),
            Seen::UnknownPlacement(id) => input_incomplete::placement(self, *id),
            Seen::UnknownConfig(name) => input_incomplete::config(self, name),
            Seen::TemplateLost(clusters) => input_incomplete::template_lost(self, clusters),
            Seen::StaleDecisions(stale) => {
                decisions_stale::finding(&self.management.object, ENTRIES, stale, state.step.now)
            }
            Seen::EditedInPlace(edit) => config_edited_in_place::finding(self, edit),
            Seen::PlacementCreated(race) => placement_recreated::finding(self, race),
            Seen::DecisionShuffle(race) => decision_shuffle::finding(self, race),
            Seen::NewPlacement(race) => placement_renamed::finding(self, race),
        }
    }

    fn hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        if state.phase == Phase::Deleting {
            return Vec::new();
        }
        let mut found = invalid_value::others(self, state);
        found.extend(config_shadowed::findings(self));
        found.extend(config_edited_in_place::hazards(self, state));
        if state.patience != Patience::RunEnded {
            found.extend(data_loss::findings(self));
        }
        found.extend(manifests::findings(self));
        found.extend(ignored_strategy_block::finding(self));
        found.extend(group_index_gap::finding(self));
        let waves = Vec::from_iter(self.entry_ids().map(|id| EntryWave {
            rollout: self,
            state,
            id,
            staging: self.staging(id, state),
        }));
        for wave in &waves {
            found.extend(strategy::hazards(&wave.staging));
            found.extend(deadline_inherited::finding(wave));
            if wave.staging.strategy.is_staged() {
                found.extend(updates_not_staged::counts_at_once(wave));
                found.extend(updates_not_staged::own_configs(wave));
                found.extend(window_overrun::finding(wave));
                found.extend(soak_skipped::finding(wave));
            }
        }
        found.extend(degraded_counts_as_success::hazard(&waves, state));
        found.extend(hub_behind::finding(self, state));
        found
    }
}

impl<'a> Reviews<'a> for Rc<AddOnInventory<'a>> {
    fn review(&self, object: &'a Arc<Object>) -> Result<Review, Problem> {
        let uses = |it: &&Arc<Object>| installing_placements(it).contains(&object.key());
        match *object.kind == PLACEMENT && self.wanted.iter().any(uses) {
            true => super::placement::review(self.hub(), object),
            false => Ok(Review::default()),
        }
    }

    fn parts(&self, before: &Self, edits: &Edits) -> Vec<Part> {
        if self.wanted.is_empty() {
            return Vec::new();
        }
        let sides = (&*before.hub().placements, &*self.hub().placements);
        order::parts(sides, edits, AddOns.about().kinds)
    }
}

fn empty_hash(rollout: &LoadedAddOn<'_>, config: Config, about: &[Target]) -> Finding {
    let unnamed = (&ConfigName::default(), &Found::Unknown);
    let (name, found) = rollout.config_named(config.name).unwrap_or(unnamed);
    let finding = match found {
        Found::Unsupported => config_unsupported::finding(rollout, name),
        _ => config_missing::finding(rollout, name, found),
    };
    let finding = finding.targets(about.iter().map(|it| &it.name));
    rollout.at_config(finding.identified_by(name), name)
}
