use crate::projects::ocm::add_on::api::kinds::LIFECYCLE;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::api::template::list;
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("self-managed"),
    cause: "The `lifecycle` annotation disables installs and staging",
    fix: "Remove it, unless you intend that",
};

pub fn finding(rollout: &LoadedAddOn<'_>) -> Finding {
    let entries = &rollout.management.spec.value["installStrategy"]["placements"];
    let severity = match list(entries).next() {
        Some(_) => Severity::Warning,
        None => Severity::Note,
    };
    let message = format!(
        "The annotation {LIFECYCLE} leaves this add-on to its own manager. The hub does not install it by Placement, and gives it no configs from this ClusterManagementAddOn. What that manager does is not predicted."
    );
    let fix = "If that is not intended, remove the annotation. With `type: Placements`, the hub then uninstalls the add-on wherever no Placement selects it.";
    rollout.at(RULE.finding(severity, message, fix), "metadata.annotations")
}
