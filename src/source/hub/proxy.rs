//! Chooses the proxy for an address, by kubectl's rules.

use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;

#[derive(Clone)]
pub enum Proxy {
    /// The cluster's `proxy-url`, over which the environment has no say.
    Named(String),
    OfEnvironment,
    Never,
}

impl Proxy {
    pub fn towards(&self, server: &Uri) -> Option<String> {
        let (name, usual_port) = match server.scheme_str() {
            Some("https") => ("HTTPS_PROXY", 443),
            _ => ("HTTP_PROXY", 80),
        };
        match self {
            Self::Named(url) => Some(url.clone()),
            Self::OfEnvironment if !is_loopback(server) => {
                let port = server.port_u16().unwrap_or(usual_port);
                let exempt = variable("NO_PROXY").unwrap_or_default();
                variable(name).filter(|_| !is_listed(&exempt, host(server), port))
            }
            Self::OfEnvironment | Self::Never => None,
        }
    }
}

fn variable(name: &str) -> Option<String> {
    let names = [name.to_owned(), name.to_lowercase()];
    (names.iter().flat_map(std::env::var)).find(|value| !value.is_empty())
}

fn host(url: &Uri) -> &str {
    url.host().unwrap_or_default().trim_matches(['[', ']'])
}

pub fn is_loopback(url: &Uri) -> bool {
    host(url) == "localhost" || host(url).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// kube's matcher misses subdomains and fails on a stray comma, and hyper's knows no ports.
fn is_listed(list: &str, host: &str, port: u16) -> bool {
    let (host, port) = (host.to_lowercase(), format!(":{port}"));
    let address = host.parse::<IpAddr>().ok();
    list.to_lowercase().split(',').map(str::trim).any(|entry| {
        let name = entry.strip_suffix(&port).unwrap_or(entry);
        let domain = name.strip_prefix("*.").or(name.strip_prefix('.'));
        match address {
            _ if entry == "*" => true,
            Some(address) => {
                name.trim_matches(['[', ']']).parse() == Ok(address)
                    || entry.parse().is_ok_and(|net: IpNet| net.contains(&address))
            }
            None if name.is_empty() => false,
            None => host == name || host.ends_with(&format!(".{}", domain.unwrap_or(name))),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::is_listed;

    #[test]
    fn no_proxy_takes_domains_addresses_ranges_and_ports() {
        for (list, host, is_exempt) in [
            ("shop.test,", "hub.Shop.test", true),
            ("shop.test", "shop.test", true),
            ("shop.test", "workshop.test", false),
            (".shop.test", "shop.test", false),
            ("<local>, *.SHOP.test:6443", "hub.shop.test", true),
            ("shop.test:443,", "hub.shop.test", false),
            ("a.test,*", "10.1.2.3", true),
            ("10.0.0.0/99,10.0.0.0/8", "10.1.2.3", true),
            ("10.*,2.3", "10.1.2.3", false),
            ("[fd00::1]:6443", "fd00:0::1", true),
            ("", "hub.test.", false),
        ] {
            assert_eq!(is_listed(list, host, 6443), is_exempt, "{list} {host}");
        }
    }
}
