//! Strategies that do not do what they seem to ask for.

use super::{Assessment, ref_path, rules, with_evidence};
use crate::engine::{Health, TargetStatus, Verb};
use crate::k8s::Truth;
use crate::k8s::workload::ReleaseStep;
use crate::projects::ocm::api::template::list;
use crate::projects::ocm::replica_set::engine;
use crate::projects::ocm::replica_set::engine::{ClusterState, CourseId, RefId, RefSetup, Why, is};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::{Code, Reason};
use crate::projects::ocm::work::PROGRESSING;
use crate::report::{Finding, Severity, Target};

pub fn staged<'r>(
    rollout: &'r LoadedReplicaSet<'_>,
) -> impl Iterator<Item = (RefId, &'r RefSetup)> {
    rollout
        .engine
        .setup
        .each_ref()
        .filter(|(_, reference)| reference.strategy.is_staged())
}

pub fn soak_skipped(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let release = rollout.engine.release;
    let update = rollout.engine.setup.courses[CourseId::UPDATE].passage(release, Health::Healthy);
    let misses_updates = update.starting.is_success();
    let skips = |target: &ClusterState| match target.detail.work {
        Some(work)
            if !rollout.deltas[work.course].changes_nothing() || !release.reads_progressing() =>
        {
            if target.reason == Reason::Outdated {
                return !release.reads_progressing()
                    || (misses_updates && is(work.reports.progressing, Truth::False));
            }
            let soak_began_earlier = work
                .written
                .is_some_and(|written| work.observed(release).since < written);
            target.status == TargetStatus::Succeeded && work.generation > 1 && soak_began_earlier
        }
        _ => false,
    };
    let (why, fix) = match release.reads_progressing() {
        true => (
            "where Progressing stays False across an update, its transition time is old and the soak time is already over",
            "Make every change restart a workload whose Progressing rule is True until its new pods are ready. `mwrs health` shows whether a rule does that.",
        ),
        false => (
            "on this release the soak time counts from a ManifestWork's creation, so an update has none",
            "Upgrade the hub to OCM 1.2 or later.",
        ),
    };
    let mut findings = Vec::new();
    for (id, _) in staged(rollout).filter(|(_, reference)| reference.strategy.soak.is_positive()) {
        let skipping = state
            .targets
            .iter()
            .filter(|target| target.detail.reference == Some(id) && skips(target));
        let names = rollout.names(skipping.map(|target| target.id));
        if !names.is_empty() {
            let finding = Finding::warning(
                Code::SoakSkipped,
                format!("minSuccessTime can be skipped: {why}."),
                fix,
            );
            findings.push(
                rollout.at(
                    finding
                        .targets(names)
                        .particular_to(release.reads_progressing()),
                    rollout.setting(id, "minSuccessTime"),
                ),
            );
        }
    }
    findings
}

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

pub fn no_progressing_rule(
    rollout: &LoadedReplicaSet<'_>,
    has_stages: bool,
    holders: &[Target],
) -> Finding {
    let mut workloads = rollout
        .evaluation
        .subjects
        .iter()
        .filter(|it| it.starts_pods(ReleaseStep::Install));
    let edits = workloads
        .next()
        .map(|it| rules::repair(rollout, it, PROGRESSING))
        .unwrap_or_default();
    let mut fix = String::from(why_no_rule(rollout));
    if !edits.is_empty() {
        fix += " `mwrs fix` writes one.";
    }
    let finding = if has_stages {
        let message = "The template has no Progressing rule, so no cluster ever counts as succeeded: the rollout stops after its first wave, even if the app is healthy.";
        with_evidence(
            Finding::error(Code::NoProgressingRule, message, fix),
            holders,
        )
        .edits(edits)
    } else {
        let mut strategies = rollout.set.refs.iter().map(|reference| &reference.strategy);
        let asks_for_stages =
            strategies.any(|strategy| strategy.is_staged() || !strategy.ignored.is_empty());
        let severity = if asks_for_stages {
            Severity::Warning
        } else {
            Severity::Note
        };
        let message = "The template has no Progressing rule, so the hub cannot tell a healthy cluster from a broken one. That is harmless only while all clusters are in one wave.";
        match severity {
            // A rule is not worth a rollout of its own to someone who has asked for no stages.
            Severity::Note => Finding::note(Code::NoProgressingRule, message, why_no_rule(rollout)),
            _ => Finding::new(Code::NoProgressingRule, severity, message, fix).edits(edits),
        }
    };
    rollout.at(
        finding.particular_to(has_stages),
        "spec.manifestWorkTemplate.manifestConfigs",
    )
}

pub fn updates_not_staged(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
) -> Option<Finding> {
    if rollout.engine.release.reads_progressing() {
        return None;
    }
    let with_stages =
        staged(rollout).filter(|(_, reference)| engine::has_stages(&state.step, reference));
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
    let finding = Finding::new(
        Code::UpdatesNotStaged,
        Severity::error_if(targets.len() > 1),
        "On OCM 1.0 an updated ManifestWork keeps its Available condition, so a new template reaches every cluster at once, regardless of the strategy.",
        "Upgrade the hub to OCM 1.2 or later, or use one ManifestWorkReplicaSet for each stage.",
    );
    Some(rollout.at(finding.targets(targets).particular_to(()), path))
}
