use crate::projects::cluster_api::api::hooks::{Hook, HookStatus};
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("hook-blocks"),
    cause: "A lifecycle hook blocks, from `BeforeClusterCreate` to `AfterClusterUpgrade`",
    fix: "Remove the annotation, or resolve what the extension reports",
};

pub fn finding(status: &HookStatus, hook: Hook, about: &[Target]) -> Finding {
    let annotation = status
        .annotation()
        .filter(|_| hook == Hook::BeforeClusterUpgrade);
    let fix = annotation.map_or(
        "Resolve what the extension reports. The controller calls it again automatically.".into(),
        |key| format!("Remove the annotation {key}."),
    );
    let message = match about {
        [] => {
            format!(
                "The hook {hook} blocks, so the upgrade does not end and no other upgrade can begin."
            )
        }
        _ if hook == Hook::BeforeClusterCreate => {
            format!("The hook {hook} blocks, so nothing is created.")
        }
        _ => format!("The hook {hook} blocks {}.", Target::few(about)),
    };
    RULE.warning(message, fix)
        .targets(about.iter().map(|row| &row.name))
        .evidence(status.said_by(hook).map(str::to_owned))
}
