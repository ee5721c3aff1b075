//! Rules that are right at every moment, and the edits that put them into a template.

use serde_json::{Value, json};

use super::evaluation::{Evaluation, Subject};
use super::own_logic::has_own_logic;
use super::{DEGRADED, PROGRESSING};
use crate::k8s::workload::{Idle, ReleaseStep, WorkloadKind};
use crate::projects::ocm::api::manifest::{Identifier, Manifest};
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::api::template::{Template, list};
use crate::report::Patch;

/// Kubernetes leaves out most counts that are 0.
fn count(field: &str) -> String {
    format!("object.?status.?{field}.orValue(0)")
}

fn has_condition(kind: &str, test: &str) -> String {
    format!("object.?status.?conditions.orValue([]).exists(c, c.type == '{kind}' && {test})")
}

/// The CEL expression for the condition, if any rule can tell.
fn expression(subject: &Subject, condition: &str) -> Option<String> {
    let stale = format!(
        "{} < object.metadata.generation",
        count("observedGeneration")
    );
    let [updated, available] = ["updatedReplicas", "availableReplicas"].map(count);
    let desired = count("desiredNumberScheduled");
    let partition = "object.spec.?updateStrategy.?rollingUpdate.?partition.orValue(0)";
    // With OnDelete no pod is replaced until someone deletes it, so the rule must not wait for that.
    let waits = match subject.idle(ReleaseStep::Update) {
        Some(Idle::Paused | Idle::Suspended) => return None,
        idle => idle != Some(Idle::OnDelete),
    };
    let any = |tests: &[Option<String>]| {
        let tests = std::iter::once(&stale).chain(tests.iter().flatten());
        tests.map(String::as_str).collect::<Vec<_>>().join(" || ")
    };
    Some(match (subject.kind?, condition) {
        (WorkloadKind::Deployment, PROGRESSING) => any(&[
            Some(format!("{updated} < object.spec.replicas")),
            Some(format!("{} > {updated}", count("replicas"))),
            Some(format!("{available} < {updated}")),
        ]),
        (WorkloadKind::StatefulSet, PROGRESSING) => any(&[
            Some(format!("{available} < object.spec.replicas")),
            waits.then(|| format!("{updated} < object.spec.replicas - {partition}")),
        ]),
        (WorkloadKind::DaemonSet, PROGRESSING) => any(&[
            waits.then(|| format!("{} < {desired}", count("updatedNumberScheduled"))),
            Some(format!("{} < {desired}", count("numberAvailable"))),
        ]),
        (WorkloadKind::Job, PROGRESSING) => {
            format!("!{}", has_condition("Complete", "c.status == 'True'"))
        }
        (WorkloadKind::Deployment, DEGRADED) => {
            let is_late = "c.?reason.orValue('') == 'ProgressDeadlineExceeded'";
            format!("!({stale}) && {}", has_condition("Progressing", is_late))
        }
        (WorkloadKind::Job, DEGRADED) => has_condition("Failed", "c.status == 'True'"),
        _ => return None,
    })
}

fn rule(condition: &str, expression: String) -> Value {
    json!({"condition": condition, "type": "CEL", "celExpressions": [expression]})
}

/// The rules for a custom workload whose own documentation says when it is ready.
pub fn of_custom_workload(manifest: Manifest<'_>) -> Option<Value> {
    let expression = match (manifest.group(), manifest.kind()) {
        // Argo Rollouts writes the generation as a string.
        ("argoproj.io", "Rollout") => "object.?status.?observedGeneration.orValue('') != string(object.metadata.generation) || object.?status.?phase.orValue('') != 'Healthy'".into(),
        ("cert-manager.io", "Certificate") | ("helm.toolkit.fluxcd.io", "HelmRelease") => {
            let is_current = "c.status == 'True' && c.?observedGeneration.orValue(0) == object.metadata.generation";
            format!("!{}", has_condition("Ready", is_current))
        }
        _ => return None,
    };
    Some(json!([rule(PROGRESSING, expression)]))
}

/// The rules for a template with no workload: a cluster succeeds as soon as it has the objects.
pub fn once_applied() -> Value {
    json!([rule(PROGRESSING, "false".into())])
}

pub enum Repair {
    /// The edits drop nothing but the mistake.
    Safe(Vec<Patch>),
    /// The edits would also drop logic of the rule's own.
    Suggested(Vec<Patch>),
}

/// The edits that give the workload a sound rule for the condition. Some cases take a person.
pub fn repair(
    (template, evaluation): (&Template, &Evaluation),
    release: Release,
    subject: &Subject,
    condition: &str,
) -> Option<Repair> {
    subject.kind?;
    let manifest = template.manifests().nth(subject.index)?;
    let is_other = |other: &&Subject| other.index != subject.index;
    let others = || evaluation.subjects.iter().filter(is_other);
    let has_rival =
        others().any(|it| it.starts_pods(ReleaseStep::Install) || it.rule(PROGRESSING).is_some());
    if condition == PROGRESSING && has_rival && !release.progresses_while_any_object_does() {
        return None;
    }
    let sound = expression(subject, condition);
    let Some((config, rules)) = template.setting(manifest, "conditionRules") else {
        let mut rules = vec![rule(condition, sound?)];
        // A work is Degraded only if every object that has such a rule is.
        let degraded =
            expression(subject, DEGRADED).filter(|_| !has_rival && !evaluation.reports(DEGRADED));
        rules.extend(degraded.map(|expression| rule(DEGRADED, expression)));
        let edits = with_setting(template, manifest, "conditionRules", rules.into());
        return Some(Repair::Safe(edits));
    };
    let shares_entry = |(_, other): &(&Subject, Manifest<'_>)| {
        template
            .setting(*other, "conditionRules")
            .is_some_and(|(index, _)| index == config)
    };
    let mut sharing = evaluation
        .subjects
        .iter()
        .zip(template.manifests())
        .filter(shares_entry);
    if sharing.any(|(other, _)| expression(other, condition) != sound) {
        return None;
    }
    let path = Template::configs_path().index(config).key("conditionRules");
    let existing = list(rules)
        .enumerate()
        .find(|(_, rule)| rule["condition"] == condition);
    let drops_logic = existing.is_some_and(|(_, old)| {
        // A message is lost only if the whole rule goes.
        let has_message = ["message", "messageExpression"]
            .iter()
            .any(|key| old.get(key).is_some());
        has_own_logic(old, condition) || (sound.is_none() && has_message)
    });
    let edits = match (existing, sound) {
        (None, sound) => vec![Patch::add(
            path.index(list(rules).count()),
            rule(condition, sound?),
        )],
        (Some((index, _)), None) if condition == DEGRADED => vec![Patch::remove(path.index(index))],
        (Some((index, old)), sound) => {
            let (path, expressions) = (path.index(index), json!([sound?]));
            if old["type"] == "CEL" && old["celExpressions"] == expressions {
                return None;
            }
            let set = |key: &str, value: Value| match old.get(key) {
                Some(_) => Patch::replace(path.key(key), value),
                None => Patch::add(path.key(key), value),
            };
            let kind = (old["type"] != "CEL").then(|| set("type", "CEL".into()));
            kind.into_iter()
                .chain([set("celExpressions", expressions)])
                .collect()
        }
    };
    Some(match drops_logic {
        true => Repair::Suggested(edits),
        false => Repair::Safe(edits),
    })
}

/// The edit that adds a setting which no entry has for the manifest, in the manifest's own entry.
pub fn with_setting(
    template: &Template,
    manifest: Manifest<'_>,
    key: &str,
    value: Value,
) -> Vec<Patch> {
    let (identifier, path) = (Identifier::of(manifest).written(), Template::configs_path());
    let entry = |value| json!({"resourceIdentifier": identifier, key: value});
    let existing = template
        .configs()
        .position(|(other, _)| other.names(manifest));
    vec![match (existing, template.configs().count()) {
        (Some(index), _) => Patch::add(path.index(index).key(key), value),
        (None, 0) => Patch::add(path, json!([entry(value)])),
        (None, count) => Patch::add(path.index(count), entry(value)),
    }]
}
