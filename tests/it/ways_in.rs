//! The kubeconfigs, credentials and flags that kubectl takes.
#![cfg(unix)]

use std::io::{BufRead as _, BufReader, Write as _};
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use serde_json::{Value, json};

use crate::live::{WORKS, start};
use crate::support::Work::*;
use crate::support::api_server::ApiServer;
use crate::support::stand_in::{Answer, StandIn};
use crate::support::{Folder, Hub, NOW, Objects, Run, command, finish, mwrs};

/// It takes only the token `t0ken`. Its rollout is stuck, so that a plan suggests a command.
fn hub() -> StandIn {
    let stuck = Hub::new(2, &[Failed]).progressive(json!({"maxConcurrency": 1}));
    StandIn::new(stuck.build(), |request, page| {
        let mut headers = request.headers.lines();
        if headers.any(|line| line.ends_with("Bearer t0ken")) {
            Answer::Body(page)
        } else {
            Answer::Status(401, "")
        }
    })
}

fn plan_with(flags: &str, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Run {
    let mut command = command(&format!("plan --now {NOW} {flags}"));
    prepare(&mut command);
    finish(command, "")
}

/// A user whose plugin adds a line to the file `runs`, then runs `script`.
fn plugin(folder: &Folder, script: &str) -> Value {
    let script = format!("echo >> {}; {script}", folder.path("runs"));
    json!({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": ["-c", script], "interactiveMode": "Never"}})
}

fn runs(folder: &Folder) -> usize {
    std::fs::read(folder.path("runs")).map_or(0, |lines| lines.len())
}

fn answer(status: Value) -> String {
    format!(
        "printf %s '{}'",
        json!({"kind": "ExecCredential", "status": status})
    )
}

#[track_caller]
fn assert_hides(run: &Run, secret: &str) {
    assert!(
        !run.stdout.contains(secret) && !run.stderr.contains(secret),
        "{run:?}"
    );
}

#[test]
fn a_token_file_may_end_in_a_newline_and_outranks_a_token() {
    let hub = hub();
    hub.folder.write("token", "t0ken\n");
    hub.log_in(&json!({"tokenFile": "token", "token": "old"}));
    hub.run("plan").exits(0);
    hub.log_in(&json!({"tokenFile": "gone", "token": "t0ken"}));
    hub.run("plan").exits(0);
    hub.log_in(&json!({"tokenFile": "gone"}));
    hub.run("plan").refuses("cannot read the token file");
    hub.run("plan --token t0ken").exits(0);
}

#[test]
fn missing_files_and_empty_current_contexts_are_passed_over() {
    let hub = hub();
    hub.log_in(&json!({"token": "t0ken"}));
    hub.folder.write("first", "current-context: ''\n");
    let paths = ["gone", "first", "kubeconfig"].map(|name| hub.folder.path(name));
    plan_with("", |it| it.env("KUBECONFIG", paths.join(":"))).exits(0);
    plan_with("", |it| it.env("KUBECONFIG", &paths[0])).refuses("gone does not exist");
    mwrs(&format!("plan --kubeconfig {}", paths[0])).refuses("cannot load the kubeconfig");
}

#[test]
fn a_server_needs_no_scheme_and_no_kubeconfig() {
    let mut hub = hub();
    hub.server = hub.server.replace("http://", "");
    hub.log_in(&json!({"token": "t0ken"}));
    hub.run("plan").exits(0);
    mwrs(&format!(
        "plan -n shop --token t0ken --server {}",
        hub.server
    ))
    .exits(0);
    let bad_port = format!("{}x", hub.server);
    for server in [
        "",
        "/apis",
        "http://",
        "a b",
        &format!("ftp://{}", hub.server),
        &bad_port,
    ] {
        hub.run(&format!("plan --server '{server}'"))
            .refuses("not an HTTP or HTTPS URL");
    }
}

#[test]
fn a_plugin_runs_once_and_not_at_all_beside_a_token() {
    let hub = hub();
    let status = json!({"token": "t0ken", "expirationTimestamp": "2999-01-01T00:00:00Z"});
    hub.log_in(&plugin(&hub.folder, &answer(status)));
    hub.run("plan --token t0ken").exits(0);
    assert_eq!(runs(&hub.folder), 0);
    hub.run("plan").exits(0);
    assert_eq!(runs(&hub.folder), 1);
    hub.log_in(&plugin(&hub.folder, "echo t0ken"));
    assert_hides(&hub.run("plan").refuses("gave no token"), "t0ken");
    assert_eq!(runs(&hub.folder), 2);
}

#[test]
fn wait_renews_a_token_that_is_refused() {
    let rollout = |work| Hub::new(1, &[work]).progressive(json!({"maxConcurrency": 1}));
    let hub = StandIn::new(rollout(Progressing).build(), move |request, mut page| {
        let is_renewed = request.headers.contains("Bearer second");
        match (request.is_watch(), is_renewed) {
            (true, false) => return Answer::Status(401, ""),
            (true, true) => return Answer::Status(410, ""),
            (false, true) if request.resource == "manifestworks" => {
                page["items"] = json!([rollout(Succeeded).work(0, Succeeded)]);
            }
            _ => {}
        }
        Answer::Body(page)
    });
    let [first, second] = ["first", "second"].map(|token| answer(json!({"token": token})));
    let mark = hub.folder.path("mark");
    let script = format!("if [ -e {mark} ]; then {second}; else : > {mark}; {first}; fi");
    hub.log_in(&plugin(&hub.folder, &script));
    hub.run("wait --timeout 2m").exits(0);
    assert_eq!(runs(&hub.folder), 2);
}

#[test]
fn suggested_commands_keep_the_flags_and_hide_the_token() {
    let hub = hub();
    let server = hub.server.replace("://", "://me:t0ken@");
    let line =
        format!("plan --server {server} --user me --as 'J Doe' --as-group ops --token t0ken");
    let flags = format!(
        "--server {} --user me --as 'J Doe' --as-group ops --token \"$TOKEN\"",
        hub.server
    );
    assert_hides(&hub.run(&line).exits(0).prints(&flags), "t0ken");
    assert_hides(
        &hub.run("plan --token 't0ken\nmore'").refuses("line break"),
        "t0ken",
    );
    assert_hides(&hub.run("plan --token -t0ken").refuses("(401)"), "t0ken");
    hub.run("plan --token --fail-on=deletes")
        .refuses("followed by a flag");
}

#[test]
fn on_a_real_server() {
    let Some(server) = start() else { return };
    server.install_ocm();
    server.create(&Hub::new(2, &[Succeeded]).build().0);
    server.bind("reader", "mwrs-ocm", WORKS);
    flags(&server);
    in_a_pod(&server);
    with_a_plugins_certificate(&server);
    with_a_pinned_certificate(&server);
}

fn with_a_pinned_certificate(server: &ApiServer) {
    let folder = Folder::new();
    let read = |name| std::fs::read(server.file(name)).unwrap();
    let leaf = openssl::x509::X509::from_pem(&read("apiserver.crt")).unwrap();
    let mut kubeconfig: Value = serde_json::from_slice(&read("kubeconfig")).unwrap();
    kubeconfig["clusters"][0]["cluster"]["certificate-authority"] =
        folder.write("leaf.crt", leaf.to_pem().unwrap()).into();
    let path = folder.write("kubeconfig", kubeconfig.to_string());
    mwrs(&format!("plan --kubeconfig {path}")).exits(0);
}

fn flags(server: &ApiServer) {
    let run = |flags: &str| {
        mwrs(&format!(
            "plan --kubeconfig {} {flags}",
            server.file("kubeconfig")
        ))
    };
    run("--user nobody").refuses("(403)");
    run("--user typo").refuses("no user typo");
    run("--context nobody --token reader-token").exits(0);
    run("--user admin --as nobody").refuses("(403)");
    run("--user admin --as reader").exits(0);
    run("--user admin --as nobody --as-group a --as-group system:masters").exits(0);
    run("--as-group a").refuses("--as-group needs a user");

    // No authority is given, and the system's store is kept out of it.
    let folder = Folder::new();
    let bare = |flag: &str| {
        let flags = format!(
            "-n shop --server {} --token reader-token {flag}",
            server.url()
        );
        plan_with(&flags, |it| {
            it.env("SSL_CERT_FILE", server.file("reader.crt"))
                .env("SSL_CERT_DIR", folder.path(""))
        })
    };
    bare("").refuses("certificate");
    bare("--insecure-skip-tls-verify=false").refuses("certificate");
    bare("--insecure-skip-tls-verify").exits(0);
}

fn in_a_pod(server: &ApiServer) {
    let folder = Folder::new();
    folder.write("token", "reader-token");
    folder.write("namespace", "shop");
    folder.write(
        "ca.crt",
        std::fs::read(server.file("apiserver.crt")).unwrap(),
    );
    let run = |kubeconfig: &str, flags: &str| {
        plan_with(flags, |it| {
            it.env("KUBECONFIG", kubeconfig)
                .env("HOME", folder.path("home"))
                .env("MWRS_SERVICE_ACCOUNT_DIR", folder.path(""))
                .env("KUBERNETES_SERVICE_HOST", "127.0.0.1")
                .env(
                    "KUBERNETES_SERVICE_PORT",
                    server.url().rsplit(':').next().unwrap(),
                )
        })
    };
    run("", "").exits(0).prints("shop/web");
    run("", "--token nobody-token").refuses("(403)");
    run("", "--context hub").refuses("no context hub");
    run(&folder.path("gone"), "").refuses("gone does not exist");
    run(&folder.write("empty", ""), "").refuses("no current context");
}

fn with_a_plugins_certificate(server: &ApiServer) {
    let folder = Folder::new();
    let read = |name| std::fs::read_to_string(server.file(name)).unwrap();
    let status =
        json!({"clientCertificateData": read("reader.crt"), "clientKeyData": read("sa.key")});
    let mut kubeconfig: Value = serde_json::from_str(&read("kubeconfig")).unwrap();
    kubeconfig["users"] = json!([{"name": "reader", "user": plugin(&folder, &answer(status))}]);
    let path = folder.write("kubeconfig", kubeconfig.to_string());
    mwrs(&format!("plan --kubeconfig {path}")).exits(0);
    assert_eq!(runs(&folder), 1);
}

fn moved(to: &str) -> Answer {
    Answer::Status(307, format!("Location: {to}\r\n").leak())
}

pub fn redirecting_to(server: String) -> StandIn {
    StandIn::new(Objects(Vec::new()), move |request, _| {
        moved(&format!("{server}{}", request.uri))
    })
}

#[test]
fn a_redirect_within_the_server_keeps_the_token() {
    let hub = StandIn::new(Hub::new(2, &[Succeeded]).build(), |request, page| {
        match (
            request.uri.starts_with("/new/"),
            request.headers.contains("Bearer t0ken"),
        ) {
            (false, _) => moved(&format!("/new{}", request.uri)),
            (true, true) => Answer::Body(page),
            (true, false) => Answer::Status(401, ""),
        }
    });
    hub.run("plan --token t0ken").exits(0).prints("shop/web");
    redirecting_to(String::new())
        .run("plan")
        .refuses("redirected over 10 times");
}

#[test]
fn a_redirect_to_another_server_carries_no_credentials() {
    let open = StandIn::new(Hub::new(2, &[Succeeded]).build(), |request, page| {
        match ["t0ken", "jane"]
            .iter()
            .any(|it| request.headers.contains(it))
        {
            true => Answer::Status(400, ""),
            false => Answer::Body(page),
        }
    });
    let line = "plan --token t0ken --as jane";
    redirecting_to(open.server.clone())
        .run(line)
        .exits(0)
        .prints("shop/web");
    let closed = hub();
    redirecting_to(closed.server.clone())
        .run(line)
        .refuses(&format!(
            "redirected to {}, which wants credentials",
            closed.server
        ));
}

/// It answers as a hub itself, if it is asked for a whole URL with the login `me:p@ss`.
fn proxy() -> StandIn {
    StandIn::new(Hub::new(2, &[Succeeded]).build(), |request, page| {
        match request.uri.starts_with("http://") && request.headers.contains("Basic bWU6cEBzcw==") {
            true => Answer::Body(page),
            false => Answer::Status(407, ""),
        }
    })
}

#[test]
#[cfg(target_os = "linux")]
fn a_plain_hub_is_reached_through_http_proxy_unless_no_proxy_lists_it() {
    let direct = StandIn::new(Hub::new(2, &[Succeeded]).build(), |_, page| {
        Answer::Body(page)
    });
    // This leads to the same loopback socket, but does not count as loopback.
    let server = direct.server.replace("127.0.0.1", "0.0.0.0");
    let listed = server.replace("http://", "<local>,,");
    for (name, exempt, is_used) in [
        ("HTTP_PROXY", "", true),
        ("http_proxy", "0.0.0.0:1,", true),
        ("HTTP_PROXY", listed.as_str(), false),
        ("HTTPS_PROXY", "", false),
    ] {
        let proxy = proxy();
        let url = proxy.server.replace("//", "//me:p%40ss@");
        let flags = format!("--server {server} -n shop");
        plan_with(&flags, |it| {
            it.env_clear().env(name, url).env("NO_PROXY", exempt)
        })
        .exits(0);
        assert_eq!(!proxy.uris().is_empty(), is_used, "{name} {exempt}");
    }
}

/// Leads every tunnel to `hub`, if the login is `me:p@ss`.
pub fn tunnel(hub: &str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let hub = hub.replace("https://", "");
    let tunnel = |mut client: TcpStream, hub: String| {
        let lines = BufReader::new(&client).lines().map_while(Result::ok);
        let head: String = lines.take_while(|line| !line.is_empty()).collect();
        head.contains("Basic bWU6cEBzcw==").then_some(())?;
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok()?;
        let mut hub = TcpStream::connect(hub).ok()?;
        let (mut from, mut to) = (client.try_clone().ok()?, hub.try_clone().ok()?);
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        std::io::copy(&mut hub, &mut client).ok()
    };
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let hub = hub.clone();
            std::thread::spawn(move || tunnel(client, hub));
        }
    });
    address
}

#[test]
fn a_loopback_hub_uses_only_a_proxy_that_its_kubeconfig_names() {
    let (direct, behind) = (hub(), proxy());
    let proxy = behind.server.replace("//", "//me:p%40ss@");
    let mut kubeconfig = direct.kubeconfig(&json!({"token": "t0ken"}));
    let path = direct.folder.write("kubeconfig", kubeconfig.to_string());
    plan_with("", |it| {
        it.env("KUBECONFIG", &path)
            .envs([("HTTPS_PROXY", &proxy), ("HTTP_PROXY", &proxy)])
    })
    .exits(0);
    assert!(behind.uris().is_empty());

    kubeconfig["clusters"][0]["cluster"]["proxy-url"] = proxy.into();
    direct.folder.write("kubeconfig", kubeconfig.to_string());
    plan_with("", |it| it.env("KUBECONFIG", &path).env("NO_PROXY", "*")).exits(0);
    assert!(!behind.uris().is_empty());
}
