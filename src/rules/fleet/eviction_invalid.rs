use super::evictions::on_eviction;
use crate::projects::fleet::api::kinds;
use crate::projects::fleet::engine::{Invalid, Ruling};
use crate::projects::fleet::eviction::StoredEviction;
use crate::projects::fleet::load::FleetLoader;
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("eviction-invalid"),
    cause: "There is no such placement or binding, or the placement is PickFixed",
    fix: "Create a correct one",
};

pub fn finding(loaded: &LoadedPlacement<'_>, ruling: &Ruling, why: Invalid) -> Option<Finding> {
    let (binding_kind, _) = kinds::children(loaded.placement.object.kind);
    let shows_bindings = loaded.cx.store.is_listed(binding_kind)
        || loaded.bindings.iter().any(|it| !it.is_predicted);
    let why = match why {
        Invalid::PlacementDeleting => "the placement is being deleted",
        Invalid::PickFixed => "the placement is PickFixed",
        Invalid::NoBinding if !shows_bindings => return None,
        Invalid::NoBinding => "the cluster has no binding",
        Invalid::SeveralBindings => "the cluster has several bindings",
    };
    Some(invalid(&loaded.evictions[ruling.eviction.id], why))
}

/// The findings on pending evictions whose placement does not exist.
pub fn without_placement(loader: &FleetLoader<'_>) -> Vec<Finding> {
    let (store, kind) = (loader.cx.store, &kinds::CLUSTER_PLACEMENT);
    let is_orphan = |eviction: &&StoredEviction<'_>| {
        !eviction.is_finished
            && eviction.refusal.is_none()
            && store.is_loaded(kind)
            && store.get(kind, "", &eviction.placement).is_none()
    };
    let orphans = loader.evictions.all().iter().filter(is_orphan);
    let why = "there is no such ClusterResourcePlacement";
    orphans.map(|eviction| invalid(eviction, why)).collect()
}

fn invalid(eviction: &StoredEviction<'_>, why: &str) -> Finding {
    let fix = "Create a new, corrected eviction.";
    let verdict = format!("invalid: {why}.");
    on_eviction(eviction, &verdict, |message| RULE.warning(message, fix))
}
