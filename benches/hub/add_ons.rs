//! Generates add-ons in mid-rollout: the first third of the clusters have the new template.

use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};

use crate::fleet::{self, Fleet, conditions, object};

const GROUP: &str = "addon.open-cluster-management.io";

struct Release {
    name: String,
    spec: Value,
    hash: String,
}

impl Release {
    fn new(add_on: &str, version: &str) -> Self {
        let spec = json!({"addonName": add_on, "agentSpec": fleet::template(add_on, version)});
        Self {
            name: format!("{add_on}-{version}"),
            hash: format!("{:x}", Sha256::digest(json!({"spec": spec}).to_string())),
            spec,
        }
    }

    fn template(&self) -> Value {
        let rest = json!({"spec": self.spec});
        object(
            format!("{GROUP}/v1alpha1"),
            "AddOnTemplate",
            None,
            &self.name,
            json!({}),
            rest,
        )
    }

    /// The ManagedClusterAddOn and its work.
    fn installed(&self, add_on: &str, version: &str, cluster: &str) -> [Value; 2] {
        let config = json!({"name": self.name, "specHash": self.hash});
        let reference = json!({"group": GROUP, "resource": "addontemplates", "desiredConfig": config, "lastAppliedConfig": config, "lastObservedGeneration": 1});
        let mut conditions = conditions(&[
            ("Progressing", "False"),
            ("Configured", "True"),
            ("RegistrationApplied", "True"),
            ("ManifestApplied", "True"),
            ("Available", "True"),
        ]);
        conditions[0]["reason"] = "Completed".into();
        let rest = json!({"spec": {}, "status": {"conditions": conditions, "configReferences": [reference]}});
        let managed = object(
            format!("{GROUP}/v1beta1"),
            "ManagedClusterAddOn",
            Some(cluster),
            add_on,
            json!({}),
            rest,
        );
        let mut work = fleet::work(add_on, cluster, version);
        let hashes = json!({format!("addontemplates.{GROUP}//{}", self.name): self.hash});
        work["metadata"]["labels"] = json!({"open-cluster-management.io/addon-name": add_on});
        work["metadata"]["annotations"] =
            json!({"open-cluster-management.io/config-spec-hash": hashes.to_string()});
        [managed, work]
    }
}

/// Each of the fleet's rollouts is an add-on.
pub fn objects(fleet: Fleet) -> impl Iterator<Item = Value> {
    let add_ons = (0..fleet.rollouts).flat_map(move |number| {
        let name = format!("agent{number}");
        let releases = ["1.0", "2.0"].map(|version| (version, Release::new(&name, version)));
        let strategy = json!({"type": "Progressive", "progressive": {"maxConcurrency": fleet.concurrency}});
        let spec = json!({
            "defaultConfigs": [{"group": GROUP, "resource": "addontemplates", "name": releases[1].1.name}],
            "installStrategy": {"type": "Placements", "placements": [{"namespace": "shop", "name": "fleet", "rolloutStrategy": strategy}]},
        });
        let management = object(format!("{GROUP}/v1beta1"), "ClusterManagementAddOn", None, &name, json!({}), json!({"spec": spec}));
        let shared = [management, releases[0].1.template(), releases[1].1.template()];
        let installed = (0..fleet.clusters).flat_map(move |index| {
            let (version, release) = &releases[usize::from(index < fleet.clusters / 3)];
            release.installed(&name, version, &fleet::cluster_name(index))
        });
        shared.into_iter().chain(installed)
    });
    let hub = Fleet {
        rollouts: 0,
        ..fleet
    };
    hub.objects().chain(add_ons)
}
