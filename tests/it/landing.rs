//! What the gates make of what lands on a cluster.

use serde_json::json;

use crate::support::templates::{Template, workload};

#[test]
fn claims_that_an_ignored_field_deletes_fail_the_prunes_gate() {
    let release = |condition: &str| {
        let spec = json!({
            "replicas": 3,
            "volumeClaimTemplates": [{"metadata": {"name": "data"}}],
            "persistentVolumeClaimRetentionPolicy": {"whenScaled": "Delete"},
        });
        let ignored = json!([{"condition": condition, "jsonPaths": [".spec.replicas"]}]);
        let strategy =
            json!({"type": "ServerSideApply", "serverSideApply": {"ignoreFields": ignored}});
        let config = json!({"updateStrategy": strategy});
        let old = || {
            Template::sound()
                .with_configured(workload("StatefulSet", "db", spec.clone()), config.clone())
        };
        let new = old().set(
            "workload/manifests/1/spec/template/spec/containers/0/image",
            "app:2",
        );
        old().diff(&new, "--fail-on prunes")
    };
    let lost = release("OnSpokePresent");
    assert_eq!(lost.code, Some(1));
    assert!(lost.stdout.contains("loses spec.replicas"));
    assert!(!lost.stdout.contains("deletes none"));
    let kept = release("OnSpokeChange");
    assert_eq!(kept.code, Some(0));
    assert!(kept.stdout.contains("deletes none"));
}
