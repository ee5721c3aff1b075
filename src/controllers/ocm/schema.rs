//! The fields of a ManifestWorkReplicaSet's and a Placement's spec, as of OCM v1.3.1.

use super::release;
use crate::controllers::strategy;
use crate::k8s::schema::Type::{Bool, Int, Labels, List, Manifest, Map, Size, Text};
use crate::k8s::schema::{
    Consequence, Fault, Field, Rule, Type, defaulted, field, one_of, required,
};
use crate::k8s::{duration, is_label_value};

/// The schema takes any string here, and the scheduler does not.
const fn known_to_scheduler(choices: &'static [&'static str]) -> Type {
    Text(Rule::OneOf(choices, Consequence::SelectsNothing))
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

fn deadline(text: &str) -> Option<Fault> {
    if duration::overflows(text) {
        return Some(Fault::Overflow(Consequence::SkipsEntry));
    }
    let consequence = if strategy::fits_deadline_pattern(text) {
        Consequence::SkipsEntry
    } else {
        Consequence::Refused
    };
    let wanted = "None, or whole hours, minutes and seconds such as 90m or 1h30m";
    (text.is_empty() || strategy::parse_deadline(text).is_err())
        .then(|| Fault::invalid_text(text, wanted, consequence))
}

fn soak(text: &str) -> Option<Fault> {
    if duration::overflows(text) {
        return Some(Fault::Overflow(Consequence::StopsController));
    }
    let wanted = "a duration such as 30m or 24h";
    duration::parse(text)
        .is_none()
        .then(|| Fault::invalid_text(text, wanted, Consequence::StopsController))
}

fn group_name(text: &str) -> Option<Fault> {
    let wanted = "2 to 63 letters, digits, dashes, dots or underscores";
    (text.len() < 2 || !is_label_value(text))
        .then(|| Fault::invalid_text(text, wanted, Consequence::Refused))
}

const TEXT: Type = Text(Rule::Any);
const NAME: Type = Text(Rule::NotEmpty);
const TEXTS: Type = List(&TEXT);
const INT32: Type = Int(i32::MIN as i64, i32::MAX as i64);
const INT64: Type = Int(i64::MIN, i64::MAX);

const RESOURCE: Type = Map(&[
    field("group", TEXT),
    required("resource", TEXT),
    field("namespace", TEXT),
    required("name", TEXT),
]);

const CONDITION_RULE: Type = Map(&[
    required("condition", TEXT),
    required("type", one_of(&["WellKnownConditions", "CEL"])),
    field("celExpressions", TEXTS),
    field("message", TEXT),
    field("messageExpression", TEXT),
]);

const FEEDBACK_RULE: Type = Map(&[
    required("type", one_of(&["WellKnownStatus", "JSONPaths"])),
    field(
        "jsonPaths",
        List(&Map(&[
            required("name", TEXT),
            required("path", TEXT),
            field("version", TEXT),
        ])),
    ),
]);

const IGNORE_FIELD: Type = Map(&[
    defaulted(
        "condition",
        one_of(&["OnSpokePresent", "OnSpokeChange"]),
        r#""OnSpokePresent""#,
    ),
    field("jsonPaths", TEXTS),
    field("jsonPointers", TEXTS).since(release::IGNORE_BY_POINTER),
    field("jqPathExpressions", TEXTS).since(release::IGNORE_BY_POINTER),
]);

const SERVER_SIDE_APPLY: Type = Map(&[
    field("force", Bool),
    defaulted(
        "fieldManager",
        Text(Rule::StartsWith("work-agent")),
        r#""work-agent""#,
    ),
    field("ignoreFields", List(&IGNORE_FIELD)),
]);

const UPDATE_STRATEGY: Type = Map(&[
    defaulted(
        "type",
        one_of(&["Update", "CreateOnly", "ServerSideApply", "ReadOnly"]),
        r#""Update""#,
    ),
    field("serverSideApply", SERVER_SIDE_APPLY),
]);

const MANIFEST_CONFIG: Type = Map(&[
    required("resourceIdentifier", RESOURCE),
    field("conditionRules", List(&CONDITION_RULE)),
    field("feedbackRules", List(&FEEDBACK_RULE)),
    defaulted(
        "feedbackScrapeType",
        one_of(&["Poll", "Watch"]),
        r#""Poll""#,
    )
    .since(release::FEEDBACK_WATCH),
    field("updateStrategy", UPDATE_STRATEGY),
]);

const DELETE_OPTION: Type = Map(&[
    defaulted(
        "propagationPolicy",
        one_of(&["Foreground", "Orphan", "SelectivelyOrphan"]),
        r#""Foreground""#,
    ),
    field(
        "selectivelyOrphans",
        Map(&[field("orphaningRules", List(&RESOURCE))]),
    ),
    field("ttlSecondsAfterFinished", INT64),
]);

const EXECUTOR_SUBJECT: Type = Map(&[
    required("type", one_of(&["ServiceAccount"])),
    field(
        "serviceAccount",
        Map(&[required("namespace", NAME), required("name", NAME)]),
    ),
]);

pub const TEMPLATE: Type = Map(&[
    field("workload", Map(&[field("manifests", List(&Manifest))])),
    field("manifestConfigs", List(&MANIFEST_CONFIG)),
    field("deleteOption", DELETE_OPTION),
    field("executor", Map(&[field("subject", EXECUTOR_SUBJECT)])),
]);

const ROLLOUT_SIZE: Type = Size(Rule::Custom(|text| {
    percentage(text, 0, Consequence::SkipsEntry)
}));
const MAX_FAILURES: Field = defaulted("maxFailures", ROLLOUT_SIZE, "0");
const SOAK: Field = defaulted("minSuccessTime", Text(Rule::Custom(soak)), r#""0""#);
const DEADLINE: Field = defaulted(
    "progressDeadline",
    Text(Rule::Custom(deadline)),
    r#""None""#,
)
.formerly("timeout");
const MANDATORY: Field = field(
    "mandatoryDecisionGroups",
    List(&Map(&[
        field("groupName", TEXT),
        field("groupIndex", INT32),
    ])),
);

const STRATEGY: Type = Map(&[
    defaulted(
        "type",
        one_of(&["All", "Progressive", "ProgressivePerGroup"]),
        r#""All""#,
    )
    .formerly("rolloutType"),
    field(
        "progressive",
        Map(&[
            MAX_FAILURES,
            SOAK,
            DEADLINE,
            MANDATORY,
            field("maxConcurrency", ROLLOUT_SIZE),
        ]),
    ),
    field(
        "progressivePerGroup",
        Map(&[MAX_FAILURES, SOAK, DEADLINE, MANDATORY]),
    ),
    field("all", Map(&[MAX_FAILURES, SOAK, DEADLINE])),
]);

const PLACEMENT_REF: Type = Map(&[
    required("name", NAME),
    defaulted("rolloutStrategy", STRATEGY, r#"{"type":"All","all":{}}"#),
]);

pub const REPLICA_SET: Type = Map(&[
    field("manifestWorkTemplate", TEMPLATE),
    required("placementRefs", List(&PLACEMENT_REF)),
    defaulted(
        "cascadeDeletionPolicy",
        one_of(&["Background", "Foreground"]),
        r#""Background""#,
    ),
]);

const REQUIREMENTS: Field = field(
    "matchExpressions",
    List(&Map(&[
        required("key", TEXT),
        required(
            "operator",
            known_to_scheduler(&["In", "NotIn", "Exists", "DoesNotExist"]),
        ),
        field("values", TEXTS),
    ])),
);
const LABEL_SELECTOR: Field = field(
    "labelSelector",
    Map(&[field("matchLabels", Labels), REQUIREMENTS]),
);
const CLAIM_SELECTOR: Field = field("claimSelector", Map(&[REQUIREMENTS]));
const CEL_SELECTOR: Field = field("celSelector", Map(&[field("celExpressions", TEXTS)]));

const DECISION_GROUP: Type = Map(&[
    required("groupName", Text(Rule::Custom(group_name))),
    required(
        "groupClusterSelector",
        Map(&[LABEL_SELECTOR, CLAIM_SELECTOR]),
    )
    .formerly("clusterSelector"),
]);

const GROUP_STRATEGY: Type = Map(&[
    field("decisionGroups", List(&DECISION_GROUP)),
    defaulted(
        "clustersPerDecisionGroup",
        Size(Rule::Custom(|text| {
            percentage(text, 1, Consequence::SelectsNothing)
        })),
        r#""100%""#,
    ),
]);

const SCORE_COORDINATE: Type = Map(&[
    defaulted("type", one_of(&["BuiltIn", "AddOn"]), r#""BuiltIn""#),
    field("builtIn", TEXT),
    field(
        "addOn",
        Map(&[required("resourceName", TEXT), required("scoreName", TEXT)]),
    ),
]);

const PRIORITIZER_POLICY: Type = Map(&[
    defaulted(
        "mode",
        known_to_scheduler(&["Additive", "Exact", ""]),
        r#""Additive""#,
    ),
    field(
        "configurations",
        List(&Map(&[
            required("scoreCoordinate", SCORE_COORDINATE),
            defaulted("weight", Int(-10, 10), "1"),
        ])),
    ),
]);

const SPREAD_CONSTRAINT: Type = Map(&[
    required("topologyKey", NAME),
    required("topologyKeyType", one_of(&["Label", "Claim"])),
    defaulted("maxSkew", Int(1, i32::MAX as i64), "1"),
    defaulted(
        "whenUnsatisfiable",
        one_of(&["DoNotSchedule", "ScheduleAnyway"]),
        r#""ScheduleAnyway""#,
    ),
]);

const TOLERATION: Type = Map(&[
    field("key", TEXT),
    defaulted("operator", TEXT, r#""Equal""#),
    field("value", TEXT),
    field(
        "effect",
        one_of(&["NoSelect", "PreferNoSelect", "NoSelectIfNew"]),
    ),
    field("tolerationSeconds", INT64),
]);

pub const PLACEMENT: Type = Map(&[
    field("clusterSets", TEXTS),
    field("numberOfClusters", Int(0, i32::MAX as i64)),
    field(
        "predicates",
        List(&Map(&[field(
            "requiredClusterSelector",
            Map(&[LABEL_SELECTOR, CLAIM_SELECTOR, CEL_SELECTOR]),
        )])),
    ),
    field("prioritizerPolicy", PRIORITIZER_POLICY),
    field(
        "spreadPolicy",
        Map(&[field("spreadConstraints", List(&SPREAD_CONSTRAINT))]),
    ),
    field("tolerations", List(&TOLERATION)),
    field(
        "decisionStrategy",
        Map(&[field("groupStrategy", GROUP_STRATEGY)]),
    ),
    defaulted(
        "sortBy",
        one_of(&["ClusterName", "Score"]),
        r#""ClusterName""#,
    )
    .since(release::SORT_BY_SCORE),
    defaulted("scoreRateLimit", TEXT, r#""1m""#).since(release::SORT_BY_SCORE),
]);
