//! Which controllers a hub has.

use std::collections::BTreeSet;

use super::Reading;
use super::failure::Failure;
use super::get::Api;
use crate::controller::{Controller, Query, rollout_kinds};
use crate::k8s::{Coverage, Store};

pub enum Discovery {
    Answered,
    /// The hub does not tell, so every controller is tried.
    Withheld,
    /// Nothing can be read.
    Outage(Failure),
}

/// The controllers to read. If the hub has none, the first, so that the error names what is missing.
pub async fn discover(
    api: &Api,
    wanted: &[&'static dyn Controller],
) -> (Vec<&'static dyn Controller>, Discovery) {
    if wanted
        .windows(2)
        .all(|it| it[0].about().name == it[1].about().name)
    {
        return (wanted.to_vec(), Discovery::Answered);
    }
    let expected = wanted.iter().copied().take(1).collect();
    let answer = match api.get_json("/apis").await {
        Ok(answer) => answer,
        Err(Failure::Forbidden | Failure::NotServed) => serde_json::Value::Null,
        Err(failure) => return (expected, Discovery::Outage(failure)),
    };
    let Some(groups) = answer["groups"].as_array() else {
        return (wanted.to_vec(), Discovery::Withheld);
    };
    let names = groups.iter().filter_map(|group| group["name"].as_str());
    let groups: BTreeSet<&str> = names.collect();
    let is_served = |controller: &&dyn Controller| {
        rollout_kinds(*controller).any(|kind| groups.contains(kind.group))
    };
    let present: Vec<_> = wanted.iter().copied().filter(is_served).collect();
    if present.is_empty() {
        (expected, Discovery::Answered)
    } else {
        (present, Discovery::Answered)
    }
}

impl Reading {
    pub(super) fn is_read(&self, controller: &dyn Controller) -> bool {
        rollout_kinds(controller).any(|kind| self.store.is_listed(kind))
    }

    /// Without discovery, a 403 does not show that a controller is there: a server gives it for a
    /// kind that it lacks, too. So it is only a warning, if another controller could be read.
    pub(super) fn excuse_closed(&mut self, incoming: &Store, failures: &mut Vec<(Query, Failure)>) {
        if !self.controllers.iter().copied().any(|it| self.is_read(it)) {
            return;
        }
        let is_closed = |controller: &&dyn Controller| {
            let is_refusal = |it| matches!(it, &Failure::Forbidden | &Failure::NotServed);
            !self.is_read(*controller)
                && !is_on_request(*controller)
                && !is_in_files(*controller, incoming)
                && rollout_failures(*controller, failures).all(is_refusal)
        };
        let (closed, open): (Vec<_>, Vec<_>) =
            self.controllers.iter().copied().partition(is_closed);
        let mut unseen = Vec::new();
        for controller in closed {
            if rollout_failures(controller, failures).any(|it| *it == Failure::Forbidden) {
                unseen.push(controller.about().name);
                for kind in rollout_kinds(controller) {
                    let why = Failure::Forbidden.to_string();
                    self.store.set_coverage(kind, Coverage::Unreadable(why));
                }
            }
        }
        // One that is read only on request stays, but asks for no shared kind until it has been read.
        let asking = Vec::from_iter(
            open.iter()
                .filter(|it| !is_on_request(**it) || self.is_read(**it)),
        );
        failures.retain(|(query, _)| {
            query.kind.is_on_request
                || asking
                    .iter()
                    .any(|it| it.about().kinds.contains(&query.kind))
        });
        self.controllers = open;
        if !unseen.is_empty() {
            self.warnings.push(format!(
                "rollouts of {} were not read: listing them is forbidden (403), and /apis does not show whether the hub has them. Name your controllers with --controller",
                unseen.join(", ")
            ));
        }
    }
}

fn is_on_request(controller: &dyn Controller) -> bool {
    rollout_kinds(controller).all(|kind| kind.is_on_request)
}

fn is_in_files(controller: &dyn Controller, incoming: &Store) -> bool {
    let mut kinds = controller.about().kinds.iter();
    kinds.any(|kind| !kind.is_commonplace() && incoming.count(kind) > 0)
}

fn rollout_failures<'a>(
    controller: &'a dyn Controller,
    failures: &'a [(Query, Failure)],
) -> impl Iterator<Item = &'a Failure> {
    let is_rollout = move |query: &Query| rollout_kinds(controller).any(|kind| kind == query.kind);
    let own = failures.iter().filter(move |(query, _)| is_rollout(query));
    own.map(|(_, failure)| failure)
}
