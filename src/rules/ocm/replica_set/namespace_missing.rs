use std::collections::BTreeSet;

use crate::projects::ocm::api::manifest::{Identifier, Manifest};
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::Subject;
use crate::report::{Code, Finding, Patch, Rule};

pub const RULE: Rule = Rule {
    code: Code("namespace-missing"),
    cause: "A manifest of a namespaced kind has no namespace, so it cannot be applied",
    fix: "Set it",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let lacking = rollout.subjects().filter(|(_, it)| it.lacks_namespace());
    lacking
        .map(|(subject, manifest)| finding(rollout, subject, manifest))
        .collect()
}

fn finding(rollout: &LoadedReplicaSet<'_>, subject: &Subject, manifest: Manifest<'_>) -> Finding {
    let identifiers = rollout
        .set
        .template
        .configs()
        .map(|(identifier, _)| identifier);
    let named: BTreeSet<String> = identifiers
        .filter(|it| {
            supplies_namespace(it, manifest)
                && !it.namespace.is_empty()
                && !it.namespace.contains('*')
        })
        .map(|it| it.namespace)
        .collect();
    let path = Template::manifest_path(subject.index).key("metadata");
    let only = named.first().filter(|_| named.len() == 1);
    let finding = RULE.error(
        format!(
            "{} has no namespace. The work agent does not set one, so it cannot apply it.",
            subject.title
        ),
        match only {
            Some(name) => {
                format!("Set its metadata.namespace to {name}, which its identifier names.")
            }
            None => "Set its metadata.namespace, and the same in any identifier that points at it."
                .into(),
        },
    );
    let edit = only.map(|name| Patch::add(path.key("namespace"), name.as_str()));
    finding
        .edits(edit)
        .identified_by(&subject.title)
        .at(&rollout.set.object, path)
}

/// Whether the identifier would match if the manifest had its namespace.
pub fn supplies_namespace(identifier: &Identifier, manifest: Manifest<'_>) -> bool {
    let without = || Identifier {
        namespace: String::new(),
        ..identifier.clone()
    };
    manifest.lacks_namespace() && without().matches(manifest)
}
