use crate::projects::ocm::add_on::api::config::ConfigName;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("config-unsupported"),
    cause: "No controller hashes that kind of config for this add-on",
    fix: "Remove it, or declare its kind",
};

pub const NEVER_SUCCEEDS: &str =
    "Its hash stays empty, so the clusters that the rollout has reached never succeed.";

pub fn finding(rollout: &LoadedAddOn<'_>, config: &ConfigName) -> Finding {
    let (why, fix) = if rollout.management.is_template_add_on {
        (
            "an add-on with a template supports only addontemplates and addondeploymentconfigs",
            "Remove it, or correct its group and resource.",
        )
    } else if config.is_template() {
        (
            "the add-on's defaults do not declare addontemplates",
            "Add addontemplates to supportedConfigs (in v1beta1, to defaultConfigs).",
        )
    } else {
        (
            "the add-on's manager does not list its kind in status.supportedConfigs",
            "Remove it, or correct its group and resource.",
        )
    };
    let message = format!(
        "{} is not supported: {why}. {NEVER_SUCCEEDS}",
        config.title()
    );
    RULE.error(message, fix)
}

pub fn of_own_config(few: &str) -> Finding {
    let message = format!(
        "The ManagedClusterAddOn on {few} names a config of a kind that the add-on does not support. It never succeeds and never times out, so it keeps its maxConcurrency slot."
    );
    let fix = "Remove that config from the ManagedClusterAddOn's spec.configs.";
    RULE.error(message, fix)
}
