//! What `mwrs wait` and `mwrs plan --watch` show of rollouts that are under way.

use std::collections::HashMap;

use jiff::Timestamp;

use super::page::{Page, Tone, text};
use super::{gist, parts};
use crate::k8s::duration;
use crate::report::{Phase, Rollout, Target, TargetStatus, Version};
use crate::words;

const MOST_ROLLOUTS: usize = 5;
const MOST_VERSIONS: usize = 3;
const LONGEST_REASON: usize = 200;

/// How fast each rollout's targets have been seen to succeed.
#[derive(Default)]
pub struct Paces(HashMap<String, Pace>);

struct Pace {
    version: Option<String>,
    /// The moments at which more had succeeded, and how many. The watch began some time into a
    /// wave, so its own start is no such moment.
    first: Option<(Timestamp, usize)>,
    last: (Timestamp, usize),
    end: Option<Timestamp>,
}

impl Paces {
    pub fn observe(&mut self, rollouts: &[Rollout], now: Timestamp) {
        let mut earlier = std::mem::take(&mut self.0);
        for rollout in rollouts.iter().filter(|it| it.phase == Phase::Progressing) {
            let (done, version) = (rollout.summary.succeeded, current(rollout).cloned());
            let same = earlier.remove(&rollout.id());
            let same = same.filter(|it| it.version == version && it.last.1 <= done);
            let mut pace = same.unwrap_or(Pace {
                version,
                first: None,
                last: (now, done),
                end: None,
            });
            if done > pace.last.1 {
                pace.last = (now, done);
                pace.first.get_or_insert(pace.last);
            }
            let waves = rollout
                .targets
                .iter()
                .filter(|it| it.status != TargetStatus::Succeeded);
            pace.end = pace
                .project(waves.count())
                .filter(|end| *end > now && has_one_wave_behind(&pace));
            self.0.insert(rollout.id(), pace);
        }
    }

    fn end_of(&self, rollout: &Rollout) -> Option<Timestamp> {
        self.0.get(&rollout.id())?.end
    }
}

/// Targets of one wave report within moments, which says nothing of the time that a wave takes.
fn has_one_wave_behind(pace: &Pace) -> bool {
    const LEAST_SECONDS: i64 = 5;
    (pace.first)
        .is_some_and(|(first, _)| pace.last.0.duration_since(first).as_secs() >= LEAST_SECONDS)
}

impl Pace {
    fn project(&self, left: usize) -> Option<Timestamp> {
        let ((began, then), (last, done)) = (self.first?, self.last);
        let each = last
            .duration_since(began)
            .checked_div(i32::try_from(done - then).ok()?)?;
        Some(duration::after(
            last,
            each.checked_mul(i32::try_from(left).ok()?)?,
        ))
    }
}

fn current(rollout: &Rollout) -> Option<&String> {
    Some(&rollout.versions.iter().find(|it| it.current)?.name)
}

/// `eu-1, eu-2 (group 0 canary)`.
fn wave(rollout: &Rollout) -> Option<String> {
    let busy = Vec::from_iter(rollout.targets.iter().filter(|it| it.is_in_flight));
    let names = Vec::from_iter(busy.iter().map(|it| &it.name));
    let group = |it: &&Target| it.group.clone();
    let groups = Vec::from_iter(busy.iter().filter_map(group));
    let has_groups = rollout
        .targets
        .iter()
        .any(|it| it.group.as_ref() != groups.first());
    names.first()?;
    Some(match has_groups && !groups.is_empty() {
        true => format!("{} (group {})", words::few(&names), parts::groups(&groups)),
        false => words::few(&names),
    })
}

/// For a log. It changes only when the rollout does.
pub fn line(rollout: &Rollout, paces: &Paces) -> String {
    let mut line = format!("{}  {}  {}", rollout.id(), rollout.phase, rollout.summary);
    line.extend(rollout.worst().map(|it| format!("  [{}]", it.code)));
    line.extend(current(rollout).map(|it| format!("  version {it}")));
    line.extend(wave(rollout).map(|it| format!("  waiting for {it}")));
    line.extend(
        paces
            .end_of(rollout)
            .map(|it| format!("  ends at about {}", it.strftime("%H:%MZ"))),
    );
    line
}

/// For a terminal: the notices, then the most urgent rollouts with what they wait for.
pub fn status(notices: &[String], rollouts: &[Rollout], paces: &Paces, now: Timestamp) -> Page {
    let mut page = Page::default();
    for notice in notices {
        page.say(Tone::Plain, notice);
    }
    let mut urgent = Vec::from_iter(rollouts);
    urgent.sort_by_key(|rollout| rollout.phase);
    let (shown, rest) = urgent.split_at(urgent.len().min(MOST_ROLLOUTS));
    for rollout in shown {
        let counts = text(format!("  {}", rollout.summary));
        page.line(
            0,
            [
                Tone::Strong.on(rollout.id()),
                text("  "),
                rollout.phase.into(),
                counts,
            ],
        );
        if !rollout.versions.is_empty() {
            page.field(
                1,
                "Versions",
                Version::describe(&rollout.versions, rollout.noun, MOST_VERSIONS),
            );
        }
        if let Some(wave) = wave(rollout) {
            page.field(1, "This wave", wave);
        }
        if let Some(reason) = reason(rollout, now) {
            page.line(1, [text(gist::of(&reason, LONGEST_REASON))]);
        }
        if let Some(end) = paces.end_of(rollout) {
            page.field(1, "At the pace so far, it ends", words::moment(end, now));
        }
    }
    if !rest.is_empty() {
        let open = rest.iter().filter(|it| !it.phase.is_done()).count();
        let rest = words::count(rest.len(), "more rollout");
        page.say(Tone::Plain, format!("and {rest}, {open} of them not done"));
    }
    page
}

fn reason(rollout: &Rollout, now: Timestamp) -> Option<String> {
    match (rollout.worst(), &rollout.next) {
        _ if rollout.phase.is_done() => None,
        (Some(cause), _) => Some(format!("{}: {}", cause.code, cause.message)),
        (None, Some(next)) => Some(parts::awaited(next, now)),
        (None, None) if rollout.actions.is_empty() => None,
        (None, None) => Some(format!(
            "Waiting for the hub to {}.",
            parts::tally(&rollout.actions)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::at;

    #[test]
    fn an_end_needs_two_moments_of_progress() {
        let pace = |first, last| Pace {
            version: None,
            first,
            last,
            end: None,
        };
        assert_eq!(pace(None, (at(0), 2)).project(8), None);
        assert_eq!(pace(Some((at(1), 2)), (at(1), 2)).project(8), None);
        assert_eq!(pace(Some((at(1), 2)), (at(5), 4)).project(6), Some(at(17)));
    }
}
