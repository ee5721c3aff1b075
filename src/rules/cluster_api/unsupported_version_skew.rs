use crate::projects::cluster_api::engine::Skew;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("unsupported-version-skew"),
    cause: "A worker is newer than the desired version, or over three minor versions behind",
    fix: "Bring it back into range",
};

pub fn finding(skew: &Skew) -> Finding {
    let message = words::capitalise(&describe(skew)) + ".";
    let fix = "Bring the worker back within the supported version skew by hand.";
    RULE.error(message, fix).particular_to(skew)
}

pub fn describe(skew: &Skew) -> String {
    match skew {
        Skew::Ahead { worker, target } => format!("a worker is at {worker}, newer than {target}"),
        Skew::FarBehind { worker, plane } => format!(
            "a worker is at {worker}, more than three minor versions behind the control plane at {plane}"
        ),
    }
}
