//! What the input lacks for a Cluster's plan.

use super::unsupported_version_skew;
use crate::controller::wording::not_loaded;
use crate::projects::cluster_api::api::kinds;
use crate::projects::cluster_api::rollout::{Gap, LoadedCluster};
use crate::report::Finding;
use crate::rules::nodes;
use crate::words;

pub fn finding(loaded: &LoadedCluster<'_>, gap: &Gap<'_>) -> Finding {
    let store = loaded.cx.store;
    let finding = match gap {
        Gap::Workers(kind) => {
            let so = "it is not known which workers exist";
            return not_loaded(store, kind.kind(), so);
        }
        Gap::Machines => {
            let so = "it is not known which workers are upgrading";
            return not_loaded(store, &kinds::MACHINE, so);
        }
        Gap::Nodes { pool } => {
            return nodes::not_loaded(&format!(
                "it is not known whether {} is upgrading",
                pool.title()
            ));
        }
        Gap::Worker { kind, name } => Finding::incomplete(
            format!(
                "The Cluster's topology on the hub lists {name}, but its {} is not in the input.",
                kind.kind().name
            ),
            "Add it, or read the live cluster.",
        ),
        Gap::SomeMachines {
            deployment,
            counted,
            loaded,
        } => Finding::incomplete(
            format!(
                "{} counts {}, but the input contains {loaded}.",
                deployment.title(),
                words::count(*counted as usize, "Machine")
            ),
            "Add them, or read the live cluster.",
        ),
        Gap::Class => not_loaded(
            store,
            &kinds::CLASS,
            "the Cluster's upgrade plan is not known",
        ),
        Gap::ControlPlane { kind, name } => Finding::incomplete(
            format!("The control plane, {kind} {name}, is not in the input."),
            "Add it, or read the live cluster.",
        ),
        Gap::Skew(skew) => Finding::incomplete(
            format!(
                "Nothing is predicted outside the supported version skew: {}.",
                unsupported_version_skew::describe(skew)
            ),
            "Bring the worker back within the supported version skew.",
        ),
        Gap::Etcd => Finding::incomplete(
            "The control plane refuses an even number of replicas unless etcd is external, and the input does not say where etcd runs.",
            "Take a new snapshot, or read the live cluster.",
        ),
        Gap::Unread(what) => Finding::incomplete(
            format!("{what}, so the state of the Cluster's machines is not known."),
            "Look at them with `clusterctl describe cluster`.",
        ),
        Gap::Edit { is_of_class } => {
            let what = match is_of_class {
                true => "The Cluster's ClusterClass is edited",
                false => "The Cluster's class, variables or worker settings are edited",
            };
            Finding::incomplete(
                format!(
                    "{what}. That may change the infrastructure cluster, or a setting whose effect is not predicted."
                ),
                "Review that part of the edit by hand.",
            )
        }
    };
    finding.at(loaded.object, "spec.topology")
}
