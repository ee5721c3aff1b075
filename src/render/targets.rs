//! Tables of targets, and of their counts by placement and group, that stay short at any scale.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::page::{Page, Span, text};
use super::{View, gist, parts};
use crate::report::{Concern, Group, Rollout, Summary, Target};
use crate::words;

/// Up to this many targets, each has a row.
const ALL_ROWS: usize = 20;
/// Beyond that, this many of each troubled reason do.
const ROWS_PER_REASON: usize = 5;
const MOST_GROUP_ROWS: usize = 12;
const MOST_DETAIL: usize = 160;

fn has_many<'a, T: PartialEq + 'a>(mut values: impl Iterator<Item = &'a Option<T>>) -> bool {
    values
        .next()
        .is_some_and(|first| values.any(|value| value != first))
}

pub fn table(
    page: &mut Page,
    rollout: &Rollout,
    wanted: impl Fn(&Target) -> bool,
    now: Timestamp,
    view: &View,
) {
    let show_placement = has_many(rollout.targets.iter().map(|target| &target.placement));
    let show_group = has_many(rollout.targets.iter().map(|target| &target.group));
    let row = |name: String,
               lot: &[&Target],
               since: Option<Timestamp>,
               detail: &str|
     -> Option<Vec<Span>> {
        let first = lot.first()?;
        let placement = first
            .placement
            .as_deref()
            .filter(|_| show_placement && !has_many(lot.iter().map(|t| &t.placement)));
        let most = if view.wide { usize::MAX } else { MOST_DETAIL };
        Some(vec![
            text(name),
            text(placement.unwrap_or_default()),
            text(parts::groups(
                lot.iter()
                    .filter(|_| show_group)
                    .filter_map(|target| target.group.as_ref()),
            )),
            first.status.into(),
            text(
                since
                    .map(|since| words::span(now.duration_since(since)))
                    .unwrap_or_default(),
            ),
            text(gist::of(detail, most)),
        ])
    };
    let targets: Vec<&Target> = rollout
        .targets
        .iter()
        .filter(|target| wanted(target))
        .collect();
    let shows_all = view.wide || targets.len() <= ALL_ROWS;
    let mut lots: BTreeMap<_, Vec<&Target>> = BTreeMap::new();
    for target in targets {
        lots.entry((target.reason.concern, target.status, target.reason))
            .or_default()
            .push(target);
    }
    let mut rows = Vec::new();
    for ((concern, _, reason), lot) in lots {
        let own = match concern {
            _ if shows_all || lot.len() <= ROWS_PER_REASON => lot.len(),
            Concern::Routine => 0,
            Concern::Failure | Concern::Trouble => ROWS_PER_REASON - 1,
        };
        let (listed, rest) = lot.split_at(own);
        rows.extend(listed.iter().filter_map(|target| {
            row(
                target.name.clone(),
                &[target],
                target.since,
                &describe(target),
            )
        }));
        let noun = if own == 0 {
            rollout.noun.to_owned()
        } else {
            format!("more {}", rollout.noun)
        };
        rows.extend(row(
            words::count(rest.len(), &noun),
            rest,
            None,
            reason.label,
        ));
    }
    page.table(
        &[
            rollout.noun,
            "placement",
            "group",
            "status",
            "since",
            "detail",
        ],
        rows,
    );
}

pub fn describe(target: &Target) -> String {
    match &target.detail {
        Some(detail) => format!("{}: {detail}", target.reason.label),
        None => target.reason.label.to_owned(),
    }
}

/// The table is left out where there is one group, as it would repeat the headline.
pub fn by_group(page: &mut Page, rollout: &Rollout, view: &View) {
    let mut groups: BTreeMap<(Option<&String>, Option<&Group>), Vec<&Target>> = BTreeMap::new();
    for target in &rollout.targets {
        groups
            .entry((target.placement.as_ref(), target.group.as_ref()))
            .or_default()
            .push(target);
    }
    let groups: Vec<Vec<&Target>> = groups.into_values().collect();
    if groups.len() < 2 {
        return;
    }
    let placement = |lot: &[&Target]| lot.first().and_then(|target| target.placement.clone());
    let only_status = |lot: &[&Target]| {
        lot.first()
            .map(|t| t.status)
            .filter(|status| lot.iter().all(|t| t.status == *status))
    };
    // Many groups fold first where they look alike, and failing that into one row a placement.
    let mut lots = groups.clone();
    if !view.wide && lots.len() > MOST_GROUP_ROWS {
        let alike = |a: &Vec<&Target>, b: &Vec<&Target>| {
            placement(a) == placement(b) && only_status(a) == only_status(b)
        };
        lots = groups.chunk_by(alike).map(<[_]>::concat).collect();
    }
    if !view.wide && lots.len() > MOST_GROUP_ROWS {
        lots = groups
            .chunk_by(|a, b| placement(a) == placement(b))
            .map(<[_]>::concat)
            .collect();
    }
    let row = |lot: &Vec<&Target>| {
        let group = parts::groups(lot.iter().filter_map(|target| target.group.as_ref()));
        let counts = count_cells(
            Summary::of(lot.iter().map(|target| target.status)),
            rollout.summary,
        );
        [text(placement(lot).unwrap_or_default()), text(group)]
            .into_iter()
            .chain(counts)
            .collect()
    };
    page.table(
        &[&["placement", "group"], &COUNT_TITLES[..]].concat(),
        lots.iter().map(row).collect(),
    );
}

pub const COUNT_TITLES: [&str; 6] = [
    "succeeded",
    "progressing",
    "failed",
    "timeout",
    "toapply",
    "removing",
];

/// The rare statuses are blank, so that their columns vanish, unless `total` has some.
pub fn count_cells(summary: Summary, total: Summary) -> [Span; 6] {
    let rare = |count: usize, total: usize| {
        text(if total == 0 {
            String::new()
        } else {
            count.to_string()
        })
    };
    let Summary {
        to_apply,
        progressing,
        succeeded,
        failed,
        time_out,
        removing,
    } = summary;
    [
        text(succeeded),
        text(progressing),
        text(failed),
        rare(time_out, total.time_out),
        text(to_apply),
        rare(removing, total.removing),
    ]
}
