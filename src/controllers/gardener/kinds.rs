//! The machine-controller-manager's kinds and labels.

use serde_json::Value;

use crate::controllers::nodes::NODE;
use crate::k8s::{Kind, Role};

const GROUP: &str = "machine.sapcloud.io";
const VERSIONS: &[&str] = &["v1alpha1"];

pub const SELECTED: &str = "node.machine.sapcloud.io/selected-for-update";
pub const RESULT: &str = "node.machine.sapcloud.io/update-result";
pub const FAILED_REASON: &str = "node.machine.sapcloud.io/update-failed-reason";
pub const SCALE_UP_DISABLED: &str = "node.machine.sapcloud.io/scale-up-disabled";
pub const PRESERVE: &str = "node.machine.sapcloud.io/preserve";
pub const DESIRED_REPLICAS: &str = "deployment.kubernetes.io/desired-replicas";
pub const PRIORITY: &str = "machinepriority.machine.sapcloud.io";

pub const DEPLOYMENT: Kind = Kind {
    role: Role::Rollout,
    aliases: &["mcd"],
    ..Kind::new(GROUP, VERSIONS, "MachineDeployment", "machinedeployments")
};
pub const SET: Kind = Kind::new(GROUP, VERSIONS, "MachineSet", "machinesets");
pub const MACHINE: Kind = Kind {
    slim: slim_machine,
    ..Kind::new(GROUP, VERSIONS, "Machine", "machines")
};

pub const ALL: &[&Kind] = &[&DEPLOYMENT, &SET, &MACHINE, &NODE];

fn slim_machine(machine: &mut Value) {
    if let Some(Value::Array(conditions)) = machine.pointer_mut("/status/conditions") {
        conditions.retain(|condition| condition["type"] == "InPlaceUpdate");
    }
}
