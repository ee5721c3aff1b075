use super::evictions::{by_budget, on_eviction};
use crate::engine::{TargetId, Verb};
use crate::projects::fleet::api::kinds;
use crate::projects::fleet::engine::{Allowed, Consequences, Ruling};
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("eviction-allowed"),
    cause: "A note on why the eviction is allowed, and on its effects",
    fix: "Taint the cluster, so that it is not picked again",
};

pub fn finding(loaded: &LoadedPlacement<'_>, ruling: &Ruling, why: Allowed) -> Finding {
    let why = match why {
        Allowed::AlreadyDeleting => "its binding is already being deleted".into(),
        Allowed::NotServing => {
            "its binding is not serving, so the disruption budget is not checked".into()
        }
        Allowed::NoBudget if loaded.cx.store.is_listed(&kinds::BUDGET) => {
            "the placement has no disruption budget".into()
        }
        Allowed::NoBudget => "the input contains no disruption budget for the placement".into(),
        Allowed::WithinBudget(availability) => by_budget(loaded, availability),
    };
    let follows = ruling.follows.as_ref().map(|it| consequences(loaded, it));
    let verdict = format!("allowed: {why}.{}", follows.unwrap_or_default());
    let fix = "Taint the cluster first, or the scheduler may choose it again.";
    let eviction = &loaded.evictions[ruling.eviction.id];
    on_eviction(eviction, &verdict, |message| RULE.note(message, fix))
}

fn consequences(
    loaded: &LoadedPlacement<'_>,
    Consequences { gained, lost }: &Consequences,
) -> String {
    let few = |writes: &[(Verb, TargetId)]| {
        let writes = writes
            .iter()
            .map(|(verb, cluster)| format!("{verb} {}", loaded.clusters[*cluster]));
        words::few(&writes.collect::<Vec<_>>())
    };
    let mut text = match gained.as_slice() {
        [] if !loaded.gaps.is_empty() => String::new(),
        [] => " The eviction unblocks nothing.".into(),
        gained => format!(
            " Once its binding is gone, these actions follow: {}.",
            few(gained)
        ),
    };
    if !lost.is_empty() {
        text += &format!(" It delays these actions: {}.", few(lost));
    }
    text
}
