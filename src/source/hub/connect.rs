//! Finds a cluster as kubectl would: kubeconfig, context, or the pod's own credentials.

use std::path::PathBuf;
use std::time::Duration;

use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};
use kube::{Client, Config};

use super::get::Api;
use crate::problem::Problem;

#[derive(Clone, Debug, Default)]
pub struct Address {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
}

pub async fn connect(address: &Address, timeout: Option<Duration>) -> Result<Api, Problem> {
    let mut config = config(address).await?;
    // Retries and deadlines are ours, so that each failure can be reported.
    config.default_retry = false;
    config.read_timeout = None;
    // Compression only costs time where there is no network in between.
    config.disable_compression |= matches!(
        config.cluster_url.host(),
        Some("localhost" | "127.0.0.1" | "[::1]")
    );
    let url = &config.cluster_url;
    let server = format!(
        "{}{}",
        url.host().unwrap_or_default(),
        url.port().map(|p| format!(":{p}")).unwrap_or_default()
    );
    let client = Client::try_from(config).map_err(|error| {
        Problem::new(
            format!(
                "cannot set up the connection to {server}: {}",
                super::failure::describe(&error)
            ),
            "Check that `kubectl version` works with the same kubeconfig and context.",
        )
    })?;
    Ok(Api {
        client,
        server,
        timeout,
    })
}

async fn config(address: &Address) -> Result<Config, Problem> {
    let options = KubeConfigOptions {
        context: address.context.clone(),
        ..KubeConfigOptions::default()
    };
    let loaded = match address
        .kubeconfig
        .as_ref()
        .map_or_else(Kubeconfig::read, Kubeconfig::read_from)
    {
        Ok(kubeconfig) => Config::from_custom_kubeconfig(kubeconfig, &options).await,
        Err(error) => Err(error),
    };
    loaded.or_else(|error| {
        let is_absent = matches!(
            error,
            KubeconfigError::FindPath
                | KubeconfigError::ReadConfig(..)
                | KubeconfigError::CurrentContextNotSet
        );
        let may_be_in_cluster =
            is_absent && address.kubeconfig.is_none() && address.context.is_none();
        may_be_in_cluster
            .then(Config::incluster)
            .and_then(Result::ok)
            .ok_or_else(|| {
                // A parser's message would quote the file, tokens and all.
                let why = match error {
                    KubeconfigError::Parse(_) => "it is not a valid kubeconfig".into(),
                    other => other.to_string(),
                };
                Problem::new(
                    format!("cannot load the kubeconfig: {why}"),
                    "Name a hub with --kubeconfig and --context, or read files with -f.",
                )
            })
    })
}
