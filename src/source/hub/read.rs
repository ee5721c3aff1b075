//! Runs the controllers' queries side by side, until they want nothing more.

use std::collections::VecDeque;
use std::sync::Arc;

use futures::StreamExt as _;
use futures::stream::FuturesUnordered;

use super::discover::{Discovery, discover};
use super::failure::{self, Failure, Unread};
use super::list::{self, Listed};
use super::{Hub, Reading, Request};
use crate::controller::{Controller, Fetch, Need, Query};
use crate::k8s::{Coverage, Kind, OTHER, Role, Store};
use crate::problem::Problems;

/// Each takes a connection and a thread.
const MOST_LISTS_AT_ONCE: usize = 16;

pub async fn read(hub: &Hub, request: Request<'_>) -> Result<Reading, Unread> {
    hub.recorder.keep_whole_only(Some(request.incoming));
    let (controllers, discovery) = discover(&hub.api, request.controllers).await;
    let mut reading = Reading {
        store: Store::default(),
        warnings: Vec::new(),
        controllers,
        asked: Vec::new(),
        lists: Vec::new(),
    };
    reading
        .store
        .namespaces
        .clone_from(&request.scope.namespaces);
    let mut failures = reading.run_queries(hub, request, &discovery).await;
    if matches!(discovery, Discovery::Withheld) {
        reading.excuse_closed(request.incoming, &mut failures);
    }
    reading.conclude(hub, failures)
}

impl Reading {
    /// Returns those that failed.
    async fn run_queries(
        &mut self,
        hub: &Hub,
        request: Request<'_>,
        discovery: &Discovery,
    ) -> Vec<(Query, Failure)> {
        let run = async |query: Query, outage: Option<Failure>| {
            let api = hub.api_for(&query).unwrap_or(&hub.api);
            let result = match outage {
                Some(failure) => Err(failure),
                None => list::list(api, &query, &hub.recorder, request.progress).await,
            };
            (query, result)
        };
        let mut failures = Vec::new();
        let mut pending: Vec<Query> = Vec::new();
        let mut queue = VecDeque::new();
        let mut running = FuturesUnordered::new();
        let mut may_want_more = true;
        loop {
            if may_want_more {
                let more = self.unasked(hub, request, &pending);
                self.asked.extend_from_slice(&more);
                pending.extend_from_slice(&more);
                queue.extend(more);
            }
            while running.len() < MOST_LISTS_AT_ONCE
                && let Some(query) = queue.pop_front()
            {
                let outage = known_outage(&query, discovery, &failures);
                running.push(run(query, outage));
            }
            let Some((query, result)) = running.next().await else {
                return failures;
            };
            pending.retain(|other| *other != query);
            // Asking after each namespace's list would take cubic time.
            may_want_more = pending.iter().all(|other| other.kind != query.kind);
            match result {
                Ok(listed) => self.add(query, listed),
                Err(failure) => failures.push((query, failure)),
            }
        }
    }

    /// What the controllers want for the objects that are in the store, and have not been given.
    pub(super) fn unasked(&self, hub: &Hub, request: Request<'_>, pending: &[Query]) -> Vec<Query> {
        let is_done = |kind: &Kind| {
            self.asked.iter().any(|query| query.kind == kind)
                && pending.iter().all(|query| query.kind != kind)
        };
        let fetch = Fetch {
            store: &self.store,
            incoming: request.incoming,
            scope: request.scope,
            purpose: request.purpose,
            is_done: &is_done,
        };
        let mut more = Vec::new();
        for query in self.controllers.iter().flat_map(|it| it.queries(&fetch)) {
            let is_new = !self.asked.contains(&query) && !more.contains(&query);
            if is_new && hub.api_for(&query).is_some() {
                more.push(query);
            }
        }
        more
    }

    fn add(&mut self, query: Query, listed: Listed) {
        for object in listed.objects {
            match *object.kind == OTHER {
                true => self.store.unmodelled.push(Arc::new(object)),
                false => drop(self.store.insert(Arc::new(object))),
            }
        }
        if query.namespace.is_none() {
            self.store.set_coverage(query.kind, Coverage::Listed);
        } else if self.store.coverage(query.kind).is_none() {
            self.store.set_coverage(query.kind, Coverage::ListedInScope);
        }
        if query.need != Need::Extra {
            self.lists
                .push((query, listed.path, listed.resource_version));
        }
    }

    fn conclude(mut self, hub: &Hub, mut failures: Vec<(Query, Failure)>) -> Result<Self, Unread> {
        let present = &self.controllers;
        // A group can be served without its rollout kind. That is no fault if another is there.
        let is_installed = |controller: &&dyn Controller| self.is_read(*controller);
        if present.iter().any(is_installed) {
            failures.retain(|(query, failure)| {
                let is_needed = present
                    .iter()
                    .any(|c| is_installed(c) && c.about().kinds.contains(&query.kind));
                *failure != Failure::NotServed || (is_needed && query.kind.role != Role::Rollout)
            });
        }
        failures.sort_by_key(|(query, _)| failure::resource(query));
        let server = |query: &Query| hub.api_for(query).unwrap_or(&hub.api);
        let mut problems = Vec::new();
        for api in [Some(&hub.api), hub.workload.as_ref()]
            .into_iter()
            .flatten()
        {
            let fatal = failures.iter().filter(|(query, _)| {
                query.need == Need::Required && std::ptr::eq(server(query), api)
            });
            problems.extend(failure::problems(
                &api.server,
                &fatal.cloned().collect::<Vec<_>>(),
            ));
        }
        Problems::check(problems).map_err(|problems| {
            let fatal = failures.iter().filter(|it| it.0.need == Need::Required);
            Unread {
                problems,
                passes_after: fatal.filter_map(|it| it.1.passes_after()).max(),
            }
        })?;
        for (query, failure) in failures {
            // A report that names consumers says which kinds of them it could not read.
            let may_consume = query.kind.is_consumer() || query.kind.is_on_request;
            let is_optional = query.need == Need::Optional;
            // A hub has no objects of a kind that it does not serve, so nothing is missed.
            let is_served = failure != Failure::NotServed;
            if is_optional && is_served {
                self.warnings.push(format!(
                    "continuing without {}: {failure}",
                    failure::resource(&query)
                ));
            }
            if is_optional || (may_consume && is_served) {
                self.store
                    .set_coverage(query.kind, Coverage::Unreadable(failure.to_string()));
            }
        }
        Ok(self)
    }
}

/// Spares a long queue of lists from timing out one after another, when the read has failed anyway.
fn known_outage(
    query: &Query,
    discovery: &Discovery,
    failures: &[(Query, Failure)],
) -> Option<Failure> {
    if let Discovery::Outage(failure) = discovery {
        return Some(failure.clone());
    }
    let outage = failures.iter().find(|(failed, failure)| {
        failure.is_outage() && failed.need == Need::Required && failed.server == query.server
    });
    outage.map(|(_, failure)| failure.clone())
}
