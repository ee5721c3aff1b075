//! Strategies that do not do what they seem to ask for.

use super::{Assessment, ref_path, rules, with_evidence};
use crate::controllers::ocm::agent::PROGRESSING;
use crate::controllers::ocm::engine::{self, ClusterState, CourseId, RefId, RefSetup, Why, is};
use crate::controllers::ocm::placement::Selection;
use crate::controllers::ocm::rollout::LoadedReplicaSet;
use crate::controllers::ocm::template::list;
use crate::controllers::ocm::vocabulary::{Code, Reason};
use crate::controllers::strategy::{self, GroupKey, Halt, StrategyType};
use crate::engine::{Health, TargetStatus, Verb};
use crate::k8s::Truth;
use crate::k8s::workload::ReleaseStep;
use crate::report::{Finding, Fix, Patch, Severity, Target};
use crate::words;

fn staged<'r>(rollout: &'r LoadedReplicaSet<'_>) -> impl Iterator<Item = (RefId, &'r RefSetup)> {
    rollout
        .engine
        .setup
        .each_ref()
        .filter(|(_, reference)| reference.strategy.is_staged())
}

pub fn ignored_blocks(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (id, RefSetup { strategy, .. }) in rollout.engine.setup.each_ref() {
        let effect = if strategy.is_staged() {
            ""
        } else {
            ": every cluster gets the template at once"
        };
        let is_staged_anyway = strategy.is_staged() && strategy.has_own_block;
        for ignored in &strategy.ignored {
            let (block, kind) = (ignored.block(), strategy.kind.name());
            let finding = Finding::new(
                Code::IgnoredStrategyBlock,
                Severity::error_if(*ignored != StrategyType::All && !is_staged_anyway),
                format!(
                    "The block `{block}` of placementRef {} is ignored, because its type is {kind}{effect}.",
                    rollout.ref_name(id)
                ),
                format!(
                    "Set `type: {}`. Removing the block instead keeps the type {kind}.",
                    ignored.name()
                ),
            );
            let is_clear = *ignored != StrategyType::All
                && strategy.ignored.len() == 1
                && !strategy.has_own_block;
            let path = ref_path(id).join("rolloutStrategy.type");
            let finding = finding.edits(is_clear.then(|| Patch::add(path, ignored.name())));
            findings.push(rollout.at(
                finding.particular_to((rollout.ref_name(id), kind)),
                ref_path(id).key("rolloutStrategy").key(block),
            ));
        }
    }
    findings
}

pub fn unbounded(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (id, RefSetup { strategy, .. }) in staged(rollout) {
        let has_no_limit =
            strategy::asked(&strategy.max_concurrency, 100).is_some_and(|asked| asked <= 0);
        if strategy.kind != StrategyType::Progressive || !has_no_limit {
            continue;
        }
        // "Canaries first, then everyone" is a strategy that someone may mean.
        let (severity, who) = match strategy.mandatory.is_empty() {
            true => (Severity::Error, "every cluster"),
            false => (
                Severity::Warning,
                "every cluster outside the mandatory groups",
            ),
        };
        let name = rollout.ref_name(id);
        let message = format!(
            "placementRef {name} is Progressive with no maxConcurrency, so {who} gets the template at once."
        );
        let finding = Finding::new(
            Code::UnboundedConcurrency,
            severity,
            message,
            "Set progressive.maxConcurrency, such as 10 or 25%.",
        );
        findings.push(rollout.at(
            finding.particular_to(name),
            rollout.setting(id, "maxConcurrency"),
        ));
    }
    findings
}

pub fn unknown_mandatory_groups(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (id, reference) in staged(rollout) {
        let Some(selection) = &rollout.selections[id] else {
            continue;
        };
        for (position, key) in reference.strategy.mandatory.iter().enumerate() {
            let path = rollout
                .setting(id, "mandatoryDecisionGroups")
                .index(position);
            findings.extend(
                unknown_group(reference, selection, key).map(|finding| rollout.at(finding, path)),
            );
        }
    }
    findings
}

fn unknown_group(reference: &RefSetup, selection: &Selection, key: &GroupKey) -> Option<Finding> {
    let (placement, decided) = (&selection.placement, &selection.decisions.groups);
    let declared = || {
        placement
            .spec
            .groups()
            .decision_groups
            .iter()
            .map(|group| group.group_name.as_str())
    };
    let is_declared =
        matches!(key, GroupKey::Name(name) if declared().any(|declared| declared == name));
    let may_exist = match reference.is_known() {
        true => decided
            .iter()
            .any(|group| key.names(group.index, &group.name) && !group.clusters.is_empty()),
        false => is_declared || placement.is_unscheduled || matches!(key, GroupKey::Index(_)),
    };
    if may_exist {
        return None;
    }
    let names = declared().chain(decided.iter().map(|group| group.name.as_str()));
    let (fault, fix) = match words::closest(&key.to_string(), names) {
        _ if is_declared => (
            "has no cluster in",
            "Label a cluster into the group.".into(),
        ),
        Some(near) => (
            "is not a group of",
            Fix::Respell {
                near: near.into(),
                otherwise: None,
            },
        ),
        None => (
            "is not a group of",
            "Define it under the Placement's decisionStrategy.groupStrategy.decisionGroups.".into(),
        ),
    };
    let name = &placement.object.name;
    let message = format!(
        "The mandatory group \"{key}\" {fault} Placement {name}, so the hub skips it without a word."
    );
    Some(
        Finding::error(Code::UnknownMandatoryGroup, message, fix).particular_to((
            key,
            name,
            is_declared,
        )),
    )
}

pub fn failures_reset(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let reset = |(
        id,
        RefSetup {
            strategy, groups, ..
        },
    ): (RefId, &RefSetup)| {
        let (sizes, what): (Vec<usize>, _) = match strategy.kind {
            StrategyType::Progressive => (vec![groups.selected], "the number of clusters"),
            _ => (
                groups
                    .others
                    .iter()
                    .map(|group| groups.all[*group].clusters.len())
                    .collect(),
                "the size of a group",
            ),
        };
        let limit = &strategy.max_failures;
        let is_reset = |size: &usize| {
            *size > 0 && strategy::asked(limit, *size).is_some_and(|asked| asked > *size as i64)
        };
        let smallest = sizes.into_iter().filter(is_reset).min()?;
        let decision = state.step.after.decision(id);
        let halts = decision.is_some_and(|decision| {
            decision.halt == Some(Halt::BudgetBreached) && decision.budget == 0
        });
        let finding = Finding::new(
            Code::MaxFailuresReset,
            Severity::error_if(halts),
            format!(
                "maxFailures is {limit}, above {what} ({smallest}), so the hub takes it as 0: one failure halts the rollout."
            ),
            format!("Write a percentage, such as 100%, or at most {smallest}."),
        );
        Some(rollout.at(
            finding.particular_to((limit.to_string(), smallest)),
            rollout.setting(id, "maxFailures"),
        ))
    };
    staged(rollout)
        .filter(|(_, reference)| reference.is_known())
        .filter_map(reset)
        .collect()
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
            "where Progressing stays False across an update, its transition time is old and the soak is already over",
            "Have every change restart a workload whose Progressing rule is True until its new pods are ready. `mwrs health` shows whether a rule is.",
        ),
        false => (
            "on this release the soak runs from a work's creation, so an update has none",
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
            "Make the Progressing rule one of type CEL. WellKnownConditions knows only Complete."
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
        "On OCM 1.0 an updated work keeps its Available condition, so a new template reaches every cluster at once, whatever the strategy.",
        "Upgrade the hub to OCM 1.2 or later, or use one ManifestWorkReplicaSet for each stage.",
    );
    Some(rollout.at(finding.targets(targets).particular_to(()), path))
}
