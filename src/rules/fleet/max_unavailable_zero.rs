use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("max-unavailable-zero"),
    cause: "`maxUnavailable` is 0, and surge does not help an in-place update",
    fix: "Set it to 1 or more",
};

pub fn finding(loaded: &LoadedPlacement<'_>, about: &[Target]) -> Finding {
    let written = loaded.engine.bindings.setup.max_unavailable.to_string();
    let message = format!(
        "maxUnavailable evaluates to 0 (it is {written}), so no cluster may be taken down. Surge does not help an in-place update."
    );
    RULE.warning(message, "Set maxUnavailable to 1 or more.")
        .about(about)
        .particular_to(written)
}
