//! Keeps a store current: with a watch for each list, or else by polling.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::{self, Receiver};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::events::{RECONNECT_PAUSE, Update, Watch};
use super::failure::Failure;
use super::{Hub, Reading, Request};
use crate::k8s::Store;

/// Events that come together are planned together.
const QUIET: Duration = Duration::from_millis(200);
/// Each takes a connection, and macOS allows 256 open files.
const MOST_WATCHES: usize = 128;
const LEAST_POLL_PAUSE: Duration = Duration::from_secs(5);
/// Holds polling to 50 lists a second, on average.
const POLL_PAUSE_PER_LIST: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub enum News {
    /// The store is current, though perhaps unchanged.
    Current,
    /// The hub cannot be read just now, so the store is stale.
    Offline(String),
}

/// Why the hub is polled.
#[derive(Clone, Copy)]
pub enum Polling {
    WatchRefused,
    TooManyLists,
}

pub struct Follower<'a> {
    hub: &'a Hub,
    request: Request<'a>,
    reading: Reading,
    pub polling: Option<Polling>,
    mode: Mode,
}

enum Mode {
    Watching(Watches),
    /// Nothing keeps the store current until the next list.
    ListAt(Instant, News),
}

struct Watches {
    updates: Receiver<Update>,
    /// By the watch's number.
    lost: BTreeMap<usize, Failure>,
    _tasks: JoinSet<()>,
}

impl<'a> Follower<'a> {
    pub fn new(hub: &'a Hub, request: Request<'a>, reading: Reading) -> Self {
        let mut follower = Self {
            hub,
            request,
            reading,
            polling: None,
            mode: Mode::ListAt(Instant::now(), News::Current),
        };
        follower.watch();
        follower
    }

    pub fn store(&self) -> &Store {
        &self.reading.store
    }

    fn watch(&mut self) {
        if self.reading.lists.len() > MOST_WATCHES {
            return self.poll(Polling::TooManyLists);
        }
        let (sender, updates) = mpsc::channel(1024);
        let mut tasks = JoinSet::new();
        for (number, (query, path, version)) in self.reading.lists.iter().enumerate() {
            let watch = Watch {
                number,
                api: self.hub.api_for(query).unwrap_or(&self.hub.api).clone(),
                need: query.need,
                path: path.clone(),
                version: version.clone(),
                recorder: self.hub.recorder.clone(),
                updates: sender.clone(),
            };
            tasks.spawn_on(watch.run(), self.hub.runtime.handle());
        }
        self.polling = None;
        self.mode = Mode::Watching(Watches {
            updates,
            lost: BTreeMap::new(),
            _tasks: tasks,
        });
    }

    fn poll(&mut self, why: Polling) {
        let lists = u32::try_from(self.reading.lists.len()).unwrap_or(u32::MAX);
        self.polling = Some(why);
        self.list_after(LEAST_POLL_PAUSE.max(POLL_PAUSE_PER_LIST * lists));
    }

    fn list_after(&mut self, pause: Duration) {
        self.mode = Mode::ListAt(Instant::now() + pause, News::Current);
    }

    /// Lists everything again, giving up after `limit`.
    pub fn refresh(&mut self, limit: Duration) -> News {
        // Ends the watches, which frees their connections.
        self.list_after(Duration::ZERO);
        let (why, pause) = match self.hub.read_within(self.request, limit) {
            Ok(Some(reading)) => {
                self.reading = reading;
                self.watch();
                return News::Current;
            }
            Err(unread) => (unread.why(), unread.pause()),
            Ok(None) => ("it did not answer in time".into(), RECONNECT_PAUSE),
        };
        self.mode = Mode::ListAt(Instant::now() + pause, News::Offline(why));
        self.news()
    }

    /// Returns after a change, or after `pause`. A list that is due may take up to `limit`.
    pub fn advance(&mut self, pause: Duration, limit: Duration) -> News {
        let (runtime, deadline) = (&self.hub.runtime, Instant::now() + pause);
        match self.mode {
            Mode::Watching(_) => {
                runtime.block_on(self.take_updates(deadline));
                // A rollout that has just appeared has works that no watch selects.
                let is_watching = matches!(self.mode, Mode::Watching(_));
                if is_watching && !self.reading.unasked(self.hub, self.request, &[]).is_empty() {
                    return self.refresh(limit);
                }
            }
            Mode::ListAt(time, _) => {
                runtime.block_on(async { sleep_until(time.min(deadline)).await });
                if time <= deadline {
                    return self.refresh(limit);
                }
            }
        }
        self.news()
    }

    fn news(&self) -> News {
        match &self.mode {
            Mode::ListAt(_, news) => news.clone(),
            Mode::Watching(watches) => match watches.lost.first_key_value() {
                Some((number, failure)) => {
                    let list = self.reading.lists.get(*number);
                    let api = list.and_then(|(query, ..)| self.hub.api_for(query));
                    News::Offline(format!(
                        "{}: {failure}",
                        api.unwrap_or(&self.hub.api).server
                    ))
                }
                None => News::Current,
            },
        }
    }

    async fn take_updates(&mut self, mut deadline: Instant) {
        while let Mode::Watching(watches) = &mut self.mode
            && let Ok(update) = timeout_at(deadline, watches.updates.recv()).await
        {
            deadline = deadline.min(Instant::now() + QUIET);
            // There is no update to come once every watch has ended.
            match update.unwrap_or(Update::Refused) {
                Update::Put(object) => drop(self.reading.store.insert(Arc::new(object))),
                Update::Delete(object) => drop(self.reading.store.remove(&object)),
                Update::Lost(number, failure) => drop(watches.lost.insert(number, failure)),
                Update::Resumed(number) => drop(watches.lost.remove(&number)),
                Update::Gap => self.list_after(RECONNECT_PAUSE),
                Update::Refused => self.poll(Polling::WatchRefused),
            }
        }
    }
}
