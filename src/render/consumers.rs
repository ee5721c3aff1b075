//! What uses a Placement, and what each does as clusters join and leave it.

use super::page::{Page, Tone};
use super::{View, headline};
use crate::report::{Consumer, Harm, PlacementChange, Report};
use crate::words;

const MOST_CONSUMERS: usize = 10;
const MOST_CLUSTERS: usize = 100;
const MOST_PLACEMENTS: usize = 25;

/// The Placements of a merge, unless a rollout's own part tells all. The worst come first.
pub fn of_merge(page: &mut Page, report: &Report, view: &View) {
    let moves = |placement| Moves {
        placement,
        left: headline::leaving(report, placement),
        joined: headline::joining(report, placement),
    };
    let mut all: Vec<Moves<'_>> = report.placements.iter().map(moves).collect();
    all.retain(|moves| !(moves.left.is_empty() && moves.joined.is_empty()));
    all.sort_by_key(|moves| std::cmp::Reverse(moves.harm()));
    let most = if view.wide {
        all.len()
    } else {
        MOST_PLACEMENTS
    };
    let (shown, rest) = all.split_at(most.min(all.len()));
    for moves in shown {
        page.gap();
        page.essential(|page| moves.add_to(page, view));
    }
    if !rest.is_empty() {
        let rest = words::count(rest.len(), "more Placement");
        page.gap();
        page.essential(|page| page.say(Tone::Plain, format!("… and {rest}; -o wide shows all")));
    }
}

struct Moves<'r> {
    placement: &'r PlacementChange,
    left: Vec<&'r String>,
    joined: Vec<&'r String>,
}

impl Moves<'_> {
    /// There is harm only if a cluster leaves.
    fn harm(&self) -> Option<Harm> {
        let worst = self.placement.consumers.first();
        (!self.left.is_empty()).then(|| worst.map_or(Harm::Unknown, |it| it.harm))
    }

    fn add_to(&self, page: &mut Page, view: &View) {
        let Self { placement, .. } = self;
        let removal = if placement.removed { " is removed" } else { "" };
        page.heading([Tone::Strong.on(placement.title() + removal)]);
        let clusters = |page: &mut Page, label: &str, names: &[&String]| {
            let all = words::list(names, view.most_names().max(MOST_CLUSTERS));
            page.field(1, &format!("{label} ({})", names.len()), all);
        };
        if !self.left.is_empty() {
            clusters(page, "Leaving", &self.left);
            on_leave(page, &placement.consumers, view);
        }
        if !self.joined.is_empty() {
            clusters(page, "Joining", &self.joined);
            list(page, &placement.consumers, view, |it| {
                (Tone::Plain, &it.on_join)
            });
        }
        for note in &placement.notes {
            page.line(1, [Tone::Dim.on(note)]);
        }
    }
}

pub fn on_leave(page: &mut Page, consumers: &[Consumer], view: &View) {
    list(page, consumers, view, |consumer| {
        let tone = match consumer.harm {
            Harm::Harmful => Tone::Bad,
            Harm::Unknown | Harm::Mild => Tone::Warn,
            Harm::Harmless => Tone::Plain,
        };
        (tone, &consumer.on_leave)
    });
}

fn list(page: &mut Page, all: &[Consumer], view: &View, line: fn(&Consumer) -> (Tone, &String)) {
    let most = if view.wide { all.len() } else { MOST_CONSUMERS };
    for (tone, sentence) in all.iter().take(most).map(line) {
        page.line(2, [tone.on(sentence)]);
    }
    if all.len() > most {
        let rest = words::count(all.len() - most, "more consumer");
        page.line(
            2,
            [Tone::Dim.on(format!("… and {rest}; -o wide shows all"))],
        );
    }
}
