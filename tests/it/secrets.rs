//! No command prints a Secret, in any format, errors included.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};

use crate::support::Work::*;
use crate::support::hub::{MANIFESTS, SET};
use crate::support::stand_in::{Answer, StandIn};
use crate::support::{Folder, Hub, Objects, Run, diff, mwrs, pipe};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// `hunter2-data`, in base64.
const ENCODED: &str = "aHVudGVyMi1kYXRh";

fn manifests(version: &str) -> Value {
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret",
        "metadata": {"name": "db", "annotations": {LAST_APPLIED: format!("hunter2-inner-{version}")}},
        "data": {"a": ENCODED}, "stringData": {"b": format!("hunter2-{version}\nsecond line")},
    });
    let wrapped = json!({"apiVersion": "example.com/v1", "kind": "Policy", "metadata": {"name": "p"}, "spec": {"objects": [secret]}});
    let embedded = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"m": format!("kind: Secret\ndata:\n  c: hunter2-{version}\n")}});
    json!([secret, wrapped, embedded])
}

fn hub() -> Objects {
    let hub = Hub::new(2, &[ApplyFailed, Applied]).without_rules().build();
    let hub = hub.set(SET, MANIFESTS, manifests("old")).set(
        "ManifestWork",
        "spec/workload/manifests",
        manifests("old"),
    );
    let applied = hub.clone().only(SET).manifests().0[0].to_string();
    let hub = hub.set(SET, "metadata/annotations", json!({LAST_APPLIED: applied}));
    hub.set(
        "ManifestWork/c1",
        "status/conditions/0/message",
        format!("invalid value hunter2-data ({ENCODED})"),
    )
}

fn change(version: &str) -> Objects {
    hub()
        .only(SET)
        .manifests()
        .set(SET, "metadata/annotations", Value::Null)
        .set(SET, MANIFESTS, manifests(version))
}

#[track_caller]
fn assert_clean(run: &Run) {
    let all = format!("{}{}", run.stdout, run.stderr);
    assert!(
        !all.is_empty() && !all.contains("hunter2") && !all.contains(ENCODED),
        "{all}"
    );
}

#[test]
fn no_output_holds_one() {
    let live = StandIn::new(hub(), |_, page| Answer::Body(page));
    let emptied = change("old").set(
        SET,
        MANIFESTS,
        json!([{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}}]),
    );
    for format in ["table", "wide", "json", "yaml", "markdown", "github"] {
        for verb in [
            "plan",
            "explain",
            "explain --cluster c1",
            "check",
            "simulate",
            "placement",
        ] {
            assert_clean(&hub().run(&format!("{verb} -o {format}")));
        }
        assert_clean(&live.run(&format!("wait --grace 0 -o {format}")).exits(1));
        for (base, new) in [
            (hub(), change("new")),
            (hub(), emptied.clone()),
            (hub().without(SET), change("new")),
            (hub().without(SET).and(emptied.clone()), change("new")),
        ] {
            assert_clean(&diff(&base, &new, &format!("-o {format}")).exits(0));
        }
    }
    assert_clean(&hub().run("snapshot").exits(0));
    assert_clean(&live.run("snapshot").exits(0));
}

#[test]
fn no_error_holds_one() {
    let yaml = change("new").yaml();
    let broken = [
        yaml.replace(ENCODED, "!!int hunter2"),
        yaml.replace(ENCODED, "hunter2: x"),
        yaml.replace(ENCODED, "*hunter2"),
        yaml.replace(ENCODED, "{{ hunter2 }}"),
        change("new").json().replace(ENCODED, "hunter2\" x"),
        change("new").set(SET, MANIFESTS, json!(["hunter2"])).yaml(),
        change("new")
            .set(SET, "metadata/annotations", "hunter2")
            .yaml(),
        format!("{yaml}---\n{}", change("old").yaml()),
    ];
    broken
        .iter()
        .for_each(|input| assert_clean(&pipe("plan -f -", input).exits(2)));
    let garbled = StandIn::new(hub(), |_, page| {
        Answer::Body(json!({"items": page.to_string()}))
    });
    assert_clean(&garbled.run("plan --controller ocm").exits(2));
    garbled.folder.write(
        "kubeconfig",
        "users: [{name: me, user: {token: hunter2}}]\nclusters: hunter2\n",
    );
    assert_clean(&garbled.run("plan").exits(2));
}

#[test]
fn a_changed_secret_still_shows_as_changed_also_against_a_snapshot() {
    let folder = Folder::new();
    let snapshot = folder.write("hub.yaml", hub().run("snapshot").stdout);
    for base in [snapshot, folder.write("hub.json", hub().json())] {
        let against =
            |version| change(version).run(&format!("diff --base {base} --fail-on changes"));
        against("old").exits(0);
        let changed = against("new")
            .exits(1)
            .prints("stringData.b: changed (value hidden)");
        assert!(!changed.stdout.contains(" data.a"));
        assert_clean(&changed);
    }
}

#[test]
fn two_snapshots_of_one_secret_share_no_digest() {
    let digest = || {
        hub()
            .run("snapshot")
            .stdout
            .lines()
            .find(|line| line.contains("mwrs-sha256:"))
            .unwrap()
            .to_owned()
    };
    assert_ne!(digest(), digest());
    let folder = Folder::new();
    let [a, b] = ["a", "b"].map(|name| folder.write(name, hub().run("snapshot").stdout));
    mwrs(&format!("diff --base {a} -f {b}")).refuses("different salts");
}

#[test]
fn the_flag_shows_them() {
    diff(&hub(), &change("new"), "--show-secrets").prints("+     hunter2-new");
    hub().run("snapshot --show-secrets").prints(ENCODED);
}

#[test]
fn other_controllers_keep_theirs_too() {
    let fleet = Objects::case("fleet/override-changes-matching-clusters");
    let patch = "spec/overrideSpec/policy/overrideRules/0/jsonPatchOverrides/0/value";
    let fleet = fleet
        .set(
            "ClusterResourceSnapshot",
            "spec/selectedResources/1",
            manifests("old")[0].clone(),
        )
        .set("ClusterResourceOverrideSnapshot", patch, "hunter2");
    let karmada = Objects::case("karmada/provider-removed").set(
        "Work/x7k2p",
        "spec/workload/manifests",
        manifests("old"),
    );
    let cluster_api = Objects::example("cluster-api/hub").set(
        "KubeadmControlPlane",
        "spec/kubeadmConfigSpec/files",
        json!([{"content": "hunter2"}]),
    );
    [fleet, karmada, cluster_api]
        .iter()
        .for_each(|hub| assert_clean(&hub.run("snapshot").exits(0)));
}

fn holding(manifests: &Value) -> Objects {
    let hub = Hub::new(2, &[ApplyFailed, Applied]).without_rules().build();
    let hub = hub.set(SET, MANIFESTS, manifests.clone());
    hub.set("ManifestWork", "spec/workload/manifests", manifests.clone())
}

fn merging(manifests: &Value) -> Objects {
    holding(manifests).only(SET).manifests()
}

fn manifest(kind: &str, field: &str, content: Value) -> Value {
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": "db"}, field: content})
}

/// Manifests in which the first release saw no secret value.
fn slips(password: &str) -> Vec<Value> {
    let text = |text: String| manifest("ConfigMap", "data", json!({"file": text}));
    let secret = |metadata| manifest("Secret", "metadata", metadata);
    let data = json!({"password": password});
    let encoded = STANDARD.encode(format!(
        "apiVersion: v1\nmetadata: {{name: db}}\nkind: Secret\ndata:\n  a: {password}\n"
    ));
    let (first, second) = encoded.split_at(64);
    vec![
        manifest("Secert", "data", data.clone()),
        manifest("", "data", data.clone()),
        manifest("ConfigMap", "stringdata", data.clone()),
        manifest(
            "Secret",
            "stringData",
            json!({format!("a:{password}"): null}),
        ),
        secret(json!({"name": "db", "data": data})),
        secret(json!({"name": "db", "labels": {"data": data}})),
        secret(json!({"name": "db", "annotations": {"url": format!("db://me:{password}@db")}})),
        text(format!(
            "kind: !!str # why\n  Secret\ndata: {{a: {password}}}"
        )),
        text(format!("kind: >-\n  SECRET\ndata: {{a: {password}}}")),
        text(format!("x: &k Secret\nkind: *k\ndata: {{a: {password}}}")),
        text(format!("stringData:\n  a: {password}")),
        text(format!("content: |\n  {first}\n  {second}\npath: /a")),
        text(format!("data:;base64,{}", STANDARD.encode(&encoded))),
    ]
}

#[test]
fn a_slip_or_another_spelling_hides_it_no_less() {
    for (old, new) in slips("hunter2-old").into_iter().zip(slips("hunter2-new")) {
        let file = old["data"]["file"].as_str().unwrap_or("hunter2").to_owned();
        let last_line = file.lines().max_by_key(|line| line.len()).unwrap().trim();
        let (hub, change) = (holding(&json!([old])), merging(&json!([new])));
        let changed = diff(&hub, &change, "-o json");
        assert!(changed.stdout.contains("(hidden)"), "{}", changed.stdout);
        for run in [changed, hub.run("snapshot").exits(0), change.run("check")] {
            assert_clean(&run);
            assert!(!run.stdout.contains(last_line), "{}", run.stdout);
        }
    }
}

#[test]
fn a_snapshot_that_hid_less_still_compares() {
    let manifests = |password: &str, own: &str| {
        let mut all = slips(password);
        // A null would keep the works from ever being up to date.
        all.retain(|slip| !slip.to_string().contains("null"));
        let secret = manifest("Secret", "stringData", json!({"a": own}));
        all.push(manifest("Secrets", "data", json!({"inner": secret})));
        all.push(secret);
        all[5]["data"] = json!({"a": own});
        Value::from(all)
    };
    let digest = format!("mwrs-sha256:{:x}", Sha256::digest("pepper\"hunter2-old\""));
    let snapshot = holding(&manifests("hunter2-old", "DIGEST"))
        .run("snapshot --show-secrets")
        .stdout
        .replace("DIGEST", &format!("{digest:?}"))
        .replacen("\n---", "\nsalt: pepper\n---", 1);
    let folder = Folder::new();
    let base = folder.write("hub.yaml", snapshot);
    let against =
        |password| merging(&manifests(password, "hunter2-old")).run(&format!("diff --base {base}"));
    let change = "changed (value hidden)";
    assert!(!against("hunter2-old").exits(0).stdout.contains(change));
    assert_clean(&against("hunter2-new").prints(change));
}

#[test]
fn a_message_about_a_secret_loses_its_quotes_and_one_about_a_config_map_does_not() {
    let embedded = json!({"raw": "kind: Secret\nstringData:\n  a: 'hunter2-inner' # why\n"});
    let manifests = json!([
        manifest("Secret", "data", json!({"a": ENCODED})),
        manifest("Policy", "spec", embedded),
        manifest("ConfigMap", "data", json!({"colour": "teal"})),
    ]);
    let explained = |resource: Value, message: &str| {
        let conditions = json!([{"type": "Applied", "status": "False", "message": message}]);
        let status = json!({"manifests": [{"resourceMeta": resource, "conditions": conditions}]});
        let hub = holding(&manifests).set("ManifestWork/c1", "status/resourceStatus", status);
        assert_clean(&hub.run("snapshot").exits(0));
        hub.run("explain --cluster c1")
    };
    for resource in [
        json!({"kind": "Secret", "name": "gone"}),
        json!({"kind": "Policy", "name": "db"}),
        json!({"ordinal": 1}),
    ] {
        explained(resource, r#"bad value "hunter2": too short"#)
            .prints("bad value (hidden): too short");
    }
    explained(
        json!({"kind": "ConfigMap", "name": "db"}),
        r#""teal" is not hunter2-inner"#,
    )
    .prints(r#""teal" is not (hidden)"#);
}

#[test]
fn other_controllers_withhold_quotes_too() {
    let message = r#"Secret "db" is invalid: Invalid value: "hunter2": too short"#;
    let conditions = json!([{"type": "Applied", "status": "False", "message": message}]);
    let failed = json!([{"kind": "Secret", "condition": {"message": "bad 'hunter2': too short"}}]);
    for hub in [
        Objects::case("fleet/override-changes-matching-clusters").set(
            "ClusterResourceBinding",
            "status/failedPlacements",
            failed,
        ),
        Objects::case("karmada/provider-removed").set(
            "Work",
            "status/conditions",
            conditions.clone(),
        ),
        Objects::example("cluster-api/hub").set("Cluster", "status/conditions", conditions),
        Objects::example("gardener/hub").set(
            "Machine",
            "status/lastOperation/description",
            message,
        ),
    ] {
        assert_clean(&hub.run("snapshot").exits(0).prints("(hidden): too short"));
        assert_clean(&hub.run("explain -o json"));
    }
}

#[test]
fn data_that_is_indented_too_little_is_hidden() {
    let data = json!({"a": "hunter2"});
    let beside = "spec/manifestWorkTemplate/workload/data";
    for change in [
        change("old").set(SET, beside, data.clone()),
        merging(&json!([{"data": data}])),
    ] {
        assert_clean(&diff(&hub(), &change, "-o json"));
        assert_clean(&change.run("snapshot").exits(0));
    }
}

#[test]
fn a_value_in_a_fleet_resource_snapshot_is_hidden_in_every_message() {
    let failed = |message: &str| json!({"type": "Applied", "status": "False", "reason": "Failed", "observedGeneration": 1, "message": message});
    let entry = json!({"kind": "Secret", "name": "db", "condition": failed("password hunter2-data is weak")});
    let status = json!({"conditions": [failed(&format!("failed near hunter2-old, {ENCODED}"))], "failedPlacements": [entry]});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "data": {"a": ENCODED}, "stringData": {"b": "hunter2-old"}});
    let hub = Objects::example("fleet/hub")
        .set(
            "ClusterResourceSnapshot",
            "spec/selectedResources",
            json!([secret]),
        )
        .set("ClusterResourceBinding", "metadata/generation", 1)
        .set("ClusterResourceBinding", "status", status);
    let saved = hub.run("snapshot").exits(0);
    assert_clean(&saved.prints("password (hidden) is weak"));
    assert_clean(
        &hub.run("explain --cluster west")
            .prints("failed near (hidden)"),
    );
}

/// Text with a credential where `§` is.
const TEXTS: &[&str] = &[
    "--token=§",
    "run --verbose --api-key § --port 80",
    "postgres://shop:§@db.example.com:5432/shop",
    "redis://:§@cache:6379",
    "https://§@git.example.com/shop.git",
    "shop:§@tcp(db:3306)/shop",
    "Server=db;User Id=shop;Password=§;Encrypt=true",
    "jdbc:mysql://db/shop?user=shop&password=§&ssl=true",
    "host=db password=§ sslmode=require",
    "DefaultEndpointsProtocol=https;AccountKey=§==;EndpointSuffix=example.com",
    "https://store.example.com/a?sv=1&sig=§",
    "https://hooks.slack.com/services/T0/B0/§",
    "-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----\n",
    "kind: Config\nusers:\n- name: a\n  user:\n    client-key-data: §\n",
    "auth:\n  rootPassword: \"§\"\n  database: shop\n",
    "auth:\n  password: |\n    §\n  database: shop\n",
    "env:\n- name: API_TOKEN\n  value: §\n",
    "args:\n- --password\n- §\n",
    "db: {user: shop, password: §}",
    "spring.datasource.password = two words §\nserver.port=80\n",
    r#"{"clientSecret":"a\"§","port":80}"#,
    r#"[{"name":"DB_PASS","value":"§"}]"#,
    r#"{"auths":{"r":{"auth":"§"}}}"#,
    "<server><password>§</password></server>",
    "export AWS_SECRET_ACCESS_KEY='§'\nrun\n",
    "PGPASSWORD=§ psql -h db",
    "curl -H 'Authorization: Bearer §' https://example.com",
    "curl -u shop:§ https://example.com",
    "mysql -u shop -p§ shop",
    "[OUTPUT]\n    HTTP_Passwd §\n",
    "define('DB_PASSWORD', '§');",
    "proxy_set_header X-Api-Key \"§\";",
    "echo § | docker login --password-stdin",
    "echo \"root:§\" | chpasswd",
    "docker login -u shop -p § example.com",
    "sshpass -p § ssh example.com",
    "redis-cli -h db -a § ping",
    "subscription-manager register --activationkey=§",
    "CREATE USER shop PASSWORD '§';",
    "port 6379\nrequirepass §\n",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§",
    "ghp_§abcdefgh",
    "glpat-§abcdefgh",
    "xoxb-§abcdefgh",
];

/// Each form has a value of its own, so that none is hidden as the echo of another.
fn forms(version: u32) -> Vec<Value> {
    let fields = [
        json!({"env": [{"name": "DB_PASSWORD", "value": "§"}]}),
        json!({"env": [{"name": "STRIPE_KEY", "value": "§"}]}),
        json!({"apiKey": "§"}),
        json!({"httpHeaders": [{"name": "Authorization", "value": "Basic §"}]}),
        json!({"args": ["--token", "§"]}),
        json!({"variables": [{"name": "registry", "value": {"password": "§"}}]}),
        json!({"overriders": [{"path": "/data/password", "value": "§"}]}),
        json!({"password": "§", "motto": "say § twice"}),
    ];
    let texts = TEXTS.iter().map(|text| json!({"text": text}));
    let filled = (fields.into_iter().chain(texts).enumerate()).map(|(index, form)| {
        let value = format!("hunter2x{index:02}y{version}");
        serde_json::from_str(&form.to_string().replace('§', &value)).unwrap()
    });
    let key = format!("-----BEGIN PRIVATE KEY-----\n{version}abc\n-----END PRIVATE KEY-----");
    let others = [
        json!({"blob": STANDARD.encode(key)}),
        json!({"password": 73519020 + version}),
    ];
    filled.chain(others).collect()
}

fn settings(forms: Vec<Value>) -> Value {
    let forms = forms.into_iter().enumerate();
    let spec: Value = forms.map(|(at, form)| (format!("f{at}"), form)).collect();
    json!([manifest("Settings", "spec", spec)])
}

/// The changed fields, against the hub and against its snapshot.
fn changed_fields(hub: &Value, files: &[&Value]) -> Vec<Vec<Value>> {
    let (folder, hub) = (Folder::new(), holding(hub));
    let snapshot = hub.run("snapshot").exits(0);
    let bases = [
        folder.write("hub.json", hub.json()),
        folder.write("hub.yaml", snapshot.stdout),
    ];
    let against = |base: &String, files: &Value| {
        let run = merging(files).run(&format!("diff --base {base} -o json"));
        assert_clean(&run);
        assert!(!run.stdout.contains("mwrs-hidden"), "{}", run.stdout);
        let report = run.exits(0).json();
        let changes = report["rollouts"][0]["changes"]
            .as_array()
            .into_iter()
            .flatten();
        changes
            .flat_map(|it| it["fields"].as_array().unwrap().clone())
            .collect()
    };
    bases
        .iter()
        .flat_map(|base| files.iter().map(|it| against(base, it)))
        .collect()
}

#[test]
fn each_form_of_credential_is_hidden_and_changes_only_when_it_does() {
    let [old, new] = [1, 2].map(|version| settings(forms(version)));
    let snapshot = holding(&old).run("snapshot");
    assert_clean(&snapshot);
    assert!(!snapshot.stdout.contains("73519021") && !snapshot.stdout.contains("LS0tLS1CRUdJ"));
    for results in changed_fields(&old, &[&old, &new]).chunks(2) {
        assert_eq!(results[0], [Value::Null; 0]);
        // One form has its value twice.
        assert_eq!(results[1].len(), forms(1).len() + 1);
        let shown = Value::from(results[1].clone()).to_string();
        assert!(!shown.contains("7351902") && !shown.contains("LS0tLS1CRUdJ"));
        for rest in [
            "postgres://shop:(hidden)@db.example.com:5432/shop",
            "Password=(hidden);Encrypt=true",
            "--api-key (hidden) --port 80",
            "PGPASSWORD=(hidden) psql -h db",
            "say (hidden) twice",
            "database: shop",
        ] {
            assert!(shown.contains(rest), "{rest} in {shown}");
        }
    }
}

#[test]
fn what_only_points_at_a_credential_is_shown() {
    let forms = |n: u32| {
        settings(vec![json!({
            "secretName": format!("login{n}"), "existingSecret": format!("login{n}"),
            "secret": format!("shop-login{n}"), "passwordKey": format!("word{n}"),
            "tokenUrl": format!("https://example.com/{n}"), "token": format!("/run/token{n}"),
            "passwordFile": format!("word{n}"), "refreshToken": format!("{n}h"),
            "usePassword": if n == 1 { "true" } else { "false" }, "maxTokens": 4096 * n,
            "topologyKey": format!("zone{n}"), "password": "${WORD}",
            "text": format!("--token-file=/run/t{n} --tls-secret=web{n} oci://r:5000/a@sha256:{n}"),
        })])
    };
    for fields in changed_fields(&forms(1), &[&forms(2)]) {
        assert_eq!(fields.len(), 12);
        assert!(!Value::from(fields).to_string().contains("hidden"));
    }
}

#[test]
fn the_hubs_value_of_a_placeholder_is_hidden() {
    let forms = |values: [&str; 7]| {
        let mut forms = values
            .map(|it| json!({"a": it, "b": format!("one: 1\ntwo: x{it} y\n")}))
            .to_vec();
        forms.push(json!({"args": [format!("--site={}", values[0])]}));
        settings(forms)
    };
    let files = forms([
        "${X}",
        "$(X)",
        "<path:kv/a#b>",
        "ENC[AES256_GCM,data:a]",
        "{{ x }}",
        "$SITE",
        "ref+vault://a",
    ]);
    for fields in changed_fields(&forms(["hunter2"; 7]), &[&files]) {
        assert_eq!(fields.len(), 15);
        assert!(
            Value::from(fields)
                .to_string()
                .contains("-two: x(hidden) y")
        );
    }
}

#[test]
fn an_echo_in_a_snapshot_compares_though_the_files_lack_its_source() {
    let motto = |line: &str| json!({"motto": format!("say hunter2-again\n\n\n\n{line}\n")});
    let hub = settings(vec![motto("a"), json!({"password": "hunter2-again"})]);
    let folder = Folder::new();
    let snapshot = holding(&hub).run("snapshot");
    assert_clean(&snapshot);
    let base = folder.write("hub.yaml", snapshot.stdout);
    for line in ["a", "b"] {
        let run = merging(&settings(vec![motto(line)])).run(&format!("diff --base {base}"));
        assert!(!run.stdout.contains("say"), "{}", run.stdout);
        assert_eq!(run.stdout.contains("motto"), line == "b");
    }
}

#[test]
fn a_message_loses_a_credential_that_no_manifest_has() {
    let message = "invalid token: expired, at https://shop:hunter2@example.com";
    let hub = Hub::new(2, &[ApplyFailed, Applied]).without_rules().build();
    let hub = hub.set("ManifestWork/c1", "status/conditions/0/message", message);
    for command in ["explain -o json", "snapshot"] {
        assert_clean(&hub.run(command).prints("invalid token: expired"));
    }
}

#[test]
fn a_password_is_hidden_though_it_is_short_long_or_like_a_setting() {
    let long = "Zq9-".repeat(80);
    let forms = |n: u32| {
        settings(vec![json!({
            "password": format!("s3cr{n}t"), "motto": format!("say s3cr{n}t twice"),
            "token": format!("{long}{n}"), "log": format!("sent {long}{n}."),
            "dbPassword": format!("19870{n}d"), "adminPassword": format!("/h4cker{n}"),
            "url": format!("redis://shop:4{n}h@cache"),
        })])
    };
    for fields in changed_fields(&forms(1), &[&forms(2)]) {
        assert_eq!(fields.len(), 7);
        let shown = Value::from(fields).to_string();
        for part in ["s3cr", "Zq9", "19870", "h4cker", "41h", "42h"] {
            assert!(!shown.contains(part), "{part} in {shown}");
        }
    }
}

#[test]
fn a_snapshot_that_is_given_the_files_hides_what_their_placeholders_stand_for() {
    let backend = |value| json!([manifest("ConfigMap", "data", json!({"backend": value}))]);
    let folder = Folder::new();
    let hub = folder.write("hub.json", holding(&backend("hunter2")).json());
    let files = folder.write("web.json", merging(&backend("${BACKEND}")).json());
    assert_clean(&mwrs(&format!("snapshot -f {hub} -f {files}")).exits(0));
}
