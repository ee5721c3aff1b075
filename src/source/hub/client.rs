//! Carries a request to a server, through any proxy and redirects.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use http::{Request, Response, header};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::Config;
use kube::client::{Body, ConfigExt as _};
use kube::config::AuthInfo;
use tower::{BoxError, ServiceBuilder};
use tower_http::decompression::DecompressionLayer;
use url::{Origin, Position, Url};

use super::failure::{self, Failure};
use super::proxy::Proxy;
use super::{route, tls};

const MOST_REDIRECTS: usize = 10;

#[derive(Clone)]
pub struct Client(Arc<Clients>);

struct Clients {
    own: kube::Client,
    /// For the servers that redirects have led to.
    others: Mutex<HashMap<(Origin, Caller), kube::Client>>,
    config: Config,
    proxy: Proxy,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Caller {
    User,
    Anonymous,
}

impl Client {
    pub fn new(config: Config, proxy: Proxy) -> Result<Self, String> {
        Ok(Self(Arc::new(Clients {
            own: build(config.clone(), &proxy)?,
            others: Mutex::default(),
            config,
            proxy,
        })))
    }

    pub async fn get(&self, path: &str) -> Result<Response<Body>, Failure> {
        let server = self.0.config.cluster_url.to_string();
        let first = format!("{}{path}", server.trim_end_matches('/'));
        let mut url = Url::parse(&first).map_err(|_| bad_name())?;
        let home = url.origin();
        let mut caller = Caller::User;
        for _ in 0..=MOST_REDIRECTS {
            // A stranger must not choose what is asked in the user's name, so there is no way back.
            if url.origin() != home && !self.must_prove_itself(&url) {
                caller = Caller::Anonymous;
            }
            let response = match caller {
                Caller::User if url.origin() == home => send(&self.0.own, &url).await?,
                _ => send(&self.other(&url, caller)?, &url).await?,
            };
            match response.status().as_u16() {
                301..=303 | 307 | 308 => url = destination(&url, &response)?,
                401 | 403 if caller == Caller::Anonymous => {
                    return Err(Failure::Redirected(format!(
                        "to {}, which wants credentials that are only for this server",
                        url.origin().ascii_serialization()
                    )));
                }
                _ => return Ok(response),
            }
        }
        Err(Failure::Redirected(format!("over {MOST_REDIRECTS} times")))
    }

    /// Whether only a server with a certificate from the kubeconfig's own authority can answer there.
    fn must_prove_itself(&self, url: &Url) -> bool {
        let config = &self.0.config;
        url.scheme() == "https" && config.root_cert.is_some() && !config.accept_invalid_certs
    }

    fn other(&self, url: &Url, caller: Caller) -> Result<kube::Client, Failure> {
        let mut others = self.0.others.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (url.origin(), caller);
        if let Some(client) = others.get(&key) {
            return Ok(client.clone());
        }
        let mut config = self.0.config.clone();
        let server = key.0.ascii_serialization();
        config.cluster_url = server.parse().map_err(|_| bad_name())?;
        if caller == Caller::Anonymous {
            config.auth_info = AuthInfo::default();
        }
        let client = build(config, &self.0.proxy).map_err(Failure::NoLogin)?;
        Ok(others.entry(key).or_insert(client).clone())
    }
}

/// kube's own helpers are avoided, as they log a body that they cannot decode.
async fn send(client: &kube::Client, url: &Url) -> Result<Response<Body>, Failure> {
    let rest = &url[Position::BeforeHost..Position::AfterQuery];
    let request = Request::get(format!("{}://{rest}", url.scheme()))
        .header(header::ACCEPT, "application/json")
        .header(
            header::USER_AGENT,
            concat!("mwrs/", env!("CARGO_PKG_VERSION")),
        )
        .body(Body::empty())
        .map_err(|_| bad_name())?;
    let response = client.send(request).await;
    response.map_err(|error| Failure::of_transport(&error))
}

fn bad_name() -> Failure {
    Failure::Malformed("a name cannot be part of a URL".into())
}

fn destination(from: &Url, response: &Response<Body>) -> Result<Url, Failure> {
    let location = response.headers().get(header::LOCATION);
    let to = location.and_then(|it| from.join(it.to_str().ok()?).ok());
    match to {
        Some(to) if ["https", from.scheme()].contains(&to.scheme()) => Ok(to),
        Some(_) => Err(Failure::Redirected("to an address without HTTPS".into())),
        None => Err(Failure::Redirected("to no valid address".into())),
    }
}

fn build(config: Config, proxy: &Proxy) -> Result<kube::Client, String> {
    layers(config, proxy).map_err(|error| failure::describe(&*error))
}

/// kube's own builder has no way to set up TLS.
fn layers(mut config: Config, proxy: &Proxy) -> Result<kube::Client, BoxError> {
    if config.root_cert.is_none() && config.cluster_url.scheme_str() == Some("https") {
        config.root_cert = Some(tls::system_authorities());
    }
    let route = route::to(&mut config, proxy)?;
    let http = hyper_util::client::legacy::Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .build::<_, Body>(tls::over(route, &config)?);
    let service = ServiceBuilder::new()
        .layer(DecompressionLayer::new().gzip(!config.disable_compression))
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(http);
    Ok(kube::Client::new(service, &config.default_namespace))
}
