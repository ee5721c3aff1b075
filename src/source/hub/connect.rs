//! Picks a cluster and a user as kubectl would: the context's, with the flags laid over them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use http::Uri;
use kube::Config;
use kube::config::{AuthInfo, Cluster, Context, ExecAuthCluster, Kubeconfig};

use super::get::Api;
use super::kubeconfig::{self, Files, unusable};
use super::login::Login;
use super::proxy::{Proxy, is_loopback};
use super::tls;
use crate::problem::Problem;

/// Not `Debug`, as it holds a token.
#[derive(Default)]
pub struct Address {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub server: Option<String>,
    pub skips_tls_verify: bool,
    pub user: Option<String>,
    pub token: Option<String>,
    pub as_user: Option<String>,
    pub as_groups: Vec<String>,
}

/// Sends nothing, and runs no plugin yet.
pub fn connect(address: &Address, timeout: Option<Duration>) -> Result<Api, Problem> {
    let files = kubeconfig::read(address.kubeconfig.as_deref())?;
    let pod = address.may_mean_pod(&files).then(kubeconfig::of_pod);
    let (mut config, proxy) = match pod.flatten() {
        // A pod's proxy is for the way out of its cluster.
        Some(merged) => (address.resolve(&Files { merged, ..files })?.0, Proxy::Never),
        None => address.resolve(&files)?,
    };
    // Compression only costs time where there is no network in between.
    config.disable_compression |= is_loopback(&config.cluster_url);
    Ok(Api {
        server: host_and_port(&config.cluster_url),
        login: Arc::new(Login::new(config, proxy)),
        timeout,
    })
}

/// A server's URL without a password or a query, so that it can be printed.
pub fn public_url(server: &str) -> Option<String> {
    let url: Uri = if server.contains("://") {
        server.parse().ok()?
    } else {
        format!("http://{server}").parse().ok()?
    };
    let scheme = url.scheme_str()?;
    let authority = url.authority()?.as_str().rsplit('@').next()?;
    // A port that is no number would be taken for the default one.
    let has_bad_port = url.port().is_none() && Some(authority) != url.host();
    let is_sound = ["http", "https"].contains(&scheme) && !url.host()?.is_empty() && !has_bad_port;
    let path = url.path().trim_end_matches('/');
    is_sound.then(|| format!("{scheme}://{authority}{path}"))
}

fn host_and_port(url: &Uri) -> String {
    let port = url.port().map(|port| format!(":{port}"));
    url.host().unwrap_or_default().to_owned() + &port.unwrap_or_default()
}

impl Address {
    /// A kubeconfig that was named and is of no use must not lead to another cluster.
    fn may_mean_pod(&self, files: &Files) -> bool {
        !files.are_named
            && files.merged.current_context.is_none()
            && self.context.is_none()
            && self.server.is_none()
            && self.user.is_none()
    }

    fn resolve(&self, files: &Files) -> Result<(Config, Proxy), Problem> {
        let context = self.context(files)?;
        let cluster = self.cluster(&files.merged, &context)?;
        let user = self.user(&files.merged, &context)?;
        let own_proxy = cluster.proxy_url.clone().filter(|url| !url.is_empty());
        let mut config = config_of(cluster, user, context.namespace)?;
        if config.cluster_url.scheme_str() == Some("http") && !is_loopback(&config.cluster_url) {
            // As in kubectl, credentials do not cross a network in the clear.
            let user = std::mem::take(&mut config.auth_info);
            config.auth_info.impersonate = user.impersonate;
            config.auth_info.impersonate_groups = user.impersonate_groups;
        }
        Ok((config, own_proxy.map_or(Proxy::OfEnvironment, Proxy::Named)))
    }

    fn context(&self, files: &Files) -> Result<Context, Problem> {
        let kubeconfig = &files.merged;
        match self
            .context
            .as_ref()
            .or(kubeconfig.current_context.as_ref())
        {
            Some(name) => {
                let named = kubeconfig.contexts.iter().find(|it| it.name == *name);
                named
                    .map(|named| named.context.clone().unwrap_or_default())
                    .ok_or_else(|| lacks(files, &format!("context {name}")))
            }
            None if self.server.is_some() => Ok(Context::default()),
            None => Err(lacks(files, "current context")),
        }
    }

    fn cluster(&self, kubeconfig: &Kubeconfig, context: &Context) -> Result<Cluster, Problem> {
        let name = &context.cluster;
        let named = kubeconfig.clusters.iter().find(|it| it.name == *name);
        let mut cluster = named.and_then(|it| it.cluster.clone()).unwrap_or_default();
        if self.server.is_some() {
            cluster.server.clone_from(&self.server);
            cluster.tls_server_name = None;
        }
        if self.skips_tls_verify {
            cluster.insecure_skip_tls_verify = Some(true);
            (
                cluster.certificate_authority,
                cluster.certificate_authority_data,
            ) = (None, None);
        }
        let Some(server) = &cluster.server else {
            return Err(unusable(format!("it has no server for cluster {name}")));
        };
        let url = public_url(server).ok_or_else(|| {
            Problem::new(
                "the server's address is not an HTTP or HTTPS URL",
                "Write it as https://HOST:PORT, in --server or in the kubeconfig.",
            )
        })?;
        cluster.server = Some(url);
        Ok(cluster)
    }

    fn user(&self, kubeconfig: &Kubeconfig, context: &Context) -> Result<AuthInfo, Problem> {
        let name = self.user.as_ref().or(context.user.as_ref());
        let mut users = kubeconfig.auth_infos.iter();
        let named = users.find(|it| Some(&it.name) == name);
        if let (Some(name), None) = (&self.user, named) {
            return Err(Problem::new(
                format!("the kubeconfig has no user {name}"),
                "`kubectl config get-users` lists them. To act as someone else, use --as.",
            ));
        }
        let mut user = named
            .and_then(|it| it.auth_info.clone())
            .unwrap_or_default();
        if let Some(token) = &self.token {
            user.token = Some(token.trim().into());
            (user.token_file, user.auth_provider) = (None, None);
            (user.username, user.password) = (None, None);
        }
        user.impersonate = self.as_user.clone().or(user.impersonate);
        user.impersonate.take_if(|name| name.is_empty());
        if !self.as_groups.is_empty() {
            user.impersonate_groups = Some(self.as_groups.clone());
            if user.impersonate.is_none() {
                return Err(Problem::new(
                    "--as-group needs a user to act as",
                    "Name one with --as.",
                ));
            }
        }
        Ok(user)
    }
}

fn lacks(files: &Files, what: &str) -> Problem {
    let absent = |path: &PathBuf| format!(", and {} does not exist", path.display());
    let missing: String = files.missing.iter().map(absent).collect();
    unusable(format!("there is no {what}{missing}"))
}

/// kube's own conversion would read the proxy variables, and refuse values that kubectl takes.
fn config_of(
    cluster: Cluster,
    user: AuthInfo,
    namespace: Option<String>,
) -> Result<Config, Problem> {
    let loaded = ExecAuthCluster::try_from(&cluster).map_err(unusable)?;
    let server = cluster.server.unwrap_or_default();
    let mut config = Config::new(server.parse().map_err(unusable)?);
    let authorities = loaded.certificate_authority_data.as_deref();
    config.root_cert = (authorities.map(tls::authorities).transpose())
        .map_err(|_| unusable("its certificate authority is not a certificate in PEM"))?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify == Some(true);
    config.disable_compression = cluster.disable_compression == Some(true);
    config.tls_server_name = cluster.tls_server_name;
    if let Some(namespace) = namespace.filter(|name| !name.is_empty()) {
        config.default_namespace = namespace;
    }
    config.auth_info = user;
    if let Some(plugin) = &mut config.auth_info.exec {
        plugin.cluster = plugin.provide_cluster_info.then_some(loaded);
    }
    Ok(config)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_does_not_cross_a_network_in_the_clear() {
        let files = Files {
            merged: Kubeconfig::default(),
            are_named: true,
            missing: Vec::new(),
        };
        let keeps_token = |server: &str| {
            let address = Address {
                server: Some(server.into()),
                token: Some("t0ken".into()),
                ..Address::default()
            };
            let config = address.resolve(&files);
            config
                .ok()
                .map(|(config, _)| config.auth_info.token.is_some())
        };
        assert_eq!(keeps_token("https://hub.invalid"), Some(true));
        assert_eq!(keeps_token("http://[::1]:8001"), Some(true));
        assert_eq!(keeps_token("http://hub.invalid"), Some(false));
        assert_eq!(keeps_token("hub.invalid:6443"), Some(false));
    }
}
