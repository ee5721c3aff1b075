//! Strategies that do not do what they seem to ask for.

use super::Case;
use crate::controllers::ocm::engine::{Cause, Halt, Ref};
use crate::controllers::ocm::placement;
use crate::controllers::ocm::strategy::{self, GroupKey, Style};
use crate::controllers::ocm::vocabulary::{Code, Reason};
use crate::controllers::ocm::work::is;
use crate::k8s::Truth;
use crate::problem::Problem;
use crate::report::{Finding, Severity, Status, Verb};
use crate::words;

pub fn examine(case: &mut Case<'_>) -> Result<(), Problem> {
    let mut staged = Vec::new();
    for (index, reference) in case.refs() {
        ignored_blocks(case, index, reference);
        if reference.strategy.is_staged() {
            concurrency(case, index, reference);
            mandatory_groups(case, index, reference)?;
            failures_reset(case, index, reference);
            soak(case, index, reference);
            staged.extend(has_stages(case, index, reference).then_some(index));
        }
    }
    if case.inventory.release.reads_progressing() {
        health_rule(case, &staged);
    } else {
        updates(case, &staged);
    }
    Ok(())
}

/// Whether it takes more than one wave, which the engine tells wherever the clusters are known.
fn has_stages(case: &Case<'_>, index: usize, reference: &Ref) -> bool {
    let strategy = &reference.strategy;
    if reference.is_known() && reference.selected > 0 {
        let first = case.state.engine.fresh().settle(case.state.outlook.now);
        if let Some(choice) = first.choice(index) {
            return choice.list.len() < reference.selected;
        }
    }
    let limit = strategy::size(&strategy.max_concurrency, 1_000_000, 1_000_000);
    strategy.style == Style::ProgressivePerGroup
        || !strategy.mandatory.is_empty()
        || limit != Some(1_000_000)
}

fn ignored_blocks(case: &mut Case<'_>, index: usize, reference: &Ref) {
    let strategy = &reference.strategy;
    for ignored in &strategy.ignored {
        let effect = if strategy.is_staged() {
            ""
        } else {
            ": every cluster gets the template at once"
        };
        let finding = Finding::new(
            Code::IgnoredStrategyBlock,
            Severity::error_if(
                *ignored != Style::All && !(strategy.is_staged() && strategy.has_own_block),
            ),
            format!(
                "The block `{}` of placementRef {} is ignored, because its type is {}{effect}.",
                ignored.block(),
                reference.name,
                strategy.style.name()
            ),
            format!("Set `type: {}`, or remove the block.", ignored.name()),
        );
        case.add(
            finding,
            &format!(
                "spec.placementRefs[{index}].rolloutStrategy.{}",
                ignored.block()
            ),
        );
    }
}

fn concurrency(case: &mut Case<'_>, index: usize, reference: &Ref) {
    let strategy = &reference.strategy;
    if strategy.style == Style::Progressive
        && strategy::asked(&strategy.max_concurrency, 100).is_some_and(|asked| asked <= 0)
    {
        // "Canaries first, then everyone" is a strategy that someone may mean.
        let (severity, who) = match strategy.mandatory.is_empty() {
            true => (Severity::Error, "every cluster"),
            false => (
                Severity::Warning,
                "every cluster outside the mandatory groups",
            ),
        };
        let message = format!(
            "placementRef {} is Progressive with no maxConcurrency, so {who} gets the template at once.",
            reference.name
        );
        let finding = Finding::new(
            Code::UnboundedConcurrency,
            severity,
            message,
            "Set progressive.maxConcurrency, such as 10 or 25%.",
        );
        case.add(finding, &case.set.setting(index, "maxConcurrency"));
    }
}

fn mandatory_groups(case: &mut Case<'_>, index: usize, reference: &Ref) -> Result<(), Problem> {
    let Some(selection) = reference
        .selection
        .as_ref()
        .filter(|_| !reference.strategy.mandatory.is_empty())
    else {
        return Ok(());
    };
    let (spec, _) = placement::read(case.inventory, &selection.placement)?;
    let declared: Vec<&str> = spec
        .groups()
        .decision_groups
        .iter()
        .map(|group| group.group_name.as_str())
        .collect();
    let is_external = crate::controllers::ocm::selection::is_unscheduled(&selection.placement)?;
    for (position, key) in reference.strategy.mandatory.iter().enumerate() {
        let is_declared = matches!(key, GroupKey::Name(name) if declared.contains(&name.as_str()));
        let exists = match reference.is_known() {
            true => reference
                .groups
                .iter()
                .any(|group| group.is(key) && !group.clusters.is_empty()),
            false => is_declared || is_external || matches!(key, GroupKey::Index(_)),
        };
        if exists {
            continue;
        }
        let names = declared
            .iter()
            .copied()
            .chain(reference.groups.iter().map(|group| group.key.name.as_str()));
        let (fault, fix) = match words::closest(&key.to_string(), names) {
            _ if is_declared => (
                "has no cluster in",
                "Label a cluster into the group.".into(),
            ),
            Some(near) => ("is not a group of", format!("Did you mean {near}?")),
            None => (
                "is not a group of",
                "Define it under the Placement's decisionStrategy.groupStrategy.decisionGroups."
                    .into(),
            ),
        };
        let message = format!(
            "The mandatory group \"{key}\" {fault} Placement {}, so the hub skips it without a word.",
            reference.name
        );
        case.add(
            Finding::error(Code::UnknownMandatoryGroup, message, fix),
            &case
                .set
                .setting(index, &format!("mandatoryDecisionGroups[{position}]")),
        );
    }
    Ok(())
}

fn failures_reset(case: &mut Case<'_>, index: usize, reference: &Ref) {
    let strategy = &reference.strategy;
    let (sizes, what): (Vec<usize>, _) = match strategy.style {
        Style::Progressive => (vec![reference.selected], "the number of clusters"),
        _ => (
            reference
                .others
                .iter()
                .map(|group| reference.groups[*group].clusters.len())
                .collect(),
            "the size of a group",
        ),
    };
    let is_reset = |size: &usize| {
        *size > 0
            && strategy::asked(&strategy.max_failures, *size)
                .is_some_and(|asked| asked > *size as i64)
    };
    let Some(smallest) = sizes
        .into_iter()
        .filter(is_reset)
        .min()
        .filter(|_| reference.is_known())
    else {
        return;
    };
    let halts = case
        .state
        .wave
        .choice(index)
        .is_some_and(|choice| choice.halt == Some(Halt::BudgetBreached) && choice.budget == 0);
    let finding = Finding::new(
        Code::MaxFailuresReset,
        Severity::error_if(halts),
        format!(
            "maxFailures is {}, above {what} ({smallest}), so the hub takes it as 0: one failure halts the rollout.",
            strategy.max_failures
        ),
        format!("Write a percentage, such as 100%, or at most {smallest}."),
    );
    case.add(finding, &case.set.setting(index, "maxFailures"));
}

fn soak(case: &mut Case<'_>, index: usize, reference: &Ref) {
    let (release, notices_updates) = (case.inventory.release, case.set.template.notices_updates());
    let rows = case.rows(|row| {
        row.reference == Some(index)
            && row.work.is_some_and(|work| match row.reason {
                Reason::Outdated => {
                    !release.reads_progressing()
                        || (!notices_updates && is(work.reports.progressing, Truth::False))
                }
                _ => {
                    row.status == Status::Succeeded
                        && work.generation > 1
                        && work
                            .written
                            .is_some_and(|time| work.status(release).1 < time)
                }
            })
    });
    if reference.strategy.soak.is_positive() && !rows.is_empty() {
        let (why, fix) = match release.reads_progressing() {
            true => (
                "where Progressing stays False across an update, its transition time is old and the soak is already over",
                "Make the Progressing rule true during every update, say by comparing metadata.generation with status.observedGeneration.",
            ),
            false => (
                "on this release the soak runs from a work's creation, so an update has none",
                "Upgrade the hub to OCM 1.2 or later.",
            ),
        };
        let finding = Finding::warning(
            Code::SoakSkipped,
            format!("minSuccessTime can be skipped: {why}."),
            fix,
        );
        case.add(
            finding.targets(rows.iter().map(|row| case.state.name(row.cluster))),
            &case.set.setting(index, "minSuccessTime"),
        );
    }
}

fn health_rule(case: &mut Case<'_>, staged: &[usize]) {
    if case.state.outlook.has_health_rule {
        return;
    }
    let fix = "Add a CEL conditionRule for Progressing under manifestConfigs, with a resourceIdentifier that matches a manifest.";
    let path = "spec.manifestWorkTemplate.manifestConfigs";
    let holders = case.rows(|row| row.reason == Reason::NoHealthRule);
    let finding = if !staged.is_empty() {
        let message = "The template has no Progressing rule, so no cluster ever counts as succeeded: the rollout stops after its first wave, even if the app is healthy.";
        case.about(
            Finding::error(Code::NoProgressingRule, message, fix),
            &holders,
        )
        .way_out(
            "Set `type: All`.",
            "Every remaining cluster gets the template at once, with no health check.",
        )
    } else {
        let asks_for_stages = case.refs().any(|(_, reference)| {
            reference.strategy.is_staged() || !reference.strategy.ignored.is_empty()
        });
        let message = "The template has no Progressing rule, so the hub cannot tell a healthy cluster from a broken one. That is harmless only while all clusters are in one wave.";
        Finding::new(
            Code::NoProgressingRule,
            if asks_for_stages {
                Severity::Warning
            } else {
                Severity::Note
            },
            message,
            fix,
        )
    };
    case.add(finding, path);
}

fn updates(case: &mut Case<'_>, staged: &[usize]) {
    let Some(&first) = staged.first() else { return };
    let writes = case
        .state
        .wave
        .writes
        .iter()
        .filter(|write| write.verb == Verb::Update && write.cause == Cause::Template);
    let targets: Vec<&str> = writes
        .filter(|w| w.reference.is_some_and(|r| staged.contains(&r)))
        .map(|w| case.state.name(w.cluster))
        .collect();
    let finding = Finding::new(
        Code::UpdatesNotStaged,
        Severity::error_if(targets.len() > 1),
        "On OCM 1.0 an updated work keeps its Available condition, so a new template reaches every cluster at once, whatever the strategy.",
        "Upgrade the hub to OCM 1.2 or later, or use one ManifestWorkReplicaSet for each stage.",
    );
    case.add(
        finding.targets(targets),
        &format!("spec.placementRefs[{first}].rolloutStrategy"),
    );
}
