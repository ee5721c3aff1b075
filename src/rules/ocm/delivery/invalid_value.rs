//! What the API server, the Policy webhook and the clusters refuse of a delivery.

use serde_json::Value;

use crate::k8s::Object;
use crate::projects::ocm::api::summary::text;
use crate::projects::ocm::api::template::list;
use crate::projects::ocm::consumers::kinds::{
    PLACEMENT_BINDING, POLICY, RECOVERY_CONTROL, ROOT_POLICY,
};
use crate::projects::ocm::consumers::summaries::policy::{CONFIGURATION, Policy};
use crate::projects::ocm::hub::Hub;
use crate::report::Finding;
use crate::rules::common::invalid_value::RULE;

/// Each cluster's copy is named `NAMESPACE.NAME`, which must fit in a label.
const LONGEST_NAME: usize = 62;
const ACTIONS: [&str; 5] = ["", "inform", "Inform", "enforce", "Enforce"];
const COMPLIANCE_TYPES: [&str; 3] = ["musthave", "mustonlyhave", "mustnothave"];

/// What is wrong, to follow the object's title, and the fix.
type Fault = (String, &'static str);

pub fn findings(hub: &Hub<'_>, object: &Object) -> Vec<Finding> {
    let spec = &object.content()["spec"];
    let faults = match object.kind {
        _ if object.stored && hub.cx.store.is_listed(object.kind) => Vec::new(),
        kind if *kind == POLICY && object.label(ROOT_POLICY).is_none() => of_policy(object),
        kind if *kind == PLACEMENT_BINDING => of_binding(spec),
        kind if *kind == RECOVERY_CONTROL => Vec::from_iter(of_recovery(spec)),
        _ => Vec::new(),
    };
    let finding = |(what, fix): Fault| {
        RULE.error(format!("{} {what}.", object.title()), fix)
            .at(object, "")
    };
    faults.into_iter().map(finding).collect()
}

fn of_policy(object: &Object) -> Vec<Fault> {
    let (policy, mut faults) = (Policy::read(object), Vec::new());
    let namespace = if object.may_be_anywhere() {
        1
    } else {
        object.namespace.chars().count()
    };
    let length = namespace + object.name.chars().count();
    if length > LONGEST_NAME {
        let what = format!(
            "has a namespace and name of {length} characters together, and the hub's webhook rejects more than {LONGEST_NAME}"
        );
        faults.push((what, "Shorten the name."));
    }
    if policy.lacks_disabled {
        faults.push((
            "lacks spec.disabled, so the API server rejects it".into(),
            "Add `disabled: false`.",
        ));
    }
    if !ACTIONS.contains(&policy.remediation_action.as_str()) {
        let what = format!(
            "has the remediationAction {:?}, which the API server rejects",
            policy.remediation_action
        );
        faults.push((what, "Write inform or enforce."));
    }
    for template in &policy.templates {
        let title = template.title();
        if template.kind == CONFIGURATION
            && (policy.remediation_action.clone() + &template.remediation_action).is_empty()
        {
            let what = format!(
                "has no remediationAction, and nor has its {title}, so the hub's webhook rejects it"
            );
            faults.push((what, "Set spec.remediationAction to inform or enforce."));
        }
        let is_known = |kind: &str| COMPLIANCE_TYPES.contains(&kind) || kind.contains("{{");
        if let Some(bad) = template
            .objects
            .iter()
            .find(|it| !is_known(&it.compliance_type))
        {
            let what = format!(
                "has no valid complianceType for {}, so every cluster rejects {title}",
                bad.title()
            );
            faults.push((what, "Write musthave, mustonlyhave or mustnothave."));
        }
    }
    faults
}

fn of_binding(spec: &Value) -> Vec<Fault> {
    let rejected = |what: &str| format!("{what}, so the API server rejects it");
    let mut faults = Vec::new();
    let is_one_of = |it: &Value, kinds: [&str; 2]| {
        kinds.contains(&text(&it["kind"])) && it.get("name").is_some()
    };
    if !is_one_of(&spec["placementRef"], ["Placement", "PlacementRule"]) {
        let fix = "Give it a placementRef with apiGroup, kind and name, beside metadata and not under spec.";
        faults.push((rejected("names no Placement or PlacementRule"), fix));
    }
    let subjects = Vec::from_iter(list(&spec["subjects"]));
    if subjects.is_empty()
        || !subjects
            .iter()
            .all(|it| is_one_of(it, ["Policy", "PolicySet"]))
    {
        let fix = "List each with apiGroup, kind and name under subjects, beside metadata and not under spec.";
        faults.push((
            rejected("has no subjects, or one that is no Policy or PolicySet"),
            fix,
        ));
    }
    if !["", "enforce", "Enforce"].contains(&text(&spec["bindingOverrides"]["remediationAction"])) {
        faults.push((
            rejected("overrides the remediationAction with something other than enforce"),
            "Remove bindingOverrides.",
        ));
    }
    let has_other_group = |it: &&Value| it.get("apiGroup").is_some_and(|it| it != POLICY.group);
    if subjects.iter().any(has_other_group) {
        let fix = "Write `apiGroup: policy.open-cluster-management.io`.";
        faults.push((rejected("has a subject in another API group"), fix));
    }
    if !["", "restricted"].contains(&text(&spec["subFilter"])) {
        faults.push((
            rejected("has a subFilter other than restricted"),
            "Write `subFilter: restricted`, or remove it.",
        ));
    }
    faults
}

fn of_recovery(spec: &Value) -> Option<Fault> {
    match text(&spec["action"]) {
        "Failover" if spec.get("failoverCluster").is_none() => Some((
            "fails over, but names no failoverCluster, so Ramen stops with an error".into(),
            "Set spec.failoverCluster.",
        )),
        "" | "Failover" | "Relocate" => None,
        other => Some((
            format!("has the action {other:?}, which the API server rejects"),
            "Write Failover or Relocate.",
        )),
    }
}
