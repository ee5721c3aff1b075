//! Carries a request to a server, through any proxy and redirects.

use std::sync::{Arc, OnceLock};

use http::{Request, Response, Uri, header};
use hyper_openssl::client::legacy::MaybeHttpsStream;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use kube::Config;
use kube::client::{Body, ConfigExt as _};
use kube::config::AuthInfo;
use tokio::net::TcpStream;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceBuilder, ServiceExt as _};
use tower_http::decompression::DecompressionLayer;
use url::{Position, Url};

use super::failure::{self, Failure};
use super::tls;

const MOST_REDIRECTS: usize = 10;

/// Opens a connection to the server, over which TLS can then be spoken.
type Route = BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, BoxError>;

#[derive(Clone)]
pub struct Client(Arc<Clients>);

struct Clients {
    own: kube::Client,
    /// Has no credentials, and is made when a redirect first leads to another server.
    anonymous: OnceLock<Result<kube::Client, String>>,
    /// Without the user.
    config: Config,
}

impl Client {
    pub fn new(mut config: Config) -> Result<Self, String> {
        if config.root_cert.is_none() && config.cluster_url.scheme_str() == Some("https") {
            config.root_cert = Some(tls::system_authorities());
        }
        let own = build(&config)?;
        config.auth_info = AuthInfo::default();
        Ok(Self(Arc::new(Clients {
            own,
            anonymous: OnceLock::new(),
            config,
        })))
    }

    pub async fn get(&self, path: &str) -> Result<Response<Body>, Failure> {
        let server = self.0.config.cluster_url.to_string();
        let first = format!("{}{path}", server.trim_end_matches('/'));
        let mut url = Url::parse(&first).map_err(|_| bad_name())?;
        let home = url.origin();
        let mut has_left = false;
        for _ in 0..=MOST_REDIRECTS {
            // Another server must not choose what is asked in the user's name, so there is no way back.
            has_left |= url.origin() != home;
            let client = match has_left {
                true => self.anonymous()?,
                false => &self.0.own,
            };
            let response = send(client, &url).await?;
            match response.status().as_u16() {
                301..=303 | 307 | 308 => url = destination(&url, &response)?,
                401 | 403 if has_left => {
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

    fn anonymous(&self) -> Result<&kube::Client, Failure> {
        let client = self.0.anonymous.get_or_init(|| {
            let mut config = self.0.config.clone();
            config.root_cert.get_or_insert_with(tls::system_authorities);
            build(&config)
        });
        client.as_ref().map_err(|why| Failure::NoLogin(why.clone()))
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

fn build(config: &Config) -> Result<kube::Client, String> {
    layers(config).map_err(|error| failure::describe(&*error))
}

/// kube's own builder has no way to set up TLS.
fn layers(config: &Config) -> Result<kube::Client, BoxError> {
    let http = hyper_util::client::legacy::Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .build::<_, Body>(tls::over(route(config)?, config)?);
    let service = ServiceBuilder::new()
        .layer(DecompressionLayer::new().gzip(!config.disable_compression))
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(http);
    Ok(kube::Client::new(service, &config.default_namespace))
}

fn route(config: &Config) -> Result<Route, BoxError> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_connect_timeout(config.connect_timeout);
    let Some(proxy) = &config.proxy_url else {
        let direct = tcp.map_response(MaybeHttpsStream::Http);
        return Ok(Route::new(direct.map_err(BoxError::from)));
    };
    let matcher = Matcher::builder().all(proxy.to_string()).build();
    let proxy = matcher.intercept(&config.cluster_url);
    let proxy = proxy.ok_or("the proxy's address is not an HTTP, HTTPS or SOCKS5 URL")?;
    if matches!(proxy.uri().scheme_str(), Some("http" | "https")) {
        let mut tunnel = Tunnel::new(proxy.uri().clone(), tls::over(tcp, config)?);
        if let Some(login) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(login.clone());
        }
        return Ok(Route::new(tunnel.map_err(BoxError::from)));
    }
    let mut socks = SocksV5::new(proxy.uri().clone(), tcp);
    if let Some((user, password)) = proxy.raw_auth() {
        socks = socks.with_auth(user.into(), password.into());
    }
    let socks = socks.map_response(MaybeHttpsStream::Http);
    Ok(Route::new(socks.map_err(BoxError::from)))
}
