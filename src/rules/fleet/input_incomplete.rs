//! What the input does not tell of a placement.

use crate::controller::wording::not_loaded;
use crate::projects::fleet::api::kinds;
use crate::projects::fleet::loaded::{Gap, LoadedPlacement};
use crate::projects::fleet::scheduler::Unpredictable;
use crate::report::Finding;
use crate::words;

const PLAN_LATER: &str = "Run `mwrs plan` once the hub has the change.";

pub fn finding(loaded: &LoadedPlacement<'_>, gap: &Gap) -> Finding {
    let (store, object) = (loaded.cx.store, &loaded.placement.object);
    let (message, fix, field) = match gap {
        Gap::Bindings(kind) => return not_loaded(store, kind, "the placement's clusters are not known"),
        Gap::Snapshots(kind) => {
            return not_loaded(store, kind, "it is not known which clusters are outdated");
        }
        Gap::Stages(kind) => return not_loaded(store, kind, "the stages of the new update run are not known"),
        Gap::Members => {
            return not_loaded(store, &kinds::MEMBER, "it is not known which overrides apply");
        }
        Gap::OverrideSnapshots => {
            let kind = &kinds::CLUSTER_OVERRIDE_SNAPSHOT;
            return not_loaded(store, kind, "it is not known which clusters' overrides the edit changes");
        }
        Gap::BindingsOf(clusters) => (
            format!("The placement's status lists {}, but the input contains no matching binding.", words::few(clusters)),
            format!(
                "Add them all: `kubectl get {} -l {}={} -o yaml`",
                kinds::children(object.kind).0.resource(),
                kinds::PARENT,
                object.name
            ),
            "status",
        ),
        Gap::Scheduler(why) => {
            let (why, fix) = match why {
                Unpredictable::PropertySelector => ("a propertySelector depends on values that keep changing", PLAN_LATER),
                Unpredictable::PropertySorter => ("a propertySorter depends on values that keep changing", PLAN_LATER),
                Unpredictable::SpreadConstraints => ("topologySpreadConstraints are not modelled", PLAN_LATER),
                Unpredictable::NoMembers => (
                    "the hub's MemberClusters are not in the input",
                    "Add them (`kubectl get memberclusters -o yaml`), or read the live cluster.",
                ),
                Unpredictable::NoMemberStatus => (
                    "no MemberCluster in the input has a status",
                    "Take a new snapshot or dump, or read the live cluster.",
                ),
            };
            (format!("The scheduler picks clusters again, and its choice is not known: {why}."), fix.into(), "spec.policy")
        }
        Gap::Content(titles) => (
            format!("The input does not show the content of {} in the placement's resource snapshot, so it is not known whether the manifests change anything.", words::few(titles)),
            "Take a new snapshot or dump, with every part of the resource snapshot. Or pass the earlier manifests with --previous.".into(),
            "spec.resourceSelectors",
        ),
        Gap::Namespace(titles) => (
            format!("The placement selects {}, and a manifest with that name has no namespace.", words::few(titles)),
            "Set the namespace with -n.".into(),
            "spec.resourceSelectors",
        ),
        Gap::NoUpdateRun => {
            let kind = kinds::run_of(object.kind);
            match store.is_listed(kind) {
                true => (
                    "The placement's strategy is External and no staged update run names it, so it is not known what its clusters should have.".into(),
                    format!("Create a {} for it.", kind.name),
                    "spec.strategy.type",
                ),
                false => (
                    "The placement's strategy is External, and the input contains no staged update run for it.".into(),
                    format!("Add them (`kubectl get {} -o yaml`), or read the live cluster.", kind.resource()),
                    "spec.strategy.type",
                ),
            }
        }
        Gap::RunInProgress => (
            "The placement's staged update run is in progress, and waves are predicted only for a run that a merge starts.".into(),
            "Follow it with `mwrs wait`.".into(),
            "spec.strategy.type",
        ),
        Gap::SchedulingDue => (
            "The scheduler has not yet processed the placement's current spec, so its bindings may still change.".into(),
            "Run this again in a minute.".into(),
            "spec.policy",
        ),
        Gap::SnapshotDue => (
            "The hub is about to make a resource snapshot whose content is not in the input, so its waves are not known.".into(),
            "Run this again in a minute.".into(),
            "spec.resourceSelectors",
        ),
    };
    Finding::incomplete(message, fix).at(object, field)
}
