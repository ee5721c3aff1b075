//! Sets OpenSSL to take the certificates that kubectl takes, and to refuse the others.

use std::error::Error;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use hyper_openssl::client::legacy::HttpsConnector;
use kube::Config;
use kube::client::ConfigExt as _;
use kube::config::AuthInfo;
use openssl::error::ErrorStack;
use openssl::nid::Nid;
use openssl::pkey::{Id, PKey};
use openssl::ssl::{ConnectConfiguration, SslConnectorBuilder, SslVerifyMode, SslVersion};
use openssl::x509::verify::{X509CheckFlags, X509VerifyFlags};
use openssl::x509::{X509, X509Ref, X509VerifyResult};
use secrecy::ExposeSecret as _;
use tower::BoxError;

/// No SHA-1 signature, however the system's OpenSSL is set up. The next level would refuse RSA 1024.
const SECURITY_LEVEL: u32 = 1;
/// For TLS 1.2. That level would also allow a weak finite-field key exchange.
const CIPHERS: &str = "ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES";
const CURVES: [Nid; 4] = [
    Nid::SECP224R1,
    Nid::X9_62_PRIME256V1,
    Nid::SECP384R1,
    Nid::SECP521R1,
];

pub fn over<S>(inner: S, config: &Config) -> Result<HttpsConnector<S>, BoxError> {
    // kube would load the user's certificate before the level can be set.
    let mut anonymous = config.clone();
    let user = std::mem::take(&mut anonymous.auth_info);
    let mut ssl = anonymous.openssl_ssl_connector_builder()?;
    ssl.set_min_proto_version(Some(SslVersion::TLS1_2))?;
    ssl.set_cipher_list(CIPHERS)?;
    ssl.set_security_level(SECURITY_LEVEL);
    identify(&mut ssl, &user)?;
    ssl.set_verify_callback(SslVerifyMode::PEER, |is_sound, chain| {
        if is_sound && chain.current_cert().and_then(has_sound_key) != Some(true) {
            chain.set_error(X509VerifyResult::APPLICATION_VERIFICATION);
            return false;
        }
        is_sound
    });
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

fn has_sound_key(certificate: &X509Ref) -> Option<bool> {
    let key = certificate.public_key().ok()?;
    Some(match key.id() {
        Id::RSA => key.bits() >= 1024,
        Id::EC => CURVES.contains(&key.ec_key().ok()?.group().curve_name()?),
        kind => kind == Id::ED25519,
    })
}

fn identify(ssl: &mut SslConnectorBuilder, user: &AuthInfo) -> Result<(), BoxError> {
    let data = user.client_certificate_data.as_deref();
    let Some(chain) = load(
        "client certificate",
        data,
        user.client_certificate.as_deref(),
    )?
    else {
        return Ok(());
    };
    let data = user.client_key_data.as_ref().map(|it| it.expose_secret());
    let key = load("client key", data, user.client_key.as_deref())?;
    let mut chain = X509::stack_from_pem(&chain)?.into_iter();
    let own = chain.next().ok_or("the client certificate is not in PEM")?;
    ssl.set_certificate(&own)?;
    chain.try_for_each(|issuer| ssl.add_extra_chain_cert(issuer))?;
    let key = PKey::private_key_from_pem(&key.ok_or("the client certificate has no key")?)?;
    Ok(ssl.set_private_key(&key)?)
}

fn load(what: &str, data: Option<&str>, path: Option<&str>) -> Result<Option<Vec<u8>>, String> {
    let decode = |data| (STANDARD.decode(data)).map_err(|_| format!("the {what} is not in base64"));
    let read = |path| std::fs::read(path).map_err(|why| format!("cannot read the {what}: {why}"));
    data.map(decode).or_else(|| path.map(read)).transpose()
}

pub fn authorities(pem: &[u8]) -> Result<Vec<Vec<u8>>, ErrorStack> {
    X509::stack_from_pem(pem)?
        .iter()
        .map(|it| it.to_der())
        .collect()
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
