use super::applying::Editable;
use super::applying::to_server_side_apply;
use crate::projects::ocm::work::{CSI_PROFILE, Shipped};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("update-strategy-fails"),
    cause: "The `Update` strategy cannot apply a PersistentVolumeClaim once it is bound, nor a CSIDriver for ephemeral volumes",
    fix: "`mwrs fix` sets `ServerSideApply`",
};

const FIX: &str = "Set its updateStrategy to ServerSideApply with force, under manifestConfigs.";

pub fn claim(editable: Editable<'_>, shipped: &Shipped<'_>) -> Finding {
    let message = format!(
        "{} has the Update strategy. Once it is bound, the work agent sends it back without its volumeName, which Kubernetes refuses. Every apply then fails, within minutes and even if nothing has changed.",
        shipped.manifest.title()
    );
    RULE.warning(message, FIX)
        .edits(to_server_side_apply(editable, shipped))
}

pub fn driver(editable: Editable<'_>, shipped: &Shipped<'_>) -> Finding {
    let message = format!(
        "{} has the Update strategy, under which the work agent refuses a driver for Ephemeral volumes that lacks the label {CSI_PROFILE}.",
        shipped.manifest.title()
    );
    RULE.error(message, FIX)
        .edits(to_server_side_apply(editable, shipped))
}
