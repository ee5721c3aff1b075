use std::collections::BTreeSet;

use crate::k8s::{FieldPath, Object};
use crate::projects::ocm::add_on::api::config::ConfigName;
use crate::projects::ocm::add_on::managed;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("config-shadowed"),
    cause: "An add-on with a template is given two configs of one kind, and only one is rendered",
    fix: "Put the settings into one",
};

pub fn findings(rollout: &LoadedAddOn<'_>) -> Vec<Finding> {
    let management = &rollout.management;
    if !management.is_template_add_on {
        return Vec::new();
    }
    let mut found = Vec::new();
    for layer in management.layers() {
        found.extend(rivals(&management.object, &layer.configs, |it| {
            layer.paths[it].clone()
        }));
    }
    let mut seen = BTreeSet::new();
    let add_ons = rollout.sites.iter().zip(&rollout.engine.add_ons);
    let several = add_ons.filter(|(_, it)| it.as_ref().is_some_and(|it| it.own.all().len() > 1));
    for add_on in several.filter_map(|(site, _)| site.object) {
        let own = managed::own_configs(add_on);
        if seen.insert(own.clone()) {
            found.extend(rivals(add_on, &own, |it| {
                FieldPath::from("spec.configs").index(it)
            }));
        }
    }
    found
}

fn rivals(
    holder: &Object,
    configs: &[ConfigName],
    path: impl Fn(usize) -> FieldPath,
) -> Vec<Finding> {
    let finding = |(position, config): (usize, &ConfigName)| {
        let mut earlier = configs.iter().take(position);
        let first = earlier.find(|it| it.is_of_same_kind(config) && *it != config)?;
        let message = format!(
            "{} and {} are of the same kind, and the hub renders only one of them: the one that a cluster has had the longest.",
            first.title(),
            config.title()
        );
        let fix = "Put all the settings into one config, and name only that.";
        let finding = RULE.warning(message, fix);
        Some(
            finding
                .particular_to((first, config))
                .at(holder, path(position)),
        )
    };
    configs.iter().enumerate().filter_map(finding).collect()
}
