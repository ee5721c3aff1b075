//! OCM's hazards. Those of a running rollout are read off the engine's own decisions.

mod clusters;
mod fields;
mod halts;
mod hub;
mod manifests;
mod placements;
mod refs;
mod strategy;

pub use placements::{of_placement, of_placements, unknown_selection};

use super::assess::{Assessment, Row};
use super::engine::Ref;
use super::inventory::Inventory;
use super::placement;
use super::replica_set::ReplicaSet;
use super::vocabulary::Code;
use crate::controllers::Purpose;
use crate::problem::Problem;
use crate::report::{Finding, Phase};
use crate::words;

/// One rollout under examination.
struct Case<'a> {
    inventory: &'a Inventory<'a>,
    set: &'a ReplicaSet,
    state: &'a Assessment<'a>,
    findings: Vec<Finding>,
}

pub fn of_rollout(
    inventory: &Inventory<'_>,
    set: &ReplicaSet,
    state: &Assessment<'_>,
) -> Result<Vec<Finding>, Problem> {
    let mut case = Case {
        inventory,
        set,
        state,
        findings: Vec::new(),
    };
    if state.phase == Phase::Deleting {
        clusters::blocked_removals(&mut case);
        refs::missing_works(&mut case);
        return Ok(case.findings);
    }
    case.findings = fields::findings(&set.object, &set.spec, inventory.release);
    if inventory.cx.purpose != Purpose::Check {
        case.findings.extend(refusals(&case)?);
    }
    refs::examine(&mut case);
    manifests::examine(&mut case);
    strategy::examine(&mut case)?;
    halts::examine(&mut case);
    clusters::examine(&mut case);
    hub::examine(&mut case);
    case.findings
        .sort_by_key(|finding| Code::ALL.iter().position(|code| *code == finding.code));
    Ok(case.findings)
}

/// Of the ManifestWorkReplicaSet, and of its Placements.
fn refusals(case: &Case<'_>) -> Result<Vec<Finding>, Problem> {
    let mut found = Vec::from_iter(fields::refusal(&case.set.object, &case.set.spec));
    for selection in case
        .refs()
        .filter_map(|(_, reference)| reference.selection.as_ref())
    {
        let (_, spec) = placement::read(case.inventory, &selection.placement)?;
        found.extend(fields::refusal(&selection.placement, &spec));
    }
    Ok(found)
}

impl<'a> Case<'a> {
    /// Adds a finding that points at a field of the ManifestWorkReplicaSet.
    fn add(&mut self, finding: Finding, path: &str) {
        self.findings.push(finding.at(&self.set.object, path));
    }

    fn refs(&self) -> impl Iterator<Item = (usize, &'a Ref)> + use<'a> {
        self.state.engine.setup.refs.iter().enumerate()
    }

    fn is_stuck(&self) -> bool {
        self.state.phase == Phase::Stuck
    }

    fn rows(&self, wanted: impl Fn(&Row<'_>) -> bool) -> Vec<&'a Row<'a>> {
        self.state.rows.iter().filter(|row| wanted(row)).collect()
    }

    /// `edge-1, edge-2, edge-3 and 4 more`.
    fn names(&self, rows: &[&Row<'_>]) -> String {
        let mut names: Vec<&str> = rows
            .iter()
            .map(|row| self.state.name(row.cluster))
            .collect();
        names.dedup();
        words::few(&names)
    }

    /// Gives the finding its clusters, since when they are so, and what their agents say.
    fn about(&self, finding: Finding, rows: &[&Row<'_>]) -> Finding {
        let mut said: Vec<(String, Vec<&str>)> = Vec::new();
        for (row, detail) in rows
            .iter()
            .filter_map(|row| Some((row, self.state.detail(row)?)))
        {
            let name = self.state.name(row.cluster);
            match said.iter().position(|(other, _)| *other == detail) {
                Some(index) => said[index].1.push(name),
                None if said.len() < Finding::MOST_EVIDENCE => said.push((detail, vec![name])),
                None => {}
            }
        }
        finding
            .targets(rows.iter().map(|row| self.state.name(row.cluster)))
            .since(rows.iter().filter_map(|row| row.since).min())
            .evidence(
                said.into_iter()
                    .map(|(detail, names)| format!("{}: {detail}", words::few(&names))),
            )
    }

    /// The way out that every blocked cluster has.
    fn or_unlabel(&self, finding: Finding) -> Finding {
        let cost = match self.state.engine.setup.fate {
            crate::report::Workload::Orphaned => {
                "The hub deletes its work; the workload is orphaned there, and gets no more updates."
            }
            _ => "The hub deletes its work, and with it the workload on that cluster.",
        };
        finding.way_out(
            "Take the cluster out of the Placement, say by removing a label.",
            cost,
        )
    }
}
