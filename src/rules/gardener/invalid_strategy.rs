use crate::projects::gardener::api::deployment::InvalidSpec;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("invalid-strategy"),
    cause: "The controller silently skips the MachineDeployment",
    fix: "Set all three fields of `inPlaceUpdate`",
};

pub fn finding(why: InvalidSpec) -> Finding {
    let rule = match why {
        InvalidSpec::Orchestration => "orchestrationType must be Auto or Manual",
        InvalidSpec::TemplateLabels => "the template must have the selector's labels",
        InvalidSpec::Class => "the template's class needs a name and a kind",
        InvalidSpec::MaxSurge => "maxSurge must be an integer or a percentage",
        InvalidSpec::MaxUnavailable => "maxUnavailable must be an integer or a percentage",
    };
    let message =
        format!("The controller skips this MachineDeployment, with no event or condition: {rule}.");
    let fix = "Set all of orchestrationType, maxSurge and maxUnavailable under inPlaceUpdate; there are no defaults.";
    RULE.error(message, fix).particular_to(why)
}
