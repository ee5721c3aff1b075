//! Waves over time: bars for a terminal, a Mermaid Gantt chart for Markdown.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;

use super::page::{Bar, Block, Page, Span, Tone, header, text};
use super::{View, parts};
use crate::report::{Action, Rollout, TimedWave, Verb, reach};
use crate::words;

pub const TITLE: &str = "TIMELINE";
const COLUMNS: usize = 24;
const MOST_ROWS: usize = 20;
/// The first waves are where canaries are, so they keep rows of their own.
const OWN_ROWS: usize = 5;

pub fn add(page: &mut Page, rollout: &Rollout, now: Timestamp, view: &View) {
    let bars = bars(rollout, now, view);
    let Some(run) = rollout.simulation.as_ref().filter(|_| !bars.is_empty()) else {
        return;
    };
    let noun = format!("{}s", rollout.noun);
    page.gap();
    page.blocks.push(Block::Timeline {
        header: header(&["wave", "start", "size", "groups", TITLE, &noun]),
        bars,
        end: run.end,
    });
    page.gap();
}

/// For a run whose times nobody has asked for, and nothing in the input tells.
pub fn without_times(page: &mut Page, rollout: &Rollout, now: Timestamp, view: &View) {
    let row = |mut bar: Bar| {
        bar.cells.remove(1);
        bar.cells
    };
    let rows = bars(rollout, now, view).into_iter().map(row).collect();
    page.table(
        &["wave", "size", "groups", &format!("{}s", rollout.noun)],
        rows,
    );
}

fn bars(rollout: &Rollout, now: Timestamp, view: &View) -> Vec<Bar> {
    let waves: Vec<&TimedWave> = rollout
        .waves
        .iter()
        .flatten()
        .filter(|wave| !wave.actions.is_empty())
        .collect();
    let own = if view.wide || waves.len() <= MOST_ROWS {
        waves.len()
    } else {
        OWN_ROWS
    };
    let (first, rest) = waves.split_at(own);
    let mut number = 1;
    let mut bars = Vec::new();
    for waves in first
        .chunks(1)
        .chain(rest.chunks(rest.len().div_ceil(MOST_ROWS - OWN_ROWS).max(1)))
    {
        bars.extend(bar(waves, number, rollout.noun, now, view));
        number += waves.len();
    }
    bars
}

fn bar(
    waves: &[&TimedWave],
    number: usize,
    noun: &str,
    now: Timestamp,
    view: &View,
) -> Option<Bar> {
    let label = if waves.len() == 1 {
        number.to_string()
    } else {
        format!("{number}-{}", number + waves.len() - 1)
    };
    let start = waves.first()?.start;
    let actions = || waves.iter().flat_map(|wave| &wave.actions);
    let cells = vec![
        text(&label),
        text(format!("+{}", words::span(start.duration_since(now)))),
        text(reach(actions())),
        text(parts::groups(waves.iter().flat_map(|wave| &wave.groups))),
        text(recipients(actions(), noun, view)),
    ];
    let end = waves
        .iter()
        .map(|wave| wave.end)
        .collect::<Option<Vec<_>>>()
        .and_then(|ends| ends.into_iter().max());
    Some(Bar {
        waves: label,
        start,
        end,
        cells,
    })
}

/// `a, b (delete); 1 new machine; any 2 of these 9: c, d, e and 6 more`.
fn recipients<'a>(actions: impl Iterator<Item = &'a Action>, noun: &str, view: &View) -> String {
    let most = if view.wide { usize::MAX } else { 3 };
    let mark = |verb| {
        if verb == Verb::Delete {
            " (delete)"
        } else {
            ""
        }
    };
    let (mut names, mut open) = (Vec::new(), BTreeMap::new());
    for action in actions {
        match &action.target {
            Some(name) => {
                let step = action.version.as_ref().map(|it| format!(" ({it})"));
                names.push(format!(
                    "{name}{}{}",
                    step.unwrap_or_default(),
                    mark(action.action)
                ));
            }
            None => *open.entry((action.action, &action.any_of)).or_insert(0) += 1,
        }
    }
    // A target may get several writes in one wave.
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    let named = (!names.is_empty()).then(|| words::list(&names, most));
    let open = open.into_iter().map(|((verb, among), count)| match among {
        Some(among) => format!(
            "any {count} of these {}{}: {}",
            among.len(),
            mark(verb),
            words::list(among, most)
        ),
        None => words::count(count, &format!("new {noun}")) + mark(verb),
    });
    Vec::from_iter(named.into_iter().chain(open)).join("; ")
}

/// Each bar's cells, with the bar drawn in before the last.
pub fn rows(bars: &[Bar], end: Timestamp) -> Vec<Vec<Span>> {
    let Some(origin) = bars.first().map(|bar| bar.start) else {
        return Vec::new();
    };
    let total = end.duration_since(origin).as_secs_f64().max(1.0);
    let column = |time: Timestamp| {
        (time.duration_since(origin).as_secs_f64() / total * COLUMNS as f64).round() as usize
    };
    let row = |bar: &Bar| {
        let from = column(bar.start).min(COLUMNS - 1);
        let to = bar.end.map_or(COLUMNS, column).clamp(from + 1, COLUMNS);
        let (tone, fill) = if bar.end.is_some() {
            (Tone::Busy, "█")
        } else {
            (Tone::Bad, "░")
        };
        let mut cells = bar.cells.clone();
        let drawn = format!(
            "{}{}{}",
            "·".repeat(from),
            fill.repeat(to - from),
            "·".repeat(COLUMNS - to)
        );
        cells.insert(cells.len().saturating_sub(1), tone.on(drawn));
        cells
    };
    bars.iter().map(row).collect()
}

pub fn gantt(bars: &[Bar], end: Timestamp) -> String {
    let is_long = bars
        .first()
        .is_some_and(|bar| end.duration_since(bar.start).as_hours() >= 24);
    let axis = if is_long { "%d %b %H:%M" } else { "%H:%M" };
    let mut chart = format!(
        "```mermaid\ngantt\n  dateFormat YYYY-MM-DDTHH:mm:ss\n  axisFormat {axis}\n  todayMarker off\n"
    );
    let stamp = |time: Timestamp| time.strftime("%Y-%m-%dT%H:%M:%S").to_string();
    for (index, bar) in bars.iter().enumerate() {
        let mark = if bar.end.is_some() { "" } else { "crit, " };
        chart += &format!(
            "  Wave {} :{mark}w{index}, {}, {}\n",
            bar.waves,
            stamp(bar.start),
            stamp(bar.end.unwrap_or(end))
        );
    }
    chart + "```\n\n"
}
