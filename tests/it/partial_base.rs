//! Whatever is missing from the base of a merge that deletes, `--fail-on deletes` does not pass.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::hub::SET;
use crate::support::{Folder, Hub, Objects, Run, Work, edit, items, mwrs, text};

#[derive(Clone)]
struct Merge {
    base: Objects,
    new: Objects,
    previous: Objects,
}

/// The base would fill pages.
impl std::fmt::Debug for Merge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} after {}", self.new.list(), self.previous.list())
    }
}

impl Merge {
    fn of(base: &Objects, new: Objects) -> Self {
        Self {
            base: base.clone(),
            new,
            previous: Objects::default(),
        }
    }

    fn removing(base: &Objects, which: &str) -> Self {
        Self {
            previous: base.clone().only(which).manifests(),
            ..Self::of(base, Objects::default())
        }
    }

    fn gate(&self, base: &Objects) -> Run {
        let folder = Folder::new();
        let [base, new, previous] = [("a", base), ("b", &self.new), ("c", &self.previous)]
            .map(|(name, objects)| folder.write(name, objects.json()));
        mwrs(&format!(
            "diff --base {base} -f {new} --previous {previous} --fail-on deletes"
        ))
    }

    /// The objects, and the kinds, without which the gate passes.
    fn blind_spots(&self) -> Vec<String> {
        let whole = self.gate(&self.base).exits(1);
        assert!(whole.stdout.starts_with("Deletes from"), "{}", whole.stdout);
        let title = |object: &Value| {
            let [namespace, name] = ["namespace", "name"].map(|key| text(&object["metadata"][key]));
            format!("{} {namespace}/{name}", text(&object["kind"]))
        };
        let kind = |object: &Value| text(&object["kind"]).to_owned();
        let all = self.base.0.iter();
        let lots: BTreeSet<String> = all.flat_map(|it| [title(it), kind(it)]).collect();
        let passes = |lot: &String| {
            let mut base = self.base.clone();
            base.0.retain(|it| title(it) != *lot && kind(it) != *lot);
            self.gate(&base).code == Some(0)
        };
        lots.into_iter().filter(passes).collect()
    }
}

fn ocm() -> impl Strategy<Value = Merge> {
    let works = select(vec![Work::Succeeded, Work::Progressing, Work::Failed]);
    (prop::collection::vec(works, 2..5), 0..5_u8).prop_map(|(works, way)| {
        let hub = Hub::new(works.len(), &works).build();
        let hub = hub.set(SET, "status/summary/total", works.len());
        let labels = "spec/predicates/0/requiredClusterSelector/labelSelector/matchLabels/env";
        match way {
            0 => Merge::of(&hub, edit(&hub, "Placement", labels, "qa")),
            1 => Merge::of(
                &hub,
                edit(&hub, "ManagedCluster/c1", "metadata/labels/env", "qa"),
            ),
            2 => Merge::of(&hub, edit(&hub, SET, "spec/placementRefs/0/name", "other")),
            3 => Merge::removing(&hub, "ManagedClusterSetBinding"),
            _ => Merge::removing(&hub, SET),
        }
    })
}

fn fleet() -> impl Strategy<Value = Merge> {
    let statuses = ["east", "north", "west"].map(|name| json!({"clusterName": name}));
    let hub = Objects::example("fleet/hub").set(
        "ClusterResourcePlacement",
        "status/placementStatuses",
        json!(statuses),
    );
    let evict = |cluster: &str| {
        let eviction = Objects::example("fleet/evict-west");
        let kind = "ClusterResourcePlacementEviction";
        Merge::of(&hub, eviction.set(kind, "spec/clusterName", cluster))
    };
    let removal = Merge::removing(&hub, "ClusterResourcePlacement");
    select(vec![evict("west"), evict("north"), evict("east"), removal])
}

fn karmada() -> impl Strategy<Value = Merge> {
    let hub = Objects::case("karmada/steady-state");
    let service = hub.clone().only("MultiClusterService").0.remove(0);
    let without = |list: &str, at: usize| {
        let mut clusters = items(&service["spec"][list]).to_vec();
        clusters[at] = json!({"name": "elsewhere"});
        let path = format!("spec/{list}");
        Merge::of(&hub, edit(&hub, "MultiClusterService", &path, clusters))
    };
    select(vec![
        without("providerClusters", 0),
        without("consumerClusters", 0),
        Merge::removing(&hub, "MultiClusterService"),
    ])
}

fn cluster_api() -> impl Strategy<Value = Merge> {
    let hub = Objects::case("cluster-api/up-to-date");
    let path = "spec/topology/workers/machineDeployments";
    let cluster = hub.clone().only("Cluster").0.remove(0);
    let workers = items(cluster.pointer(&format!("/{path}")).unwrap());
    let without = |at: usize| {
        let mut workers = workers.to_vec();
        workers.remove(at);
        Merge::of(&hub, edit(&hub, "Cluster", path, workers))
    };
    let merges = (0..workers.len()).map(without);
    select(Vec::from_iter(
        merges.chain([Merge::removing(&hub, "Cluster")]),
    ))
}

fn gardener() -> impl Strategy<Value = Merge> {
    let hub = Objects::case("gardener/rollout-complete");
    let scale = |to: u8| Merge::of(&hub, edit(&hub, "MachineDeployment", "spec/replicas", to));
    select(vec![
        scale(0),
        scale(1),
        Merge::removing(&hub, "MachineDeployment"),
    ])
}

macro_rules! nothing_passes_in_silence {
    ($($test:ident: $merges:expr,)*) => {
        proptest! {
            #![proptest_config(ProptestConfig {
                cases: 10,
                rng_seed: RngSeed::Fixed(12),
                failure_persistence: None,
                max_shrink_iters: 0,
                ..ProptestConfig::default()
            })]
            $(
                #[test]
                fn $test(merge in $merges.no_shrink()) {
                    assert_eq!(merge.blind_spots(), [""; 0]);
                }
            )*
        }
    };
}

nothing_passes_in_silence! {
    in_ocm: ocm(),
    in_fleet: fleet(),
    in_karmada: karmada(),
    in_cluster_api: cluster_api(),
    in_gardener: gardener(),
}
