//! Opens a connection to a server, over which TLS can then be spoken.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use http::{Uri, header};
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_openssl::client::legacy::MaybeHttpsStream;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connected, Connection, HttpConnector};
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::TokioIo;
use kube::Config;
use tokio::net::TcpStream;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceExt as _};

use super::proxy::Proxy;
use super::tls;

pub type Route = BoxCloneSyncService<Uri, Link, BoxError>;
type Stream = MaybeHttpsStream<TokioIo<TcpStream>>;

pub struct Link {
    stream: Stream,
    /// The other end is a proxy that takes the requests themselves, and so needs their whole URL.
    is_forwarded: bool,
}

/// The login of a proxy that forwards requests is added to the headers of `config`.
pub fn to(config: &mut Config, proxy: &Proxy) -> Result<Route, BoxError> {
    let link = |is_forwarded| {
        move |stream| Link {
            stream,
            is_forwarded,
        }
    };
    let plain = move |tcp| link(false)(Stream::Http(tcp));
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_connect_timeout(config.connect_timeout);
    let Some(proxy) = proxy.towards(&config.cluster_url) else {
        return Ok(Route::new(tcp.map_response(plain).map_err(BoxError::from)));
    };
    let matcher = Matcher::builder().all(proxy).build();
    let proxy = matcher.intercept(&config.cluster_url);
    let proxy = proxy.ok_or("the proxy's address is not an HTTP, HTTPS or SOCKS5 URL")?;
    let (address, login) = (proxy.uri().clone(), proxy.basic_auth().cloned());
    if !matches!(address.scheme_str(), Some("http" | "https")) {
        let mut socks = SocksV5::new(address, tcp);
        if let Some((user, password)) = proxy.raw_auth() {
            socks = socks.with_auth(user.into(), password.into());
        }
        let socks = socks.map_response(plain);
        return Ok(Route::new(socks.map_err(BoxError::from)));
    }
    let to_proxy = tls::over(tcp, config)?;
    // Most proxies open a tunnel only for HTTPS.
    if config.cluster_url.scheme_str() == Some("http") {
        (config.headers).extend(login.map(|login| (header::PROXY_AUTHORIZATION, login)));
        let forward = to_proxy.map_request(move |_: Uri| address.clone());
        return Ok(Route::new(forward.map_response(link(true))));
    }
    let mut tunnel = Tunnel::new(address, to_proxy);
    if let Some(login) = login {
        tunnel = tunnel.with_auth(login);
    }
    let tunnel = tunnel.map_response(link(false));
    Ok(Route::new(tunnel.map_err(BoxError::from)))
}

impl Connection for Link {
    fn connected(&self) -> Connected {
        self.stream.connected().proxy(self.is_forwarded)
    }
}

impl Read for Link {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: ReadBufCursor<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl Write for Link {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
