//! The schemas of the add-on kinds, and their defaults.

use serde_json::{Map, Value, json};

use crate::controller::admission::Served;
use crate::k8s::schema::Change::{
    Check, Formerly, Likeliest, Mistaken, RequiredBefore, Rule, Since,
};
use crate::k8s::schema::{
    Amendment, ConformedSpec, Consequence, Fault, Table, Version, fill_defaults,
};
use crate::k8s::{Object, duration, each};
use crate::problem::Problem;
use crate::projects::ocm::api::release;
use crate::projects::ocm::api::release::ADD_ONS_V1BETA1;
use crate::projects::ocm::api::rollout_strategy::StrategyType;
use crate::projects::ocm::api::schema;
use crate::projects::ocm::api::schema::{ALL_AT_ONCE, GROUP_AT_ONCE};
use crate::projects::ocm::api::template::settle_metadata;

const fn of_strategy(soak: fn(&Value) -> Option<Fault>) -> [Amendment; 10] {
    [
        ("rolloutStrategy.type", Formerly("rolloutType")),
        ("progressive", Likeliest),
        ("progressDeadline", Formerly("timeout")),
        (
            "progressDeadline",
            Check(|it| halting(schema::deadline(it))),
        ),
        ("minSuccessTime", Check(soak)),
        ("maxFailures", Check(|it| halting(schema::rollout_size(it)))),
        (
            "maxConcurrency",
            Check(|it| halting(schema::concurrency(it))),
        ),
        (
            "progressivePerGroup",
            Mistaken("maxConcurrency", GROUP_AT_ONCE),
        ),
        ("all", Mistaken("maxConcurrency", ALL_AT_ONCE)),
        ("all", Mistaken("mandatoryDecisionGroups", ALL_AT_ONCE)),
    ]
}

static STORED_AS_IT_IS: [Amendment; 10] =
    of_strategy(|it| Some(with(Consequence::StopsAddOnManager, schema::soak(it)?)));
/// The conversion webhook cannot read a bad duration.
static CONVERTED: [Amendment; 10] =
    of_strategy(|it| Some(with(Consequence::RefusedByWebhook, schema::soak(it)?)));

static MANAGEMENT: [(&str, Table); 2] = [
    (
        "v1alpha1",
        Table::new(
            include_str!("clustermanagementaddon.v1alpha1.txt"),
            &STORED_AS_IT_IS,
        ),
    ),
    (
        "v1beta1",
        Table::new(
            include_str!("clustermanagementaddon.v1beta1.txt"),
            &CONVERTED,
        ),
    ),
];
static OF_TEMPLATE: [Amendment; 6] = [
    ("conditionRules", Since(schema::CONDITION_RULES)),
    ("conditionRules[]", Rule(schema::cel_rule_has_condition)),
    ("feedbackScrapeType", Since(release::FEEDBACK_WATCH)),
    ("jsonPointers", Since(release::IGNORE_BY_POINTER)),
    ("jqPathExpressions", Since(release::IGNORE_BY_POINTER)),
    (
        "ignoreFields[].jsonPaths",
        RequiredBefore(release::IGNORE_BY_POINTER),
    ),
];
/// Both versions have the same fields.
const TEMPLATE_FIELDS: &str = include_str!("addontemplate.v1alpha1.txt");
pub static TEMPLATES: [(&str, Table); 2] = [
    ("v1alpha1", Table::new(TEMPLATE_FIELDS, &OF_TEMPLATE)),
    ("v1beta1", Table::new(TEMPLATE_FIELDS, &OF_TEMPLATE)),
];
pub static DEPLOYMENT_CONFIGS: [(&str, Table); 2] = [
    (
        "v1alpha1",
        Table::new(include_str!("addondeploymentconfig.v1alpha1.txt"), &[]),
    ),
    (
        "v1beta1",
        Table::new(include_str!("addondeploymentconfig.v1beta1.txt"), &[]),
    ),
];

fn with(what: Consequence, mut fault: Fault) -> Fault {
    if let Fault::Invalid { consequence, .. } | Fault::Overflow(consequence) = &mut fault {
        *consequence = what;
    }
    fault
}

/// A value that makes the hub skip a placementRef halts an add-on as a whole.
fn halting(fault: Option<Fault>) -> Option<Fault> {
    fault.map(|fault| match fault.refuses() {
        true => fault,
        false => with(Consequence::HaltsAddOn, fault),
    })
}

/// The versions that `release` serves, of a kind whose `v1beta1` came with `beta_since`.
pub fn served(all: &'static Served, beta_since: Version, release: Version) -> &'static Served {
    match release < beta_since {
        true => &all[..1],
        false => all,
    }
}

pub fn conform_management(object: &Object, release: Version) -> Result<ConformedSpec, Problem> {
    let head: Value = object.decode_head()?;
    let is_beta = (head["apiVersion"].as_str()).is_some_and(|it| it.ends_with("/v1beta1"));
    let (_, table) = &MANAGEMENT[usize::from(is_beta)];
    let versions = Vec::from_iter(
        served(&MANAGEMENT, ADD_ONS_V1BETA1, release)
            .iter()
            .map(|it| it.0),
    );
    ConformedSpec::served_as(object, table, release, &versions)
}

/// Also undoes what a conversion between versions adds, so that it is not taken for an edit.
pub fn management_defaults(spec: &mut Value) {
    for (_, table) in &MANAGEMENT {
        fill_defaults(table, spec);
    }
    for entry in each(spec, "/installStrategy/placements") {
        for kind in StrategyType::ALL {
            let block = entry.pointer_mut(&format!("/rolloutStrategy/{}", kind.block()));
            block.and_then(Value::as_object_mut).map(settle_block);
        }
    }
    if let Value::Object(fields) = spec {
        for key in ["addOnMeta", "addOnConfiguration"] {
            if let Some(Value::Object(texts)) = fields.get_mut(key) {
                texts.retain(|_, text| text != "" && *text != 0);
            }
        }
        fields.retain(|_, value| *value != json!({}) && *value != json!([]));
    }
}

/// Go writes a duration of `5m` back as `5m0s`, and a limit that is not set as 0.
fn settle_block(block: &mut Map<String, Value>) {
    block.retain(|key, value| key != "maxConcurrency" || *value != 0);
    let soak = block.get("minSuccessTime").and_then(Value::as_str);
    let soak = soak.and_then(duration::parse);
    if let Some(soak) = soak.filter(|it| it.subsec_nanos() == 0 && !it.is_negative()) {
        let seconds = soak.as_secs();
        let parts = [
            (seconds / 3600, 'h'),
            (seconds / 60 % 60, 'm'),
            (seconds % 60, 's'),
        ];
        let parts = parts.into_iter().filter(|(count, _)| *count > 0);
        let text: String = parts
            .map(|(count, unit)| format!("{count}{unit}"))
            .collect();
        let text = if text.is_empty() { "0".into() } else { text };
        block.insert("minSuccessTime".into(), text.into());
    }
}

pub fn template_defaults(spec: &mut Value) {
    fill_defaults(&TEMPLATES[0].1, spec);
    each(spec, "/agentSpec/workload/manifests").for_each(settle_metadata);
}

pub fn deployment_config_defaults(spec: &mut Value) {
    fill_defaults(&DEPLOYMENT_CONFIGS[0].1, spec);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_sound() {
        crate::controller::admission::assert_sound(&[&MANAGEMENT, &TEMPLATES, &DEPLOYMENT_CONFIGS]);
    }
}
