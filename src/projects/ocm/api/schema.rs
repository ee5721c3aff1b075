//! The tables of a ManifestWorkReplicaSet and a Placement, and what their CRDs cannot tell.

use serde_json::Value;

use super::{release, rollout_strategy};
use crate::k8s::schema::Change::{
    Check, Formerly, Likeliest, Mistaken, RequiredBefore, Rule, Since,
};
use crate::k8s::schema::{Consequence, Fault, Issue, Table, Version, choice};
use crate::k8s::{FieldPath, duration, is_label_value};

/// The first release with `conditionRules`.
pub const CONDITION_RULES: Version = Version { major: 1, minor: 0 };

pub static REPLICA_SET: Table = Table::new(
    include_str!("manifestworkreplicaset.v1alpha1.txt"),
    &[
        ("conditionRules", Since(CONDITION_RULES)),
        ("conditionRules[]", Rule(cel_rule_has_condition)),
        ("feedbackScrapeType", Since(release::FEEDBACK_WATCH)),
        ("jsonPointers", Since(release::IGNORE_BY_POINTER)),
        ("jqPathExpressions", Since(release::IGNORE_BY_POINTER)),
        (
            "ignoreFields[].jsonPaths",
            RequiredBefore(release::IGNORE_BY_POINTER),
        ),
        ("placementRefs[].name", Check(name)),
        ("serviceAccount.name", Check(name)),
        ("serviceAccount.namespace", Check(name)),
        ("rolloutStrategy.type", Formerly("rolloutType")),
        ("progressive", Likeliest),
        ("progressDeadline", Formerly("timeout")),
        ("progressDeadline", Check(deadline)),
        ("minSuccessTime", Check(soak)),
        ("maxFailures", Check(rollout_size)),
        ("maxConcurrency", Check(concurrency)),
        (
            "progressivePerGroup",
            Mistaken("maxConcurrency", GROUP_AT_ONCE),
        ),
        ("all", Mistaken("maxConcurrency", ALL_AT_ONCE)),
        ("all", Mistaken("mandatoryDecisionGroups", ALL_AT_ONCE)),
    ],
);

pub static TEMPLATE: Table = Table::part(&REPLICA_SET, "manifestWorkTemplate");

pub static PLACEMENT: Table = Table::new(
    include_str!("placement.v1beta1.txt"),
    &[
        ("sortBy", Since(release::SORT_BY_SCORE)),
        ("scoreRateLimit", Since(release::SORT_BY_SCORE)),
        ("numberOfClusters", Check(number_of_clusters)),
        ("matchExpressions[].operator", Check(operator)),
        ("prioritizerPolicy.mode", Check(mode)),
        ("topologyKey", Check(name)),
        ("groupName", Check(group_name)),
        ("clustersPerDecisionGroup", Check(group_size)),
        ("groupClusterSelector", Formerly("clusterSelector")),
        ("predicates", Likeliest),
        ("labelSelector", Likeliest),
        (
            "claimSelector",
            Mistaken("matchLabels", CLAIMS_BY_EXPRESSION),
        ),
        (
            "groupClusterSelector",
            Mistaken("celSelector", GROUPS_WITHOUT_CEL),
        ),
        // A PlacementRule's spellings.
        ("numberOfClusters", Formerly("clusterReplicas")),
        ("spec", Mistaken("clusterSelector", SELECTOR_IN_PREDICATES)),
        ("spec", Mistaken("clusterLabels", SELECTOR_IN_PREDICATES)),
        ("spec", Mistaken("clusters", CLUSTERS_BY_LABEL)),
        ("spec", Mistaken("clusterNames", CLUSTERS_BY_LABEL)),
        ("spec", Mistaken("clusterConditions", CONDITIONS_AS_TAINTS)),
        (
            "predicates[]",
            Mistaken("clusterSelector", SELECTOR_IN_PREDICATE),
        ),
        (
            "requiredClusterSelector.labelSelector",
            Formerly("clusterSelector"),
        ),
    ],
);

pub const GROUP_AT_ONCE: &str = "ProgressivePerGroup updates a whole group at once. Limit a group's size with the Placement's clustersPerDecisionGroup, or set type: Progressive and rename this block to progressive.";
pub const ALL_AT_ONCE: &str = "The type All updates every cluster at once. Set type: Progressive, and rename this block to progressive.";
const CLAIMS_BY_EXPRESSION: &str =
    "Write each claim under matchExpressions, with its key, operator In and its value.";
const GROUPS_WITHOUT_CEL: &str = "Select the same clusters with labelSelector or claimSelector. With neither, the group gets every cluster that is left.";
const SELECTOR_IN_PREDICATES: &str = "Move its content under predicates[].requiredClusterSelector.labelSelector, in every predicate; if there is none, add one.";
const SELECTOR_IN_PREDICATE: &str = "Move its content under requiredClusterSelector.labelSelector.";
const CLUSTERS_BY_LABEL: &str = "Select these clusters by one of their labels under predicates[].requiredClusterSelector.labelSelector, in every predicate; if there is none, add one.";
const CONDITIONS_AS_TAINTS: &str = "A Placement leaves out unavailable clusters unless it tolerates their taints. For any other condition, write a celSelector under predicates[].requiredClusterSelector.";

pub fn cel_rule_has_condition(rule: &Value, path: &FieldPath) -> Vec<Issue> {
    let is_unnamed = rule["type"] == "CEL" && rule["condition"] == "";
    let wanted = "the condition that the rule sets, such as Progressing";
    let fault = is_unnamed.then(|| Fault::invalid_text("", wanted, Consequence::Refused));
    Vec::from_iter(fault.map(|fault| Issue::new(path.key("condition"), fault)))
}

fn name(value: &Value) -> Option<Fault> {
    (value == "").then(|| Fault::invalid(value, "a name", Consequence::Refused))
}

fn number_of_clusters(value: &Value) -> Option<Fault> {
    let wanted = "how many clusters to select; 0 selects none, and deletes every ManifestWork";
    (value.as_i64()? < 0).then(|| Fault::invalid(value, wanted, Consequence::StopsScheduler))
}

/// The schema takes any string here, and the scheduler does not.
fn known_to_scheduler(value: &Value, choices: &[&str]) -> Option<Fault> {
    let wanted = choice(value.as_str()?, choices)?;
    Some(Fault::invalid(value, wanted, Consequence::SelectsNothing))
}

fn operator(value: &Value) -> Option<Fault> {
    known_to_scheduler(value, &["In", "NotIn", "Exists", "DoesNotExist"])
}

fn mode(value: &Value) -> Option<Fault> {
    known_to_scheduler(value, &["Additive", "Exact", ""])
}

pub fn rollout_size(value: &Value) -> Option<Fault> {
    percentage(value.as_str()?, 0, Consequence::SkipsEntry)
}

pub fn concurrency(value: &Value) -> Option<Fault> {
    if value == "0" {
        let wanted = "1 or more, without quotes; 0 means no limit";
        return Some(Fault::invalid(value, wanted, Consequence::SkipsEntry));
    }
    rollout_size(value)
}

fn group_size(value: &Value) -> Option<Fault> {
    percentage(value.as_str()?, 1, Consequence::SelectsNothing)
}

/// A whole percentage from `least` on. `if_quoted` follows from a number in quotes.
fn percentage(text: &str, least: u8, if_quoted: Consequence) -> Option<Fault> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_digits(text) {
        return Some(Fault::invalid_text(
            text,
            format!("{text}, without quotes"),
            if_quoted,
        ));
    }
    let digits = text
        .strip_suffix('%')
        .filter(|digits| is_digits(digits) && (digits.len() < 3 || *digits == "100"));
    let percent = digits.and_then(|digits| digits.parse::<u8>().ok());
    let wanted = format!("an integer, or a whole percentage from {least}% to 100%");
    percent
        .is_none_or(|percent| percent < least)
        .then(|| Fault::invalid_text(text, wanted, Consequence::Refused))
}

pub fn deadline(value: &Value) -> Option<Fault> {
    let text = value.as_str()?;
    if duration::overflows(text) {
        return Some(Fault::Overflow(Consequence::SkipsEntry));
    }
    let consequence = if rollout_strategy::fits_deadline_pattern(text) {
        Consequence::SkipsEntry
    } else {
        Consequence::Refused
    };
    let wanted = "None, or whole hours, minutes and seconds such as 90m or 1h30m";
    (text.is_empty() || rollout_strategy::parse_deadline(text).is_err())
        .then(|| Fault::invalid_text(text, wanted, consequence))
}

pub fn soak(value: &Value) -> Option<Fault> {
    let text = value.as_str()?;
    if duration::overflows(text) {
        return Some(Fault::Overflow(Consequence::StopsController));
    }
    let wanted = "a duration such as 30m or 24h";
    duration::parse(text)
        .is_none()
        .then(|| Fault::invalid_text(text, wanted, Consequence::StopsController))
}

fn group_name(value: &Value) -> Option<Fault> {
    let text = value.as_str()?;
    let wanted = "2 to 63 letters, digits, dashes, dots or underscores";
    (text.len() < 2 || !is_label_value(text))
        .then(|| Fault::invalid_text(text, wanted, Consequence::Refused))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_sound() {
        Table::assert_sound(&[&REPLICA_SET, &PLACEMENT]);
    }
}
