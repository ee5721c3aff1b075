//! Edits of a `rolloutStrategy` that may let a stuck rollout go on.

use serde_json::{Value, json};

use super::survey::Survey;
use crate::controller::Remedy;
use crate::k8s::FieldPath;
use crate::projects::ocm::api::rollout_strategy::{RolloutStrategy, StrategyType, size, soak_when};
use crate::report::{Aim, Patch};
use crate::words;

const DEADLINE: &str = "30m";

/// A new value for one field of a strategy.
#[derive(Clone, Copy)]
pub enum Setting {
    MaxFailures(usize),
    MaxConcurrency(usize),
    Deadline,
    NoMandatoryGroups,
    AllAtOnce,
    Paused,
    Resumed,
}

impl Setting {
    fn field(self, strategy: &Value) -> (&'static str, Value) {
        match self {
            Self::Paused => ("minSuccessTime", soak_when(strategy, true)),
            Self::Resumed => ("minSuccessTime", soak_when(strategy, false)),
            Self::MaxFailures(most) => ("maxFailures", most.into()),
            Self::MaxConcurrency(most) => ("maxConcurrency", most.into()),
            Self::Deadline => ("progressDeadline", DEADLINE.into()),
            Self::NoMandatoryGroups => ("mandatoryDecisionGroups", json!([])),
            Self::AllAtOnce => ("type", StrategyType::All.name().into()),
        }
    }

    fn action(self) -> String {
        match self {
            Self::MaxFailures(most) => format!("raise maxFailures to {most}"),
            Self::MaxConcurrency(most) => format!("raise maxConcurrency to {most}"),
            Self::Deadline => format!("set a progressDeadline of {DEADLINE}"),
            Self::NoMandatoryGroups => "remove mandatoryDecisionGroups".into(),
            Self::AllAtOnce => "set `type: All`".into(),
            Self::Paused => "pause the rollout".into(),
            Self::Resumed => "resume the rollout".into(),
        }
    }

    fn cost(self) -> &'static str {
        match self {
            Self::MaxFailures(_) => "A template that has failed then reaches other clusters.",
            Self::MaxConcurrency(_) => "More clusters change at once, in later releases too.",
            Self::Deadline => "A cluster that takes longer than that counts as failed.",
            Self::NoMandatoryGroups => "Later releases no longer go to the canaries first.",
            Self::Paused => {
                "It adds ten years to minSuccessTime, so nothing goes on until you resume or undo. Do not use maxConcurrency: 0, which means no limit."
            }
            Self::Resumed => "The release goes on to the other clusters.",
            Self::AllAtOnce => "Every cluster gets each release at once, with no health check.",
        }
    }
}

/// Settings that are changed together.
pub struct StrategyEdit(pub Vec<Setting>);

impl StrategyEdit {
    /// Edits the strategy at `path`, which is a map, and gives the same edit as patches.
    pub fn apply(&self, strategy: &mut Value, path: &FieldPath) -> Vec<Patch> {
        let block = RolloutStrategy::new(strategy).kind.block();
        let mut patches = Vec::new();
        for setting in &self.0 {
            let (key, value) = setting.field(strategy);
            if key == "type" {
                strategy[key] = value.clone();
                patches.push(Patch::add(path.key(key), value));
                continue;
            }
            if !strategy[block].is_object() {
                strategy[block] = json!({});
                patches.push(Patch::add(path.key(block), json!({})));
            }
            strategy[block][key] = value.clone();
            patches.push(Patch::add(path.key(block).key(key), value));
        }
        patches
    }

    /// `engine` is the rollout as it would be after the command.
    pub fn remedy<E>(&self, command: Option<String>, engine: E) -> Remedy<E> {
        let actions = Vec::from_iter(self.0.iter().map(|it| it.action()));
        Remedy {
            aim: Aim::Continue,
            action: words::capitalise(&actions.join(", and ")) + ".",
            cost: Vec::from_iter(self.0.iter().map(|it| it.cost())).join(" "),
            commands: Vec::from_iter(command),
            engine,
        }
    }
}

impl<Reason, Detail> Survey<'_, Reason, Detail> {
    /// The ways past `held` clusters. Each inner list goes from the mildest to the strongest.
    pub fn remedies<E>(
        &self,
        held: usize,
        edited: impl Fn(&StrategyEdit) -> Remedy<E>,
    ) -> Vec<Vec<Remedy<E>>> {
        let (strategy, decision) = (self.strategy, self.decision);
        if !strategy.is_staged() || !self.has_queue() {
            return Vec::new();
        }
        let (selected, failures) = (self.groups.selected, self.failed().len());
        let budget = size(&strategy.max_failures, selected, 0);
        let tolerate = (Some(failures) > budget)
            .then_some(Setting::MaxFailures(failures.max(decision.failures)));
        let slots = size(&strategy.max_concurrency, selected, selected);
        let widen =
            slots.filter(|slots| strategy.kind == StrategyType::Progressive && *slots < selected);
        let offline = self.select(|it| it.is_queued() && it.is_unreachable).len();
        let widened = |more| widen.map(|slots| Setting::MaxConcurrency(selected.min(slots + more)));
        // Mandatory groups are given up only where the rest does not help without that.
        let are_groups_in_way =
            !strategy.mandatory.is_empty() && (decision.is_mandatory_turn || failures > 0);
        let first = are_groups_in_way.then_some(Setting::NoMandatoryGroups);
        let steps = |last| -> Vec<Remedy<E>> {
            let settings = Vec::from_iter([first, tolerate, last].into_iter().flatten());
            let edits = (1..=settings.len()).map(|count| StrategyEdit(settings[..count].to_vec()));
            edits.map(|edit| edited(&edit)).collect()
        };
        let lacks_deadline = failures > 0 && strategy.deadline.is_none();
        let mut wider = steps(widened(held));
        // A slot that goes to a cluster which is offline is lost too.
        if offline > 0 {
            wider.extend(steps(widened(held + offline)).pop());
        }
        let mut all = vec![wider];
        all.extend(lacks_deadline.then(|| steps(Some(Setting::Deadline))));
        all
    }
}
