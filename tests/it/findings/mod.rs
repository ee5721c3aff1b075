//! Every finding code, with an input that raises it and a near one that does not.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::Work::{self, *};
use crate::support::hub::{LONG_AGO, MANIFESTS, SET, STRATEGY};
use crate::support::{Folder, Hub, Objects, findings, items, mwrs, read, text};

/// Layers of objects, and flags.
struct Input(Vec<Objects>, &'static str);

impl From<Objects> for Input {
    fn from(objects: Objects) -> Self {
        Self(vec![objects], "--ocm-version 1.3")
    }
}

impl From<Hub> for Input {
    fn from(hub: Hub) -> Self {
        hub.build().into()
    }
}

impl Input {
    fn severities(&self, code: &str) -> Vec<String> {
        let folder = Folder::new();
        let files: String = self
            .0
            .iter()
            .enumerate()
            .map(|(at, layer)| format!(" -f {}", folder.write(&at.to_string(), layer.json())))
            .collect();
        let now = if self.0[0]
            .0
            .iter()
            .any(|object| text(&object["apiVersion"]).contains("fleet.io"))
        {
            "--now 2026-09-01T12:00:00Z"
        } else {
            ""
        };
        let report = mwrs(&format!("plan -o json{files} {} {now}", self.1))
            .exits(0)
            .json();
        let found = findings(&report)
            .into_iter()
            .filter(|finding| finding["code"] == code);
        found
            .inspect(|finding| assert!(finding["message"] != "" && finding["fix"] != ""))
            .map(|finding| text(&finding["severity"]).to_owned())
            .collect()
    }
}

struct Row(&'static str, &'static str, Input, Input);

fn row(
    code: &'static str,
    severity: &'static str,
    raises: impl Into<Input>,
    quiet: impl Into<Input>,
) -> Row {
    Row(code, severity, raises.into(), quiet.into())
}

fn check(rows: &[Row]) {
    for Row(code, severity, raises, quiet) in rows {
        assert_eq!(
            raises.severities(code).first().map(String::as_str),
            Some(*severity),
            "{code}"
        );
        assert_eq!(quiet.severities(code), [""; 0], "{code}");
    }
}

fn staged(works: &[Work], settings: Value) -> Hub {
    Hub::new(4, works).progressive(settings)
}

fn ocm_rows() -> Vec<Row> {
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
    let namesake = || {
        one(&[Succeeded]).build().set(
            "ManifestWork",
            "metadata/labels/work.open-cluster-management.io~manifestworkreplicaset",
            "other.web",
        )
    };
    let soak = |time: &str| {
        staged(
            &[Outdated],
            json!({"maxConcurrency": 1, "minSuccessTime": time}),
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

fn fleet_rows() -> Vec<Row> {
    let case = |name: &str| Objects::case(&format!("fleet/{name}"));
    let (done, placement, binding) = (
        || case("all-up-to-date"),
        "ClusterResourcePlacement",
        "ClusterResourceBinding",
    );
    let surge = || case("eviction-frees-surge-slot").without("ClusterResourcePlacementEviction");
    let to_zero = |hub: Objects| {
        hub.set(placement, "spec/policy", json!({"placementType": "PickN"}))
            .set(binding, "spec/state", "Unscheduled")
    };
    let overrides = || case("override-changes-matching-clusters");
    vec![
        row(
            "clusters-not-ready",
            "error",
            case("failed-update-halts-rollout"),
            case("second-wave-after-first-is-ready"),
        ),
        row(
            "max-unavailable-zero",
            "error",
            case("max-unavailable-zero-is-stuck"),
            case("defaults-round-up"),
        ),
        row(
            "too-few-clusters",
            "error",
            case("pickn-shortfall-is-stuck"),
            done(),
        ),
        row(
            "surge-slots-held",
            "error",
            surge().set("ClusterResourceBinding/north", "status", Value::Null),
            case("move-surges-before-removing"),
        ),
        row(
            "scale-to-zero-stuck",
            "error",
            to_zero(done()).set(binding, "status", Value::Null),
            to_zero(done()),
        ),
        row(
            "deleting-binding-blocks",
            "warning",
            case("deleting-twin-pauses-placement"),
            done(),
        ),
        row(
            "duplicate-bindings",
            "error",
            done().set(binding, "spec/targetCluster", "east"),
            done(),
        ),
        row(
            "waiting-period",
            "note",
            case("untrackable-exactly-at-period"),
            case("untrackable-period-elapsed"),
        ),
        row(
            "no-resource-snapshot",
            "error",
            done().set(
                "ClusterResourceSnapshot",
                "metadata/annotations",
                Value::Null,
            ),
            done(),
        ),
        row(
            "overrides-unresolved",
            "error",
            overrides().without("MemberCluster/north"),
            overrides(),
        ),
        row(
            "overrides-not-loaded",
            "warning",
            overrides().without("ClusterResourceOverrideSnapshot"),
            overrides(),
        ),
        row(
            "apply-strategy-changed",
            "warning",
            case("apply-strategy-change-voids-readiness"),
            done(),
        ),
        row(
            "eviction-allowed",
            "note",
            case("eviction-allowed-by-budget"),
            case("eviction-blocked-by-budget"),
        ),
        row(
            "eviction-refused",
            "warning",
            case("eviction-blocked-by-budget"),
            case("eviction-allowed-by-budget"),
        ),
        row(
            "eviction-invalid",
            "warning",
            case("eviction-invalid-for-pickfixed"),
            case("eviction-allowed-by-budget"),
        ),
    ]
}

fn karmada_rows() -> Vec<Row> {
    let case = |name: &str| Objects::case(&format!("karmada/{name}"));
    let steady = || case("steady-state");
    let owner =
        |uid: &str| json!([{"kind": "Service", "name": "web", "uid": uid, "controller": true}]);
    let uid = steady().only("Service").0[0]["metadata"]["uid"].clone();
    let dispatched = |status: &str| {
        let conditions = json!([{"type": "EndpointSliceDispatched", "status": status}]);
        steady().set("MultiClusterService", "status/conditions", conditions)
    };
    let unseen = || steady().set("MultiClusterService", "status", Value::Null);
    vec![
        row(
            "feature-gate-off",
            "warning",
            unseen().set("MultiClusterService", "metadata/finalizers", Value::Null),
            unseen(),
        ),
        row(
            "endpoints-not-dispatched",
            "warning",
            dispatched("False"),
            dispatched("True"),
        ),
        row(
            "service-missing",
            "error",
            case("service-missing"),
            steady(),
        ),
        row(
            "cluster-not-registered",
            "error",
            case("unknown-cluster-names"),
            steady(),
        ),
        row(
            "cluster-not-ready",
            "error",
            case("provider-not-ready-is-skipped"),
            steady(),
        ),
        row(
            "cluster-unschedulable",
            "error",
            case("tainted-provider-gets-marker-only"),
            steady(),
        ),
        row(
            "no-endpointslice-api",
            "error",
            case("provider-lacks-endpointslice"),
            steady(),
        ),
        row(
            "marker-terminating",
            "error",
            steady().set("Work/7548968995", "metadata/deletionTimestamp", LONG_AGO),
            steady(),
        ),
        row(
            "binding-owned-by-other",
            "error",
            steady().set("ResourceBinding", "metadata/ownerReferences", owner("old")),
            steady().set(
                "ResourceBinding",
                "metadata/ownerReferences",
                owner(text(&uid)),
            ),
        ),
        row(
            "service-apply-failed",
            "error",
            case("mixed-member-reports"),
            steady(),
        ),
        row(
            "deprecated-cluster-fields",
            "warning",
            case("deprecated-fields-are-ignored"),
            case("empty-lists-mean-all-clusters"),
        ),
        row(
            "service-left-running",
            "warning",
            case("deletion-leaves-service-works"),
            steady(),
        ),
        row(
            "not-cross-cluster",
            "note",
            case("load-balancer-type-does-nothing"),
            steady(),
        ),
        row(
            "work-overridden",
            "warning",
            steady().set(
                "Work/b97f76f44",
                "metadata/annotations/policy.karmada.io~applied-overrides",
                "{}",
            ),
            steady(),
        ),
    ]
}

fn cluster_api_rows() -> Vec<Row> {
    let case = |name: &str| Objects::case(&format!("cluster-api/{name}"));
    let (done, first) = (|| case("up-to-date"), || case("control-plane-goes-first"));
    let scaled = |hub: Objects| {
        hub.set(
            "Cluster",
            "spec/topology/workers/machineDeployments/0/replicas",
            9,
        )
    };
    let (extension, pools) = (
        || case("extension-plan-read-from-status"),
        || case("pools-have-their-own-slots"),
    );
    vec![
        row("paused", "error", case("paused"), first()),
        row(
            "upgrade-deferred",
            "error",
            case("hold-sequence-stops-the-rest"),
            case("first-worker-in-list-order"),
        ),
        row(
            "hook-blocks",
            "error",
            case("before-upgrade-annotation-blocks"),
            first(),
        ),
        row(
            "control-plane-stalled",
            "warning",
            case("workers-wait-for-upgrading-control-plane"),
            first(),
        ),
        row(
            "worker-stalled",
            "warning",
            case("old-kubelet-keeps-the-slot"),
            done(),
        ),
        row(
            "worker-stalled",
            "error",
            done().set("Machine", "status/nodeInfo/kubeletVersion", "v1.33.4+k3s1"),
            done(),
        ),
        row("change-held", "warning", scaled(first()), scaled(done())),
        row(
            "no-upgrade-plan",
            "error",
            case("minor-skipped-without-version-list"),
            case("chained-first-step"),
        ),
        row(
            "upgrade-plan-unknown",
            "warning",
            extension().set("Cluster", "status/workers", Value::Null),
            extension(),
        ),
        row(
            "unsupported-version-skew",
            "error",
            done().set("MachineDeployment", "spec/template/spec/version", "v1.29.0"),
            done(),
        ),
        row(
            "class-not-ready",
            "error",
            done().set("ClusterClass", "metadata/generation", 9),
            done(),
        ),
        row(
            "node-missing",
            "error",
            pools().without("Node/mp-1"),
            pools(),
        ),
        row(
            "topology-broken",
            "error",
            done().set("Machine", "spec/version", Value::Null),
            done(),
        ),
    ]
}

fn gardener_rows() -> Vec<Row> {
    let case = |name: &str| Objects::case(&format!("gardener/{name}"));
    let draining = |since: &str| {
        case("draining-machine-uses-the-budget").set(
            "Node/0-11",
            "status/conditions/1/lastTransitionTime",
            since,
        )
    };
    let grown = || case("rollout-complete").set("MachineDeployment", "spec/replicas", 9);
    let going = || case("transfer-then-next-selection");
    vec![
        row(
            "update-failed",
            "error",
            case("failed-update-blocks-and-is-not-replaced"),
            going(),
        ),
        row(
            "machines-unavailable",
            "error",
            Input(
                vec![case("unhealthy-machine-uses-the-budget")],
                "--now 2026-09-14T10:00:00Z",
            ),
            going(),
        ),
        row(
            "drain-stalled",
            "warning",
            draining("2026-09-14T11:00:00Z"),
            draining("2026-09-14T11:59:00Z"),
        ),
        row(
            "manual-selection-needed",
            "error",
            case("manual-selects-nothing"),
            going(),
        ),
        row("paused", "error", case("paused"), going()),
        row(
            "replicas-changed-mid-rollout",
            "error",
            case("replicas-changed-mid-rollout"),
            grown(),
        ),
        row(
            "machine-without-node",
            "warning",
            Input(
                vec![case("new-machine-without-node-halts-the-pass")],
                "--now 2026-09-14T10:00:00Z",
            ),
            case("surge-machine-is-created-first"),
        ),
        row(
            "invalid-strategy",
            "error",
            case("missing-max-surge-is-invalid"),
            case("zero-budget-becomes-one"),
        ),
        row(
            "scale-up-disabled",
            "error",
            grown().set(
                "MachineSet",
                "metadata/labels/node.machine.sapcloud.io~scale-up-disabled",
                "true",
            ),
            grown(),
        ),
    ]
}

#[test]
fn ocm() {
    check(&ocm_rows());
}

#[test]
fn fleet() {
    check(&fleet_rows());
}

#[test]
fn karmada() {
    check(&karmada_rows());
}

#[test]
fn cluster_api() {
    check(&cluster_api_rows());
}

#[test]
fn gardener() {
    check(&gardener_rows());
}

#[test]
fn every_code_has_a_row_here_and_one_in_the_docs() {
    let schema: Value = serde_json::from_str(&read("docs/schema/report.json")).unwrap();
    let codes: BTreeSet<&str> = items(&schema["$defs"]["Code"]["enum"])
        .iter()
        .map(text)
        .collect();
    let tables = [
        ocm_rows(),
        fleet_rows(),
        karmada_rows(),
        cluster_api_rows(),
        gardener_rows(),
    ];
    assert_eq!(
        tables
            .iter()
            .flatten()
            .map(|row| row.0)
            .collect::<BTreeSet<_>>(),
        codes
    );
    let page = read("docs/findings.md");
    assert_eq!(
        page.lines()
            .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
            .collect::<BTreeSet<_>>(),
        codes
    );
}
