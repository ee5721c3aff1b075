//! The engine's decisions in words: slots and budgets, what it waits for, one cluster's story.

use super::assess::{Assessment, Row};
use super::engine::{Choice, Halt, Ref};
use super::inventory::Inventory;
use super::kinds;
use super::strategy::Style;
use super::vocabulary::Reason;
use crate::problem::Problem;
use crate::report::{Concern, Fact, Finding, Phase, Rollout, Status, Verb};
use crate::words;

pub fn tell(
    inventory: &Inventory<'_>,
    state: &Assessment<'_>,
    rollout: &mut Rollout,
) -> Result<(), Problem> {
    let troubled = state
        .rows
        .iter()
        .filter(|row| row.reason.term().concern != Concern::Routine);
    for name in troubled
        .take(Finding::MOST_EVIDENCE)
        .map(|row| state.name(row.cluster))
    {
        rollout.fact(format!("Cluster {name}"), availability(inventory, name)?);
    }
    let refs = &state.engine.setup.refs;
    for (index, reference) in refs
        .iter()
        .enumerate()
        .filter(|(_, reference)| reference.strategy.is_staged() && reference.is_known())
    {
        let Some(choice) = state.wave.choice(index) else {
            continue;
        };
        let label = |label: &str| {
            if refs.len() == 1 {
                label.to_owned()
            } else {
                format!("{label} in {}", reference.name)
            }
        };
        rollout.fact(label("Slots"), slots(state, reference, choice));
        rollout.fact(label("Failure budget"), budget(reference, choice));
    }
    if let Some(reason) = rollout
        .hub_status
        .as_ref()
        .and_then(|status| status.conditions.get("PlacementRolledOut"))
    {
        let misleads = reason == "Complete" && !rollout.phase.is_done();
        let text = format!(
            "PlacementRolledOut: {reason}{}",
            if misleads { ", which misleads" } else { "" }
        );
        rollout.fact("The hub will say", text);
    }
    if rollout.actions.is_empty() && rollout.phase != Phase::Unknown {
        let is_blocked = rollout.cause().is_some_and(|cause| cause.since.is_some())
            && rollout.phase == Phase::Progressing;
        let caveat = if is_blocked {
            " That will not be enough to finish it: see the error."
        } else {
            ""
        };
        rollout.waits(waiting_for(state) + caveat, state.wake);
    }
    Ok(())
}

fn availability(inventory: &Inventory<'_>, cluster: &str) -> Result<String, Problem> {
    Ok(match inventory.availability(cluster)? {
        Some(condition) if condition.is_true() => "available".into(),
        Some(condition) => {
            let since = condition
                .last_transition_time
                .map(|time| format!(" since {}", words::moment(time, inventory.cx.now)));
            format!(
                "not available{}. {}",
                since.unwrap_or_default(),
                condition.message
            )
        }
        None if inventory.cx.store.is_loaded(&kinds::CLUSTER) => {
            "availability unknown: no ManagedCluster reports it".into()
        }
        None => format!(
            "availability unknown: ManagedClusters {}",
            inventory.cx.store.why_not_loaded(&kinds::CLUSTER)
        ),
    })
}

fn holders(state: &Assessment<'_>, choice: &Choice) -> String {
    words::few(
        &choice
            .list
            .iter()
            .map(|entry| state.name(entry.cluster))
            .collect::<Vec<_>>(),
    )
}

fn group(reference: &Ref, choice: &Choice) -> String {
    choice
        .group
        .map(|index| format!("group {}", reference.groups[index].key))
        .unwrap_or_default()
}

fn slots(state: &Assessment<'_>, reference: &Ref, choice: &Choice) -> String {
    let when = if state.wave.writes.is_empty() {
        ""
    } else {
        " once the wave is out"
    };
    let (taken, holders) = (choice.list.len(), holders(state, choice));
    let is_mandatory = |cluster: usize| {
        reference.group_of[cluster].is_some_and(|group| reference.mandatory.contains(&group))
    };
    match choice.slots {
        Some(slots) if taken == 0 => format!("0 of {slots} in use"),
        None if taken == 0 => "no cluster is under way".into(),
        _ if choice.is_mandatory_turn
            && choice.list.iter().any(|entry| is_mandatory(entry.cluster)) =>
        {
            format!("the mandatory groups go first; the rest wait for {holders}")
        }
        Some(slots) if choice.is_mandatory_turn => {
            format!(
                "{taken} of {slots} in use{when}; with mandatory groups no slot is refilled until {holders} are all through"
            )
        }
        Some(slots) => format!("{taken} of {slots} in use{when}, by {holders}"),
        None => format!("the next group waits for {holders}"),
    }
}

fn budget(reference: &Ref, choice: &Choice) -> String {
    let place = match (choice.halt, reference.strategy.style) {
        (Some(Halt::MandatoryGroupFailed), _) => {
            format!(" in mandatory {}", group(reference, choice))
        }
        (_, Style::ProgressivePerGroup) if choice.halt.is_some() || !choice.is_mandatory_turn => {
            format!(" in {}", group(reference, choice))
        }
        _ => String::new(),
    };
    format!(
        "{} failed or timed out{place}, {} allowed",
        choice.failures, choice.budget
    )
}

fn waiting_for(state: &Assessment<'_>) -> String {
    let names = |wanted: &dyn Fn(&Row<'_>) -> bool| -> Vec<&str> {
        state
            .rows
            .iter()
            .filter(|row| wanted(row))
            .map(|row| state.name(row.cluster))
            .collect()
    };
    let (in_flight, soaking) = (
        names(&|row| row.is_in_flight()),
        names(&|row| row.reason == Reason::Soaking),
    );
    let queued = words::count(names(&|row| row.is_queued()).len(), "cluster");
    match state.phase {
        Phase::Complete => "Every cluster has succeeded.".into(),
        Phase::Delivered => {
            "Every cluster has applied the template; with no Progressing rule the hub cannot call that success.".into()
        }
        Phase::CompleteWithFailures => "Every cluster has the template, but not all have succeeded.".into(),
        Phase::Deleting if state.rows.is_empty() => "No work is left.".into(),
        Phase::Deleting => format!("Waiting for the agents of {} to clean up.", words::few(&names(&|_| true))),
        Phase::Progressing if !in_flight.is_empty() => format!("Waiting for {} to report.", words::few(&in_flight)),
        Phase::Progressing if !soaking.is_empty() => format!("Waiting for {} to finish soaking.", words::few(&soaking)),
        Phase::Progressing => "Waiting for a progress deadline to pass.".into(),
        _ if state.rows.iter().any(Row::is_queued) => {
            format!("Until someone acts, {queued} will not get the template.")
        }
        _ => "It will not finish unless someone acts.".into(),
    }
}

pub fn of_cluster(
    inventory: &Inventory<'_>,
    state: &Assessment<'_>,
    row: &Row<'_>,
) -> Result<Vec<Fact>, Problem> {
    let now = state.outlook.now;
    let mut facts = Vec::new();
    let reference = row
        .reference
        .map(|index| (index, &state.engine.setup.refs[index]));
    if let Some((_, reference)) = reference {
        let group = reference.group_of[row.cluster].map(|index| {
            let mandatory = if reference.mandatory.contains(&index) {
                " (mandatory)"
            } else {
                ""
            };
            format!(", group {}{mandatory}", reference.groups[index].key)
        });
        facts.push(Fact::new(
            "Placement",
            format!("{}{}", reference.name, group.unwrap_or_default()),
        ));
    }
    facts.push(Fact::new(
        "Cluster",
        availability(inventory, state.name(row.cluster))?,
    ));
    match row
        .work
        .and_then(|work| Some((work, work.object.as_ref()?)))
    {
        None => facts.push(Fact::new("Work", "none yet")),
        Some((work, object)) => {
            let template = if work.is_up_to_date {
                "the current"
            } else {
                "an older"
            };
            facts.push(Fact::new(
                "Work",
                format!(
                    "{}, generation {}, with {template} template",
                    object.id(),
                    work.generation
                ),
            ));
            facts.extend(work.conditions().iter().map(|condition| {
                let mut fact = Fact::of_condition(condition, now);
                if condition.observed_generation != work.generation {
                    fact.label += &format!(" (of generation {})", condition.observed_generation);
                }
                fact
            }));
        }
    }
    let timer = if row.status == Status::Succeeded {
        "Soak ends"
    } else {
        "Deadline"
    };
    facts.extend(
        row.timer
            .map(|time| Fact::new(timer, words::moment(time, now))),
    );
    if let Some((index, reference)) = reference {
        let holds_slot = state
            .wave
            .choice(index)
            .is_some_and(|choice| choice.list.iter().any(|entry| entry.cluster == row.cluster));
        if row.is_queued() {
            facts.push(Fact::new(
                "Queue",
                place_in_queue(state, index, reference, row.cluster),
            ));
        } else if holds_slot && reference.strategy.is_staged() {
            facts.push(Fact::new("Queue", "it holds a slot"));
        }
    }
    Ok(facts)
}

fn place_in_queue(state: &Assessment<'_>, index: usize, reference: &Ref, cluster: usize) -> String {
    // Progressive takes the mandatory groups in turn, then everything else by name alone.
    let turn = |cluster: usize| {
        let group = reference.group_of[cluster];
        let is_mandatory = group.is_some_and(|group| reference.mandatory.contains(&group));
        (
            !is_mandatory,
            group
                .filter(|_| is_mandatory || reference.strategy.style == Style::ProgressivePerGroup),
            cluster,
        )
    };
    let queue: Vec<usize> = state
        .rows_of(index)
        .filter(|row| row.is_queued())
        .map(|row| row.cluster)
        .collect();
    let ahead = queue
        .iter()
        .filter(|other| turn(**other) < turn(cluster))
        .count();
    let is_next = state
        .wave
        .writes
        .iter()
        .any(|write| write.cluster == cluster && write.verb != Verb::Delete);
    format!(
        "number {} of {} waiting{}",
        ahead + 1,
        queue.len(),
        if is_next {
            ", and in the next wave"
        } else {
            ""
        }
    )
}
