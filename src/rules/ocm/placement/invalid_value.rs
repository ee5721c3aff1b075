//! What a Placement's schema lets through, and the scheduler does not.

use crate::k8s::schema::Consequence;
use crate::problem::Problem;
use crate::projects::ocm::placement::Placement;
use crate::projects::ocm::placement::cel::{self, Refusal};
use crate::report::{Code, Finding};
use crate::rules::common::invalid_value::consequence;

pub fn findings(placement: &Placement) -> Result<Vec<Finding>, Problem> {
    let mut faults = placement.spec.faults();
    faults.retain(|(path, _)| {
        !placement
            .conformed
            .issues
            .iter()
            .any(|issue| issue.fault.consequence().is_some() && issue.path.is_within(path))
    });
    for (path, source) in placement.spec.expressions() {
        match cel::check(source) {
            Err(Refusal::Invalid(why)) => faults.push((path, format!("the expression {why}"))),
            Err(Refusal::OverLimit(why)) => return Err(placement.over_limit(&path, &why)),
            Ok(()) | Err(Refusal::Unsupported(_)) => {}
        }
    }
    let findings = faults.into_iter().map(|(path, why)| {
        let message = format!(
            "In {path}, {why}. {}",
            consequence(Consequence::SelectsNothing)
        );
        let fix = "Correct it; `mwrs placement` shows what it then selects.";
        Finding::error(Code::INVALID_VALUE, message, fix)
            .particular_to(why)
            .at(&placement.object, path)
    });
    Ok(findings.collect())
}
