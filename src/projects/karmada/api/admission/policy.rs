//! What the API server and the webhook refuse in a propagation policy.

use serde_json::Value;

use crate::controller::admission::{Request, items};
use crate::controller::{Admission, Context};
use crate::k8s::schema::Change::Rule;
use crate::k8s::schema::Consequence::RefusedByWebhook;
use crate::k8s::schema::{Amendment, Fault, Issue, Table, repeats};
use crate::k8s::{FieldPath, Object};

const RULES: &[Amendment] = &[
    ("spec", Rule(preemption)),
    ("placement", Rule(one_affinity)),
    ("clusterAffinities", Rule(distinct_groups)),
    ("spreadConstraints", Rule(spread)),
    ("suspension", Rule(one_suspension)),
];

static POLICY: [(&str, Table); 1] = [(
    "v1alpha1",
    Table::new(include_str!("propagationpolicy.v1alpha1.txt"), RULES),
)];
static CLUSTER_POLICY: [(&str, Table); 1] = [(
    "v1alpha1",
    Table::new(include_str!("clusterpropagationpolicy.v1alpha1.txt"), RULES),
)];

pub fn admit(cx: &Context<'_>, object: &Object) -> Admission {
    let served = if object.kind.namespaced {
        &POLICY
    } else {
        &CLUSTER_POLICY
    };
    Request::new(cx, object, served).admit(|spec| {
        let selectors = items(&spec["resourceSelectors"], "spec.resourceSelectors".into());
        let is_bound = object.kind.namespaced && !object.may_be_anywhere();
        let is_foreign = |it: &Value| {
            it["namespace"]
                .as_str()
                .is_some_and(|it| !["", &object.namespace].contains(&it))
        };
        let foreign = selectors.filter(|(it, _)| is_bound && is_foreign(it));
        let fix = "Leave it out, or use a ClusterPropagationPolicy.";
        foreign
            .map(|(_, path)| {
                broken(
                    path.key("namespace"),
                    "is not the policy's own namespace",
                    fix,
                )
            })
            .collect()
    })
}

fn broken(path: FieldPath, how: &str, fix: &str) -> Issue {
    Issue::new(path, Fault::broken(how, fix, RefusedByWebhook))
}

fn preemption(spec: &Value, path: &FieldPath) -> Vec<Issue> {
    let selectors = items(&spec["resourceSelectors"], path.key("resourceSelectors"));
    let unnamed = selectors.filter(|(it, _)| {
        spec["preemption"] == "Always" && it["name"].as_str().is_none_or(str::is_empty)
    });
    unnamed
        .map(|(_, path)| {
            broken(
                path,
                "has no name, which preemption needs",
                "Name the resource, or set preemption to Never.",
            )
        })
        .collect()
}

fn both(map: &Value, path: &FieldPath, [one, other]: [&str; 2]) -> Vec<Issue> {
    let is_set = |key: &str| !map[key].is_null() && map[key] != false;
    let issue = || {
        broken(
            path.key(other),
            &format!("is set together with {one}"),
            "Keep one of the two.",
        )
    };
    Vec::from_iter((is_set(one) && is_set(other)).then(issue))
}

fn one_affinity(placement: &Value, path: &FieldPath) -> Vec<Issue> {
    both(placement, path, ["clusterAffinity", "clusterAffinities"])
}

fn one_suspension(suspension: &Value, path: &FieldPath) -> Vec<Issue> {
    both(suspension, path, ["dispatching", "dispatchingOnClusters"])
}

fn distinct_groups(groups: &Value, path: &FieldPath) -> Vec<Issue> {
    repeats(
        groups.as_array().map_or(&[], Vec::as_slice),
        &["affinityName"],
        path,
        RefusedByWebhook,
    )
}

fn spread(constraints: &Value, path: &FieldPath) -> Vec<Issue> {
    let all = || items(constraints, path.clone());
    let is_inverted = |it: &Value| {
        it["maxGroups"]
            .as_i64()
            .is_some_and(|most| most > 0 && Some(most) < it["minGroups"].as_i64())
    };
    let inverted = all().filter(|(it, _)| is_inverted(it));
    let mut issues = Vec::from_iter(
        inverted.map(|(_, path)| broken(path.key("maxGroups"), "is below minGroups", "Raise it.")),
    );
    let fields = Vec::from_iter(
        all()
            .filter(|(it, _)| it["spreadByLabel"].is_null())
            .map(|(it, _)| it["spreadByField"].as_str().unwrap_or("cluster")),
    );
    if !fields.is_empty() && !fields.contains(&"cluster") {
        issues.push(broken(
            path.clone(),
            "has no constraint by cluster, which the others need",
            "Add one with `spreadByField: cluster`.",
        ));
    }
    issues
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tables_are_sound() {
        crate::controller::admission::assert_sound(&[&super::POLICY, &super::CLUSTER_POLICY]);
    }
}
