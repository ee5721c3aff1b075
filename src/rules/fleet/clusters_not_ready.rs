use super::grammar::agree;
use crate::controller::observation::quote;
use crate::engine::TargetId;
use crate::projects::fleet::engine::Budget;
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::projects::fleet::update_run::UpdateRun;
use crate::report::{Code, Finding, Rule, Target};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("clusters-not-ready"),
    cause: "Updated clusters are not ready, and use up `maxUnavailable` or block a staged update run",
    fix: "Correct the resources, or raise `maxUnavailable`",
};

pub fn budget_spent(
    loaded: &LoadedPlacement<'_>,
    clusters: &[TargetId],
    max_unavailable: i64,
    about: &[Target],
) -> Finding {
    let names = loaded.names(clusters);
    let message = format!(
        "{} {} not ready, which uses up maxUnavailable ({max_unavailable}), so no other cluster is updated.",
        words::few(&names),
        agree(names.len(), "is", "are")
    );
    let fix = "Correct the resources: a broken binding gets the new snapshot without counting against maxUnavailable.";
    let cost = "The same resources then reach more clusters.";
    RULE.warning(message, fix)
        .about(about)
        .targets(names)
        .way_out("Raise maxUnavailable.", cost)
}

pub fn no_room(loaded: &LoadedPlacement<'_>, budget: &Budget, unready: &[TargetId]) -> Finding {
    let (up, wanted) = (budget.up, budget.wanted);
    let (max_unavailable, max_surge) = (budget.max_unavailable, budget.max_surge);
    let message = format!(
        "Only {up} of {wanted} clusters are ready, which leaves no room under maxUnavailable ({max_unavailable}) or maxSurge ({max_surge})."
    );
    let fix = "Raise one of the two. Or evict a cluster that is not ready, which removes the resources there.";
    RULE.error(message, fix)
        .targets(loaded.names(unready))
        .particular_to((up, wanted, max_unavailable, max_surge))
}

pub fn after_update(about: &[Target]) -> Finding {
    let message = format!(
        "{} {} the newest resources, but {} not ready. Fleet has no deadline, so that does not end by itself.",
        Target::few(about),
        agree(about.len(), "has", "have"),
        agree(about.len(), "is", "are")
    );
    let fix = "Correct the resources, or fix the cluster.";
    RULE.warning(message, fix).about(about)
}

pub fn in_update_run(run: &UpdateRun<'_>) -> Finding {
    let message = format!(
        "{} is blocked{} by a cluster that has taken more than 5m: {}",
        run.object.title(),
        run.in_stage(),
        run.condition.as_ref().map(quote).unwrap_or_default()
    );
    let fix = "Look at that cluster's binding. The run continues once it is available.";
    RULE.warning(message, fix)
        .since(run.held_since())
        .at(run.object, "status.conditions")
}
