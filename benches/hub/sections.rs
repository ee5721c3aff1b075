//! What is measured, and the targets. Each section prints a table.

use serde_json::Value;

use crate::api_server::ApiServer;
use crate::fleet::{Fleet, OWNER, write_yaml};
use crate::measure::{Bench, Cost, print_comparison_header};
use crate::{add_ons, repository, shapes};

const USUAL: Fleet = Fleet {
    clusters: 3500,
    rollouts: 1,
    concurrency: 50,
};
/// How many times the cost may grow when the input grows tenfold.
const MOST_GROWTH: f64 = 12.0;
const COUNT: &str = r#"[.items[] | select(.kind == "ManifestWork") | .status.conditions[] | select(.type == "Progressing" and .status == "False")] | length"#;

pub fn peers(bench: &mut Bench) {
    print_comparison_header();
    USUAL.write_yaml(&bench.file("hub.yaml"));
    USUAL.write_json(&bench.file("hub.json"));
    for (job, file, peer, times_as_fast) in [
        ("`plan`, YAML", "hub.yaml", "yq", 10.0),
        ("`plan`, JSON", "hub.json", "jq", 7.0),
    ] {
        let (plan, count) = (["mwrs", "plan", "-f", file], [peer, COUNT, file]);
        bench.compare(job, &plan, (peer, &count), 1.0 / times_as_fast, 40.0);
    }
}

pub fn scale(bench: &mut Bench) {
    print_comparison_header();
    USUAL.write_yaml(&bench.file("usual.yaml"));
    let [usual, large] = ["usual.yaml", "large.yaml"].map(|file| ["mwrs", "plan", "-f", file]);
    for (job, clusters, rollouts) in [
        ("`plan`, 35,000 clusters", 35_000, 1),
        ("`plan`, 10 rollouts", USUAL.clusters, 10),
    ] {
        let fleet = Fleet {
            clusters,
            rollouts,
            ..USUAL
        };
        fleet.write_yaml(&bench.file("large.yaml"));
        bench.compare(job, &large, ("the usual size", &usual), MOST_GROWTH, 200.0);
    }
}

pub fn add_ons(bench: &mut Bench) {
    print_comparison_header();
    for (file, rollouts) in [("one.yaml", 1), ("ten.yaml", 10)] {
        write_yaml(
            add_ons::objects(Fleet { rollouts, ..USUAL }),
            &bench.file(file),
        );
    }
    let [one, ten] = ["one.yaml", "ten.yaml"].map(|file| ["mwrs", "plan", "-f", file]);
    let wave = &bench.report(&one)["rollouts"][0]["actions"];
    assert_eq!(wave.as_array().map(Vec::len), Some(USUAL.concurrency));
    bench.compare(
        "`plan`, 10 add-ons",
        &ten,
        ("one add-on", &one),
        MOST_GROWTH,
        300.0,
    );
}

pub fn simulate(bench: &mut Bench) {
    print_comparison_header();
    let [simulate, plan] = ["simulate", "plan"].map(|job| ["mwrs", job, "-f", "hub.yaml"]);
    for (job, clusters, most_ratio, most_mib) in [
        ("`simulate`, one at a time", USUAL.clusters, 3.0, 64.0),
        ("`simulate`, 35,000 one at a time", 35_000, 2.0, 200.0),
    ] {
        let fleet = Fleet {
            clusters,
            concurrency: 1,
            ..USUAL
        };
        fleet.write_yaml(&bench.file("hub.yaml"));
        bench.compare(job, &simulate, ("`plan`", &plan), most_ratio, most_mib);
    }
}

pub fn shapes(bench: &mut Bench) {
    println!("\n| Shape | Job | Usual size | Ten times | Growth: CPU, memory | Target |");
    println!("|---|---|---|---|---|---|");
    for shape in shapes::ALL {
        let usual_bytes = shape.write(shape.usual_size, &bench.file("usual"));
        let large_bytes = shape.write(shape.usual_size * 10, &bench.file("large"));
        let input = large_bytes as f64 / usual_bytes as f64;
        for job in shape.jobs {
            growth(bench, &shape, job, input);
        }
    }
}

pub fn repositories(bench: &mut Bench) {
    println!("\n| Job | CPU time | Compared with | Ratio | Target |\n|---|---|---|---|---|");
    repository::applications(&bench.file("apps"), 3000);
    repository::policies(&bench.file("old"), 5000, "low");
    repository::policies(&bench.file("new"), 5000, "high");
    USUAL.write_json(&bench.file("hub.json"));
    let files = Vec::from_iter((0..3000).map(|number| format!("apps/app{number}.yaml")));
    let kinds = format!("yq .kind {}", files.join(" "));
    let diff = "mwrs diff --base hub.json --base old --previous old -f new";
    for (job, own, (name, other), most) in [
        (
            "`check`, 3,000 files",
            "mwrs check -f apps",
            ("yq, their kinds", kinds.as_str()),
            0.5,
        ),
        (
            "`fix`, 3,000 files",
            "mwrs fix -f apps",
            ("`check`", "mwrs check -f apps"),
            3.0,
        ),
        (
            "`diff`, one line of 5,000 Policies",
            diff,
            (
                "`plan` of the hub and one tree",
                "mwrs plan -f hub.json -f old",
            ),
            2.0,
        ),
    ] {
        let [own, other] = [own, other].map(|line| Vec::from_iter(line.split(' ')));
        let [own, other] = bench.cpu_pair([&own, &other]).map(|it| it.seconds);
        let verdict = bench.verdict(own / other <= most);
        println!(
            "| {job} | {own:.2} s | {name}: {other:.2} s | {:.2} | {most:.2}{verdict} |",
            own / other
        );
    }
}

/// One row: the job on the files in `large`, which are `input` times those in `usual`.
fn growth(bench: &mut Bench, shape: &shapes::Shape, job: &str, input: f64) {
    let (most, shape) = (MOST_GROWTH * shape.work_growth / 10.0, shape.name);
    let line = format!("mwrs {job} --now {}", shapes::NOW);
    let lines = ["usual", "large"].map(|folder| line.replace("DIR", folder));
    let [usual, large] = lines.each_ref().map(|line| Vec::from_iter(line.split(' ')));
    let verb = usual[1];
    assert!(
        has_work_to_do(&bench.report(&usual)),
        "{shape}: {verb} has nothing to do"
    );
    let [usual, large] = bench.cpu_pair([&usual, &large]);
    let (cpu, memory) = (large.seconds / usual.seconds, large.mib / usual.mib);
    let verdict = bench.verdict(cpu <= most && memory <= input);
    println!(
        "| {shape} | `{verb}` | {:.3} s, {:.0} MiB | {:.3} s, {:.0} MiB | {cpu:.1}, {memory:.1} | {most:.1}, {input:.1}{verdict} |",
        usual.seconds, usual.mib, large.seconds, large.mib
    );
}

/// A hub that mwrs cannot make sense of would be quick at any size.
fn has_work_to_do(report: &Value) -> bool {
    let rollouts = report["rollouts"].as_array().unwrap();
    let has_deliveries = report["deliveries"][0].is_object();
    (has_deliveries || !rollouts.is_empty())
        && rollouts.iter().all(|rollout| rollout["phase"] != "Unknown")
}

pub fn live(bench: &mut Bench) {
    print_comparison_header();
    let server = ApiServer::start().unwrap();
    server.install_ocm();
    server.create(&USUAL.objects().collect::<Vec<_>>());
    let (kubeconfig, selector) = (server.file("kubeconfig"), format!("{OWNER}=shop.app0"));
    let own = [
        "mwrs",
        "plan",
        "--kubeconfig",
        &kubeconfig,
        "--context",
        "admin",
    ];
    let url = format!(
        "{}/apis/work.open-cluster-management.io/v1/manifestworks?labelSelector={selector}",
        server.url()
    );
    let curl = [
        "curl",
        "-sSf",
        "--cacert",
        &server.file("apiserver.crt"),
        "-H",
        "Authorization: Bearer admin-token",
        &url,
    ];
    bench.compare("`plan`, live", &own, ("curl", &curl), 1.5, 100.0);
    let kubectl = [
        "kubectl",
        "--kubeconfig",
        &kubeconfig,
        "--context",
        "admin",
        "get",
        "manifestworks",
        "-A",
        "-l",
        &selector,
        "-o",
        "json",
    ];
    bench.compare("`plan`, live", &own, ("kubectl", &kubectl), 1.0, 100.0);
}

/// The worst inputs known, each just within the limits on one object.
pub fn bad_input(bench: &mut Bench) {
    let most = (8 << 20) - 100;
    let fill = |unit: &str| unit.repeat(most / unit.len());
    let bomb = format!(
        "a: &a [{}]\nb: [{}]\n---\n",
        "{k: v},".repeat(500),
        "*a,".repeat(5000)
    );
    let json_maps = format!("{}0{},", "{\"\":".repeat(100), "}".repeat(100));
    println!("\n| Bad input | Refused in |\n|---|---|");
    for (name, text) in [
        ("deep nesting", "[".repeat(1_999_000)),
        ("alias bombs", fill(&bomb)),
        (
            "two million numbers",
            format!("[{}]", "1,".repeat(1_999_000)),
        ),
        (
            "a million YAML maps",
            format!("[{}]", "{a},".repeat(999_000)),
        ),
        (
            "two million nested YAML maps",
            format!("- {}a\n", "? ".repeat(99)).repeat(19_990),
        ),
        (
            "a million JSON maps",
            format!("{{\"a\": [{}0]}}", json_maps.repeat(9_900)),
        ),
        (
            "a scalar of 200 MiB",
            format!("a: {}", "x".repeat(200 << 20)),
        ),
    ] {
        std::fs::write(bench.file("bad"), text).unwrap();
        let Cost { seconds, mib } = bench.once(&["mwrs", "plan", "-f", "bad"], 2);
        println!(
            "| {name} | {seconds:.2} s, {mib:.0} MiB{} |",
            bench.verdict(seconds < 10.0 && mib < 1024.0)
        );
    }
}
