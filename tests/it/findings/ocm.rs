//! The rows of OCM's codes.

use serde_json::{Value, json};

use super::{Input, Row, row};
use crate::agreement::with_undecided_cluster;
use crate::support::Work::{self, *};
use crate::support::hub::{JUST_NOW, LONG_AGO, MANIFESTS, SET, STRATEGY};
use crate::support::{Hub, Objects};
use crate::{consumers, order};

fn staged(works: &[Work], settings: Value) -> Hub {
    Hub::new(4, works).progressive(settings)
}

pub fn ocm_rows() -> Vec<Row> {
    let one = |works: &[Work]| staged(works, json!({"maxConcurrency": 1}));
    let base = || one(&[]).build();
    let on = |release, objects: Objects| Input(vec![objects], release);
    let canary = |works: &[Work], name: &str, deadline: &str| {
        staged(works, json!({"maxConcurrency": 1, "mandatoryDecisionGroups": [{"groupName": name}], "progressDeadline": deadline})).canaries(1)
    };
    let tolerant = |works: &[Work], deadline: &str| {
        staged(
            works,
            json!({"maxConcurrency": 1, "maxFailures": 2, "progressDeadline": deadline}),
        )
        .long_ago()
    };
    let first_decision_only = consumers::hub().set(
        "ApplicationSet",
        "spec/generators/0/clusterDecisionResource",
        json!({"configMapRef": "acm-placement", "name": "edge-decision-1"}),
    );
    let recovering = || consumers::hub().and(Objects::parse(consumers::RECOVERY));
    let unscheduled =
        "metadata/annotations/cluster.open-cluster-management.io~experimental-scheduling-disable";
    let named = |name: &str| base().set(SET, "metadata/name", name);
    let label = "metadata/labels/cluster.open-cluster-management.io~";
    let second_ref = |clusters: Value| {
        let other = base()
            .only("Placement")
            .and(base().only("PlacementDecision"))
            .set("Placement", "metadata/name", "other");
        let other = other.set("Placement", "status", Value::Null).set(
            "PlacementDecision",
            "metadata/name",
            "other-1",
        );
        let other = other
            .set("PlacementDecision", &format!("{label}placement"), "other")
            .set("PlacementDecision", "status/decisions", clusters);
        base()
            .set(
                SET,
                "spec/placementRefs",
                json!([{"name": "fleet"}, {"name": "other"}]),
            )
            .and(other)
    };
    let departed = |work| {
        Hub::new(3, &[]).build().and(Objects(
            Hub::new(4, &[]).work(3, work).into_iter().collect(),
        ))
    };
    let rings = || Hub::new(4, &[Succeeded; 4]).per_group(json!({}), 2).build();
    let unlabel = |name| {
        Input(
            vec![
                rings(),
                rings()
                    .only(name)
                    .manifests()
                    .set("ManagedCluster", "metadata/labels/env", "qa"),
            ],
            "",
        )
    };
    let recreated = |hub: Objects| {
        let placement = hub.clone().only("Placement").manifests();
        Input(
            vec![
                hub.without("Placement").without("PlacementDecision"),
                placement,
            ],
            "",
        )
    };
    let second_work = || {
        let work = one(&[Succeeded]).build().only("ManifestWork");
        work.set("ManifestWork", "metadata/name", "webx")
    };
    let owner = "metadata/labels/work.open-cluster-management.io~manifestworkreplicaset";
    let namesake = || {
        one(&[Succeeded])
            .build()
            .set("ManifestWork", owner, "other.web")
    };
    let soak = |time: &str| {
        staged(
            &[Outdated],
            json!({"maxConcurrency": 1, "minSuccessTime": time}),
        )
        .build()
        .set(
            SET,
            "spec/manifestWorkTemplate/manifestConfigs/0/conditionRules/0/celExpressions/0",
            "false",
        )
    };
    let data = |value: Value| {
        one(&[Outdated])
            .build()
            .set(SET, &format!("{MANIFESTS}/0/data"), json!({"key": value}))
    };
    let identifier = "spec/manifestWorkTemplate/manifestConfigs/0/resourceIdentifier";
    let down = || {
        one(&[Silent])
            .build()
            .set("ManagedCluster/c1", "status/conditions/0/status", "Unknown")
    };
    vec![
        row(
            "input-incomplete",
            "error",
            base().set(SET, "status/summary/total", 2),
            base().set(SET, "status/summary/total", 0),
        ),
        row(
            "release-assumed",
            "warning",
            on("", one(&[Outdated; 4]).build()),
            on("", base()),
        ),
        row(
            "release-too-new",
            "warning",
            base().and(crate::releases::manager("v1.5.0")),
            base().and(crate::releases::manager("v1.4.0")),
        ),
        row(
            "no-progressing-rule",
            "error",
            one(&[Applied]).without_rules(),
            one(&[Succeeded]),
        ),
        row(
            "no-progressing-rule",
            "note",
            Hub::new(2, &[]).without_rules(),
            on("--ocm-version 1.0", one(&[]).without_rules().build()),
        ),
        row(
            "updates-not-staged",
            "error",
            on("--ocm-version 1.0", one(&[Outdated; 4]).build()),
            one(&[Outdated; 4]),
        ),
        row(
            "unbounded-concurrency",
            "error",
            staged(&[], json!({"maxConcurrency": 0})),
            staged(&[], json!({"maxConcurrency": "100%"})),
        ),
        row(
            "ignored-strategy-block",
            "error",
            base().set(SET, &format!("{STRATEGY}/type"), Value::Null),
            base().set(SET, &format!("{STRATEGY}/all"), json!({})),
        ),
        row(
            "unknown-field",
            "error",
            base()
                .manifests()
                .set(SET, &format!("{STRATEGY}/rolloutType"), "All"),
            base().manifests(),
        ),
        row(
            "invalid-value",
            "error",
            staged(&[], json!({"maxConcurrency": "2"})),
            staged(&[], json!({"maxConcurrency": "2%"})),
        ),
        row(
            "unknown-mandatory-group",
            "error",
            canary(&[], "cannary", "None"),
            canary(&[], "canary", "None"),
        ),
        row(
            "max-failures-reset",
            "warning",
            staged(&[], json!({"maxFailures": 5})),
            staged(&[], json!({"maxFailures": 4})),
        ),
        row(
            "overlapping-placements",
            "error",
            second_ref(json!([{"clusterName": "c1"}])),
            second_ref(json!([{"clusterName": "c9"}])),
        ),
        row(
            "owner-label-too-long",
            "error",
            named(&"w".repeat(59)),
            named(&"w".repeat(58)),
        ),
        row(
            "null-in-manifest",
            "error",
            data(Value::Null),
            data(json!("")),
        ),
        row(
            "placement-missing",
            "error",
            base().without("Placement"),
            base(),
        ),
        row(
            "placement-empty",
            "error",
            Hub::new(1, &[]).build().without("PlacementDecision").set(
                "ManagedCluster",
                "metadata/labels/env",
                "qa",
            ),
            base().without("PlacementDecision"),
        ),
        row(
            "left-behind",
            "warning",
            departed(Outdated),
            departed(Succeeded),
        ),
        row(
            "group-index-gap",
            "error",
            rings().set(
                "PlacementDecision/-2",
                &format!("{label}decision-group-index"),
                "2",
            ),
            rings(),
        ),
        row(
            "apply-failed",
            "error",
            one(&[ApplyFailed]),
            one(&[Progressing]),
        ),
        row(
            "cluster-unavailable",
            "error",
            down(),
            one(&[Silent]).long_ago(),
        ),
        row(
            "agent-silent",
            "error",
            one(&[Silent]).long_ago(),
            one(&[Silent]),
        ),
        row(
            "max-failures-breached",
            "error",
            one(&[Failed]),
            tolerant(&[Failed], "None"),
        ),
        row(
            "mandatory-group-failed",
            "error",
            canary(&[Failed], "canary", "None"),
            canary(&[Succeeded, Failed], "canary", "None"),
        ),
        row(
            "cluster-failed",
            "warning",
            tolerant(&[Failed], "1m"),
            one(&[Failed]),
        ),
        row(
            "failed-holds-slot",
            "error",
            tolerant(&[Failed], "None"),
            tolerant(&[Failed], "1m"),
        ),
        row(
            "timeout-halts-rollout",
            "error",
            canary(&[Succeeded, Progressing], "canary", "1m")
                .build()
                .set(SET, &format!("{STRATEGY}/progressive/maxFailures"), 2),
            tolerant(&[Succeeded, Progressing], "1m"),
        ),
        row(
            "degraded-counts-as-success",
            "warning",
            one(&[Degraded]),
            one(&[Succeeded]),
        ),
        row(
            "decision-shuffle",
            "warning",
            unlabel("ManagedCluster/c1"),
            unlabel("ManagedCluster/c4"),
        ),
        row("soak-skipped", "warning", soak("1h"), soak("0")),
        row(
            "no-unreachable-toleration",
            "warning",
            base().set("Placement", "spec/tolerations", Value::Null),
            base(),
        ),
        row(
            "config-matches-nothing",
            "warning",
            base().set(SET, &format!("{identifier}/resource"), "ConfigMap"),
            base().set(SET, &format!("{identifier}/name"), "w*"),
        ),
        row(
            "invalid-manifests",
            "error",
            data("x".repeat(512_000).into()),
            data("x".repeat(500_000).into()),
        ),
        row(
            "invalid-manifests",
            "error",
            base().set(SET, &format!("{MANIFESTS}/0/metadata/name"), Value::Null),
            base(),
        ),
        row(
            "placement-recreated",
            "warning",
            recreated(one(&[Succeeded]).build()),
            recreated(base()),
        ),
        row(
            "duplicate-works",
            "error",
            one(&[Succeeded]).build().and(second_work()),
            one(&[Succeeded]),
        ),
        row(
            "ownerless-works",
            "warning",
            base().and(second_work().set("ManifestWork", owner, "shop.gone")),
            base().and(second_work()),
        ),
        row(
            "decisions-stale",
            "error",
            with_undecided_cluster(LONG_AGO),
            with_undecided_cluster(JUST_NOW),
        ),
        row(
            "hub-disagrees",
            "note",
            with_undecided_cluster(JUST_NOW),
            Hub::new(3, &[Succeeded; 3]),
        ),
        row(
            "apply-order",
            "warning",
            Input(
                vec![order::hub(), order::relabelling(&order::hub())],
                "diff",
            ),
            Input(
                vec![
                    order::hub(),
                    order::relabelling(&order::hub()).without("Placement"),
                ],
                "diff",
            ),
        ),
        row(
            "regrouping-deletes",
            "warning",
            Input(
                vec![first_decision_only, consumers::regrouping("lyon")],
                "diff",
            ),
            Input(
                vec![consumers::hub(), consumers::regrouping("lyon")],
                "diff",
            ),
        ),
        row(
            "regrouping-deploys",
            "note",
            Input(
                vec![
                    consumers::reading_group("canary"),
                    consumers::regrouping("oslo"),
                ],
                "diff",
            ),
            Input(
                vec![
                    consumers::reading_group("other"),
                    consumers::regrouping("oslo"),
                ],
                "diff",
            ),
        ),
        row(
            "generator-finds-nothing",
            "warning",
            Input(
                vec![
                    consumers::reading_group("canary"),
                    consumers::renamed_group(),
                ],
                "diff",
            ),
            Input(
                vec![
                    consumers::reading_group("other"),
                    consumers::renamed_group(),
                ],
                "diff",
            ),
        ),
        row(
            "scheduling-not-disabled",
            "warning",
            Input(vec![recovering()], "check"),
            Input(
                vec![recovering().set("Placement", unscheduled, "true")],
                "check",
            ),
        ),
        row("dotted-name", "warning", named("web.v2"), named("web-v2")),
        row(
            "name-collision",
            "error",
            on("--ocm-version 1.2", namesake()),
            namesake(),
        ),
        row(
            "hub-behind",
            "warning",
            one(&[Succeeded]).long_ago(),
            one(&[Succeeded]),
        ),
    ]
}
