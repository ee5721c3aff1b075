//! One paged list. Each page is parsed while the next is fetched.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use indicatif::ProgressBar;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::failure::Failure;
use super::get::{Api, escape};
use crate::controllers::Query;
use crate::k8s::Object;
use crate::problem::Origin;
use crate::source::Recorder;
use crate::source::decode::{self, Decoded, Decoder};
use crate::source::piece::{Cut, Part};

const PAGE_SIZE: usize = 500;
const RESTARTS: usize = 2;

pub struct Listed {
    pub objects: Vec<Object>,
    /// With its selector, ready for more parameters.
    pub path: String,
    pub resource_version: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListPage<'a> {
    #[serde(default)]
    api_version: String,
    #[serde(default)]
    kind: String,
    #[serde(default)]
    metadata: ListMeta,
    #[serde(borrow, deserialize_with = "Option::deserialize")]
    items: Option<Vec<&'a RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListMeta {
    r#continue: Option<String>,
    resource_version: String,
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

pub async fn get_json(api: &Api, path: &str) -> Result<Value, Failure> {
    serde_json::from_slice(&api.get(path).await?)
        .map_err(|_| Failure::Malformed("it is not JSON".into()))
}

/// The root and plural of a kind that is not known in advance.
async fn discover(api: &Api, group: &str, kind: &str) -> Result<(String, String), Failure> {
    let group = format!("/apis/{}", escape(group));
    let versions = get_json(api, &group).await?;
    for version in versions["versions"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|v| v["version"].as_str())
    {
        let root = format!("{group}/{}", escape(version));
        let served = get_json(api, &root).await?;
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
    let mut body = api.get(&format!("{path}limit={PAGE_SIZE}")).await?;
    loop {
        let text =
            String::from_utf8(body).map_err(|_| Failure::Malformed("it is not text".into()))?;
        let (envelope, metadata, items) = outline(&text)?;
        progress.inc(items.len() as u64);
        listed.resource_version = metadata.resource_version;
        let recorder = recorder.clone();
        let decoding = tokio::task::spawn_blocking(move || {
            let mut decoder = Decoder::new(&recorder, true);
            items
                .into_iter()
                .map(|range| item(&mut decoder, &text[range], &envelope))
                .collect::<Result<Vec<_>, _>>()
        });
        let next = match metadata.r#continue.filter(|token| !token.is_empty()) {
            Some(token) if !tokens.insert(token.clone()) => Some(Err(Failure::Malformed(
                "its pages go round in a circle".into(),
            ))),
            Some(token) => Some(
                api.get(&format!(
                    "{path}limit={PAGE_SIZE}&continue={}",
                    escape(&token)
                ))
                .await,
            ),
            None => None,
        };
        listed
            .objects
            .extend(decoding.await.map_err(|_| Failure::CutOff)??);
        match next {
            Some(next) => body = next?,
            None => return Ok(listed),
        }
    }
}

/// The list's kind, its metadata and where each item lies.
fn outline(text: &str) -> Result<(Value, ListMeta, Vec<Range<usize>>), Failure> {
    let page: ListPage<'_> = serde_json::from_str(text).map_err(|error| {
        if error.is_eof() {
            Failure::CutOff
        } else {
            Failure::Malformed("it is not a list of objects".into())
        }
    })?;
    let range = |item: &&RawValue| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        start..start + item.get().len()
    };
    let items = page.items.iter().flatten().map(range).collect();
    Ok((
        json!({"apiVersion": page.api_version, "kind": page.kind}),
        page.metadata,
        items,
    ))
}

pub fn item(decoder: &mut Decoder<'_>, text: &str, envelope: &Value) -> Result<Object, Failure> {
    let mut decoded = Vec::new();
    decoder.piece(
        Part::JsonItem,
        Cut::with_text(text.to_owned(), 1),
        &Origin::Hub,
        &mut decoded,
    );
    // Built-in kinds leave the kind out of their items.
    if let Some(Decoded::Deferred(part, cut)) =
        decoded.pop_if(|last| matches!(last, Decoded::Deferred(..)))
    {
        let mut value = decode::parse(part, &cut.text).unwrap_or_default();
        decode::inherit_kind(&mut value, envelope);
        decoder.value(value, part, &cut, &Origin::Hub, &mut decoded);
    }
    match decoded.pop() {
        Some(Decoded::Object(object)) => Ok(Object {
            stored: true,
            ..object
        }),
        Some(Decoded::Problem(problem) | Decoded::ProblemIfNeeded(_, problem)) => {
            Err(Failure::Malformed(problem.message))
        }
        _ => Err(Failure::Malformed(
            "an item is not an object of the listed kind".into(),
        )),
    }
}
