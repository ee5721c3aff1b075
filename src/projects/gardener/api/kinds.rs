//! The machine-controller-manager's kinds and labels.

use serde_json::Value;

use super::defaults::as_stored;
use crate::k8s::{Kind, Role};
use crate::projects::nodes::NODE;

const GROUP: &str = "machine.sapcloud.io";
const VERSIONS: &[&str] = &["v1alpha1"];

pub const SELECTED: &str = "node.machine.sapcloud.io/selected-for-update";
pub const RESULT: &str = "node.machine.sapcloud.io/update-result";
pub const FAILED_REASON: &str = "node.machine.sapcloud.io/update-failed-reason";
pub const SCALE_UP_DISABLED: &str = "node.machine.sapcloud.io/scale-up-disabled";
pub const PRESERVE: &str = "node.machine.sapcloud.io/preserve";
pub const DESIRED_REPLICAS: &str = "deployment.kubernetes.io/desired-replicas";
pub const TRIGGER_DELETION: &str = "node.machine.sapcloud.io/trigger-deletion-by-mcm";
pub const MARKED: &str = "machine.sapcloud.io/marked-for-deletion-time";
pub const SCALED: &str = "machine.sapcloud.io/last-deployment-replica-change-by-scaler-time";
pub const PRIORITY: &str = "machinepriority.machine.sapcloud.io";

pub const DEPLOYMENT: Kind = Kind {
    role: Role::Rollout,
    aliases: &["mcd"],
    defaults: as_stored,
    ..Kind::new(GROUP, VERSIONS, "MachineDeployment", "machinedeployments")
};
pub const SET: Kind = Kind {
    defaults: as_stored,
    ..Kind::new(GROUP, VERSIONS, "MachineSet", "machinesets")
};
pub const MACHINE: Kind = Kind {
    slim: slim_machine,
    ..Kind::new(GROUP, VERSIONS, "Machine", "machines")
};

pub const ALL: &[&Kind] = &[&DEPLOYMENT, &SET, &MACHINE, &NODE];

fn slim_machine(machine: &mut Value) {
    if let Some(Value::Array(conditions)) = machine.pointer_mut("/status/conditions") {
        // Without Nodes these tell how far the update is, and what may be wrong.
        conditions.retain(|condition| match condition["type"].as_str() {
            Some("InPlaceUpdate") => true,
            Some("Ready") => condition["status"] != "True",
            _ => condition["status"] != "False",
        });
    }
}
