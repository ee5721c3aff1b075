//! The kinds that take their clusters from a Placement, and the few fields that are kept of each.

use serde_json::{Value, json};

use super::hub_templates;
use crate::k8s::{Kind, Role, each, retain};

const POLICY_GROUP: &str = "policy.open-cluster-management.io";
const APPS_GROUP: &str = "apps.open-cluster-management.io";

/// On the copy of a Policy in a cluster's namespace.
pub const ROOT_POLICY: &str = "policy.open-cluster-management.io/root-policy";

/// Argo CD deletes an Application's resources only if it has this.
pub const RESOURCES_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

const fn consumer(
    (group, versions): (&'static str, &'static [&'static str]),
    name: &'static str,
    plural: &'static str,
    slim: fn(&mut Value),
) -> Kind {
    Kind {
        role: Role::Consumer,
        slim,
        ..Kind::new(group, versions, name, plural)
    }
}

pub const PLACEMENT_BINDING: Kind = consumer(
    (POLICY_GROUP, &["v1"]),
    "PlacementBinding",
    "placementbindings",
    |binding| {
        keep(
            binding,
            &["placementRef", "subjects", "subFilter", "bindingOverrides"],
            &[],
        )
    },
);
pub const POLICY: Kind = consumer((POLICY_GROUP, &["v1"]), "Policy", "policies", slim_policy);
pub const POLICY_SET: Kind = consumer(
    (POLICY_GROUP, &["v1beta1"]),
    "PolicySet",
    "policysets",
    |set| keep(set, &[], &["policies", "exclusions"]),
);
pub const APPLICATION_SET: Kind = consumer(
    ("argoproj.io", &["v1alpha1"]),
    "ApplicationSet",
    "applicationsets",
    slim_application_set,
);
pub const GITOPS_CLUSTER: Kind = consumer(
    (APPS_GROUP, &["v1beta1"]),
    "GitOpsCluster",
    "gitopsclusters",
    |cluster| {
        keep(cluster, &[], &["placementRef", "argoServer", "gitopsAddon"]);
        retain(cluster, "/spec/gitopsAddon", &["enabled"]);
    },
);
pub const SUBSCRIPTION: Kind = consumer(
    (APPS_GROUP, &["v1"]),
    "Subscription",
    "subscriptions",
    |subscription| {
        keep(subscription, &[], &["placement"]);
        retain(subscription, "/spec/placement", &["placementRef", "local"]);
    },
);
pub const RECOVERY_CONTROL: Kind = consumer(
    ("ramendr.openshift.io", &["v1alpha1"]),
    "DRPlacementControl",
    "drplacementcontrols",
    |control| keep(control, &[], &["placementRef"]),
);

/// It picks clusters by itself, so it is read only to see whether a cluster's edit may matter.
pub const PLACEMENT_RULE: Kind = consumer(
    (APPS_GROUP, &["v1"]),
    "PlacementRule",
    "placementrules",
    |rule| keep(rule, &[], &["clusterSelector"]),
);

/// It is read only to see which Secret and ConfigMap it names.
pub const CHANNEL: Kind = consumer((APPS_GROUP, &["v1"]), "Channel", "channels", |channel| {
    keep(channel, &[], &["configMapRef", "secretRef"])
});

pub const ALL: [&Kind; 7] = [
    &PLACEMENT_BINDING,
    &POLICY,
    &POLICY_SET,
    &APPLICATION_SET,
    &GITOPS_CLUSTER,
    &SUBSCRIPTION,
    &RECOVERY_CONTROL,
];

/// Keeps what names the object, and the given keys of its top level and of its spec.
fn keep(object: &mut Value, top: &[&str], spec: &[&str]) {
    retain(
        object,
        "",
        &[&["apiVersion", "kind", "metadata", "spec"], top].concat(),
    );
    retain(
        object,
        "/metadata",
        &["name", "namespace", "creationTimestamp", "labels"],
    );
    retain(object, "/metadata/labels", &[ROOT_POLICY]);
    retain(object, "/spec", spec);
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|key, value| key != "spec" || value.is_object());
    }
}

/// A template's body can hold Secrets, so each is built anew from the three things that matter.
fn slim_policy(policy: &mut Value) {
    let reads = hub_templates::reads(&policy["spec"]);
    keep(
        policy,
        &[],
        &[
            "disabled",
            "remediationAction",
            "policy-templates",
            hub_templates::READS,
        ],
    );
    let templates = each(policy, "/spec/policy-templates").map(|template| {
        let (definition, spec) = (
            &template["objectDefinition"],
            &template["objectDefinition"]["spec"],
        );
        json!({"objectDefinition": {
            "apiVersion": definition["apiVersion"].as_str(),
            "kind": definition["kind"].as_str(),
            "spec": {
                "remediationAction": spec["remediationAction"].as_str(),
                "pruneObjectBehavior": spec["pruneObjectBehavior"].as_str(),
            },
        }})
    });
    let templates: Value = templates.collect();
    if let Some(all) = policy.pointer_mut("/spec/policy-templates") {
        *all = templates;
    }
    if let (false, Some(Value::Object(spec))) = (reads.is_empty(), policy.get_mut("spec")) {
        spec.insert(hub_templates::READS.into(), reads.into());
    }
}

fn slim_application_set(set: &mut Value) {
    let overrides = [&set["spec"]["templatePatch"], &set["spec"]["generators"]];
    let adds_finalizer = (overrides.iter()).any(|it| it.to_string().contains(RESOURCES_FINALIZER));
    keep(set, &[], &["generators", "syncPolicy", "template"]);
    if let Some(template) = set.pointer_mut("/spec/template") {
        *template = json!({"metadata": {"finalizers": template["metadata"]["finalizers"]}});
    }
    if let Some(spec) = set.get_mut("spec") {
        slim_generators(spec);
        if adds_finalizer {
            spec["templatePatch"] = RESOURCES_FINALIZER.into();
        }
    }
}

/// Other generators can hold credentials and long lists. Only their place is kept.
fn slim_generators(parent: &mut Value) {
    let slim = |generator: &mut Value| {
        retain(
            generator,
            "",
            &[
                "clusterDecisionResource",
                "clusters",
                "matrix",
                "merge",
                "selector",
            ],
        );
        retain(generator, "/clusters", &["selector"]);
        let source = [
            "configMapRef",
            "name",
            "labelSelector",
            "values",
            "template",
        ];
        retain(generator, "/clusterDecisionResource", &source);
        // That there are any is all that matters.
        for own in [
            "/clusterDecisionResource/values",
            "/clusterDecisionResource/template",
        ] {
            generator
                .pointer_mut(own)
                .into_iter()
                .for_each(|it| *it = json!({}));
        }
        for pointer in ["/matrix", "/merge"] {
            retain(generator, pointer, &["generators"]);
            generator.pointer_mut(pointer).map(slim_generators);
        }
        Some(generator.take())
            .filter(Value::is_object)
            .unwrap_or(json!({}))
    };
    let generators: Value = each(parent, "/generators").map(slim).collect();
    if let Some(all) = parent.get_mut("generators") {
        *all = generators;
    }
}
