//! One watch, which resumes from the last resource version that it saw.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::BodyExt as _;
use kube::client::Body;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::mpsc::Sender;
use tokio::time::{Instant, sleep_until, timeout};

use super::failure::Failure;
use super::get::{Api, escape};
use super::page;
use crate::controller::Need;
use crate::k8s::Object;
use crate::source::decode::Decoder;
use crate::source::{Recorder, limits};

/// The server is asked to end each request after this long.
const LIFE: Duration = Duration::from_secs(120);
/// A connection can die without a word, so none is trusted for longer.
const LONGEST_LIFE: Duration = Duration::from_secs(130);
pub const RECONNECT_PAUSE: Duration = Duration::from_secs(1);

pub enum Update {
    Put(Object),
    Delete(Object),
    /// The watch with this number is trying to connect again.
    Lost(usize, Failure),
    Resumed(usize),
    /// Only a list can tell what has happened since.
    Gap,
    /// The hub does not allow the watch.
    Refused,
}

pub struct Watch {
    pub number: usize,
    pub api: Api,
    pub need: Need,
    /// That of the list, ready for more parameters.
    pub path: String,
    pub version: String,
    pub recorder: Arc<Recorder>,
    pub updates: Sender<Update>,
}

#[derive(Deserialize)]
struct Event<'a> {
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

#[derive(Deserialize)]
struct Status {
    code: u16,
    details: Option<Details>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Details {
    retry_after_seconds: Option<u32>,
}

#[derive(Deserialize)]
struct Versioned {
    metadata: page::ListMeta,
}

impl Watch {
    pub async fn run(mut self) {
        let is_required = self.need == Need::Required;
        let mut is_lost = false;
        loop {
            let mut next_try = Instant::now() + RECONNECT_PAUSE;
            match self.request(&mut is_lost).await {
                Ok(()) => {}
                Err(Failure::Expired | Failure::NotServed | Failure::Malformed(_)) => {
                    return self.tell(Update::Gap).await;
                }
                Err(Failure::Forbidden | Failure::Status(400 | 405)) => {
                    // What is optional can wait for the next list.
                    if is_required {
                        self.tell(Update::Refused).await;
                    }
                    return;
                }
                Err(failure) => {
                    let asked = failure.passes_after().unwrap_or_default();
                    next_try = next_try.max(Instant::now() + asked);
                    if is_required {
                        is_lost = true;
                        self.tell(Update::Lost(self.number, failure)).await;
                    }
                }
            }
            sleep_until(next_try).await;
        }
    }

    async fn tell(&self, update: Update) {
        self.updates.send(update).await.ok();
    }

    async fn request(&mut self, is_lost: &mut bool) -> Result<(), Failure> {
        let path = format!(
            "{}watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}",
            self.path,
            LIFE.as_secs(),
            escape(&self.version)
        );
        let body = self.api.open(&path).await?;
        if std::mem::take(is_lost) {
            self.tell(Update::Resumed(self.number)).await;
        }
        let reading = timeout(LONGEST_LIFE, self.read(body));
        reading.await.unwrap_or(Ok(()))
    }

    /// A cut is no failure: the next request brings the event that it fell in.
    async fn read(&mut self, mut body: Body) -> Result<(), Failure> {
        let recorder = self.recorder.clone();
        let mut decoder = Decoder::new(&recorder, true);
        let mut line = Vec::new();
        while let Some(Ok(frame)) = body.frame().await {
            let chunk = frame.into_data().unwrap_or_default();
            for part in chunk.split_inclusive(|byte| *byte == b'\n') {
                line.extend_from_slice(part);
                if line.len() > limits::OBJECT_BYTES {
                    return Err(not_an_event());
                } else if line.ends_with(b"\n") {
                    self.take(&line, &mut decoder).await?;
                    line.clear();
                }
            }
        }
        Ok(())
    }

    async fn take(&mut self, line: &[u8], decoder: &mut Decoder<'_>) -> Result<(), Failure> {
        let event: Event<'_> = serde_json::from_slice(line).map_err(|_| not_an_event())?;
        let text = event.object.get();
        let update = match event.r#type {
            EventType::Added | EventType::Modified => {
                Some(Update::Put(page::object(decoder, text)?))
            }
            EventType::Deleted => Some(Update::Delete(page::object(decoder, text)?)),
            EventType::Bookmark => None,
            EventType::Error => {
                let status: Status = serde_json::from_str(text).map_err(|_| not_an_event())?;
                let seconds = status.details.and_then(|it| it.retry_after_seconds);
                let pause = seconds.map(|it| Duration::from_secs(it.into()));
                return Err(Failure::of_status(status.code, pause));
            }
        };
        let Versioned { metadata } = serde_json::from_str(text).map_err(|_| not_an_event())?;
        if let Some(update) = update {
            self.tell(update).await;
        }
        // An empty version would mean "from now", and lose deletions.
        if !metadata.resource_version.is_empty() {
            self.version = metadata.resource_version;
        }
        Ok(())
    }
}

fn not_an_event() -> Failure {
    Failure::Malformed("it is not a watch event".into())
}
