//! The first line of `mwrs diff`. It gives good news only where nothing was left unseen.

use std::collections::{HashMap, HashSet};

use super::{deliveries, parts};
use crate::report::{
    Action, Code, Consumer, Finding, Harm, Phase, PlacementChange, Report, Rollout, Severity, Verb,
    reach,
};
use crate::words;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// Every object was judged, and no cluster leaves a Placement unnoticed.
    Whole,
    Partial,
}

impl Evidence {
    pub fn of(report: &Report) -> Self {
        let mut findings = report.findings.iter().chain(&report.waived);
        let is_partial = findings.any(|finding| finding.is_gap() || finding.may_delete())
            || report.rollouts.iter().any(|r| r.is_unknown())
            || (report.deliveries.iter()).any(|it| !it.deletes_nothing() || it.has_unread_source)
            || (report.rollouts.iter().flat_map(|r| &r.waived)).any(Finding::may_delete)
            || report
                .placements
                .iter()
                .any(|p| !p.left.is_empty() || p.effect_without_moves().is_some());
        if is_partial {
            Self::Partial
        } else {
            Self::Whole
        }
    }
}

pub fn caused(rollout: &Rollout) -> impl Iterator<Item = &Action> {
    rollout
        .all_waves()
        .into_iter()
        .flatten()
        .filter(|action| action.caused_by_merge == Some(true))
}

/// The clusters that leave the Placement, but for those of which a rollout tells all.
pub fn leaving<'r>(report: &Report, placement: &'r PlacementChange) -> Vec<&'r String> {
    let merges = users(report, placement).flat_map(|rollout| &rollout.merge);
    let told: HashSet<&String> = merges.flat_map(|merge| &merge.removed).collect();
    placement
        .left
        .iter()
        .filter(|name| !told.contains(name))
        .collect()
}

/// The clusters that join the Placement, unless a rollout tells all of them.
pub fn joining<'r>(report: &Report, placement: &'r PlacementChange) -> Vec<&'r String> {
    let is_told = users(report, placement).next().is_some();
    placement.joined.iter().filter(|_| !is_told).collect()
}

/// The rollouts that use the Placement, if nothing else does.
fn users<'r>(report: &'r Report, placement: &PlacementChange) -> impl Iterator<Item = &'r Rollout> {
    let rollouts = match placement.has_other_consumers() {
        true => &[][..],
        false => &report.rollouts,
    };
    rollouts.iter().filter(|rollout| {
        let name = match &rollout.namespace {
            Some(own) if *own == placement.namespace => placement.name.clone(),
            _ => format!("{}/{}", placement.namespace, placement.name),
        };
        (rollout.targets.iter()).any(|target| target.placement.as_ref() == Some(&name))
    })
}

/// `2 clusters leave Placement shop/edge: Subscription web deletes all that it deployed there.`
fn of_placements(report: &Report) -> Option<String> {
    let moves = |verb: &str, moved: &dyn Fn(&PlacementChange) -> Vec<&String>| {
        let all = report.placements.iter().map(|p| (p.title(), moved(p)));
        let (titles, clusters): (Vec<_>, Vec<_>) =
            all.filter(|(_, names)| !names.is_empty()).unzip();
        let count = clusters.into_iter().flatten().collect::<HashSet<_>>().len();
        let ending = if count == 1 { "s" } else { "" };
        let subject = words::count(count, "cluster");
        (count > 0).then(|| format!("{subject} {verb}{ending} {}", words::few(&titles)))
    };
    let Some(leave) = moves("leave", &|placement| leaving(report, placement)) else {
        return Some(moves("join", &|placement| joining(report, placement))? + ".");
    };
    let losing = report.placements.iter().filter(|it| !it.left.is_empty());
    let others = losing
        .flat_map(|it| &it.consumers)
        .filter(|it| !it.is_rollout);
    let others: Vec<&Consumer> = others.collect();
    let Some(worst) = others.iter().rev().max_by_key(|consumer| consumer.harm) else {
        return Some(leave + ".");
    };
    let affected = others.iter().filter(|it| it.harm > Harm::Harmless);
    let affected: HashSet<_> = affected
        .map(|it| (&it.kind, &it.namespace, &it.name))
        .collect();
    let more = match affected.len() {
        0 | 1 => String::new(),
        all => format!(
            " That also affects {}.",
            words::count(all - 1, "more consumer")
        ),
    };
    Some(format!("{leave}: {}{more}", worst.on_leave))
}

/// What may be deleted although no cluster leaves and no rollout writes.
fn of_races(report: &Report) -> Option<String> {
    let races = report.findings.iter().filter(|it| it.may_delete());
    let clusters: HashSet<&String> = races.flat_map(|finding| &finding.targets).collect();
    (!clusters.is_empty()).then(|| {
        let clusters = words::count(clusters.len(), "cluster");
        format!("May delete from {clusters} that a Placement keeps.")
    })
}

/// The first of them; the findings tell of each.
fn of_kept_clusters(report: &Report) -> Option<String> {
    let mut all = report.placements.iter();
    Some(all.find_map(PlacementChange::effect_without_moves)? + ".")
}

pub fn verdict(report: &Report) -> String {
    let known: Vec<&Rollout> = report
        .rollouts
        .iter()
        .filter(|rollout| !rollout.is_unknown())
        .collect();
    let is_refused = |it: &&Rollout| (it.findings.iter()).any(|it| it.code == Code::UPDATE_REFUSED);
    let (refused, unknown): (Vec<_>, Vec<_>) = (report.rollouts.iter())
        .filter(|rollout| rollout.is_unknown())
        .partition(is_refused);
    let ids =
        |rollouts: &[&Rollout]| words::few(&Vec::from_iter(rollouts.iter().map(|it| it.id())));
    let (mut sentences, evidence) = (Vec::from_iter(parts::gaps(report)), Evidence::of(report));
    if !refused.is_empty() {
        sentences.push(format!("The hub rejects the edit of {}.", ids(&refused)));
    }
    if !unknown.is_empty() {
        sentences.push(format!(
            "Unknown: the input does not show what this does to {}.",
            ids(&unknown)
        ));
    }
    let may_clear = evidence == Evidence::Whole && known.is_empty();
    let placements: Vec<String> = (deliveries::sentence(report, may_clear).into_iter())
        .chain(of_placements(report))
        .chain(of_races(report))
        .chain(of_kept_clusters(report))
        .collect();
    match known.as_slice() {
        [] if !sentences.is_empty() || !placements.is_empty() => {}
        [] if report.is_out_of_scope => sentences.push("Nothing in the files is in scope.".into()),
        [] if evidence == Evidence::Whole => sentences.push("No rollout is affected.".into()),
        [] => sentences.push("The objects that were judged change no rollout.".into()),
        rollouts => sentences.push(effect(rollouts, evidence)),
    }
    sentences.extend(placements);
    let stuck: Vec<String> = known
        .iter()
        .filter(|rollout| rollout.final_phase() == Phase::Stuck)
        .map(|rollout| rollout.id())
        .collect();
    if !stuck.is_empty() {
        sentences.push(format!("Leaves {} stuck.", words::few(&stuck)));
    }
    let errors = report
        .all_findings()
        .filter(|finding| finding.severity == Severity::Error && !finding.is_gap())
        .count();
    if errors > 0 && unknown.is_empty() && refused.is_empty() {
        sentences.push(format!("Introduces {}.", words::count(errors, "error")));
    }
    sentences.join(" ")
}

pub fn effect(rollouts: &[&Rollout], evidence: Evidence) -> String {
    let noun = rollouts
        .first()
        .map(|r| r.noun)
        .filter(|noun| rollouts.iter().all(|r| r.noun == *noun))
        .unwrap_or("target");
    let count = |verb| {
        reach_in(rollouts, |it| {
            caused(it).filter(|it| it.action == verb).collect()
        })
    };
    let some = |verb, words: &str| {
        Some(count(verb))
            .filter(|n| *n > 0)
            .map(|n| format!("{words} {}", words::count(n, noun)))
    };
    let writes = [
        some(Verb::Update, "updates"),
        some(Verb::Create, "deploys to"),
    ];
    let mut writes = writes
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" and ");
    match rollouts {
        _ if writes.is_empty() => writes = format!("updates no {noun}"),
        [rollout] => writes += &pace(rollout),
        _ => {
            writes += &format!(
                " across {}",
                words::count(
                    rollouts
                        .iter()
                        .filter(|r| caused(r).next().is_some())
                        .count(),
                    "rollout"
                )
            )
        }
    }
    let at_risk: HashSet<_> = (rollouts.iter())
        .flat_map(|r| r.at_risk().into_iter().map(|name| (r.target_scope(), name)))
        .collect();
    let races = (!at_risk.is_empty())
        .then(|| format!("may delete from {}", words::count(at_risk.len(), noun)));
    let deletes = some(Verb::Delete, "deletes from");
    let mut clauses: Vec<String> = deletes.into_iter().chain(races).collect();
    let deletes_none = clauses.is_empty() && evidence == Evidence::Whole;
    clauses.push(writes);
    let early: HashSet<_> = rollouts.iter().flat_map(|it| it.early()).collect();
    if !early.is_empty() {
        let early = words::count(early.len(), noun);
        clauses.push(format!("{early} may change ahead of the strategy"));
    }
    let shrunk = rollouts.iter().flat_map(|it| it.shrunk()).count();
    if shrunk > 0 {
        let sets = words::count(shrunk, "StatefulSet");
        clauses.push(format!("deletes PersistentVolumeClaims of {sets}"));
    }
    let deletes_none = deletes_none && shrunk == 0;
    let mut changes = rollouts.iter().flat_map(|it| it.changes.iter().flatten());
    let from = match changes.any(|it| it.is_selective) {
        true => format!("at least one {noun}"),
        false => format!("each updated {noun}"),
    };
    match rollouts.iter().map(|rollout| rollout.prunes()).sum() {
        0 => clauses.extend(deletes_none.then(|| "deletes none".into())),
        manifests => clauses.push(format!(
            "deletes {} from {from}",
            words::count(manifests, "manifest")
        )),
    }
    let pending = [Verb::Delete, Verb::Create, Verb::Update].map(|verb| {
        let is_pending = |it: &&Action| it.caused_by_merge == Some(false) && it.action == verb;
        let count = reach_in(rollouts, |rollout| {
            let waves = rollout.all_waves().into_iter();
            // A deletion is listed whichever wave it is in, so it is counted too.
            let due = waves.take(if verb == Verb::Delete { usize::MAX } else { 1 });
            due.flatten().filter(is_pending).collect()
        });
        (count > 0).then(|| format!("{verb} {count}"))
    });
    let pending: Vec<String> = pending.into_iter().flatten().collect();
    if !pending.is_empty() {
        clauses.push(format!(
            "already pending without this merge: {}",
            pending.join(", ")
        ));
    }
    words::capitalise(&clauses.join("; ")) + "."
}

/// How many targets some actions of the rollouts touch. A cluster counts once, however many
/// rollouts touch it; the `control-plane` of each Cluster counts by itself.
fn reach_in<'r>(rollouts: &[&'r Rollout], pick: impl Fn(&'r Rollout) -> Vec<&'r Action>) -> usize {
    let mut by_scope: HashMap<String, Vec<&Action>> = HashMap::new();
    for rollout in rollouts {
        (by_scope.entry(rollout.target_scope()).or_default()).extend(pick(rollout));
    }
    by_scope.into_values().map(reach).sum()
}

/// ` in 6 waves, first 4 (canary)`.
fn pace(rollout: &Rollout) -> String {
    let is_write =
        |action: &&Action| action.caused_by_merge == Some(true) && action.action != Verb::Delete;
    let waves: Vec<_> = rollout
        .waves
        .iter()
        .flatten()
        .filter(|wave| wave.actions.iter().any(|a| is_write(&a)))
        .collect();
    match waves.as_slice() {
        _ if rollout.simulation.is_none() => " in the next wave".into(),
        [first, _, ..] => {
            let mut names: Vec<&str> = first
                .groups
                .iter()
                .map(|group| group.name.as_str())
                .collect();
            names.dedup();
            let names = if names.is_empty() || names.contains(&"") {
                String::new()
            } else {
                format!(" ({})", words::few(&names))
            };
            format!(
                " in {} waves, first {}{names}",
                waves.len(),
                reach(first.actions.iter().filter(is_write))
            )
        }
        _ => " in 1 wave".into(),
    }
}
