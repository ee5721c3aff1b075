//! Which clusters one placementRef rolls out to, and why no others.
//!
//! Follows the behaviour of sdk-go's `pkg/apis/cluster/v1alpha1/rollout.go`, as in OCM v1.3.1.

use jiff::Timestamp;

use super::setup::Ref;
use crate::controllers::ocm::strategy::{self, Strategy, Style};
use crate::k8s::{IntOrString, duration};
use crate::report::Status;

/// A current work, as the strategy sees it.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub cluster: usize,
    pub status: Status,
    /// Whether it takes up a place in the list.
    pub is_active: bool,
}

impl Entry {
    fn new(cluster: usize) -> Self {
        Self {
            cluster,
            status: Status::ToApply,
            is_active: true,
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self.status, Status::Failed | Status::TimeOut)
    }
}

/// The strategy's timers at one moment.
#[derive(Clone, Copy)]
pub struct Timers {
    soaking_after: Timestamp,
    timed_out_by: Option<Timestamp>,
}

impl Timers {
    pub fn new(strategy: &Strategy, now: Timestamp) -> Self {
        Self {
            soaking_after: duration::after(now, -strategy.soak),
            timed_out_by: strategy.deadline.map(|d| duration::after(now, -d)),
        }
    }

    #[inline]
    pub fn entry(self, cluster: usize, (status, clock): (Status, Timestamp)) -> Entry {
        let (status, is_active) = match status {
            Status::Succeeded => (status, clock > self.soaking_after),
            Status::Progressing | Status::Failed
                if self.timed_out_by.is_some_and(|time| clock <= time) =>
            {
                (Status::TimeOut, false)
            }
            _ => (status, true),
        };
        Entry {
            cluster,
            status,
            is_active,
        }
    }
}

/// What a ref's works look like in one pass.
pub struct Current {
    /// Those that are active or failures, by cluster. The rest only occupy their cluster.
    pub entries: Vec<Entry>,
    /// For each cluster, the status of its current work.
    pub statuses: Vec<Option<Status>>,
}

#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Each ToApply entry is written; the others hold a place.
    pub list: Vec<Entry>,
    /// The size of the window, where there is one.
    pub slots: Option<usize>,
    /// The group at which a walk by group stopped.
    pub group: Option<usize>,
    /// Whether the mandatory groups' turn gave the list.
    pub is_mandatory_turn: bool,
    /// The failures that the budget was measured against.
    pub failures: usize,
    pub budget: usize,
    pub halt: Option<Halt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    MandatoryGroupFailed,
    BudgetBreached,
    /// With mandatory groups, a timeout anywhere.
    TimedOut,
}

/// `None` if a value makes the hub skip the ref.
pub fn choose(reference: &Ref, current: &Current) -> Option<Choice> {
    if !reference.strategy.is_usable {
        return None;
    }
    if !reference.mandatory.is_empty() {
        let mut turn = by_group(
            reference,
            &reference.mandatory,
            &IntOrString::Int(0),
            current,
        )?;
        let has_timeout = current
            .entries
            .iter()
            .any(|entry| entry.status == Status::TimeOut);
        if !turn.list.is_empty() || has_timeout {
            turn.is_mandatory_turn = true;
            if turn.halt.is_some() {
                turn.halt = Some(Halt::MandatoryGroupFailed);
            } else if let Some(rest) = the_rest(reference, current) {
                // Not part of the decision: it tells which budget the failures count against.
                turn.halt = rest.halt.or(has_timeout.then_some(Halt::TimedOut));
                (turn.failures, turn.budget, turn.slots) = (rest.failures, rest.budget, rest.slots);
                turn.group = rest.group.filter(|_| rest.halt.is_some()).or(turn.group);
            }
            return Some(turn);
        }
    }
    the_rest(reference, current)
}

fn the_rest(reference: &Ref, current: &Current) -> Option<Choice> {
    let (strategy, clusters) = (&reference.strategy, &reference.other_clusters);
    match strategy.style {
        Style::All => Some(window(clusters, clusters.len(), clusters.len(), current)),
        Style::Progressive => {
            let slots = strategy::size(&strategy.max_concurrency, clusters.len(), clusters.len())?;
            Some(window(
                clusters,
                slots,
                strategy::size(&strategy.max_failures, reference.selected, 0)?,
                current,
            ))
        }
        Style::ProgressivePerGroup => by_group(
            reference,
            &reference.others,
            &strategy.max_failures,
            current,
        ),
    }
}

fn window(clusters: &[usize], slots: usize, budget: usize, current: &Current) -> Choice {
    let mut list = Vec::new();
    let mut seen_failures = 0;
    for entry in &current.entries {
        if list.len() >= slots {
            break;
        }
        if entry.is_active && (entry.status != Status::ToApply || seen_failures <= budget) {
            list.push(*entry);
        }
        seen_failures += usize::from(entry.is_failure());
    }
    let failures = current
        .entries
        .iter()
        .filter(|entry| entry.is_failure())
        .count();
    if failures <= budget {
        let vacant = clusters
            .iter()
            .filter(|cluster| current.statuses[**cluster].is_none());
        list.extend(
            vacant
                .take(slots.saturating_sub(list.len()))
                .map(|cluster| Entry::new(*cluster)),
        );
    }
    let halt = (failures > budget).then_some(Halt::BudgetBreached);
    Choice {
        list,
        slots: Some(slots),
        failures,
        budget,
        halt,
        ..Choice::default()
    }
}

fn by_group(
    reference: &Ref,
    groups: &[usize],
    budget: &IntOrString,
    current: &Current,
) -> Option<Choice> {
    // Works under way count from any group, not only the given ones.
    let under_way = current
        .entries
        .iter()
        .filter(|entry| entry.is_active && entry.status != Status::ToApply);
    let mut choice = Choice {
        list: under_way.copied().collect(),
        ..Choice::default()
    };
    let mut tolerated = 0;
    for &index in groups {
        let clusters = &reference.groups[index].clusters;
        choice.failures = 0;
        for &cluster in clusters {
            match current.statuses[cluster] {
                None | Some(Status::ToApply) => choice.list.push(Entry::new(cluster)),
                Some(Status::Failed | Status::TimeOut) => choice.failures += 1,
                Some(_) => {}
            }
        }
        tolerated += choice.failures;
        choice.budget = strategy::size(budget, clusters.len(), 0)?;
        choice.halt = (choice.failures > choice.budget).then_some(Halt::BudgetBreached);
        choice.group = Some(index);
        if choice.list.len() > tolerated || choice.halt.is_some() {
            break;
        }
    }
    Some(choice)
}
