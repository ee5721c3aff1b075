use super::health_rules;
use crate::k8s::workload::ReleaseStep;
use crate::projects::ocm::api::template::{Template, list};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::PROGRESSING;
use crate::report::{Code, Finding, Rule, Target};
use crate::rules::ocm::evidence::with_evidence;

pub const RULE: Rule = Rule {
    code: Code("no-progressing-rule"),
    cause: "From 1.1 no cluster succeeds without a Progressing rule, so a staged rollout stops after one wave. Only a note with the strategy `All`",
    fix: "Add [a rule](health.md#rules-to-paste), in the first entry that has rules for the object",
};

/// The fix, which says why a rule that is written does not count.
fn why_no_rule(rollout: &LoadedReplicaSet<'_>) -> &'static str {
    let template = &rollout.set.template;
    let matching = template
        .configs()
        .filter(|(id, _)| template.manifests().any(|it| id.matches(it)));
    let mut written = matching.flat_map(|(_, config)| list(&config["conditionRules"]));
    match written.find(|rule| rule["condition"] == PROGRESSING) {
        Some(rule) if rule["type"] == "CEL" => {
            "Put the Progressing rule into the first entry of manifestConfigs that matches the object and has conditionRules. Later entries do not count."
        }
        Some(_) => {
            "Give the Progressing rule the type CEL. WellKnownConditions supports only Complete."
        }
        None => {
            "Add a CEL conditionRule for Progressing under manifestConfigs, with a resourceIdentifier that matches a manifest."
        }
    }
}

pub fn finding(rollout: &LoadedReplicaSet<'_>, has_stages: bool, holders: &[Target]) -> Finding {
    let mut subjects = rollout.evaluation.subjects.iter();
    let workload = subjects.find(|it| it.starts_pods(ReleaseStep::Install));
    let repaired = |finding| match workload {
        Some(it) => health_rules::with_repair(
            finding,
            rollout,
            (it, PROGRESSING),
            "`mwrs fix` writes one.",
        ),
        None => finding,
    };
    let fix = why_no_rule(rollout);
    let blind = "The template has no Progressing rule, so the hub cannot tell a healthy cluster from a broken one. That is harmless only while all clusters are in one wave.";
    let finding = if has_stages {
        let message = "The template has no Progressing rule, so no cluster ever counts as succeeded: the rollout stops after its first wave, even if the app is healthy.";
        repaired(with_evidence(RULE.error(message, fix), holders))
    } else if health_rules::asks_for_stages(rollout) {
        repaired(RULE.warning(blind, fix))
    } else {
        // A rule is not worth a rollout of its own to someone who has asked for no stages.
        RULE.note(blind, fix)
    };
    finding
        .particular_to(has_stages)
        .at(&rollout.set.object, Template::configs_path())
}
