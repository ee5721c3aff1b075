//! What the API server and the webhooks refuse in a set or a binding.
//!
//! ManifestWorkReplicaSets and Placements are conformed as they are loaded; see `schema.rs`.

use serde::Deserialize as _;
use serde_json::Value;

use super::kinds;
use crate::controller::admission::{Request, Served};
use crate::controller::{Admission, Context};
use crate::k8s::schema::Change::{Rule, Since};
use crate::k8s::schema::{Consequence, Fault, Issue, Table, Version};
use crate::k8s::{FieldPath, LabelSelector, Object};

static SET: [(&str, Table); 1] = [(
    "v1beta2",
    Table::new(
        include_str!("managedclusterset.v1beta2.txt"),
        &[
            ("managedNamespaces", Since(Version { major: 1, minor: 1 })),
            ("clusterSelector", Rule(usable_selector)),
        ],
    ),
)];
static BINDING: [(&str, Table); 1] = [(
    "v1beta2",
    Table::new(include_str!("managedclustersetbinding.v1beta2.txt"), &[]),
)];

pub fn admit(cx: &Context<'_>, crds: Version, object: &Object) -> Admission {
    let request = |served: &'static Served| Request::new(cx, object, served);
    if *object.kind == kinds::BINDING {
        request(&BINDING).admit(|spec| named_after_set(object, spec))
    } else if *object.kind == kinds::CLUSTER_SET {
        let request = Request {
            release: crds,
            ..request(&SET)
        };
        request.admit(|_| Vec::new())
    } else {
        Admission::default()
    }
}

fn named_after_set(binding: &Object, spec: &Value) -> Vec<Issue> {
    let fault = Fault::broken(
        format!("must be the binding's own name, {}", binding.name),
        "Give metadata.name and spec.clusterSet the name of the set that is to be bound.",
        Consequence::RefusedByWebhook,
    );
    let differs = spec["clusterSet"] != *binding.name;
    Vec::from_iter(differs.then(|| Issue::new("spec.clusterSet", fault)))
}

fn usable_selector(selector: &Value, path: &FieldPath) -> Vec<Issue> {
    let labels = LabelSelector::deserialize(&selector["labelSelector"]).unwrap_or_default();
    let why = labels
        .fault()
        .filter(|_| selector["selectorType"] == "LabelSelector");
    let issue = |why| {
        let fix = "Correct it. An empty selector would select every cluster.";
        let fault = Fault::broken(
            format!("cannot be used: {why}"),
            fix,
            Consequence::EmptiesSet,
        );
        Issue::new(path.key("labelSelector"), fault)
    };
    Vec::from_iter(why.map(issue))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tables_are_sound() {
        crate::controller::admission::assert_sound(&[&super::SET, &super::BINDING]);
    }
}
