//! Runs the controllers' queries side by side, until they want nothing more.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::StreamExt as _;
use futures::stream::FuturesUnordered;

use super::failure::{self, Failure};
use super::list::{self, Listed};
use super::{Hub, Reading, Request};
use crate::controllers::{Controller, Fetch, Need, Query, Server, rollout_kinds};
use crate::k8s::{Coverage, Kind, Role, Store};
use crate::problem::Problems;

pub async fn read(hub: &Hub, request: Request<'_>) -> Result<Reading, Problems> {
    let (present, outage) = discover(hub, request.controllers).await;
    let outage = &outage;
    let mut reading = Reading {
        store: Store::default(),
        warnings: Vec::new(),
        lists: Vec::new(),
    };
    reading
        .store
        .namespaces
        .clone_from(&request.scope.namespaces);
    let mut failures = Vec::new();
    let (mut asked, mut pending): (Vec<Query>, Vec<Query>) = (Vec::new(), Vec::new());
    let mut running = FuturesUnordered::new();
    loop {
        let is_done = |kind: &Kind| {
            asked.iter().any(|query| query.kind == kind)
                && pending.iter().all(|query| query.kind != kind)
        };
        let Request {
            scope,
            purpose,
            incoming,
            progress,
            ..
        } = request;
        let fetch = Fetch {
            store: &reading.store,
            incoming,
            scope,
            purpose,
            is_done: &is_done,
        };
        let wanted: Vec<Query> = present
            .iter()
            .flat_map(|controller| controller.queries(&fetch))
            .collect();
        for query in wanted {
            let api = if query.server == Server::Hub {
                Some(&hub.api)
            } else {
                hub.workload.as_ref()
            };
            if let Some(api) = api.filter(|_| !asked.contains(&query)) {
                asked.push(query.clone());
                pending.push(query.clone());
                running.push(async move {
                    let result = match outage {
                        Some(failure) => Err(failure.clone()),
                        None => list::list(api, &query, &hub.recorder, progress).await,
                    };
                    (query, result)
                });
            }
        }
        let Some((query, result)) = running.next().await else {
            break;
        };
        pending.retain(|other| *other != query);
        match result {
            Ok(listed) => reading.add(query, listed),
            Err(failure) => failures.push((query, failure)),
        }
    }
    reading.conclude(hub, &present, failures)
}

/// The controllers whose API groups are served, and why nothing can be read, if that is so.
async fn discover(
    hub: &Hub,
    wanted: &[&'static dyn Controller],
) -> (Vec<&'static dyn Controller>, Option<Failure>) {
    let expected = wanted.iter().copied().take(1).collect();
    if wanted.len() == 1 {
        return (expected, None);
    }
    match list::get_json(&hub.api, "/apis").await {
        Ok(answer) => {
            let groups: BTreeSet<&str> = answer["groups"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|group| group["name"].as_str())
                .collect();
            let is_served = |controller: &&dyn Controller| {
                rollout_kinds(*controller).any(|kind| groups.contains(kind.group))
            };
            let present: Vec<_> = wanted.iter().copied().filter(is_served).collect();
            (
                if present.is_empty() {
                    expected
                } else {
                    present
                },
                None,
            )
        }
        Err(Failure::Forbidden | Failure::NotServed) => (expected, None),
        Err(failure) => (expected, Some(failure)),
    }
}

impl Reading {
    fn add(&mut self, query: Query, listed: Listed) {
        for object in listed.objects {
            self.store.insert(Arc::new(object));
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

    fn conclude(
        mut self,
        hub: &Hub,
        present: &[&'static dyn Controller],
        mut failures: Vec<(Query, Failure)>,
    ) -> Result<Self, Problems> {
        // A group can be served without its rollout kind. That is no fault if another is there.
        let is_installed = |controller: &&dyn Controller| {
            rollout_kinds(*controller).any(|kind| self.store.is_listed(kind))
        };
        if present.iter().any(is_installed) {
            failures.retain(|(query, failure)| {
                let is_needed = present
                    .iter()
                    .any(|c| is_installed(c) && c.kinds().contains(&query.kind));
                *failure != Failure::NotServed || (is_needed && query.kind.role != Role::Rollout)
            });
        }
        failures.sort_by_key(|(query, _)| failure::resource(query));
        let server = |query: &Query| {
            hub.workload
                .as_ref()
                .filter(|_| query.server == Server::Workload)
                .unwrap_or(&hub.api)
        };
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
        Problems::check(problems)?;
        for (query, failure) in failures
            .into_iter()
            .filter(|(query, _)| query.need == Need::Optional)
        {
            self.warnings.push(format!(
                "going on without {}: {failure}",
                failure::resource(&query)
            ));
            self.store
                .set_coverage(query.kind, Coverage::Unreadable(failure.to_string()));
        }
        Ok(self)
    }
}
