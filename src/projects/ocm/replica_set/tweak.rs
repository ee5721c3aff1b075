//! Changes of a `rolloutStrategy` that may let a stuck rollout go on.

use serde_json::{Value, json};

use crate::k8s::FieldPath;
use crate::projects::ocm::strategy::{Decision, RolloutStrategy, StrategyType, size};
use crate::report::Patch;
use crate::words;

const DEADLINE: &str = "30m";

/// One change of a strategy.
#[derive(Clone, Copy)]
pub enum Tweak {
    MaxFailures(usize),
    MaxConcurrency(usize),
    Deadline,
    NoMandatoryGroups,
    AllAtOnce,
}

impl Tweak {
    fn setting(self) -> (&'static str, Value) {
        match self {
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
        }
    }

    fn cost(self) -> &'static str {
        match self {
            Self::MaxFailures(_) => "A template that has failed then reaches other clusters.",
            Self::MaxConcurrency(_) => "More clusters change at once, in later releases too.",
            Self::Deadline => "A cluster that takes longer than that counts as failed.",
            Self::NoMandatoryGroups => "Later releases no longer go to the canaries first.",
            Self::AllAtOnce => "Every cluster gets each release at once, with no health check.",
        }
    }
}

/// What a person is to do, and what it costs.
pub fn describe(tweaks: &[Tweak]) -> (String, String) {
    let actions: Vec<String> = tweaks.iter().map(|it| it.action()).collect();
    let costs: Vec<&str> = tweaks.iter().map(|it| it.cost()).collect();
    (
        words::capitalise(&actions.join(", and ")) + ".",
        costs.join(" "),
    )
}

/// Makes the tweaks in the strategy at `path`, which is a map, and gives the same as patches.
pub fn apply(tweaks: &[Tweak], strategy: &mut Value, path: &FieldPath) -> Vec<Patch> {
    let block = RolloutStrategy::new(strategy).kind.block();
    let mut patches = Vec::new();
    for (key, setting) in tweaks.iter().map(|it| it.setting()) {
        if key == "type" {
            strategy[key] = setting.clone();
            patches.push(Patch::add(path.key(key), setting));
            continue;
        }
        if !strategy[block].is_object() {
            strategy[block] = json!({});
            patches.push(Patch::add(path.key(block), json!({})));
        }
        strategy[block][key] = setting.clone();
        patches.push(Patch::add(path.key(block).key(key), setting));
    }
    patches
}

/// How many clusters of one strategy are in each state.
pub struct Standing {
    pub selected: usize,
    pub failures: usize,
    /// Those that are in the way.
    pub held: usize,
}

/// Lists of tweaks, of which each adds to those before it.
pub fn ladders(
    strategy: &RolloutStrategy,
    decision: Decision,
    standing: Standing,
) -> Vec<Vec<Tweak>> {
    let Standing {
        selected,
        failures,
        held,
    } = standing;
    let unmandate = (!strategy.mandatory.is_empty()).then_some(Tweak::NoMandatoryGroups);
    let budget = size(&strategy.max_failures, selected, 0);
    let tolerate =
        (Some(failures) > budget).then_some(Tweak::MaxFailures(failures.max(decision.failures)));
    let slots = size(&strategy.max_concurrency, selected, selected);
    let widen =
        slots.filter(|slots| strategy.kind == StrategyType::Progressive && *slots < selected);
    let widen = widen.map(|slots| Tweak::MaxConcurrency(selected.min(slots + held)));
    let limit = (failures > 0 && strategy.deadline.is_none()).then_some(Tweak::Deadline);
    // Mandatory groups are given up only where the rest does not help without that.
    let mild: Vec<Tweak> = [tolerate, widen].into_iter().flatten().collect();
    let is_mandatory_turn = decision.is_mandatory_turn || failures > 0;
    let first = unmandate.filter(|_| is_mandatory_turn);
    let mut ladders = vec![first.into_iter().chain(mild).collect()];
    ladders.extend(limit.map(|limit| {
        [first, tolerate, Some(limit)]
            .into_iter()
            .flatten()
            .collect()
    }));
    ladders
}
