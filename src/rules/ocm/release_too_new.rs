use crate::projects::ocm::api::edition;
use crate::projects::ocm::hub::Hub;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code::RELEASE_TOO_NEW,
    cause: "The hub runs a newer OCM version than any that mwrs models",
    fix: "Upgrade mwrs",
};

pub fn findings(hub: &Hub<'_>) -> impl Iterator<Item = Finding> {
    edition::too_new(hub.cx.store).map(|operator| {
        let message = format!(
            "The hub is newer than any version modelled: {}. It is modelled as OCM {}, and may act differently.",
            operator.says, hub.release
        );
        let fix = "Upgrade mwrs. Until then, read OCM's release notes for changes to rollouts.";
        RULE.warning(message, fix).at(operator.object, "")
    })
}
