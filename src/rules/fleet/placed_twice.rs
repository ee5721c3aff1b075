use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("placed-twice"),
    cause: "A merge makes two placements select one object for one cluster, and the member refuses the second",
    fix: "Select it in one placement. `selectionScope: NamespaceOnly` leaves a namespace's contents out",
};

pub fn finding(loaded: &LoadedPlacement<'_>) -> Option<Finding> {
    let rival = loaded.rival.as_ref()?;
    let message = format!(
        "{} also places {} on {}. A member refuses what another placement has placed, so whichever comes second fails there.",
        rival.placement,
        rival.shared,
        words::few(&rival.clusters)
    );
    let fix = "Select each object in one placement, or give the two placements different clusters.";
    Some(
        RULE.error(message, fix)
            .particular_to(&rival.placement)
            .at(&loaded.placement.object, "spec.resourceSelectors"),
    )
}
