//! The strategies as a plain scan of every cluster, which the tracker must always agree with.

use std::collections::BTreeSet;
use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::engine::TargetStatus::{Failed, Progressing, Succeeded, TimeOut, ToApply};
use crate::engine::{TargetId, TargetStatus};
use crate::k8s::IntOrString;

const CLUSTERS: usize = 9;

#[derive(Debug, Default, PartialEq)]
struct Answer {
    list: Vec<Listed>,
    slots: Option<usize>,
    group: Option<GroupId>,
    is_mandatory_turn: bool,
    failures: usize,
    budget: usize,
    halt: Option<Halt>,
}

struct Scan<'a> {
    strategy: &'a RolloutStrategy,
    groups: &'a DecisionGroups,
    /// Each with whether it is active.
    entries: Vec<(Listed, bool)>,
    statuses: Vec<Option<TargetStatus>>,
}

fn to_apply(cluster: TargetId) -> Listed {
    Listed {
        cluster,
        status: ToApply,
    }
}

impl<'a> Scan<'a> {
    fn new(
        strategy: &'a RolloutStrategy,
        groups: &'a DecisionGroups,
        observed: &[Vec<Observed>],
        now: Timestamp,
    ) -> Self {
        let mut scan = Self {
            strategy,
            groups,
            entries: Vec::new(),
            statuses: vec![None; observed.len()],
        };
        for (cluster, all) in TargetId::each(observed).filter(|(id, _)| groups.selects(*id)) {
            for &Observed { status, since } in all {
                let is_late = strategy
                    .deadline
                    .is_some_and(|deadline| since <= now - deadline);
                let (status, is_active) = match status {
                    Succeeded => (status, since > now - strategy.soak),
                    Progressing | Failed if is_late => (TimeOut, false),
                    _ => (status, true),
                };
                scan.entries.push((Listed { cluster, status }, is_active));
                if scan.statuses[cluster].is_none() || status != ToApply {
                    scan.statuses[cluster] = Some(status);
                }
            }
        }
        scan
    }

    fn choose(&self) -> Option<Answer> {
        if !self.strategy.is_usable {
            return None;
        }
        if !self.groups.mandatory.is_empty() {
            let mut turn = self.by_group(&self.groups.mandatory, &IntOrString::Int(0))?;
            let has_timeout = self
                .entries
                .iter()
                .any(|(entry, _)| entry.status == TimeOut);
            if !turn.list.is_empty() || has_timeout {
                turn.is_mandatory_turn = true;
                if turn.halt.is_some() {
                    turn.halt = Some(Halt::MandatoryGroupFailed);
                } else if let Some(rest) = self.the_rest() {
                    turn.halt = rest.halt.or(has_timeout.then_some(Halt::TimedOut));
                    (turn.failures, turn.budget, turn.slots) =
                        (rest.failures, rest.budget, rest.slots);
                    turn.group = rest.group.filter(|_| rest.halt.is_some()).or(turn.group);
                }
                return Some(turn);
            }
        }
        self.the_rest()
    }

    fn the_rest(&self) -> Option<Answer> {
        let (strategy, groups) = (self.strategy, self.groups);
        let others = groups
            .others
            .iter()
            .flat_map(|id| &groups.all[*id].clusters);
        let clusters: BTreeSet<TargetId> = others.copied().collect();
        let all = clusters.len();
        match strategy.kind {
            StrategyType::All => Some(self.window(&clusters, all, all)),
            StrategyType::Progressive => {
                let budget = size(&strategy.max_failures, groups.selected, 0)?;
                Some(self.window(
                    &clusters,
                    size(&strategy.max_concurrency, all, all)?,
                    budget,
                ))
            }
            StrategyType::ProgressivePerGroup => {
                self.by_group(&groups.others, &strategy.max_failures)
            }
        }
    }

    fn window(&self, clusters: &BTreeSet<TargetId>, slots: usize, budget: usize) -> Answer {
        let mut list = Vec::new();
        let mut failures = 0;
        for &(entry, is_active) in &self.entries {
            if list.len() < slots && is_active && (entry.status != ToApply || failures <= budget) {
                list.push(entry);
            }
            failures += usize::from(entry.status.is_failure());
        }
        if failures <= budget {
            let vacant = clusters.iter().filter(|id| self.statuses[**id].is_none());
            list.extend(vacant.take(slots - list.len()).copied().map(to_apply));
        }
        let halt = (failures > budget).then_some(Halt::BudgetBreached);
        Answer {
            list,
            slots: Some(slots),
            failures,
            budget,
            halt,
            ..Answer::default()
        }
    }

    fn by_group(&self, groups: &[GroupId], budget: &IntOrString) -> Option<Answer> {
        let under_way = self
            .entries
            .iter()
            .filter(|(entry, is_active)| *is_active && entry.status != ToApply);
        let mut answer = Answer {
            list: under_way.map(|(entry, _)| *entry).collect(),
            ..Answer::default()
        };
        let mut tolerated = 0;
        for &group in groups {
            let clusters = &self.groups.all[group].clusters;
            answer.failures = 0;
            for &cluster in clusters {
                match self.statuses[cluster] {
                    None | Some(ToApply) => answer.list.push(to_apply(cluster)),
                    Some(Failed | TimeOut) => answer.failures += 1,
                    Some(_) => {}
                }
            }
            tolerated += answer.failures;
            answer.budget = size(budget, clusters.len(), 0)?;
            answer.halt = (answer.failures > answer.budget).then_some(Halt::BudgetBreached);
            answer.group = Some(group);
            if answer.list.len() > tolerated || answer.halt.is_some() {
                break;
            }
        }
        Some(answer)
    }
}

fn minute(minute: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_mins(minute)
}

fn any_strategy() -> impl Strategy<Value = RolloutStrategy> {
    let size = || {
        select(vec![
            json!(0),
            json!(1),
            json!(2),
            json!(4),
            json!("30%"),
            json!("100%"),
        ])
    };
    let quoted = prop::bool::weighted(0.05);
    let timers = (select(vec!["0", "3m"]), select(vec!["None", "2m", "10m"]));
    (
        select(StrategyType::ALL.to_vec()),
        size(),
        size(),
        quoted,
        timers,
    )
        .prop_map(
            |(kind, concurrency, failures, is_quoted, (soak, deadline))| {
                let concurrency = if is_quoted { json!("2") } else { concurrency };
                let block = json!({
                    "maxConcurrency": concurrency, "maxFailures": failures,
                    "minSuccessTime": soak, "progressDeadline": deadline,
                });
                RolloutStrategy::new(&json!({"type": kind.name(), kind.block(): block}))
            },
        )
}

/// With gaps between indexes, empty groups, and clusters in two groups or in none.
fn any_groups() -> impl Strategy<Value = Vec<(i64, BTreeSet<usize>, bool)>> {
    let step = select(vec![1, 1, 1, 1, 1, 1, 0, 2]);
    let clusters = prop::collection::btree_set(0..CLUSTERS, 0..4);
    prop::collection::vec((step, clusters, prop::bool::weighted(0.15)), 0..7)
}

fn any_observed() -> impl Strategy<Value = Vec<Observed>> {
    let status = select(vec![
        ToApply,
        Progressing,
        Failed,
        Failed,
        Succeeded,
        Succeeded,
        Succeeded,
    ]);
    let one = || {
        (status.clone(), -5..25_i64).prop_map(|(status, at)| Observed {
            status,
            since: minute(at),
        })
    };
    prop_oneof![2 => Just(Vec::new()), 8 => one().prop_map(|one| vec![one]), 1 => prop::collection::vec(one(), 2)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_tracker_agrees_with_a_scan_after_every_event(
        strategy in any_strategy(),
        groups in any_groups(),
        mut observed in prop::collection::vec(any_observed(), CLUSTERS),
        events in prop::collection::vec((0..CLUSTERS, any_observed(), 0..4_i64), 1..20),
    ) {
        let mut next_index = 0;
        let groups = groups.into_iter().map(|(step, clusters, is_mandatory)| {
            next_index += step;
            DecisionGroup { index: next_index - step, clusters: clusters.into_iter().map(TargetId).collect(), is_mandatory }
        });
        let (strategy, groups) = (Rc::new(strategy), Rc::new(DecisionGroups::new(groups.collect())));
        let mut now = minute(0);
        let mut tracker = Tracker::new(strategy.clone(), groups.clone(), now, |id| observed[id].clone());
        for (cluster, news, minutes) in events {
            tracker.set(TargetId(cluster), news.clone());
            observed[cluster] = news;
            now += SignedDuration::from_mins(minutes);
            tracker.advance(now);

            let scan = Scan::new(&strategy, &groups, &observed, now);
            let decision = tracker.decide();
            let answer = decision.map(|decision| {
                let Decision { slots, group, is_mandatory_turn, failures, budget, halt, .. } = decision;
                Answer { list: tracker.list(&decision), slots, group, is_mandatory_turn, failures, budget, halt }
            });
            prop_assert_eq!(&answer, &scan.choose());

            let listed = answer.iter().flat_map(|answer| &answer.list).map(|entry| entry.cluster);
            let vacant: Vec<TargetId> = listed.filter(|id| scan.statuses[*id].is_none()).collect();
            prop_assert_eq!(decision.map(|decision| tracker.starting(&decision)).unwrap_or_default(), vacant);

            let selected = TargetId::each(&observed).filter(|(id, _)| groups.selects(*id));
            let timers = selected.flat_map(|(_, all)| all).filter_map(|one| strategy.timer(*one));
            prop_assert_eq!(tracker.next_timer(), timers.filter(|timer| timer.at > now).min());
        }
    }
}
