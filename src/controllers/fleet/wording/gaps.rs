//! What the input does not tell of a placement, in words.

use crate::controllers::fleet::kinds;
use crate::controllers::fleet::rollout::{Gap, LoadedPlacement};
use crate::controllers::fleet::scheduler::Unpredictable;
use crate::controllers::wording::not_loaded;
use crate::report::Finding;
use crate::words;

const PLAN_LATER: &str = "Run `mwrs plan` once the hub has the change.";

pub fn finding(loaded: &LoadedPlacement<'_>, gap: &Gap) -> Finding {
    let (store, object) = (loaded.cx.store, &loaded.placement.object);
    let (message, fix, field) = match gap {
        Gap::Bindings(kind) => return not_loaded(store, kind, "its clusters are not known"),
        Gap::Snapshots(kind) => {
            return not_loaded(store, kind, "it is not known which clusters are outdated");
        }
        Gap::Members => {
            return not_loaded(store, &kinds::MEMBER, "it is not known which overrides apply");
        }
        Gap::OverrideSnapshots => {
            let kind = &kinds::CLUSTER_OVERRIDE_SNAPSHOT;
            return not_loaded(store, kind, "it is not known whose overrides the edit changes");
        }
        Gap::BindingsOf(clusters) => (
            format!("Its status lists {}, but the input holds no binding for that.", words::few(clusters)),
            format!(
                "Add them all: kubectl get {} -l {}={} -o yaml",
                kinds::children(object.kind).0.resource(),
                kinds::PARENT,
                object.name
            ),
            "status",
        ),
        Gap::Scheduler(why) => {
            let (why, fix) = match why {
                Unpredictable::PropertySelector => ("a propertySelector rests on figures that move", PLAN_LATER),
                Unpredictable::PropertySorter => ("a propertySorter rests on figures that move", PLAN_LATER),
                Unpredictable::SpreadConstraints => ("topologySpreadConstraints are not modelled", PLAN_LATER),
                Unpredictable::NoMembers => (
                    "the hub's MemberClusters are not among the input",
                    "Add them (kubectl get memberclusters -o yaml), or read the live cluster.",
                ),
                Unpredictable::NoMemberStatus => (
                    "no MemberCluster in the input has a status",
                    "Take a new snapshot or dump, or read the live cluster.",
                ),
            };
            (format!("The scheduler picks anew, and its choice is not known: {why}."), fix.into(), "spec.policy")
        }
        Gap::Content(titles) => (
            format!("The input does not show what its snapshot has of {}, so it is not known whether the manifests change anything.", words::few(titles)),
            "Take a new snapshot or dump, with every part of the resource snapshot. --previous also tells.".into(),
            "spec.resourceSelectors",
        ),
        Gap::Namespace(titles) => (
            format!("It selects {}, and a manifest of that name names no namespace.", words::few(titles)),
            "Name the namespace with -n.".into(),
            "spec.resourceSelectors",
        ),
        Gap::NoUpdateRun => {
            let kind = kinds::run_of(object.kind);
            match store.is_listed(kind) {
                true => (
                    "Its strategy is External and no staged update run names it, so it is not known what its clusters should have.".into(),
                    format!("Create a {} for it.", kind.name),
                    "spec.strategy.type",
                ),
                false => (
                    "Its strategy is External, and the input holds no staged update run for it.".into(),
                    format!("Add them (kubectl get {} -o yaml), or read the live cluster.", kind.resource()),
                    "spec.strategy.type",
                ),
            }
        }
        Gap::RunGoesOn => (
            "Its staged update run is under way, and the waves of a run are not predicted.".into(),
            "Follow it with `mwrs wait`.".into(),
            "spec.strategy.type",
        ),
        Gap::SchedulingDue => (
            "The scheduler has yet to answer its present spec, so its bindings may still change.".into(),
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
