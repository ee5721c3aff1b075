//! One paged list.

use std::collections::HashSet;
use std::sync::Arc;

use indicatif::ProgressBar;

use super::failure::Failure;
use super::get::{Api, escape};
use super::page;
use crate::controller::Query;
use crate::k8s::Object;
use crate::source::Recorder;

const PAGE_SIZE: usize = 500;
const RESTARTS: usize = 2;

pub struct Listed {
    pub objects: Vec<Object>,
    /// With its selector, ready for more parameters.
    pub path: String,
    pub resource_version: String,
}

pub async fn list(
    api: &Api,
    query: &Query,
    recorder: &Arc<Recorder>,
    progress: &ProgressBar,
) -> Result<Listed, Failure> {
    for path in paths(api, query).await? {
        let mut result = pages(api, &path, recorder, progress).await;
        for _ in 0..RESTARTS {
            // Going on from a fresh token would mix two states of the hub.
            if matches!(result, Err(Failure::Expired)) {
                result = pages(api, &path, recorder, progress).await;
            }
        }
        if !matches!(result, Err(Failure::NotServed)) {
            return result;
        }
    }
    Err(Failure::NotServed)
}

/// The list's path in each version that may be served.
async fn paths(api: &Api, query: &Query) -> Result<Vec<String>, Failure> {
    let kind = query.kind;
    let resources = match &query.member {
        Some((group, name)) => vec![discover(api, group, name).await?],
        None => {
            let root = if kind.group.is_empty() {
                "/api".into()
            } else {
                format!("/apis/{}", kind.group)
            };
            kind.versions
                .iter()
                .map(|version| (format!("{root}/{version}"), kind.plural.to_owned()))
                .collect()
        }
    };
    let namespace = query
        .namespace
        .as_ref()
        .map(|ns| format!("/namespaces/{}", escape(ns)))
        .unwrap_or_default();
    let selector = query
        .selector
        .as_ref()
        .map(|s| format!("labelSelector={}&", escape(s)))
        .unwrap_or_default();
    Ok(resources
        .iter()
        .map(|(root, plural)| format!("{root}{namespace}/{plural}?{selector}"))
        .collect())
}

/// The root and plural of a kind that is not known in advance.
async fn discover(api: &Api, group: &str, kind: &str) -> Result<(String, String), Failure> {
    let group = format!("/apis/{}", escape(group));
    let versions = api.get_json(&group).await?;
    for version in versions["versions"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|v| v["version"].as_str())
    {
        let root = format!("{group}/{}", escape(version));
        let served = api.get_json(&root).await?;
        let of_kind = served["resources"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|r| r["kind"] == kind);
        if let Some(plural) = of_kind
            .filter_map(|r| r["name"].as_str())
            .find(|name| !name.contains('/'))
        {
            return Ok((root, escape(plural)));
        }
    }
    Err(Failure::NotServed)
}

async fn pages(
    api: &Api,
    path: &str,
    recorder: &Arc<Recorder>,
    progress: &ProgressBar,
) -> Result<Listed, Failure> {
    let mut listed = Listed {
        objects: Vec::new(),
        path: path.to_owned(),
        resource_version: String::new(),
    };
    let mut tokens = HashSet::new();
    let read = async |body| page::read(body, recorder.clone()).await;
    let mut next = format!("{path}limit={PAGE_SIZE}");
    loop {
        let page = api.get(&next, &read).await?;
        progress.inc(page.objects.len() as u64);
        listed.objects.extend(page.objects);
        listed.resource_version = page.metadata.resource_version;
        let Some(token) = page.metadata.r#continue.filter(|token| !token.is_empty()) else {
            return Ok(listed);
        };
        next = format!("{path}limit={PAGE_SIZE}&continue={}", escape(&token));
        if !tokens.insert(token) {
            return Err(Failure::Malformed("its pages repeat in a loop".into()));
        }
    }
}
