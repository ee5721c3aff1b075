use crate::projects::ocm::add_on::api::management::ENTRIES;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::api::template::list;
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("ignored-strategy-block"),
    cause: "`installStrategy.placements` is read only with `type: Placements`, and `type` defaults to `Manual`",
    fix: "Set `type`",
};

pub fn finding(rollout: &LoadedAddOn<'_>) -> Option<Finding> {
    let management = &rollout.management;
    list(&management.spec.value["installStrategy"]["placements"]).next()?;
    let written =
        (management.object.written_spec()).or_else(|| management.object.decode_spec().ok())?;
    let is_forgotten = written["installStrategy"].get("type").is_none();
    let finding = RULE.finding(
        Severity::error_if(is_forgotten),
        "installStrategy.placements is ignored, because the type is Manual. Nothing is installed, and the add-ons that exist all get the default configs at once.",
        "Set `type: Placements`. The hub then uninstalls the add-on wherever no Placement selects it, so preview the change with `mwrs diff` first.",
    );
    (!management.installs).then(|| rollout.at(finding, ENTRIES))
}
