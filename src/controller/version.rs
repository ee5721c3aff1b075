//! The versions that a rollout's targets hold, and the names that tell them apart.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

use super::Assessment;
use crate::engine::{Engine, Progress, RowId, TargetState};
use crate::report::{Concern, Reason, Version};

/// A name has no more marks than this.
const MOST_MARKS: usize = 2;

/// What a model knows of one version.
pub struct Held {
    /// What may tell it from the others, such as its images.
    pub marks: Vec<String>,
    /// Made only where the marks do not tell.
    pub digest: Rc<dyn Fn() -> String>,
    pub is_current: bool,
    pub rows: Vec<RowId>,
    /// Those of its targets that failed with it, which their status no longer shows.
    pub failed: Vec<RowId>,
}

impl Held {
    pub fn new(
        marks: Vec<String>,
        is_current: bool,
        digest: impl Fn() -> String + 'static,
    ) -> Self {
        Self {
            marks,
            digest: Rc::new(digest),
            is_current,
            rows: Vec::new(),
            failed: Vec::new(),
        }
    }

    /// For a version that has a name of its own.
    pub fn named(name: impl ToString, is_current: bool) -> Self {
        Self::new(vec![name.to_string()], is_current, String::new)
    }

    /// One for each key that a target has.
    pub fn by<E: Engine, Key: Hash + Eq>(
        state: &Assessment<'_, E>,
        key: impl Fn(&TargetState<E>) -> Option<Key>,
        describe: impl Fn(&Key) -> Self,
    ) -> Vec<Self> {
        let (mut all, mut places) = (Vec::new(), HashMap::new());
        for (row, target) in RowId::each(&state.targets) {
            let Some(key) = key(target) else { continue };
            let place = *places.entry(key).or_insert_with_key(|key| {
                all.push(describe(key));
                all.len() - 1
            });
            all[place].rows.push(row);
        }
        all
    }
}

/// In the order of `all`. No two are the same.
pub fn names(all: &[Held]) -> Vec<String> {
    let mut bearers = HashMap::<&String, usize>::new();
    for mark in all.iter().flat_map(|it| HashSet::<_>::from_iter(&it.marks)) {
        *bearers.entry(mark).or_default() += 1;
    }
    let plain = |held: &Held| {
        let telling = held.marks.iter().filter(|it| bearers[it] < all.len());
        let mut marks = Vec::from_iter(telling.map(String::as_str));
        marks.dedup();
        match (&marks[..], held.marks.first()) {
            ([], Some(first)) if all.len() == 1 => first.clone(),
            _ => marks[..marks.len().min(MOST_MARKS)].join("+"),
        }
    };
    let plain = Vec::from_iter(all.iter().map(plain));
    let mut uses = HashMap::<&String, usize>::new();
    plain
        .iter()
        .for_each(|it| *uses.entry(it).or_default() += 1);
    let mut taken = HashMap::<String, usize>::new();
    let name = |(held, plain): (&Held, &String)| {
        let name = match (!plain.is_empty() && uses[plain] == 1, plain.as_str()) {
            (true, _) => plain.clone(),
            (false, "") => (held.digest)(),
            (false, _) => format!("{plain}@{}", (held.digest)())
                .trim_end_matches('@')
                .into(),
        };
        // Versions that differ only in a Secret have one digest, since that must not show.
        let count = taken.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 {
            name
        } else {
            format!("{name}-{count}")
        }
    };
    all.iter().zip(&plain).map(name).collect()
}

/// The current ones first, then those that the most targets have. None if no target has any.
pub fn report<E: Engine<Reason: Into<Reason>>>(
    all: &[Held],
    target_names: &[String],
    state: &Assessment<'_, E>,
) -> Vec<Version> {
    if all.iter().all(|it| it.rows.is_empty()) {
        return Vec::new();
    }
    let version = |(held, name): (&Held, String)| {
        let those = |is: &dyn Fn(RowId, &TargetState<E>) -> bool| {
            let rows = held
                .rows
                .iter()
                .filter(|row| is(**row, &state.targets[**row]));
            let names = rows.filter_map(|row| target_names.get(state.targets[*row].id.0));
            let mut names = Vec::from_iter(names.cloned());
            names.dedup();
            names
        };
        let has_failed = |row, it: &TargetState<E>| {
            let is_failure = it.has_failed() || it.reason.into().concern == Concern::Failure;
            (is_failure && !it.is_in_flight()) || held.failed.binary_search(&row).is_ok()
        };
        let is_awaited = |it: &TargetState<E>| {
            matches!(it.progress, Progress::Awaited { .. } | Progress::Silent)
        };
        Version {
            name,
            current: held.is_current,
            targets: those(&|_, _| true),
            failed: those(&has_failed),
            offline: those(&|_, it| it.is_unreachable),
            unconfirmed: those(&|_, it| is_awaited(it) && !it.is_unreachable),
        }
    };
    let mut versions = Vec::from_iter(all.iter().zip(names(all)).map(version));
    versions.sort_by_key(|it| (!it.current, std::cmp::Reverse(it.targets.len())));
    versions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_what_tells_a_version_from_the_others() {
        let of = |versions: &[(&str, &'static str)]| {
            let held = |&(marks, digest): &(&str, &'static str)| {
                let marks = marks.split_whitespace().map(String::from).collect();
                Held::new(marks, false, move || digest.into())
            };
            names(&Vec::from_iter(versions.iter().map(held))).join(" ")
        };
        assert_eq!(of(&[("web:1 proxy:7", "a")]), "web:1");
        assert_eq!(
            of(&[("proxy:7 web:1", "a"), ("proxy:7 web:2", "b")]),
            "web:1 web:2"
        );
        assert_eq!(of(&[("web:1", "a"), ("web:1", "b")]), "a b");
        assert_eq!(
            of(&[("web:1", "a"), ("web:1", "b"), ("web:2", "c")]),
            "web:1@a web:1@b web:2"
        );
        assert_eq!(of(&[("", "a"), ("", "a")]), "a a-2");
    }
}
