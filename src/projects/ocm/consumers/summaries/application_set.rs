//! What is kept of an ApplicationSet: what names its Applications and says where they go.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::parameters;
use crate::k8s::secret::fingerprint;
use crate::projects::ocm::api::summary::{digest_without, picked, pruned, text};
use crate::projects::ocm::api::template::list;

/// Argo CD deletes an Application's resources only if it has this.
pub const RESOURCES_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

const PULLING_CLUSTER: &str = "apps.open-cluster-management.io/ocm-managed-cluster";

pub fn of(whole: &Value) -> Value {
    let spec = pruned(whole["spec"].clone());
    let (patch, own) = (text(&spec["templatePatch"]), template(&spec["template"]));
    // A list keeps the values that these read, since any other can be a credential.
    let mut needed = parameters::names_in(&own.to_string());
    note_needs(&spec["generators"], &mut needed);
    let overrides = format!("{patch}{}", spec["generators"]);
    let mut finalizers = list(&whole["metadata"]["finalizers"]);
    let may_move = patch.contains("destination") || patch.contains("\n  name:");
    json!({
        "generators": generators(&spec["generators"], &needed),
        "syncPolicy": spec["syncPolicy"],
        "goTemplate": spec["goTemplate"],
        "template": own,
        "templatePatch": overrides.contains(RESOURCES_FINALIZER).then_some(RESOURCES_FINALIZER),
        "movingPatch": may_move.then(|| fingerprint(&patch.into())),
        "reads": parameters::names_in(&format!("{}{overrides}", spec["template"])),
        "outlivesApplications": finalizers.any(|it| it == RESOURCES_FINALIZER),
        "digest": digest_without(&picked(&spec, &["templatePatch", "goTemplateOptions"]), &[]),
    })
}

/// The settings of a source that decide which objects it yields, or under which names.
const NAMING: [&str; 8] = [
    "/directory/include",
    "/directory/exclude",
    "/helm/releaseName",
    "/kustomize/components",
    "/kustomize/namePrefix",
    "/kustomize/nameSuffix",
    "/kustomize/namespace",
    "/plugin/name",
];

fn template(whole: &Value) -> Value {
    let (metadata, spec) = (&whole["metadata"], &whole["spec"]);
    let source = |it: &Value| {
        let mut kept = picked(it, &["repoURL", "path", "chart", "targetRevision"]);
        kept["recurse"] = it["directory"]["recurse"].clone();
        let naming = Vec::from_iter(
            NAMING
                .iter()
                .filter_map(|field| Some(json!([field, it.pointer(field)?]))),
        );
        kept["naming"] = json!((!naming.is_empty()).then(|| fingerprint(&naming.into())));
        kept
    };
    let sources = spec.get("sources").map(|it| Vec::from_iter(list(it)));
    let sources = sources.unwrap_or_else(|| Vec::from_iter(spec.get("source")));
    let automated = &spec["syncPolicy"]["automated"];
    pruned(json!({
        "metadata": picked(metadata, &["name", "finalizers"]),
        "pullingCluster": metadata["annotations"][PULLING_CLUSTER],
        "destination": spec["destination"],
        "sources": Vec::from_iter(sources.into_iter().map(source)),
        "isAutomated": automated.is_object(),
        "prunes": automated["prune"],
        "digest": digest_without(whole, &[]),
    }))
}

fn note_needs(generators: &Value, needed: &mut BTreeSet<String>) {
    for generator in list(generators) {
        let selector = &generator["selector"];
        let labels = selector["matchLabels"].as_object().into_iter().flatten();
        needed.extend(labels.map(|(key, _)| key.clone()));
        needed.extend(list(&selector["matchExpressions"]).map(|it| text(&it["key"]).into()));
        for (kind, settings) in generator.as_object().into_iter().flatten() {
            needed.extend(list(&settings["mergeKeys"]).map(|it| text(it).into()));
            note_needs(&settings["generators"], needed);
            if !["matrix", "merge"].contains(&kind.as_str()) {
                needed.extend(parameters::names_in(&settings.to_string()));
            }
        }
    }
}

fn generators(all: &Value, needed: &BTreeSet<String>) -> Value {
    let one = |generator: &Value| {
        let fields = generator.as_object().into_iter().flatten();
        let kept = fields.map(|(kind, whole)| (kind.clone(), settings(kind, whole, needed)));
        Value::Object(kept.collect())
    };
    list(all).map(one).collect()
}

fn settings(kind: &str, whole: &Value, needed: &BTreeSet<String>) -> Value {
    let mut kept = match kind {
        "selector" => return whole.clone(),
        "clusterDecisionResource" => picked(whole, &["configMapRef", "name", "labelSelector"]),
        "clusters" if whole.get("flatList").is_none() => picked(whole, &["selector"]),
        "git" => picked(
            whole,
            &[
                "repoURL",
                "revision",
                "directories",
                "files",
                "pathParamPrefix",
            ],
        ),
        "list" if whole.get("elementsYaml").is_none() => {
            json!({"elements": Vec::from_iter(list(&whole["elements"]).map(|it| values(it, needed)))})
        }
        "matrix" | "merge" => json!({
            "generators": generators(&whole["generators"], needed),
            "mergeKeys": whole["mergeKeys"],
        }),
        _ => {
            json!({"unmodelled": true, "digest": digest_without(whole, &["requeueAfterSeconds", "template", "values"])})
        }
    };
    if let Some(own) = whole.get("values") {
        kept["values"] = values(&json!({"values": own}), needed);
    }
    if let Some(own) = whole.get("template") {
        kept["template"] = template(own);
    }
    kept
}

/// The needed parameters, and one digest of the others.
fn values(element: &Value, needed: &BTreeSet<String>) -> Value {
    let all = parameters::flattened(element).into_iter();
    let (mut kept, rest): (BTreeMap<_, _>, BTreeMap<_, _>) =
        all.partition(|(name, _)| parameters::is_among(name, needed));
    if !rest.is_empty() {
        kept.insert(parameters::REST.into(), fingerprint(&json!(rest)));
    }
    json!(kept)
}
