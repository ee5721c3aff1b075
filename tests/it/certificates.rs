//! The certificates that kubectl takes and refuses. If kubectl is there, it must agree.

use std::io::{BufRead as _, BufReader, Write as _};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::Arc;

use jiff::Timestamp;
use openssl::asn1::{Asn1Integer, Asn1Time};
use openssl::bn::BigNum;
use openssl::ec::{EcGroup, EcKey};
use openssl::hash::MessageDigest;
use openssl::nid::Nid;
use openssl::pkey::{PKey, Private};
use openssl::ssl::{SslAcceptor, SslMethod, SslVerifyMode};
use openssl::x509::extension::{
    BasicConstraints, ExtendedKeyUsage, KeyUsage, SubjectAlternativeName,
};
use openssl::x509::{X509, X509Name};
use serde_json::{Value, json};

use crate::support::Work::Succeeded;
use crate::support::api_server::program;
use crate::support::stand_in::{Answer, StandIn};
use crate::support::{Folder, Hub, Run, command, finish};

#[derive(Clone, Copy, PartialEq)]
enum Trait {
    Authority,
    Version1,
    P521,
    OddCurve,
    Rsa(u32),
    Sha1,
    Expired,
    NotYetValid,
    ForClients,
    CannotSign,
    OtherAddress,
    OnlyCommonName,
}
use Trait::*;

struct Certificate(X509, PKey<Private>);

/// For 127.0.0.1 and `hub.test`, unless a trait says otherwise.
fn issue(name: &str, issuer: Option<&Certificate>, traits: &[Trait]) -> Certificate {
    let has = |it| traits.contains(&it);
    let curve = if has(P521) {
        Nid::SECP521R1
    } else if has(OddCurve) {
        Nid::SECP256K1
    } else {
        Nid::X9_62_PRIME256V1
    };
    let key = EcKey::generate(&EcGroup::from_curve_name(curve).unwrap()).unwrap();
    let key = match traits.last() {
        Some(Rsa(bits)) => PKey::from_rsa(openssl::rsa::Rsa::generate(*bits).unwrap()),
        _ => PKey::from_ec_key(key),
    };
    let key = key.unwrap();
    let mut subject = X509Name::builder().unwrap();
    subject.append_entry_by_text("CN", name).unwrap();
    let subject = subject.build();
    let day = |days: i64| Asn1Time::from_unix(Timestamp::now().as_second() + days * 86400).unwrap();
    let mut it = X509::builder().unwrap();
    let serial = Asn1Integer::from_bn(&BigNum::from_u32(1).unwrap()).unwrap();
    it.set_serial_number(&serial).unwrap();
    it.set_subject_name(&subject).unwrap();
    it.set_issuer_name(issuer.map_or(&subject, |by| by.0.subject_name()))
        .unwrap();
    it.set_pubkey(&key).unwrap();
    it.set_not_before(&day(if has(NotYetValid) { 1 } else { -2 }))
        .unwrap();
    it.set_not_after(&day(if has(Expired) { -1 } else { 2 }))
        .unwrap();
    if !has(Version1) {
        it.set_version(2).unwrap();
        let mut role = BasicConstraints::new();
        if has(Authority) {
            role.critical().ca();
        }
        let address = if has(OtherAddress) {
            "127.0.0.2"
        } else {
            "127.0.0.1"
        };
        let context = it.x509v3_context(None, None);
        let names = SubjectAlternativeName::new()
            .ip(address)
            .dns("hub.test")
            .build(&context);
        let extensions = [
            Some(role.build()),
            (!has(OnlyCommonName)).then_some(names),
            has(ForClients).then(|| ExtendedKeyUsage::new().client_auth().build()),
            has(CannotSign).then(|| KeyUsage::new().digital_signature().build()),
        ];
        for extension in extensions.into_iter().flatten() {
            it.append_extension(extension.unwrap()).unwrap();
        }
    }
    let digest = match has(Sha1) {
        true => MessageDigest::sha1(),
        false => MessageDigest::sha512(),
    };
    it.sign(issuer.map_or(&key, |by| &by.1), digest).unwrap();
    Certificate(it.build(), key)
}

/// A stand-in hub behind TLS.
struct Front {
    url: String,
    folder: Folder,
}

impl Front {
    fn new(own: &Certificate, clients: Option<&Certificate>) -> Self {
        let objects = Hub::new(2, &[Succeeded]).build();
        Self::of(
            &StandIn::new(objects, |_, page| Answer::Body(page)),
            own,
            clients,
        )
    }

    fn of(hub: &StandIn, own: &Certificate, clients: Option<&Certificate>) -> Self {
        let mut tls = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls()).unwrap();
        tls.set_security_level(0);
        tls.set_certificate(&own.0).unwrap();
        tls.set_private_key(&own.1).unwrap();
        tls.set_session_id_context(b"hub").unwrap();
        if let Some(authority) = clients {
            tls.cert_store_mut().add_cert(authority.0.clone()).unwrap();
            tls.set_verify(SslVerifyMode::PEER | SslVerifyMode::FAIL_IF_NO_PEER_CERT);
        }
        let shared = Arc::new((tls.build(), hub.server.replace("http://", "")));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || relay(stream, &shared.0, &shared.1));
            }
        });
        Self {
            url,
            folder: Folder::new(),
        }
    }

    fn trusting(&self, authority: &Certificate) -> Value {
        let path = self.folder.write("ca.crt", authority.0.to_pem().unwrap());
        json!({"server": self.url, "certificate-authority": path})
    }

    fn user(&self, own: &Certificate) -> Value {
        json!({
            "client-certificate": self.folder.write("me.crt", own.0.to_pem().unwrap()),
            "client-key": self.folder.write("me.key", own.1.private_key_to_pem_pkcs8().unwrap()),
        })
    }

    fn mwrs(&self, line: &str, cluster: &Value, user: &Value) -> Run {
        let kubeconfig = json!({
            "current-context": "hub",
            "clusters": [{"name": "hub", "cluster": cluster}],
            "users": [{"name": "me", "user": user}],
            "contexts": [{"name": "hub", "context": {"cluster": "hub", "user": "me", "namespace": "shop"}}],
        });
        let mut command = command(line);
        command.env(
            "KUBECONFIG",
            self.folder.write("kubeconfig", kubeconfig.to_string()),
        );
        command.env("SSL_CERT_FILE", self.folder.path("system.crt"));
        finish(command, "")
    }

    #[track_caller]
    fn plan(&self, cluster: &Value, user: &Value) -> Run {
        let run = self.mwrs("plan", cluster, user);
        if let Some(kubectl) = program("kubectl") {
            let mut kubectl = Command::new(kubectl);
            kubectl.args(["get", "--raw", "/apis"]).env_clear();
            kubectl.env("HOME", self.folder.path(""));
            kubectl.env("KUBECONFIG", self.folder.path("kubeconfig"));
            kubectl.env("SSL_CERT_FILE", self.folder.path("system.crt"));
            let theirs = Run::from(kubectl.output().unwrap());
            assert_eq!(
                run.code == Some(0),
                theirs.code == Some(0),
                "{run:?} {theirs:?}"
            );
        }
        run
    }
}

fn relay(stream: TcpStream, tls: &SslAcceptor, hub: &str) -> Option<()> {
    let mut stream = tls.accept(stream).ok()?;
    let mut hub = TcpStream::connect(hub).ok()?;
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    for line in lines.take_while(|line| !line.is_empty()) {
        write!(hub, "{line}\r\n").ok()?;
    }
    hub.write_all(b"\r\n").ok()?;
    std::io::copy(&mut hub, &mut stream).ok()?;
    stream.shutdown().ok().map(drop)
}

fn token() -> Value {
    json!({"token": "t0ken"})
}

fn authority() -> Certificate {
    issue("authority", None, &[Authority])
}

#[track_caller]
fn plan(server: &Certificate, trusted: &Certificate) -> Run {
    let front = Front::new(server, None);
    front.plan(&front.trusting(trusted), &token())
}

#[track_caller]
fn plan_as(traits: &[Trait]) -> Run {
    let ca = authority();
    let front = Front::new(&issue("hub", Some(&ca), &[]), Some(&ca));
    front.plan(
        &front.trusting(&ca),
        &front.user(&issue("me", Some(&ca), traits)),
    )
}

#[test]
fn a_version_1_client_certificate() {
    plan_as(&[Version1]).exits(0);
    plan_as(&[Version1, Expired]).exits(2);
}

#[test]
fn a_client_key_on_p521() {
    plan_as(&[P521]).exits(0);
}

#[test]
fn a_server_and_an_authority_on_p521() {
    let ca = issue("authority", None, &[Authority, P521]);
    plan(&issue("hub", Some(&ca), &[P521]), &ca).exits(0);
}

#[test]
fn rsa_1024_is_the_weakest_that_is_taken() {
    plan_as(&[Rsa(1024)]).exits(0);
    let ca = issue("authority", None, &[Authority, Rsa(1024)]);
    plan(&issue("hub", Some(&ca), &[Rsa(1024)]), &ca).exits(0);
    plan(&issue("hub", Some(&ca), &[Sha1]), &ca).refuses("certificate verify failed");
    for weak in [Rsa(1000), OddCurve] {
        let ca = issue("authority", None, &[Authority, weak]);
        plan(&issue("hub", Some(&ca), &[]), &ca).refuses("certificate verify failed");
    }
}

#[test]
fn a_self_signed_server_is_its_own_authority() {
    let own = issue("hub", None, &[Authority]);
    plan(&own, &own).exits(0);
    plan(&own, &issue("hub", None, &[Authority])).refuses("certificate verify failed");
}

#[test]
fn a_pinned_certificate_vouches_only_for_itself() {
    let ca = authority();
    let leaf = issue("hub", Some(&ca), &[]);
    plan(&leaf, &leaf).exits(0);
    plan(&issue("hub", Some(&ca), &[]), &leaf).refuses("certificate verify failed");
    plan(&issue("child", Some(&leaf), &[]), &leaf).refuses("certificate verify failed");
}

#[test]
fn a_faulty_server_certificate_is_refused_however_it_is_trusted() {
    let ca = authority();
    for (fault, why) in [
        (Expired, "has expired"),
        (NotYetValid, "not yet valid"),
        (OtherAddress, "mismatch"),
        (ForClients, "purpose"),
    ] {
        let leaf = issue("hub", Some(&ca), &[fault]);
        plan(&leaf, &ca).refuses(why);
        plan(&leaf, &leaf).refuses(why);
        let own = issue("hub", None, &[Authority, fault]);
        plan(&own, &own).refuses(why);
    }
}

#[test]
fn a_faulty_authority_is_refused() {
    for traits in [
        &[Authority, Expired][..],
        &[Authority, CannotSign],
        &[Authority, ForClients],
        &[],
    ] {
        let ca = issue("authority", None, traits);
        plan(&issue("hub", Some(&ca), &[]), &ca).refuses("certificate verify failed");
    }
}

#[test]
fn the_name_must_be_an_alternative_name() {
    let ca = authority();
    let plan = |traits: &[Trait], name: &str| {
        let front = Front::new(&issue(name, Some(&ca), traits), None);
        let mut cluster = front.trusting(&ca);
        cluster["tls-server-name"] = name.into();
        front.plan(&cluster, &token())
    };
    plan(&[OtherAddress], "hub.test").exits(0);
    plan(&[], "other.test").refuses("mismatch");
    plan(&[], ".test").exits(2);
    plan(&[OnlyCommonName], "hub.test").refuses("mismatch");
}

#[test]
#[cfg(target_os = "linux")]
fn the_systems_authorities_count_only_if_the_kubeconfig_names_none() {
    let ca = authority();
    let front = Front::new(&issue("hub", Some(&ca), &[]), None);
    front.folder.write("system.crt", ca.0.to_pem().unwrap());
    front.plan(&json!({"server": front.url}), &token()).exits(0);
    front
        .plan(&front.trusting(&authority()), &token())
        .refuses("certificate verify failed");
}

#[test]
fn a_proxy_opens_a_tunnel_for_https() {
    let ca = authority();
    let (front, behind) = (
        Front::new(&authority(), None),
        Front::new(&issue("hub", Some(&ca), &[]), None),
    );
    let mut cluster = front.trusting(&ca);
    let proxy = crate::ways_in::tunnel(&behind.url);
    cluster["proxy-url"] = format!("http://me:p%40ss@{proxy}").into();
    front.plan(&cluster, &token()).exits(0);
}

#[test]
fn wait_does_not_wait_for_a_wrong_certificate() {
    let front = Front::new(&issue("hub", Some(&authority()), &[]), None);
    let run = front.mwrs("wait --timeout 1m", &front.trusting(&authority()), &token());
    assert!(!run.refuses("certificate").stderr.contains("timed out"));
}

#[test]
fn a_redirect_keeps_to_https_and_takes_credentials_only_where_the_clusters_authority_vouches() {
    let ca = authority();
    let own = issue("hub", Some(&ca), &[]);
    let sent_to = |url: String| {
        let hub = crate::ways_in::redirecting_to(url);
        let front = Front::of(&hub, &own, Some(&ca));
        front.mwrs(
            "plan",
            &front.trusting(&ca),
            &front.user(&issue("me", Some(&ca), &[])),
        )
    };
    sent_to(Front::new(&own, None).url).exits(0);
    let closed = Front::new(&own, Some(&ca));
    sent_to(closed.url.clone()).exits(0);
    let front = Front::of(&crate::ways_in::redirecting_to(closed.url), &own, None);
    front.folder.write("system.crt", ca.0.to_pem().unwrap());
    let user = front.user(&issue("me", Some(&ca), &[]));
    for skips in [false, true] {
        let cluster = json!({"server": front.url, "insecure-skip-tls-verify": skips});
        front.mwrs("plan", &cluster, &user).exits(2);
    }
    sent_to(Front::new(&issue("hub", None, &[]), None).url).refuses("certificate verify failed");
    let plain = StandIn::new(Hub::new(1, &[]).build(), |_, page| Answer::Body(page));
    sent_to(plain.server.clone()).refuses("without HTTPS");
    assert!(plain.uris().is_empty());
}
