use super::config_unsupported::NEVER_SUCCEEDS;
use crate::projects::ocm::add_on::api::config::ConfigName;
use crate::projects::ocm::add_on::hash::Found;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::{Code, Finding, Fix, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("config-missing"),
    cause: "A config does not exist, so its hash is empty and no cluster succeeds",
    fix: "Create it, or correct its name",
};

pub fn finding(rollout: &LoadedAddOn<'_>, name: &ConfigName, found: &Found) -> Finding {
    let title = name.title();
    let fact = match found {
        Found::Missing => format!("{title} does not exist."),
        Found::Unknown => format!("{title} is not in the input, and may not exist."),
        _ => {
            format!("The hub has no hash for {title}, so it does not exist or no manager reads it.")
        }
    };
    let fix =
        respelling(rollout, name).unwrap_or("Create it, or correct its name and namespace.".into());
    RULE.error(format!("{fact} {NEVER_SUCCEEDS}"), fix)
        .presumed_if(*found == Found::Unknown)
}

/// Numbered names are close to each other by design, so one that is in use is not suggested.
fn respelling(rollout: &LoadedAddOn<'_>, config: &ConfigName) -> Option<Fix> {
    let (kind, store) = (config.kind()?, rollout.inventory.cx.store);
    let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let others = store.in_namespace(kind, &config.namespace);
    let others = others
        .map(|it| it.name.as_str())
        .filter(|it| stem(it) != stem(&config.name));
    Some(Fix::Respell {
        near: words::closest(&config.name, others)?.into(),
        otherwise: Some("If the name is correct, create the config.".into()),
    })
}
