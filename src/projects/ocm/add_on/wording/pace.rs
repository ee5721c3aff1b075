//! Where an add-on's rollout goes faster, or fails sooner, than its strategy seems to say.

use super::Assessment;
use crate::controller::Patience;
use crate::engine::{TargetId, TargetStatus, Verb, Write};
use crate::projects::ocm::add_on::engine::{AddOn, Cause, EntryId, Verdict};
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::add_on::vocabulary::Code as AddOnCode;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::projects::ocm::strategy::{Halt, StrategyType};
use crate::report::{Finding, Severity};
use crate::rules::ocm::strategy::Staging;
use crate::words;

pub fn hazards(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let mut found = Vec::new();
    for id in rollout.entry_ids() {
        let pace = Pace {
            staging: rollout.staging(id, state),
            rollout,
            state,
            id,
        };
        found.extend(pace.deadline_inherited());
        if pace.staging.strategy.is_staged() {
            found.extend(pace.counts_at_once());
            found.extend(pace.own_configs());
            found.extend(pace.overrun().or_else(|| pace.install_overrun()));
            found.extend(pace.soak_skipped());
        }
    }
    let is_told = state
        .targets
        .iter()
        .any(|it| it.has_failed() && it.status == TargetStatus::Succeeded);
    let mut stagings = rollout.entry_ids().map(|id| rollout.staging(id, state));
    let staged = stagings.find(|it| it.strategy.is_staged() && !is_told);
    found.extend(staged.map(|staging| health_is_ignored(&staging)));
    found
}

fn health_is_ignored(staging: &Staging<'_>) -> Finding {
    let finding = Finding::note(
        Code::DegradedCountsAsSuccess,
        "An add-on succeeds once its objects exist, so an agent with no ready pod does not stop this rollout.",
        "Use minSuccessTime to leave time for your own alerts, or give each ring a Placement and its own configs, and change one ring in each merge.",
    );
    finding.particular_to(()).at(staging.object, &staging.path)
}

/// One entry.
struct Pace<'p, 'a> {
    rollout: &'p LoadedAddOn<'a>,
    state: &'p Assessment<'p>,
    id: EntryId,
    staging: Staging<'p>,
}

impl Pace<'_, '_> {
    /// Its clusters that the wave writes to so.
    fn written(&self, wanted: impl Fn(&Write<Cause>) -> bool) -> Vec<TargetId> {
        let clusters = &self.rollout.engine.setup.clusters;
        let writes = self.state.step.wave.writes.iter().filter(|it| wanted(it));
        let targets = writes.filter_map(Write::target);
        targets
            .filter(|it| clusters[*it].entry == Some(self.id))
            .collect()
    }

    fn before(&self, cluster: TargetId) -> Option<&AddOn> {
        self.state.step.before.add_ons[cluster].as_ref()
    }

    /// `None` if there are no such clusters. `word` is given a few of their names.
    fn about(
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

    fn counts_at_once(&self) -> Option<Finding> {
        let is_extra = |it: &Write<Cause>| it.cause == Cause::CountsAtOnce { is_extra: true };
        let severity = match self.written(is_extra).is_empty() {
            true => Severity::Note,
            false => Severity::Error,
        };
        let clusters = self.written(|it| matches!(it.cause, Cause::CountsAtOnce { .. }));
        self.about(clusters, "maxConcurrency", |few| {
            Finding::new(
                Code::UpdatesNotStaged,
                severity,
                format!("This update only drops a config, or goes back to the one that was last applied. The hub counts each cluster as succeeded before it reports, so one wave updates them all: {few}."),
                "To stage the change, name a new config in the same merge, such as one that contains the defaults.",
            )
        })
    }

    fn own_configs(&self) -> Option<Finding> {
        let clusters = self.written(|it| it.cause == Cause::OwnConfigEdited);
        self.about(clusters, "maxConcurrency", |few| {
            Finding::warning(
                Code::UpdatesNotStaged,
                format!("The ManagedClusterAddOn on {few} has this config as its own, so the change is applied there at once, regardless of the strategy."),
                "To stage it, put the change in a config with a new name, and name that one instead.",
            )
        })
    }

    fn overrun(&self) -> Option<Finding> {
        let (after, now) = (&self.state.step.after, self.state.step.now);
        let decision = self.staging.decision.filter(|it| !it.is_mandatory_turn)?;
        let slots = decision.slots?;
        let own = self.rollout.clusters_of(self.id);
        let busy = own
            .filter(|it| after.status(*it, now) == TargetStatus::Progressing)
            .count();
        let limit = if decision.halt == Some(Halt::BudgetBreached) {
            "although maxFailures is exceeded".to_owned()
        } else if busy > slots {
            format!("so {busy} clusters are in progress where maxConcurrency allows {slots}")
        } else {
            return None;
        };
        // A cluster that times out as it is updated was not past the limit before.
        let mut clusters = self.written(|it| it.cause == Cause::Turn);
        clusters.retain(|it| after.status(*it, now) != TargetStatus::TimeOut);
        self.about(clusters, "maxConcurrency", |few| {
            Finding::warning(
                AddOnCode::WindowOverrun,
                format!("The hub processes the clusters in name order, and {few} sort before those that are in progress or have timed out. They are updated now, {limit}."),
                "Let a rollout finish before you change it, or use ProgressivePerGroup.",
            )
        })
    }

    fn install_overrun(&self) -> Option<Finding> {
        let slots = self.staging.decision?.slots?;
        let created = self.written(|it| it.verb == Verb::Create);
        let has_queue = created.iter().any(|it| {
            self.state.step.after.status(*it, self.state.step.now) == TargetStatus::ToApply
        });
        if self.staging.strategy.kind != StrategyType::Progressive
            || !has_queue
            || created.len() <= slots
        {
            return None;
        }
        self.about(created, "maxConcurrency", |few| {
            Finding::warning(
                AddOnCode::WindowOverrun,
                format!("The add-ons on {few} are created in random order, and the hub processes them in name order. More than {slots} can be installed at once."),
                "For a first install in fixed steps, use ProgressivePerGroup.",
            )
        })
    }

    fn soak_skipped(&self) -> Option<Finding> {
        let (after, now) = (&self.state.step.after, self.state.step.now);
        if !self.staging.strategy.soak.is_positive() || self.state.patience == Patience::RunEnded {
            return None;
        }
        let is_first_install = |cluster: &TargetId| {
            after.status(*cluster, now) == TargetStatus::ToApply
                && after.add_ons[*cluster]
                    .as_ref()
                    .is_some_and(|it| !it.has_first_report)
        };
        let clusters = self.rollout.clusters_of(self.id).filter(is_first_install);
        self.about(clusters.collect(), "minSuccessTime", |few| {
            Finding::warning(
                Code::SoakSkipped,
                format!("On a first install the soak time can count from the creation of the add-on, so on {few} it may be over before the rollout reaches them."),
                "To install in steps with time between them, add clusters to the Placement in several merges.",
            )
        })
    }

    fn deadline_inherited(&self) -> Option<Finding> {
        self.staging.strategy.deadline?;
        let mut clusters = self.written(|it| it.verb == Verb::Update && it.cause == Cause::Turn);
        clusters.retain(|cluster| {
            let progressing = self.before(*cluster).and_then(|it| it.progressing);
            progressing.is_some_and(|it| it.verdict == Verdict::Progressing)
        });
        let (after, now) = (&self.state.step.after, self.state.step.now);
        let effect = match clusters
            .iter()
            .any(|it| after.status(*it, now) == TargetStatus::TimeOut)
        {
            true => {
                "That deadline has already passed, so they count as timed out until they succeed"
            }
            false => "Those clusters have less time than progressDeadline says",
        };
        self.about(clusters, "progressDeadline", |few| {
            Finding::warning(
                Code::DeadlineInherited,
                format!("The add-on is still Progressing on {few}, so this update keeps the old deadline. {effect}."),
                "No action is needed if the new configs apply: the rollout continues once those clusters succeed.",
            )
        })
    }
}
