//! Reads a live hub. All async code lives here, and every request is a GET.

mod client;
mod connect;
mod discover;
mod events;
mod failure;
mod get;
mod kubeconfig;
mod list;
mod login;
mod page;
mod plugin;
mod proxy;
mod read;
mod route;
mod tls;
mod watch;

use std::sync::Arc;
use std::time::Duration;

use indicatif::ProgressBar;
use tokio::runtime::Runtime;

pub use connect::{Address, public_url};
pub use failure::Unread;
pub use kubeconfig::is_unconfigured;
pub use watch::{Follower, News, Polling};

use self::get::Api;
use super::Recorder;
use crate::controller::{Controller, Purpose, Query, Scope, Server};
use crate::k8s::{Kind, Store};
use crate::problem::{Problem, Problems};

/// How often, and after how long, a hub whose objects disagree is read again.
const REREADS: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(1)];

pub struct Hub {
    runtime: Runtime,
    api: Api,
    workload: Option<Api>,
    recorder: Arc<Recorder>,
}

/// What to read.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub controllers: &'a [&'static dyn Controller],
    pub scope: &'a Scope,
    pub purpose: Purpose,
    pub incoming: &'a Store,
    pub progress: &'a ProgressBar,
}

pub struct Reading {
    pub store: Store,
    pub warnings: Vec<String>,
    controllers: Vec<&'static dyn Controller>,
    asked: Vec<Query>,
    /// The lists that succeeded: their path, and the resourceVersion to watch from.
    lists: Vec<(Query, String, String)>,
}

impl Hub {
    pub fn connect(
        hub: &Address,
        workload: Option<&Address>,
        timeout: Option<Duration>,
        kinds: Vec<&'static Kind>,
        compares: bool,
    ) -> Result<Self, Problem> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| {
                Problem::new(
                    format!("cannot start the network runtime: {error}"),
                    "Check the limits on open files and threads.",
                )
            })?;
        let api = connect::connect(hub, timeout)?;
        let workload = workload
            .map(|address| connect::connect(address, timeout))
            .transpose()?;
        let recorder = Arc::new(Recorder::new(kinds, "", compares));
        Ok(Self {
            runtime,
            api,
            workload,
            recorder,
        })
    }

    /// The namespace of the kubeconfig's context, or of the pod.
    pub fn default_namespace(&self) -> &str {
        self.api.login.default_namespace()
    }

    pub fn read(&self, request: Request<'_>) -> Result<Reading, Problems> {
        // The bar would draw over a plugin's prompt.
        let log_in = || self.runtime.block_on(self.log_in());
        request.progress.suspend(log_in)?;
        let reading = self.runtime.block_on(self.read_settled(request));
        reading.map_err(|unread| unread.problems)
    }

    /// `None` if it takes longer than `limit`.
    pub fn read_within(
        &self,
        request: Request<'_>,
        limit: Duration,
    ) -> Result<Option<Reading>, Unread> {
        let read = async { tokio::time::timeout(limit, self.read_settled(request)).await };
        self.runtime.block_on(read).ok().transpose()
    }

    /// `None` for a workload cluster that no flag names.
    fn api_for(&self, query: &Query) -> Option<&Api> {
        match query.server {
            Server::Hub => Some(&self.api),
            Server::Workload => self.workload.as_ref(),
        }
    }

    async fn log_in(&self) -> Result<(), Problem> {
        for api in std::iter::once(&self.api).chain(&self.workload) {
            api.login.client().await.map_err(|failure| {
                Problem::new(format!("{}: {failure}", api.server), failure.remedy())
            })?;
        }
        Ok(())
    }

    /// If the objects still disagree in the end, the controller reports it.
    async fn read_settled(&self, request: Request<'_>) -> Result<Reading, Unread> {
        self.log_in().await?;
        let mut reading = read::read(self, request).await?;
        for pause in REREADS {
            if !request.controllers.iter().any(|controller| {
                controller
                    .about()
                    .is_torn
                    .is_some_and(|is_torn| is_torn(&reading.store))
            }) {
                break;
            }
            tokio::time::sleep(pause).await;
            reading = read::read(self, request).await?;
        }
        Ok(reading)
    }
}
