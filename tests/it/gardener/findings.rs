//! The rows of its codes.

use super::pool::{self, JUST_NOW, LONG_AGO, Machines as _};
use crate::agreement::condition;
use crate::findings::{Input, Row, row};
use crate::support::{Objects, edit};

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
    let with_one_selected = |pool: Objects| {
        let change = edit(&pool, pool::DEPLOYMENT, pool::CLASS, "v2");
        Input(
            vec![pool.set("Node/n0", pool::SELECTED, "true"), change],
            "diff",
        )
    };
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
            pool::due(3, 0, 1)
                .phase(0, "Unknown", LONG_AGO)
                .not_ready(0)
                .set("Machine", "spec/disableHealthTimeout", true),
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
        row(
            "machine-creation-fails",
            "error",
            pool::refused(),
            pool::settled(3, 0, 1),
        ),
        row(
            "updated-node-unhealthy",
            "error",
            pool::rejoining(LONG_AGO),
            pool::rejoining(JUST_NOW),
        ),
        row(
            "machine-preserved",
            "error",
            pool::preserved("2026-09-15T12:00:00Z"),
            pool::preserved(LONG_AGO),
        ),
        row("set-frozen", "error", pool::frozen(3), pool::frozen(2)),
        row("set-thawing", "note", pool::frozen(2), pool::frozen(3)),
        row(
            "manual-selection-unlimited",
            "note",
            with_one_selected(pool::settled(3, 0, 1).manual()),
            with_one_selected(pool::settled(3, 0, 1)),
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
