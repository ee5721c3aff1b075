//! `mwrs placement`.

use std::collections::BTreeMap;

use super::page::{Page, Tone, text};
use super::{View, consumers, parts};
use crate::report::{Placement, Placements};
use crate::words;

const MOST_ROWS: usize = 25;

pub fn page(report: &Placements, view: &View) -> Page {
    let mut page = Page::default();
    if report.placements.is_empty() {
        page.heading([text("0 Placements")]);
    }
    for placement in &report.placements {
        page.gap();
        one(&mut page, placement, view);
    }
    page.gap();
    for finding in &report.findings {
        parts::with_fix(&mut page, finding);
    }
    parts::gates(&mut page, &report.gates);
    page
}

fn one(page: &mut Page, placement: &Placement, view: &View) {
    let Placement {
        namespace,
        name,
        unknown,
        groups,
        dropped,
        drift,
        notes,
        consumers,
        change: _,
    } = placement;
    let selected: usize = groups.iter().map(|group| group.clusters.len()).sum();
    let verdict = match unknown.first() {
        Some(_) => Tone::Warn.on("Unknown"),
        None => text(format!(
            "selects {selected} of {}, in {}",
            words::count(selected + dropped.len(), "cluster"),
            words::count(groups.len(), "group")
        )),
    };
    page.verdict([
        Tone::Strong.on(format!("{namespace}/{name}")),
        text("  "),
        verdict,
    ]);
    let (most_rows, most_names) = if view.wide {
        (usize::MAX, usize::MAX)
    } else {
        (MOST_ROWS, 6)
    };
    let row = |key: String, label: &str, names: &[String]| {
        vec![
            text(key),
            text(label),
            text(names.len()),
            text(words::list(names, most_names)),
        ]
    };

    let mut rows: Vec<_> = groups
        .iter()
        .take(most_rows)
        .map(|g| row(g.index.to_string(), &g.name, &g.clusters))
        .collect();
    let rest: Vec<String> = groups
        .iter()
        .skip(most_rows)
        .flat_map(|group| group.clusters.clone())
        .collect();
    rows.extend(
        (!rest.is_empty()).then(|| row(format!("{} more", groups.len() - most_rows), "", &rest)),
    );
    page.table(&["group", "name", "size", "clusters"], rows);

    let mut lots: BTreeMap<_, Vec<String>> = BTreeMap::new();
    dropped.iter().for_each(|out| {
        lots.entry((out.step, out.reason.as_str()))
            .or_default()
            .push(out.cluster.clone())
    });
    let hidden: Vec<String> = lots.values().skip(most_rows).flatten().cloned().collect();
    let mut rows: Vec<_> = lots
        .iter()
        .take(most_rows)
        .map(|((step, why), names)| row(step.to_string(), why, names))
        .collect();
    rows.extend((!hidden.is_empty()).then(|| row("others".into(), "-o wide lists them", &hidden)));
    page.table(&["left out by", "why", "size", "clusters"], rows);

    match drift.as_deref() {
        Some([]) => page.say(Tone::Dim, "The stored decisions agree."),
        Some(drift) => page.field(
            0,
            "The stored decisions differ",
            words::list(drift, view.most_names()),
        ),
        None => {}
    }
    if !consumers.is_empty() {
        page.say(Tone::Plain, "If a cluster leaves this Placement:");
        consumers::on_leave(page, consumers, view);
    }
    for line in notes {
        page.say(Tone::Plain, line);
    }
}
