use crate::engine::TargetId;
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("overrides-unresolved"),
    cause: "A part of the snapshot, or a MemberCluster, is missing",
    fix: "Restore it",
};

pub fn missing_parts(loaded: &LoadedPlacement<'_>, found: usize) -> Finding {
    let name = (loaded.release.snapshot.as_ref()).map_or("", |it| &it.object.name);
    let parts = words::count(found, "part");
    let why = format!("snapshot {name} has {parts}, which is not the number that it declares");
    finding(loaded, &why).particular_to((name, found))
}

pub fn missing_member(loaded: &LoadedPlacement<'_>, cluster: TargetId) -> Finding {
    let name = &loaded.clusters[cluster];
    finding(loaded, &format!("there is no MemberCluster {name}")).particular_to(name)
}

fn finding(loaded: &LoadedPlacement<'_>, why: &str) -> Finding {
    let message = format!("The overrides cannot be resolved, which stops every reconcile: {why}.");
    RULE.error(message, "Restore the missing object.")
        .at(&loaded.placement.object, "")
}
