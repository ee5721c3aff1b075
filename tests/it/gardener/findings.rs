//! The rows of its codes.

use crate::agreement::condition;
use crate::findings::{Input, Row, row};
use crate::support::Objects;

pub fn gardener_rows() -> Vec<Row> {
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
    let complete = || Objects::case("gardener/rollout-complete");
    let rolling = complete()
        .only("MachineDeployment")
        .set("MachineDeployment", "metadata/name", "rolling")
        .set("MachineDeployment", "spec/strategy/type", "RollingUpdate");
    let failure = condition("ReplicaFailure", "True", "FailedCreate");
    vec![
        row("not-judged", "warning", complete().and(rolling), complete()),
        row(
            "hub-reports-failure",
            "error",
            complete().set("MachineDeployment", "status/conditions", failure),
            complete(),
        ),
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
