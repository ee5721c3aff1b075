use crate::projects::ocm::replica_set::remedies;
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::strategy::{Setting, StrategyEdit};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("paused"),
    cause: "`minSuccessTime` is ten years or more, which is how a rollout is paused. It holds a corrected release too",
    fix: "Resume it with the command that `mwrs explain` prints",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let paused = rollout.staged().filter(|(_, it)| it.strategy.is_paused());
    let refs = Vec::from_iter(paused.map(|(id, _)| id));
    let place = rollout.setting(*refs.first()?, "minSuccessTime");
    let resume =
        remedies::edit_strategy(rollout, state, &refs, &StrategyEdit(vec![Setting::Resumed]));
    let message = "The rollout is paused: a cluster that succeeds keeps its slot for ten years. That holds a corrected release too.";
    let fix = "Resume it once the release is sound. `mwrs undo` lifts the pause by itself.";
    let mut finding = RULE
        .warning(message, fix)
        .way_out(resume.action, resume.cost);
    for way in &mut finding.ways_out {
        way.command = resume.commands.first().cloned();
    }
    Some(finding.at(&rollout.set.object, place))
}
