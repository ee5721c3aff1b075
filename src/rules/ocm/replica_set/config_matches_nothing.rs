use super::namespace_missing::supplies_namespace;
use crate::k8s::FieldPath;
use crate::projects::ocm::api::manifest;
use crate::projects::ocm::api::manifest::{Identifier, Manifest};
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Patch, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("config-matches-nothing"),
    cause: "A `manifestConfigs` identifier or an orphaning rule names no manifest. Only a note if the orphaning rule resembles no manifest",
    fix: "Use the lower-case plural resource, and the manifest's group, namespace and name",
};

/// Configs and orphaning rules that point at no manifest.
pub fn findings(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    let (template, issues) = (&rollout.set.template, &rollout.set.spec.issues);
    let finding = |Stray { id, path, effect }| {
        let title = manifest::title(&id.resource, &id.namespace, &id.name);
        let message = format!("{path} ({title}) matches no manifest, so {effect}.");
        let path = FieldPath::from(Template::PATH).join(path);
        // A misspelt key is another finding's to rename.
        let is_clean = !issues.iter().any(|it| it.path.is_within(&path));
        let meant = surely_meant(template, &id).filter(|_| is_clean);
        let edits = meant
            .into_iter()
            .flat_map(|meant| corrections(&id, meant, &path));
        // What was orphaned and then dropped, as `data-loss` advises, leaves such a rule behind.
        let is_leftover =
            path.has_key("orphaningRules") && template.manifests().all(|it| likeness(&id, it) == 0);
        let finding = match is_leftover {
            true => RULE.note(
                message,
                "If its object was removed from the template, remove the rule.",
            ),
            false => RULE.warning(message, suggestion(template, &id)),
        };
        finding
            .edits(edits)
            .particular_to(&id)
            .at(&rollout.set.object, &path)
    };
    strays(template).into_iter().map(finding).collect()
}

/// An identifier that points at no manifest.
struct Stray {
    id: Identifier,
    /// The path is relative to the template.
    path: FieldPath,
    effect: &'static str,
}

fn strays(template: &Template) -> Vec<Stray> {
    let mut found = Vec::new();
    let mut add = |id, path, effect| found.push(Stray { id, path, effect });
    for (index, (id, _)) in template.configs().enumerate() {
        // `namespace-missing` tells of a manifest that lacks the namespace.
        if !template
            .manifests()
            .any(|it| id.matches(it) || supplies_namespace(&id, it))
        {
            let path = FieldPath::from("manifestConfigs").index(index);
            add(id, path.key("resourceIdentifier"), "its rules do nothing");
        }
    }
    for (index, id) in template.orphaning_rules().enumerate() {
        if !template
            .manifests()
            .any(|it| id.names(it) || supplies_namespace(&id, it))
        {
            let rules = FieldPath::from("deleteOption.selectivelyOrphans.orphaningRules");
            add(id, rules.index(index), "it orphans nothing");
        }
    }
    found
}

/// Whether each entry of `manifestConfigs` already means what it is going to mean.
pub fn are_configs_settled(rollout: &LoadedReplicaSet<'_>) -> bool {
    *rollout
        .are_configs_settled
        .get_or_init(|| has_no_doubtful_config(rollout))
}

fn has_no_doubtful_config(rollout: &LoadedReplicaSet<'_>) -> bool {
    let (template, issues) = (&rollout.set.template, &rollout.set.spec.issues);
    let is_in_configs = |path: &FieldPath| {
        path.is_within(&Template::PATH.into())
            && !path.has_key("workload")
            && !path.has_key("deleteOption")
    };
    !issues.iter().any(|it| is_in_configs(&it.path))
        && !template.manifests().any(Manifest::lacks_namespace)
        && strays(template)
            .iter()
            .all(|it| surely_meant(template, &it.id).is_none())
}

/// The only manifest of that name whose resource is spelt nearly so. A name or a namespace that
/// differs may be meant, as when an object has been renamed.
fn surely_meant<'t>(template: &'t Template, id: &Identifier) -> Option<Manifest<'t>> {
    let fits = |manifest: &Manifest<'_>| {
        let (kind, resource) = (manifest.kind().to_lowercase(), manifest.resource());
        let own_namespace = id.namespace.is_empty() || manifest.namespace().is_empty();
        let corrected = Identifier {
            name: id.name.clone(),
            namespace: if own_namespace {
                manifest.namespace().into()
            } else {
                id.namespace.clone()
            },
            ..Identifier::of(*manifest)
        };
        words::closest(
            &id.resource.to_lowercase(),
            [kind.as_str(), resource.as_str()],
        )
        .is_some()
            && corrected.matches(*manifest)
            && !manifest.lacks_namespace()
            && (manifest.scope().is_some()
                || id.resource.to_lowercase() == kind
                || id.resource == resource)
    };
    let mut fitting = template
        .manifests()
        .filter(|it| it.name() == id.name)
        .filter(fits);
    fitting
        .next()
        .filter(|_| fitting.next().is_none() && !id.name.contains('*'))
}

fn corrections(id: &Identifier, meant: Manifest<'_>, path: &FieldPath) -> Vec<Patch> {
    let right = Identifier::of(meant);
    let pairs = id.fields().into_iter().zip(right.fields());
    let wrong = pairs.filter(|((_, old), (_, new))| old != new && !old.contains('*'));
    let correct = |(_, (key, value)): (_, (&str, &str))| match value {
        "" => Patch::remove(path.key(key)),
        value => Patch::add(path.key(key), value),
    };
    wrong.map(correct).collect()
}

fn likeness(id: &Identifier, manifest: Manifest<'_>) -> u8 {
    let is_of_kind = (id.resource.to_lowercase()).starts_with(&manifest.kind().to_lowercase());
    2 * u8::from(is_of_kind) + u8::from(manifest.name() == id.name)
}

fn suggestion(template: &Template, id: &Identifier) -> String {
    let likeness = |manifest: &Manifest<'_>| likeness(id, *manifest);
    let alike = template
        .manifests()
        .filter(|it| likeness(it) > 0 && !it.lacks_namespace());
    match alike.max_by_key(likeness) {
        Some(manifest) => format!(
            "For {}, write group: {:?}, resource: {}, namespace: {:?}, name: {}.",
            manifest.title(),
            manifest.group(),
            manifest.resource(),
            manifest.namespace(),
            manifest.name()
        ),
        None => {
            "Name a manifest by its group, lower-case plural resource, namespace and name.".into()
        }
    }
}
