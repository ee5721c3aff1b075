//! `mwrs simulate`: who behaves how, and what the run comes to.

use super::agents::{Agent, Health, Rules};
use super::assess::{Assessment, Outlook};
use super::inventory::Inventory;
use super::plan::Plan;
use super::run::Run;
use super::vocabulary::Reason;
use super::{findings, kinds};
use crate::controllers::{Context, Pattern, Scenario};
use crate::problem::Problem;
use crate::report::{
    BlastRadius, Concern, Finding, Outcome, Phase, Severity, Simulation, Status, Summary,
};
use crate::words;

pub fn simulate(cx: &Context<'_>, scenario: &Scenario) -> Result<Outcome, Problem> {
    let inventory = Inventory::new(*cx);
    let mut plans = cx
        .in_scope(&kinds::REPLICA_SET)
        .map(|object| Plan::new(&inventory, object))
        .collect::<Result<Vec<_>, _>>()?;
    let clusters = || plans.iter().flat_map(|plan| &plan.engine.setup.clusters);
    let mut patterns = scenario
        .patterns()
        .flat_map(Pattern::parts)
        .filter(|_| !plans.is_empty());
    if let Some(idle) = patterns.find(|pattern| !clusters().any(|name| matches(cx, pattern, name)))
    {
        let hint = match (
            &idle,
            words::closest(&idle.to_string(), clusters().map(String::as_str)),
        ) {
            (Pattern::Labels(_), _) if !cx.store.is_loaded(&kinds::CLUSTER) => {
                "A label selector needs the ManagedClusters.".into()
            }
            (_, Some(near)) => format!("Did you mean {near}?"),
            _ => "`mwrs plan -o wide` lists the clusters.".into(),
        };
        return Err(Problem::new(
            format!("{idle} matches no cluster of the rollouts in scope"),
            hint,
        ));
    }
    for plan in &mut plans {
        let at_end = rehearse(&inventory, plan, scenario)?;
        let rollout = &mut plan.rollout;
        rollout.phase = rollout
            .simulation
            .as_ref()
            .map_or(rollout.phase, |run| run.final_phase);
        // What the start showed stays, unless the end says it anew or it has passed.
        rollout.findings.retain(|early| {
            early.since.is_none() && at_end.iter().all(|late| late.code != early.code)
        });
        rollout.findings.splice(..0, at_end);
    }
    Ok(Outcome {
        rollouts: plans.into_iter().map(|plan| plan.rollout).collect(),
        findings: findings::of_placements(&inventory)?,
        notes: Vec::new(),
    })
}

fn matches(cx: &Context<'_>, pattern: &Pattern, cluster: &str) -> bool {
    pattern.matches(
        cluster,
        cx.store
            .get(&kinds::CLUSTER, "", cluster)
            .map(|object| &*object.labels),
    )
}

/// Adds the waves and their outcome to the plan's rollout, and returns the findings at the end.
pub fn rehearse(
    inventory: &Inventory<'_>,
    plan: &mut Plan,
    scenario: &Scenario,
) -> Result<Vec<Finding>, Problem> {
    let mut run = Run::new(
        plan,
        agents(&inventory.cx, plan, scenario),
        scenario.recover,
    );
    let mut outlook = Outlook {
        now: run.now,
        is_final: true,
        ..plan.outlook.clone()
    };
    if scenario.recover {
        outlook.outages.fill(None);
    }
    // What the real agents said is about an earlier state.
    for (slot, _) in run
        .engine
        .works
        .iter_mut()
        .zip(&run.reached)
        .filter(|(_, reached)| **reached)
    {
        slot.iter_mut().for_each(|work| work.object = None);
    }
    let end = Assessment::new(&run.engine, &outlook);
    let findings = findings::of_rollout(inventory, &plan.set, &end)?;
    let final_phase = match (plan.rollout.phase, end.phase) {
        (Phase::Unknown, _) => Phase::Unknown,
        // Nothing is still to come, so a wave that is due here is one of endlessly many.
        (_, Phase::Progressing) => Phase::Stuck,
        (_, phase) => phase,
    };
    let cause = findings
        .iter()
        .find(|finding| finding.severity == Severity::Error)
        .filter(|_| final_phase == Phase::Stuck);
    let failed = end
        .rows
        .iter()
        .filter(|row| row.is_failure() || row.reason == Reason::ApplyFailed);
    let assumptions = assumptions(plan, scenario);
    let rollout = &mut plan.rollout;
    rollout.simulation = Some(Simulation {
        start_phase: rollout.phase,
        final_phase,
        end: run.end,
        total_seconds: run.end.duration_since(plan.outlook.now).as_secs(),
        summary: Summary::of(end.rows.iter().map(|row| row.status)),
        failed: failed.map(|row| end.name(row.cluster).to_owned()).collect(),
        stall: cause.map(|cause| format!("{} [{}]", cause.message, cause.code)),
    });
    rollout.assumptions.splice(..0, assumptions);
    if scenario.bad_release {
        plan.rollout.blast_radius = Some(blast_radius(plan, &run));
    }
    plan.rollout.waves = Some(run.waves);
    Ok(findings)
}

/// How far the template gets if it fails everywhere.
pub fn bad_release(cx: &Context<'_>, plan: &Plan) -> BlastRadius {
    let scenario = Scenario {
        bad_release: true,
        ..Scenario::default()
    };
    blast_radius(plan, &Run::new(plan, agents(cx, plan, &scenario), false))
}

fn agents(cx: &Context<'_>, plan: &Plan, scenario: &Scenario) -> Vec<Agent> {
    let setup = &plan.engine.setup;
    let mut is_lost: Vec<bool> = plan.outlook.outages.iter().map(Option::is_some).collect();
    for target in plan
        .rollout
        .targets
        .iter()
        .filter(|target| target.reason == Reason::AgentSilent.term())
    {
        setup
            .clusters
            .binary_search(&target.name)
            .into_iter()
            .for_each(|cluster| is_lost[cluster] = true);
    }
    let agent = |(name, is_lost): (&String, bool)| {
        let is_named =
            |patterns: &[Pattern]| patterns.iter().any(|pattern| matches(cx, pattern, name));
        let slow = scenario
            .slow
            .iter()
            .rfind(|(pattern, _)| matches(cx, pattern, name));
        let health = if is_named(&scenario.offline) {
            Health::Offline
        } else if is_named(&scenario.fail) {
            Health::Failing
        } else if is_lost && !scenario.recover && slow.is_none() {
            Health::Offline
        } else if scenario.bad_release {
            Health::Broken
        } else {
            Health::Healthy
        };
        Agent {
            health,
            takes: slow.map_or(scenario.duration, |(_, takes)| *takes),
        }
    };
    setup.clusters.iter().zip(is_lost).map(agent).collect()
}

fn blast_radius(plan: &Plan, run: &Run) -> BlastRadius {
    let (reached, selected) = (
        run.reached.iter().filter(|reached| **reached).count(),
        plan.rollout.selected(),
    );
    let (rules, refs) = (Rules::of(&plan.set.template), &plan.engine.setup.refs);
    let blindness = if !plan.engine.release.reads_progressing() {
        Some("on OCM 1.0, an unhealthy workload whose objects exist counts as a success")
    } else if !rules.progressing {
        Some("the template has no Progressing rule")
    } else if !rules.degraded
        && refs
            .iter()
            .any(|reference| reference.strategy.deadline.is_none())
    {
        Some(
            "with no Degraded rule and no progressDeadline, a broken cluster shows as Progressing for ever",
        )
    } else {
        None
    };
    let is_waiting = |slot: &super::engine::Slot| !slot.iter().any(|work| work.is_up_to_date);
    let is_halted = refs.iter().any(|r| {
        r.group_of
            .iter()
            .zip(&run.engine.works)
            .any(|(group, slot)| group.is_some() && is_waiting(slot))
    });
    let spread = match (reached, is_halted) {
        (0, _) => "No cluster is about to get the template.",
        (_, true) => "A bad release stops there.",
        (_, false) => "Nothing stops a bad release on its way.",
    };
    let blind = blindness
        .filter(|_| reached > 0)
        .map(|why| format!(" The hub would not even notice: {why}."));
    BlastRadius {
        reached,
        selected,
        noticed: blindness.is_none(),
        message: format!("{spread}{}", blind.unwrap_or_default()),
    }
}

fn assumptions(plan: &Plan, scenario: &Scenario) -> Vec<String> {
    let outcome = if scenario.bad_release {
        "fails"
    } else {
        "succeeds"
    };
    let mut lines = vec![format!(
        "Each cluster {outcome} {} after it gets the template, and the hub acts at once.",
        words::span(scenario.duration)
    )];
    lines.extend(scenario.fail.iter().map(|pattern| {
        format!("{pattern} fails on getting the template: Applied, but not Available.")
    }));
    lines.extend(
        scenario
            .offline
            .iter()
            .map(|pattern| format!("{pattern} never reports.")),
    );
    lines.extend(
        scenario
            .slow
            .iter()
            .map(|(pattern, takes)| format!("{pattern} takes {}.", words::span(*takes))),
    );
    let setup = &plan.engine.setup;
    let is_down = |name: &String| {
        setup
            .clusters
            .binary_search(name)
            .is_ok_and(|cluster| plan.outlook.outages[cluster].is_some())
    };
    let targets = plan
        .rollout
        .targets
        .iter()
        .filter(|target| target.status != Status::Removing);
    let troubled: Vec<&String> = targets
        .filter(|t| t.reason.concern != Concern::Routine || is_down(&t.name))
        .map(|t| &t.name)
        .collect();
    if !troubled.is_empty() {
        let fate = if scenario.recover {
            "recovers"
        } else {
            "stays so; `simulate --recover` lets it succeed"
        };
        lines.push(format!(
            "What is failing, silent or unavailable today ({}) {fate}.",
            words::few(&troubled)
        ));
    }
    lines
}
