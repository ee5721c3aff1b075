//! Keeps a store current with watches, and lists again whenever one of them ends.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::BodyExt as _;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

use super::failure::Failure;
use super::get::{Api, escape};
use super::{Hub, Reading, Request, list};
use crate::controllers::Need;
use crate::k8s::{Object, Store};
use crate::problem::Problems;
use crate::source::Recorder;
use crate::source::decode::Decoder;

/// A connection can die without a word, so no watch is trusted for longer.
const WATCH_LIFE: Duration = Duration::from_secs(120);
/// Events that come together are planned together.
const QUIET: Duration = Duration::from_millis(200);
const RECONNECT_PAUSE: Duration = Duration::from_secs(1);
/// For users who may list but not watch.
const POLL_PAUSE: Duration = Duration::from_secs(5);

enum Update {
    Put(Object),
    Delete(Object),
    Ended(Option<Failure>),
}

pub enum News {
    /// The store is current, though perhaps unchanged.
    Current,
    /// The hub cannot be read just now, so the store is stale.
    Offline(String),
}

pub struct Follower<'a> {
    hub: &'a Hub,
    request: Request<'a>,
    pub store: Store,
    /// Whether the hub refused a watch.
    pub is_polling: bool,
    events: Receiver<Update>,
    watches: JoinSet<()>,
    /// Set while the store is not being kept current.
    relist_at: Option<Instant>,
}

impl<'a> Follower<'a> {
    pub fn new(hub: &'a Hub, request: Request<'a>, reading: Reading) -> Self {
        let events = mpsc::channel(1).1;
        let mut follower = Self {
            hub,
            request,
            store: Store::default(),
            is_polling: false,
            events,
            watches: JoinSet::new(),
            relist_at: None,
        };
        follower.follow(reading);
        follower
    }

    fn follow(&mut self, reading: Reading) {
        let (sender, events) = mpsc::channel(1024);
        (self.store, self.events, self.relist_at, self.watches) =
            (reading.store, events, None, JoinSet::new());
        for (query, path, version) in reading.lists {
            let path = format!("{path}watch=true&resourceVersion={}", escape(&version));
            let (api, recorder, sender) = (
                self.hub.api.clone(),
                self.hub.recorder.clone(),
                sender.clone(),
            );
            let task = async move {
                let failure = timeout(WATCH_LIFE, watch(&api, &path, &recorder, &sender))
                    .await
                    .ok()
                    .and_then(Result::err);
                // What is optional can wait for the next list, if it may not be watched.
                if query.need == Need::Required || failure != Some(Failure::Forbidden) {
                    sender.send(Update::Ended(failure)).await.ok();
                }
            };
            self.watches.spawn_on(task, self.hub.runtime.handle());
        }
    }

    /// Lists everything again, giving up after `limit`.
    pub fn refresh(&mut self, limit: Duration) -> News {
        let read = async { timeout(limit, self.hub.read_settled(self.request)).await };
        let why = match self.hub.runtime.block_on(read) {
            Ok(Ok(reading)) => {
                self.follow(reading);
                return News::Current;
            }
            Ok(Err(Problems(problems))) => problems
                .first()
                .map(ToString::to_string)
                .unwrap_or_default(),
            Err(_) => "it did not answer in time".into(),
        };
        self.relist_at = Some(Instant::now() + RECONNECT_PAUSE);
        News::Offline(why)
    }

    /// Returns after a change, or after `pause`. A list that is due may take up to `limit`.
    pub fn advance(&mut self, pause: Duration, limit: Duration) -> News {
        let hub = self.hub;
        if self.relist_at.is_none() {
            hub.runtime
                .block_on(self.take_events(Instant::now() + pause));
        }
        let Some(time) = self.relist_at else {
            return News::Current;
        };
        hub.runtime
            .block_on(async { sleep_until(time.min(Instant::now() + limit)).await });
        self.refresh(limit)
    }

    async fn take_events(&mut self, mut deadline: Instant) {
        while let Ok(event) = timeout_at(deadline, self.events.recv()).await {
            deadline = deadline.min(Instant::now() + QUIET);
            match event.unwrap_or(Update::Ended(None)) {
                Update::Put(object) => drop(self.store.insert(Arc::new(object))),
                Update::Delete(object) => drop(self.store.remove(&object)),
                Update::Ended(failure) => {
                    self.is_polling = failure == Some(Failure::Forbidden);
                    let pause = if self.is_polling {
                        POLL_PAUSE
                    } else {
                        RECONNECT_PAUSE
                    };
                    self.relist_at = Some(Instant::now() + pause);
                    return;
                }
            }
        }
    }
}

#[derive(Deserialize)]
struct WatchEvent<'a> {
    r#type: EventType,
    #[serde(borrow)]
    object: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum EventType {
    Added,
    Modified,
    Deleted,
    Bookmark,
    Error,
}

async fn watch(
    api: &Api,
    path: &str,
    recorder: &Recorder,
    events: &Sender<Update>,
) -> Result<(), Failure> {
    let response = api.send(path).await?;
    if !response.status().is_success() {
        return Err(Failure::of_status(response.status().as_u16()));
    }
    let (mut body, mut buffer) = (response.into_body(), Vec::new());
    let mut decoder = Decoder::new(recorder, true);
    while let Some(frame) = body.frame().await {
        buffer.extend_from_slice(
            frame
                .map_err(|_| Failure::CutOff)?
                .data_ref()
                .map_or(&[], |data| data),
        );
        while let Some(end) = memchr::memchr(b'\n', &buffer) {
            let bytes: Vec<u8> = buffer.drain(..=end).collect();
            let line: WatchEvent<'_> =
                serde_json::from_slice(&bytes).map_err(|_| Failure::CutOff)?;
            let event = match line.r#type {
                EventType::Added | EventType::Modified => Update::Put,
                EventType::Deleted => Update::Delete,
                EventType::Bookmark => continue,
                EventType::Error => return Err(Failure::Expired),
            };
            let object = list::item(&mut decoder, line.object.get(), &Value::Null)?;
            events
                .send(event(object))
                .await
                .map_err(|_| Failure::CutOff)?;
        }
    }
    Ok(())
}
