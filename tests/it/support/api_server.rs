//! A real kube-apiserver and etcd on loopback, with schema-less CRDs.

use std::io::Write as _;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures::StreamExt as _;
use serde_json::{Value, json};
use tempfile::TempDir;

const USERS: [&str; 4] = ["admin", "reader", "partial", "nobody"];
/// Two at once starve each other on a small machine.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct ApiServer {
    server: Option<Process>,
    _etcd: Process,
    folder: TempDir,
    ports: [u16; 3],
    runtime: tokio::runtime::Runtime,
    _turn: MutexGuard<'static, ()>,
}

pub fn program(name: &str) -> Option<PathBuf> {
    let folders = ["KUBEBUILDER_ASSETS", "PATH"]
        .into_iter()
        .filter_map(std::env::var_os);
    folders
        .flat_map(|paths| std::env::split_paths(&paths).collect::<Vec<_>>())
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

/// Whether the programs are there. If not, it says that the test is skipped, or fails it in CI.
pub fn has(programs: &[&str]) -> bool {
    let Some(missing) = programs.iter().find(|name| program(name).is_none()) else {
        return true;
    };
    assert!(
        std::env::var_os("CI").is_none(),
        "{missing} is neither on PATH nor in KUBEBUILDER_ASSETS"
    );
    // Not eprintln, which the test harness would hide.
    writeln!(
        std::io::stderr(),
        "skipped {}: no {missing}",
        std::thread::current().name().unwrap_or("a test")
    )
    .ok();
    false
}

fn spawn(name: &str, args: &str, folder: &Path) -> Process {
    let log = std::fs::File::create(folder.join(format!("{name}.log"))).unwrap();
    let mut command = Command::new(program(name).unwrap());
    Process(
        command
            .args(args.split_whitespace())
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(log)
            .spawn()
            .unwrap(),
    )
}

pub fn plural(kind: &str) -> String {
    if let Some(start) = kind.strip_suffix('y').filter(|it| !it.ends_with('a')) {
        return start.to_lowercase() + "ies";
    }
    format!(
        "{}{}",
        kind.to_lowercase(),
        if kind.ends_with('s') { "es" } else { "s" }
    )
}

fn collection(object: &Value) -> String {
    let api_version = object["apiVersion"].as_str().unwrap();
    let namespace = object["metadata"]["namespace"]
        .as_str()
        .map(|ns| format!("/namespaces/{ns}"))
        .unwrap_or_default();
    format!(
        "/{}/{api_version}{namespace}/{}",
        if api_version == "v1" { "api" } else { "apis" },
        plural(object["kind"].as_str().unwrap())
    )
}

fn path(object: &Value) -> String {
    format!(
        "{}/{}",
        collection(object),
        object["metadata"]["name"].as_str().unwrap()
    )
}

impl ApiServer {
    pub fn start() -> Option<Self> {
        has(&["kube-apiserver", "etcd", "openssl"]).then_some(())?;
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = TempDir::new().unwrap();
        let ports = [(); 3]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|socket| socket.local_addr().unwrap().port());
        let write =
            |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
        for args in [
            "ecparam -name prime256v1 -genkey -noout -out sa.key",
            "req -x509 -key sa.key -subj /CN=reader -addext extendedKeyUsage=clientAuth -out reader.crt",
        ] {
            let status = spawn("openssl", args, folder.path()).0.wait().unwrap();
            assert!(status.success());
        }
        write(
            "tokens.csv",
            USERS
                .map(|user| {
                    format!(
                        "{user}-token,{user},{user},{}\n",
                        if user == "admin" {
                            "system:masters"
                        } else {
                            "users"
                        }
                    )
                })
                .concat(),
        );
        let rules = json!([{"level": "Metadata", "userGroups": ["users"], "omitStages": ["ResponseStarted", "ResponseComplete"]}]);
        write(
            "audit.json",
            json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": rules}).to_string(),
        );
        let [_, client, peer] = ports.map(|port| format!("http://127.0.0.1:{port}"));
        let args = format!(
            "--data-dir=etcd --unsafe-no-fsync --listen-client-urls={client} --advertise-client-urls={client} \
             --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
        );
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap();
        let mut this = Self {
            server: None,
            _etcd: spawn("etcd", &args, folder.path()),
            folder,
            ports,
            runtime,
            _turn: turn,
        };
        this.write_kubeconfig();
        this.serve();
        Some(this)
    }

    fn write_kubeconfig(&self) {
        let cluster =
            json!({"server": self.url(), "certificate-authority": self.file("apiserver.crt")});
        let kubeconfig = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "reader",
            "clusters": [{"name": "hub", "cluster": cluster}],
            "users": USERS.map(|user| json!({"name": user, "user": {"token": format!("{user}-token")}})),
            "contexts": USERS.map(|user| json!({"name": user, "context": {"cluster": "hub", "user": user, "namespace": "shop"}})),
        });
        std::fs::write(self.file("kubeconfig"), kubeconfig.to_string()).unwrap();
    }

    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}", self.ports[0])
    }

    /// Kills the API server, and leaves etcd running.
    pub fn stop(&mut self) {
        self.server = None;
    }

    pub fn serve(&mut self) {
        let args = format!(
            "--etcd-servers=http://127.0.0.1:{} --bind-address=127.0.0.1 --secure-port={} --cert-dir=. \
             --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --service-cluster-ip-range=10.96.0.0/16 \
             --token-auth-file=tokens.csv --client-ca-file=reader.crt --authorization-mode=RBAC --service-account-issuer=test \
             --service-account-key-file=sa.key --service-account-signing-key-file=sa.key \
             --disable-admission-plugins=NamespaceLifecycle --audit-policy-file=audit.json --audit-log-path=audit.log",
            self.ports[1], self.ports[0]
        );
        self.server = Some(spawn("kube-apiserver", &args, self.folder.path()));
        self.until_served("/readyz", "admin");
    }

    fn until_served(&self, path: &str, user: &str) {
        for _ in 0..1200 {
            if self
                .runtime
                .block_on(async {
                    send(&self.client(user).await?, "GET", path, &Value::Null)
                        .await
                        .ok()
                })
                .is_some()
            {
                return;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        panic!(
            "{path} is not served:\n{}",
            std::fs::read_to_string(self.file("kube-apiserver.log")).unwrap()
        );
    }

    async fn client(&self, user: &str) -> Option<kube::Client> {
        let options = kube::config::KubeConfigOptions {
            context: Some(user.into()),
            ..Default::default()
        };
        let kubeconfig = kube::config::Kubeconfig::read_from(self.file("kubeconfig")).ok()?;
        let mut config = kube::Config::from_custom_kubeconfig(kubeconfig, &options)
            .await
            .ok()?;
        config.default_retry = false;
        config.try_into().ok()
    }

    pub fn file(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }

    /// Why the server refuses each object: in a server-side apply, or else in a create.
    pub fn refusals(&self, objects: &[Value], applies: bool, query: &str) -> Vec<Option<String>> {
        self.runtime.block_on(async {
            let client = self.client("admin").await.unwrap();
            let mut answers = Vec::new();
            for object in objects {
                let (method, path) = match applies {
                    true => ("PATCH", path(object) + "?fieldManager=agent&force=true&"),
                    false => ("POST", collection(object) + "?"),
                };
                let answer = send(&client, method, &(path + query), object).await;
                answers.push(answer.err().map(|error| error.to_string()));
            }
            answers
        })
    }

    pub fn request(&self, method: &str, path: &str, body: &Value) -> Value {
        let answer = self.runtime.block_on(async {
            send(&self.client("admin").await.unwrap(), method, path, body).await
        });
        answer.unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    /// `kinds` is a list such as `Placement ManagedCluster*`, where a star marks a cluster-scoped one.
    pub fn install(&self, api_version: &str, kinds: &str) {
        let (group, version) = api_version.split_once('/').unwrap();
        let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        for entry in kinds.split_whitespace() {
            let kind = entry.trim_end_matches('*');
            self.create(&[json!({
                "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
                "metadata": {"name": format!("{}.{group}", plural(kind))},
                "spec": {
                    "group": group, "names": {"kind": kind, "plural": plural(kind)},
                    "scope": if entry == kind { "Namespaced" } else { "Cluster" },
                    "versions": [{"name": version, "served": true, "storage": true, "schema": schema, "subresources": {"status": {}}}],
                },
            })]);
        }
        kinds.split_whitespace().for_each(|kind| {
            self.until_served(
                &format!("/apis/{api_version}/{}", plural(kind.trim_end_matches('*'))),
                "admin",
            )
        });
        self.until_served(&format!("/apis/{api_version}"), "admin");
    }

    pub fn install_ocm(&self) {
        self.install(
            "work.open-cluster-management.io/v1alpha1",
            "ManifestWorkReplicaSet",
        );
        self.install("work.open-cluster-management.io/v1", "ManifestWork");
        self.install("cluster.open-cluster-management.io/v1", "ManagedCluster*");
        self.install(
            "cluster.open-cluster-management.io/v1alpha1",
            "AddOnPlacementScore",
        );
        self.install(
            "cluster.open-cluster-management.io/v1beta1",
            "Placement PlacementDecision",
        );
        self.install(
            "cluster.open-cluster-management.io/v1beta2",
            "ManagedClusterSet* ManagedClusterSetBinding",
        );
        self.install("operator.open-cluster-management.io/v1", "ClusterManager*");
    }

    /// Creates each object, then writes its status.
    pub fn create(&self, objects: &[Value]) {
        self.runtime.block_on(async {
            let client = &self.client("admin").await.unwrap();
            let create = |object| async move {
                send(client, "POST", &collection(object), object)
                    .await
                    .unwrap();
                if let Some(status) = object.get("status") {
                    send(
                        client,
                        "PATCH",
                        &format!("{}/status", path(object)),
                        &json!({"status": status}),
                    )
                    .await
                    .unwrap();
                }
            };
            futures::stream::iter(objects)
                .for_each_concurrent(8, create)
                .await;
        });
    }

    /// Writes an object's spec or its status.
    pub fn update(&self, object: &Value, part: &str) {
        self.request(
            "PATCH",
            &format!(
                "{}{}",
                path(object),
                if part == "status" { "/status" } else { "" }
            ),
            &json!({part: object[part]}),
        );
    }

    /// Gives a user a ClusterRole, and waits until `probe` shows that it holds.
    pub fn bind(&self, user: &str, role: &str, probe: &str) {
        let group = "rbac.authorization.k8s.io";
        self.create(&[json!({
            "apiVersion": format!("{group}/v1"), "kind": "ClusterRoleBinding", "metadata": {"name": format!("{user}-{role}")},
            "roleRef": {"apiGroup": group, "kind": "ClusterRole", "name": role},
            "subjects": [{"apiGroup": group, "kind": "User", "name": user}],
        })]);
        self.until_served(probe, user);
    }

    /// The objects as the server now holds them.
    pub fn dump(&self, objects: &[Value]) -> Vec<Value> {
        let lists: std::collections::BTreeSet<String> = objects
            .iter()
            .map(|object| {
                collection(&json!({"apiVersion": object["apiVersion"], "kind": object["kind"]}))
            })
            .collect();
        lists
            .iter()
            .map(|list| self.request("GET", list, &Value::Null))
            .collect()
    }

    /// The verb and URI of every request that a user other than the admin has sent.
    pub fn requests(&self) -> Vec<(String, String)> {
        let log = std::fs::read_to_string(self.file("audit.log")).unwrap();
        let events = log
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok());
        events
            .map(|event| {
                (
                    event["verb"].as_str().unwrap().into(),
                    event["requestURI"].as_str().unwrap().into(),
                )
            })
            .collect()
    }
}

async fn send(
    client: &kube::Client,
    method: &str,
    path: &str,
    body: &Value,
) -> Result<Value, kube::Error> {
    let content_type = if path.contains("force=true") {
        "application/apply-patch+yaml"
    } else if method == "PATCH" {
        "application/merge-patch+json"
    } else {
        "application/json"
    };
    let body = if body.is_null() {
        Vec::new()
    } else {
        body.to_string().into_bytes()
    };
    let request = http::Request::builder()
        .method(method)
        .uri(path)
        .header("content-type", content_type)
        .body(body)
        .unwrap();
    Ok(serde_json::from_str(&client.request_text(request).await?).unwrap_or_default())
}
