//! The shape of a KubeFleet hub.

use serde_json::json;

use super::{Hub, object};

const FLEET: &str = "kubernetes-fleet.io";

/// Placements on 10 members, of which 4 have the newest snapshot. The change lets more be down.
pub fn placements(hub: &mut Hub, size: usize) {
    let api = format!("placement.{FLEET}/v1beta1");
    let parent = format!("{FLEET}/parent-CRP");
    let apply = json!({
        "type": "ClientSideApply", "comparisonOption": "PartialComparison", "whenToApply": "Always", "whenToTakeOver": "Always",
    });
    for app in (0..size).map(|index| format!("app{index}")) {
        let spec = |max_unavailable: usize| {
            json!({
                "resourceSelectors": [{"group": "", "version": "v1", "kind": "Namespace", "name": app}],
                "policy": {"placementType": "PickN", "numberOfClusters": 10},
                "strategy": {"rollingUpdate": {"maxUnavailable": max_unavailable}},
            })
        };
        hub.add_changing(
            object(&api, "ClusterResourcePlacement", &app),
            spec(3),
            spec(5),
        );
        let [older, newest] = [0, 1].map(|index| format!("{app}-{index}-snapshot"));
        let labels = json!({
            &parent: app, format!("{FLEET}/is-latest-snapshot"): "true", format!("{FLEET}/resource-index"): "1",
        });
        let annotations = json!({
            format!("{FLEET}/resource-hash"): "5f1c", format!("{FLEET}/number-of-resource-snapshots"): "1",
        });
        let snapshot = object(&api, "ClusterResourceSnapshot", &newest)
            .labels(labels)
            .metadata("annotations", annotations);
        hub.add(snapshot.spec(json!({"selectedResources": [object("v1", "Namespace", &app).0]})));
        for member in 0..10 {
            let snapshot = if member < 4 { &newest } else { &older };
            let spec = json!({
                "state": "Bound", "targetCluster": format!("m{member}"), "resourceSnapshotName": snapshot, "applyStrategy": apply,
            });
            let binding = object(&api, "ClusterResourceBinding", &format!("{app}-m{member}"));
            let binding = binding.labels(json!({&parent: app})).spec(spec);
            hub.add(binding.true_conditions(&["Applied", "Available"]));
        }
    }
}
