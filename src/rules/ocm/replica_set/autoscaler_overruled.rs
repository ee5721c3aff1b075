use super::applying::Editable;
use super::applying::to_server_side_apply;
use crate::projects::ocm::api::template::{Template, UpdateStrategy};
use crate::projects::ocm::work::Shipped;
use crate::report::{Code, Finding, Patch, Rule};

pub const RULE: Rule = Rule {
    code: Code("autoscaler-overruled"),
    cause: "The agent writes the replicas of a workload that an autoscaler scales. That undoes the scaling, or fails with a conflict",
    fix: "`mwrs fix` sets `ServerSideApply` and removes `replicas`",
};

pub fn finding(editable: Editable<'_>, index: usize, shipped: &Shipped<'_>) -> Finding {
    let spec = &shipped.manifest.0["spec"];
    let replicas = spec["replicas"].as_i64().unwrap_or(1);
    let is_update = shipped.strategy == UpdateStrategy::Update;
    let effect = if !is_update && !shipped.is_forced() {
        "its manifest sets replicas. Once the autoscaler has scaled it, the work agent's apply fails with a conflict".into()
    } else if shipped.ignores_fields() {
        format!("each release takes it back to {replicas}")
    } else {
        format!("the work agent takes it back to {replicas} every few minutes")
    };
    let message = format!(
        "{} is scaled by {}, but {effect}.",
        shipped.manifest.title(),
        shipped.autoscaler.map(|it| it.title()).unwrap_or_default()
    );
    let fix =
        "Leave spec.replicas out of the manifest, and use the updateStrategy ServerSideApply.";
    let mut finding = RULE.warning(message, fix);
    let mut edits = match is_update {
        true => to_server_side_apply(editable, shipped),
        false => Vec::new(),
    };
    // Under Update, a manifest with no replicas asks for one.
    if spec.get("replicas").is_some() && !(is_update && edits.is_empty()) {
        edits.push(Patch::remove(
            Template::manifest_path(index).join("spec.replicas"),
        ));
    }
    // Until the autoscaler has taken the field over, an apply without it scales to one for a moment.
    if !is_update && spec["persistentVolumeClaimRetentionPolicy"]["whenScaled"] == "Delete" {
        finding.suggestion = edits;
        return finding;
    }
    finding.edits(edits)
}
