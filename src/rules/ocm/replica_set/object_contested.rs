use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::sharing::Clash;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("object-contested"),
    cause: "Another rollout, an add-on or a ManifestWork writes the same object on the same cluster, with other content",
    fix: "Rename one, or let only one write it",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let (engine, set) = (&rollout.engine, &rollout.set);
    let clusters = rollout.names(engine.clusters().filter(|it| engine.selects(*it)));
    let shipments = rollout.inventory.hub.shipments();
    let clashes = shipments.clashes(&set.object, &set.template, &clusters);
    let located = |it: &Clash| finding(it).at(&set.object, Template::manifest_path(it.index));
    clashes.iter().map(located).collect()
}

pub fn finding(clash: &Clash) -> Finding {
    let Clash { title, rival, .. } = clash;
    let clusters = Vec::from_iter(&clash.clusters);
    let message = format!(
        "{rival} also writes {title} on {}, with other content. Each ManifestWork undoes or blocks what the other writes, and both can report Applied.",
        words::few(&clusters)
    );
    let fix = "Give one of the two objects another name, make the manifests the same, or remove it from one template.";
    RULE.warning(message, fix)
        .targets(clusters)
        .identified_by((title, rival))
}
