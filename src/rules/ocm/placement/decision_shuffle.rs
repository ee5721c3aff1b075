use crate::k8s::Object;
use crate::projects::ocm::consumers::changes::Moves;
use crate::projects::ocm::consumers::wording::on_leave;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("decision-shuffle"),
    cause: "A cluster that moves between PlacementDecisions can briefly be in none, and lose what a [consumer](deliveries.md#placements) deployed",
    fix: "Merge when a short outage there is acceptable",
};

pub fn finding(placement: &Object, moves: &Moves) -> Option<Finding> {
    let (risk, worst) = moves.shuffle_risk()?;
    let message = format!(
        "{} will move between the PlacementDecisions of {}, which are rewritten one by one. If a cluster is in none of them for a moment: {}",
        words::few(&risk.targets),
        placement.id(),
        on_leave(&worst.consumer.title(), worst.fate)
    );
    let fix = "Merge this when a short outage on those clusters is acceptable, and pass --waive decision-shuffle.";
    Some(risk.told_by(RULE.warning(message, fix).at(placement, "spec")))
}
