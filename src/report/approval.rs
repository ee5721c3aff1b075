//! An approval accepts the deletions and gaps that an earlier report listed, and nothing newer.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest as _, Sha256};

use super::{Action, FailOn, Finding, GateResult, Gates, Harm, Phase, Report, Rollout};
use super::{Delivery, PlacementChange, Verb, Workload};
use crate::words;

/// The keys of the reports that were approved.
#[derive(Clone, Debug)]
pub struct Approval(HashSet<String>);

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ApprovalResult {
    /// What `--approved` takes. The first stands for exactly this list, and each other for one deletion or gap.
    pub keys: Vec<String>,
    /// Whether the approval makes a gate pass.
    pub lifts_gate: bool,
    /// Whether approving this report would make a failed gate pass.
    pub is_needed: bool,
}

/// How much is lost. An approval of one strength covers the lesser ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Orphaned,
    PartlyOrphaned,
    /// A race or an order of applying may delete everything.
    Possible,
    Certain,
}

impl Strength {
    const ALL: [Self; 4] = [
        Self::Orphaned,
        Self::PartlyOrphaned,
        Self::Possible,
        Self::Certain,
    ];

    fn of(fate: Option<Workload>) -> Self {
        match fate {
            Some(Workload::Orphaned) => Self::Orphaned,
            Some(Workload::PartlyOrphaned) => Self::PartlyOrphaned,
            Some(Workload::Deleted) | None => Self::Certain,
        }
    }
}

/// One thing to approve. `detail` tells it from another of the same name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Item {
    name: String,
    detail: String,
}

/// Short, because a comment has to hold the keys.
fn digest(text: &str) -> String {
    let hash = Sha256::digest(text);
    String::from_iter(hash.iter().take(6).map(|byte| format!("{byte:02x}")))
}

impl Item {
    fn key(&self, strength: Strength) -> String {
        digest(&format!("{}\0{}\0{strength:?}", self.name, self.detail))
    }
}

impl Approval {
    pub fn parse(text: &str) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }

    /// Sets the report's gates. What is accepted stays in the report, for its reader.
    pub fn judge(&self, gates: &Gates, report: &mut Report) {
        let mut items = BTreeMap::new();
        let if_approved = judge_without(gates, report, &mut |item, strength| {
            let strongest = items.entry(item).or_insert(strength);
            *strongest = strength.max(*strongest);
            true
        });
        let mut keys = Vec::from_iter(items.iter().map(|(item, strength)| item.key(*strength)));
        let whole = digest(&keys.concat());
        let has_whole = self.0.contains(&whole);
        let accepts = |item: &Item, strength: Strength| {
            let mut enough = Strength::ALL.into_iter().filter(|it| *it >= strength);
            has_whole || enough.any(|it| self.0.contains(&item.key(it)))
        };
        let results = judge_without(gates, report, &mut |item, it| accepts(&item, it));

        let newer = items.iter().filter(|(item, it)| !accepts(item, **it));
        let newer = Vec::from_iter(newer.map(|(item, _)| item.name.as_str()));
        if !newer.is_empty() && newer.len() < items.len() {
            let newer = words::list(&newer, 20);
            (report.notes).push(format!("The approval does not cover: {newer}."));
        }
        if !keys.is_empty() {
            keys.insert(0, whole);
        }
        let passed = |gates: &[GateResult]| gates.iter().filter(|gate| gate.passed).count();
        report.approval = Some(ApprovalResult {
            keys,
            lifts_gate: passed(&results) > passed(&gates.judge(report)),
            is_needed: passed(&if_approved) > passed(&results),
        });
        report.gates = results;
    }
}

type Accepts<'a> = &'a mut dyn FnMut(Item, Strength) -> bool;

/// No gate sees an accepted gap. Only the gates on deletions overlook an accepted deletion.
fn judge_without(gates: &Gates, report: &Report, accepts: Accepts) -> Vec<GateResult> {
    let mut rest = report.clone();
    drop_gaps(&mut rest, accepts);
    let strict = gates.judge(&rest);
    drop_races(&mut rest.findings, accepts);
    for rollout in &mut rest.rollouts {
        drop_deletions(rollout, accepts);
    }
    for placement in &mut rest.placements {
        drop_departures(placement, accepts);
    }
    for delivery in &mut rest.deliveries {
        drop_losses(delivery, accepts);
    }
    let lifted = [FailOn::Deletes, FailOn::Prunes].map(FailOn::name);
    let pick = |(strict, lenient): (GateResult, GateResult)| match lifted.contains(&&*strict.gate) {
        true => lenient,
        false => strict,
    };
    strict
        .into_iter()
        .zip(gates.judge(&rest))
        .map(pick)
        .collect()
}

fn deletion(name: String, detail: String) -> Item {
    Item { name, detail }
}

fn removal(title: &str, target: &str, object: Option<&str>) -> Item {
    let object = object.unwrap_or_default();
    deletion(format!("{title} on {target}"), object.into())
}

fn gap(subject: &str, detail: String) -> Item {
    Item {
        name: format!("the gap in {subject}"),
        detail,
    }
}

fn title(rollout: &Rollout) -> String {
    format!("{} {}", rollout.kind, rollout.id())
}

fn drop_gaps(report: &mut Report, accepts: Accepts) {
    let said = |it: &Finding| format!("{} {} {}", it.code, it.message, it.targets.join(","));
    (report.findings)
        .retain(|it| !(it.is_gap() && accepts(gap(it.subject(), said(it)), Strength::Certain)));
    for rollout in &mut report.rollouts {
        let gaps = rollout.findings.iter().filter(|it| it.is_gap());
        let reasons = Vec::from_iter(gaps.map(said));
        if (rollout.is_unknown() || !reasons.is_empty())
            && accepts(gap(&title(rollout), reasons.join("\n")), Strength::Certain)
        {
            rollout.findings.retain(|it| !it.is_gap());
            rollout.has_gaps = false;
            if rollout.phase == Phase::Unknown {
                rollout.phase = Phase::Progressing;
            }
        }
    }
}

fn drop_races(findings: &mut Vec<Finding>, accepts: Accepts) {
    findings.retain_mut(|race| {
        if !race.may_delete() {
            return true;
        }
        let subject = race.subject().to_owned();
        if race.targets.is_empty() {
            let name = format!("{} of {subject}", race.code);
            return !accepts(deletion(name, race.message.clone()), Strength::Possible);
        }
        (race.targets).retain(|it| !accepts(removal(&subject, it, None), Strength::Possible));
        !race.targets.is_empty()
    });
}

fn drop_deletions(rollout: &mut Rollout, accepts: Accepts) {
    let (title, noun, mut unnamed) = (title(rollout), rollout.noun, 0);
    let mut stays = |action: &Action| {
        if action.action != Verb::Delete {
            return true;
        }
        // Where only the number is certain, one more is a newer deletion.
        let target = action.target.clone().unwrap_or_else(|| {
            unnamed += 1;
            format!("{noun} {unnamed}")
        });
        !accepts(
            removal(&title, &target, action.object),
            Strength::of(action.workload),
        )
    };
    match &mut rollout.waves {
        Some(waves) => (waves.iter_mut()).for_each(|wave| wave.actions.retain(&mut stays)),
        None => rollout.actions.retain(stays),
    }
    for change in rollout.changes.iter_mut().flatten() {
        let name = format!("{} in {title}", change.subject);
        change.workload.take_if(|fate| {
            *fate != Workload::Orphaned
                && accepts(deletion(name, String::new()), Strength::of(Some(*fate)))
        });
    }
    drop_races(&mut rollout.findings, accepts);
}

fn drop_losses(delivery: &mut Delivery, accepts: Accepts) {
    let (title, is_told) = (delivery.title(), delivery.follows_placement);
    let is_leaving = delivery.removals().next().is_some();
    delivery.actions.retain(|action| {
        let target = action.target.as_deref().or(action.among.as_deref());
        let item = removal(&title, target.unwrap_or_default(), None);
        action.action != Verb::Delete || is_told || !accepts(item, Strength::of(action.workload))
    });
    delivery.deletions.retain(|it| {
        let strength = if it.certain {
            Strength::Certain
        } else {
            Strength::Possible
        };
        // The clusters that lose a delivery have keys of their own.
        let clusters = if is_leaving {
            String::new()
        } else {
            it.targets.join(",")
        };
        !accepts(
            deletion(format!("{} in {title}", it.subject), clusters),
            strength,
        )
    });
}

/// A consumer that the approved report did not have loses the same clusters, which is newer too.
fn drop_departures(placement: &mut PlacementChange, accepts: Accepts) {
    if placement.left.is_empty() {
        return;
    }
    let (title, mut has_new_consumer) = (placement.title(), false);
    for it in &placement.consumers {
        if !it.is_rollout && it.harm > Harm::Harmless {
            let name = format!("{} {}/{} of {title}", it.kind, it.namespace, it.name);
            has_new_consumer |=
                !accepts(deletion(name, format!("{:?}", it.harm)), Strength::Certain);
        }
    }
    placement.left.retain(|cluster| {
        let departure = deletion(format!("{cluster} leaving {title}"), String::new());
        !accepts(departure, Strength::Certain) || has_new_consumer
    });
}
