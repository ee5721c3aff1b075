//! Sets OpenSSL to take the certificates that kubectl takes, and to refuse the others.

use std::error::Error;

use hyper_openssl::client::legacy::HttpsConnector;
use kube::Config;
use kube::client::ConfigExt as _;
use openssl::error::ErrorStack;
use openssl::ssl::{ConnectConfiguration, SslVerifyMode, SslVersion};
use openssl::x509::X509;
use openssl::x509::verify::{X509CheckFlags, X509VerifyFlags};
use tower::BoxError;

/// No SHA-1 signature, and no RSA key under 2048 bits, however the system's OpenSSL is set up.
const SECURITY_LEVEL: u32 = 2;

pub fn over<S>(inner: S, config: &Config) -> Result<HttpsConnector<S>, BoxError> {
    let mut ssl = config.openssl_ssl_connector_builder()?;
    ssl.set_min_proto_version(Some(SslVersion::TLS1_2))?;
    ssl.set_security_level(SECURITY_LEVEL);
    // Whatever the kubeconfig names is trusted, even an intermediate or the server's own.
    ssl.verify_param_mut()
        .set_flags(X509VerifyFlags::PARTIAL_CHAIN)?;
    if config.accept_invalid_certs {
        ssl.set_verify(SslVerifyMode::NONE);
    }
    let name = config.tls_server_name.clone().filter(|it| !it.is_empty());
    let mut connector = HttpsConnector::with_connector(inner, ssl)?;
    connector.set_callback(move |connection, url| {
        let name = name.as_deref().or(url.host()).unwrap_or_default();
        expect_name(connection, name.trim_matches(['[', ']']))
    });
    Ok(connector)
}

/// The library's own check would also take a common name, which kubectl does not.
fn expect_name(connection: &mut ConnectConfiguration, name: &str) -> Result<(), ErrorStack> {
    connection.set_verify_hostname(false);
    connection.set_use_server_name_indication(false);
    if let Ok(address) = name.parse() {
        return connection.param_mut().set_ip(address);
    }
    // To OpenSSL, a leading dot would mean any name in that domain.
    let name = name.trim_matches('.');
    // This refuses an empty name, which would turn the check off.
    connection.set_hostname(name)?;
    let checks = connection.param_mut();
    checks
        .set_hostflags(X509CheckFlags::NO_PARTIAL_WILDCARDS | X509CheckFlags::NEVER_CHECK_SUBJECT);
    checks.set_host(name)
}

/// An OpenSSL that is linked in does not know where the system keeps them.
pub fn system_authorities() -> Vec<Vec<u8>> {
    let found = rustls_native_certs::load_native_certs().certs;
    let sound = found.iter().filter(|der| X509::from_der(der).is_ok());
    sound.map(|der| der.to_vec()).collect()
}

/// What OpenSSL objects to, without its codes and source lines.
pub fn complaint(error: &(dyn Error + 'static)) -> Option<String> {
    let causes = || std::iter::successors(Some(error), |&it| it.source());
    let stack = causes().find_map(|it| it.downcast_ref::<ErrorStack>())?;
    let reason = stack.errors().last()?.reason()?;
    // The connector's error has no public type. It adds why a certificate was refused.
    let codes = stack.to_string();
    let detail = causes().find_map(|it| Some(it.to_string().strip_prefix(&codes)?.to_owned()));
    Some(format!("{reason}{}", detail.unwrap_or_default()))
}
