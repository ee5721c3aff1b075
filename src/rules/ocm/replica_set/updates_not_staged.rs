use crate::engine::Verb;
use crate::projects::ocm::replica_set::engine::{RefId, Why, has_stages};
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet, ref_path};
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("updates-not-staged"),
    cause: "On 1.0 a new template reaches every cluster at once",
    fix: "Upgrade the hub",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    if rollout.engine.release.reads_progressing() {
        return None;
    }
    let with_stages = rollout
        .staged()
        .filter(|(_, reference)| has_stages(&state.step, reference));
    let with_stages: Vec<RefId> = with_stages.map(|(id, _)| id).collect();
    let path = ref_path(*with_stages.first()?).key("rolloutStrategy");
    let updates = state.step.wave.writes.iter().filter(|write| {
        write.verb == Verb::Update
            && write.cause.why == Why::Template
            && write
                .cause
                .reference
                .is_some_and(|id| with_stages.contains(&id))
    });
    let targets = rollout.names(updates.filter_map(|write| write.target()));
    let severity = Severity::error_if(targets.len() > 1);
    let message = "On OCM 1.0 an updated ManifestWork keeps its Available condition, so a new template reaches every cluster at once, regardless of the strategy.";
    let fix =
        "Upgrade the hub to OCM 1.2 or later, or use one ManifestWorkReplicaSet for each stage.";
    let finding = RULE.finding(severity, message, fix);
    Some(
        finding
            .targets(targets)
            .particular_to(())
            .at(&rollout.set.object, path),
    )
}
