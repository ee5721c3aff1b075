//! What the API server and the webhooks refuse in a placement, an override, a budget or an eviction.

mod overrides;
mod policy;
mod spec;
mod update;

use serde_json::Value;

use super::kinds;
use crate::controller::admission::{Request, Served, before_edit};
use crate::controller::{Admission, Context};
use crate::k8s::schema::Change::{Check, Likeliest, Rule};
use crate::k8s::schema::Consequence::{Refused, RefusedByWebhook};
use crate::k8s::schema::{Amendment, Fault, Issue, Table};
use crate::k8s::{FieldPath, Object};

const LONGEST_NAME: usize = 63;

const OF_PLACEMENT: &[Amendment] = &[
    ("spec", Rule(spec::namespace_selectors)),
    ("resourceSelectors[]", Rule(spec::name_or_labels)),
    ("labelSelector", Rule(spec::label_selector)),
    ("strategy", Rule(spec::strategy)),
    ("reportBackStrategy", Rule(spec::report_back)),
    ("maxSurge", Check(spec::rollout_size)),
    ("maxUnavailable", Check(spec::rollout_size)),
    ("unavailablePeriodSeconds", Check(spec::not_negative)),
    ("policy", Rule(policy::fits_type)),
    ("clusterNames", Rule(policy::distinct)),
    ("clusterNames[]", Check(policy::cluster_name)),
    ("tolerations", Rule(policy::distinct)),
    ("tolerations[]", Rule(policy::toleration)),
    ("whenUnsatisfiable", Check(policy::when_unsatisfiable)),
    ("clusterSelectorTerms[]", Rule(policy::required_term)),
    ("preference", Rule(policy::preferred_term)),
    (
        "propertySelector.matchExpressions[]",
        Rule(policy::property_requirement),
    ),
    ("sortOrder", Check(policy::sort_order)),
    ("requiredDuringSchedulingIgnoredDuringExecution", Likeliest),
    ("labelSelector", Likeliest),
];
const OF_OVERRIDE: &[Amendment] = &[
    ("overrideRules[]", Rule(overrides::rule)),
    ("jsonPatchOverrides[]", Rule(overrides::patch)),
];
const OF_BUDGET: &[Amendment] = &[
    ("spec", Rule(one_bound)),
    ("maxUnavailable", Check(budget_size)),
    ("minAvailable", Check(budget_size)),
];

macro_rules! served {
    ($kind:literal, $amendments:expr, $($version:literal),+) => {
        [$(($version, Table::new(include_str!(concat!($kind, ".", $version, ".txt")), $amendments))),+]
    };
}

type Versions = [(&'static str, Table); 2];

static CLUSTER_PLACEMENT: Versions =
    served!("clusterresourceplacement", OF_PLACEMENT, "v1beta1", "v1");
static PLACEMENT: Versions = served!("resourceplacement", OF_PLACEMENT, "v1beta1", "v1");
static BUDGET: Versions = served!(
    "clusterresourceplacementdisruptionbudget",
    OF_BUDGET,
    "v1beta1",
    "v1alpha1"
);
static EVICTION: Versions = served!(
    "clusterresourceplacementeviction",
    &[],
    "v1beta1",
    "v1alpha1"
);
static CLUSTER_OVERRIDE: [(&str, Table); 3] = served!(
    "clusterresourceoverride",
    OF_OVERRIDE,
    "v1beta1",
    "v1",
    "v1alpha1"
);
static OVERRIDE: [(&str, Table); 3] =
    served!("resourceoverride", OF_OVERRIDE, "v1beta1", "v1", "v1alpha1");

pub fn admit(cx: &Context<'_>, object: &Object) -> Admission {
    let request = |served: &'static Served| Request::new(cx, object, served);
    let mut admission = match object.kind {
        kind if *kind == kinds::BUDGET => return request(&BUDGET).admit(|_| Vec::new()),
        kind if *kind == kinds::EVICTION => return request(&EVICTION).admit(|_| Vec::new()),
        kind if *kind == kinds::CLUSTER_OVERRIDE => {
            return request(&CLUSTER_OVERRIDE).admit(|_| Vec::new());
        }
        kind if *kind == kinds::OVERRIDE => return request(&OVERRIDE).admit(|_| Vec::new()),
        kind if kind.namespaced => request(&PLACEMENT).admit(|_| short_name(object)),
        _ => request(&CLUSTER_PLACEMENT)
            .admit(|spec| [short_name(object), spec::reporting_scope(spec)].concat()),
    };
    if let Some(before) = before_edit(cx, object) {
        update::refuse(&mut admission, before, object);
    }
    admission
}

fn short_name(placement: &Object) -> Vec<Issue> {
    let wanted = format!("at most {LONGEST_NAME} characters");
    let fault = Fault::invalid_text(&placement.name, wanted, RefusedByWebhook);
    let is_long = placement.name.len() > LONGEST_NAME;
    Vec::from_iter(is_long.then(|| Issue::new("metadata.name", fault)))
}

fn one_bound(spec: &Value, path: &FieldPath) -> Vec<Issue> {
    let has_both = spec.get("maxUnavailable").is_some() && spec.get("minAvailable").is_some();
    let fix = "Keep the stricter of the two.";
    let fault = Fault::broken("is set together with minAvailable", fix, Refused);
    Vec::from_iter(has_both.then(|| Issue::new(path.key("maxUnavailable"), fault)))
}

fn budget_size(value: &Value) -> Option<Fault> {
    let is_percentage = |text: &str| {
        let is_digits = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
        text.strip_suffix('%').is_some_and(|digits| {
            digits == "100" || (matches!(digits.len(), 1 | 2) && is_digits(digits))
        })
    };
    let is_valid = value.as_u64().is_some() || value.as_str().is_some_and(is_percentage);
    let wanted = "an integer of 0 or more without quotes, or a whole percentage up to 100%";
    (!is_valid).then(|| Fault::invalid(value, wanted, Refused))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controller::admission::assert_sound;

    #[test]
    fn the_tables_are_sound() {
        assert_sound(&[
            &CLUSTER_PLACEMENT,
            &PLACEMENT,
            &BUDGET,
            &EVICTION,
            &CLUSTER_OVERRIDE,
            &OVERRIDE,
        ]);
    }
}
