//! Evictions, each judged once against the disruption budget.

use std::sync::Arc;

use serde::Deserialize;

use super::binding::State;
use super::engine::Engine;
use super::kinds::{BUDGET, CLUSTER_PLACEMENT, EVICTION};
use super::placement::{Pick, scale};
use super::vocabulary::Code;
use crate::k8s::{IntOrString, Object, OnlyConditions, Store, View};
use crate::problem::Problem;
use crate::report::{Action, Finding, Verb};
use crate::words;

pub struct Eviction {
    object: Arc<Object>,
    placement: String,
    cluster: String,
    progress: Progress,
}

enum Progress {
    Pending,
    /// With the controller's message.
    Refused(String),
    Finished,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    placement_name: String,
    cluster_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Budget {
    max_unavailable: Option<IntOrString>,
    min_available: Option<IntOrString>,
}

enum Verdict {
    Invalid(&'static str),
    Refused(String),
    /// With the binding to delete, unless it is going already.
    Allowed(Option<usize>, String),
}

/// The oldest first.
pub fn read(store: &Store) -> Result<Vec<Eviction>, Problem> {
    let mut evictions = Vec::new();
    for object in store.all(&EVICTION) {
        let View::<Spec, OnlyConditions> {
            metadata,
            spec,
            status,
        } = object.decode()?;
        let is_invalid = status
            .conditions
            .get("Valid")
            .is_some_and(|c| c.is_false() && c.observed_generation == metadata.generation);
        let progress = match status.conditions.get("Executed") {
            Some(executed) if executed.is_false() => Progress::Refused(executed.message.clone()),
            None if !is_invalid => Progress::Pending,
            _ => Progress::Finished,
        };
        let eviction = Eviction {
            object: object.clone(),
            placement: spec.placement_name,
            cluster: spec.cluster_name,
            progress,
        };
        evictions.push((
            metadata.creation_timestamp.unwrap_or(jiff::Timestamp::MAX),
            eviction,
        ));
    }
    evictions.sort_by_key(|(created, _)| *created);
    Ok(evictions
        .into_iter()
        .map(|(_, eviction)| eviction)
        .collect())
}

/// Pending evictions whose placement does not exist.
pub fn orphans(store: &Store, evictions: &[Eviction]) -> Vec<Finding> {
    let is_orphan = |e: &&Eviction| {
        matches!(e.progress, Progress::Pending)
            && store.get(&CLUSTER_PLACEMENT, "", &e.placement).is_none()
    };
    let orphans = evictions
        .iter()
        .filter(is_orphan)
        .filter(|_| store.is_loaded(&CLUSTER_PLACEMENT));
    orphans
        .map(|eviction| {
            eviction.finding(
                &Verdict::Invalid("there is no such ClusterResourcePlacement"),
                "",
            )
        })
        .collect()
}

/// Carries out the placement's pending evictions, one at a time.
pub fn execute(
    store: &Store,
    evictions: &[Eviction],
    engine: &mut Engine<'_>,
) -> Result<(Vec<Action>, Vec<Finding>), Problem> {
    let placement = &engine.placement.object;
    let (mut actions, mut findings) = (Vec::new(), Vec::new());
    for eviction in evictions
        .iter()
        .filter(|eviction| !placement.kind.namespaced && eviction.placement == placement.name)
    {
        let verdict = match &eviction.progress {
            Progress::Pending => judge(store, &eviction.cluster, engine)?,
            Progress::Refused(message)
                if engine
                    .bindings
                    .iter()
                    .any(|b| b.cluster == eviction.cluster && b.deleted.is_none()) =>
            {
                Verdict::Refused(format!(
                    "the hub has already said: {}",
                    message.trim_end_matches('.')
                ))
            }
            Progress::Refused(_) | Progress::Finished => continue,
        };
        let mut follows = String::new();
        if let Verdict::Allowed(Some(index), _) = verdict {
            let anyway = unblocked(engine);
            engine.delete(index);
            actions.push(
                Action::new(Verb::Delete, &eviction.cluster)
                    .because(format!("eviction {}", eviction.object.name)),
            );
            follows = consequences(&anyway, &unblocked(engine), &eviction.cluster);
        }
        findings.push(eviction.finding(&verdict, &follows));
    }
    Ok((actions, findings))
}

fn consequences(without: &[Action], with: &[Action], cluster: &str) -> String {
    let only_in = |own: &[Action], other: &[Action]| {
        let own = own.iter().filter(|action| !other.contains(action));
        let named = own.filter_map(|action| {
            Some((
                action.action,
                action.target.as_ref().filter(|name| *name != cluster)?,
            ))
        });
        words::few(
            &named
                .map(|(verb, name)| format!("{verb} {name}"))
                .collect::<Vec<_>>(),
        )
    };
    let (gained, lost) = (only_in(with, without), only_in(without, with));
    let gained = if gained.is_empty() {
        " It unblocks nothing.".into()
    } else {
        format!(" Once its binding is gone, this follows: {gained}.")
    };
    if lost.is_empty() {
        gained
    } else {
        format!("{gained} It holds back: {lost}.")
    }
}

/// All that the rollout does before any cluster reports, if deletions go through.
fn unblocked(engine: &Engine<'_>) -> Vec<Action> {
    let mut engine = engine.clone();
    [engine.settle(), engine.after_removal()].concat()
}

fn judge(store: &Store, cluster: &str, engine: &Engine<'_>) -> Result<Verdict, Problem> {
    let policy = &engine.placement.policy;
    let mut own = engine
        .bindings
        .iter()
        .enumerate()
        .filter(|(_, binding)| binding.cluster == cluster);
    let (index, binding) = match (own.next(), own.next()) {
        _ if engine.placement.meta.is_deleting() => {
            return Ok(Verdict::Invalid("the placement is being deleted"));
        }
        _ if policy.placement_type == Pick::Fixed => {
            return Ok(Verdict::Invalid("the placement is PickFixed"));
        }
        (None, _) => return Ok(Verdict::Invalid("the cluster has no binding")),
        (Some(_), Some(_)) => return Ok(Verdict::Invalid("the cluster has several bindings")),
        (Some(only), None) => only,
    };
    let allowed = |why: &str| Verdict::Allowed(Some(index), why.into());
    let budget = store
        .get(&BUDGET, "", &engine.placement.object.name)
        .map(|budget| budget.decode_spec::<Budget>())
        .transpose()?;
    Ok(match budget {
        _ if binding.deleted.is_some() => {
            Verdict::Allowed(None, "its binding is already being deleted".into())
        }
        _ if binding.state != State::Bound
            && !(binding.state == State::Unscheduled && binding.was_bound) =>
        {
            Verdict::Refused("nothing has been placed there yet".into())
        }
        _ if binding.is_broken() || binding.is_diff_only() => {
            allowed("its binding is not serving, so no budget is consulted")
        }
        None if store.is_listed(&BUDGET) => allowed("the placement has no disruption budget"),
        None => allowed("the input holds no disruption budget for the placement"),
        Some(
            Budget {
                max_unavailable: Some(_),
                ..
            }
            | Budget {
                min_available: Some(IntOrString::String(_)),
                ..
            },
        ) if policy.placement_type == Pick::All => Verdict::Refused(
            "the budget of a PickAll placement must have an integer minAvailable, and nothing else"
                .into(),
        ),
        Some(budget) => {
            let wanted = i64::from(policy.number_of_clusters);
            let total = engine.bindings.len() as i64;
            let available = engine
                .bindings
                .iter()
                .filter(|binding| binding.conditions.is_true("Available"))
                .count() as i64;
            let (room, rule) = match (&budget.max_unavailable, &budget.min_available) {
                (Some(most), _) => (
                    scale(most, wanted) - (total - available),
                    format!("maxUnavailable {most}"),
                ),
                (None, Some(least)) => (
                    available - scale(least, wanted),
                    format!("minAvailable {least}"),
                ),
                (None, None) => (0, "no limit set, which allows nothing".into()),
            };
            let why = format!(
                "{available} of {total} bindings are available, and the disruption budget has {rule}"
            );
            if room > 0 {
                allowed(&why)
            } else {
                Verdict::Refused(why)
            }
        }
    })
}

impl Eviction {
    fn finding(&self, verdict: &Verdict, follows: &str) -> Finding {
        let subject = format!(
            "Eviction {} of {} from {}",
            self.object.name, self.cluster, self.placement
        );
        let finding = match verdict {
            Verdict::Invalid(why) => Finding::warning(
                Code::EvictionInvalid,
                format!("{subject} is invalid: {why}."),
                "Correct it, as a new eviction.",
            ),
            Verdict::Refused(why) => Finding::warning(
                Code::EvictionRefused,
                format!("{subject} is refused: {why}."),
                "Relax the budget or wait for room, then create a new eviction: a refused one is never retried.",
            ),
            Verdict::Allowed(_, why) => Finding::note(
                Code::EvictionAllowed,
                format!("{subject} is allowed: {why}.{follows}"),
                "Taint the cluster first, or the scheduler may choose it again.",
            ),
        };
        finding.targets([&self.cluster]).at(&self.object, "")
    }
}
