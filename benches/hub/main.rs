//! Time and memory on large hubs, beside the tools that people use today. See `docs/performance.md`.

#![allow(clippy::unwrap_used, clippy::panic)]

// The tests use the rest of it.
#[allow(dead_code)]
#[path = "../../tests/it/support/api_server.rs"]
mod api_server;
mod fleet;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use api_server::{ApiServer, program};
use fleet::{Fleet, OWNER};

const RUNS: usize = 5;
const USUAL: Fleet = Fleet {
    clusters: 3500,
    rollouts: 1,
    concurrency: 50,
};
const COUNT: &str = r#"[.items[] | select(.kind == "ManifestWork") | .status.conditions[] | select(.type == "Progressing" and .status == "False")] | length"#;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    mib: f64,
}

struct Bench<'a> {
    folder: &'a Path,
    missed: usize,
}

impl Bench<'_> {
    fn once(&self, command: &[&str], exit_code: i32) -> Cost {
        let path = if command[0] == "mwrs" {
            env!("CARGO_BIN_EXE_mwrs").into()
        } else {
            program(command[0]).unwrap()
        };
        let mut time = Command::new(program("time").unwrap());
        time.args(["-q", "-f", "%M", "-o", "peak"])
            .arg(path)
            .args(&command[1..])
            .current_dir(self.folder)
            .env("HOME", self.folder);
        let started = Instant::now();
        let output = time.stdout(Stdio::null()).output().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!(
            output.status.code(),
            Some(exit_code),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let kib: f64 = std::fs::read_to_string(self.folder.join("peak"))
            .unwrap()
            .trim()
            .parse()
            .unwrap();
        Cost {
            seconds,
            mib: kib / 1024.0,
        }
    }

    /// The two take turns, so that a busy moment hits both. Median time, and peak memory.
    fn pair(&self, commands: [&[&str]; 2]) -> [Cost; 2] {
        let runs: Vec<[Cost; 2]> = (0..RUNS)
            .map(|_| commands.map(|command| self.once(command, 0)))
            .collect();
        [0, 1].map(|side| {
            let mut seconds: Vec<f64> = runs.iter().map(|run| run[side].seconds).collect();
            seconds.sort_by(f64::total_cmp);
            Cost {
                seconds: seconds[RUNS / 2],
                mib: runs.iter().map(|run| run[side].mib).fold(0.0, f64::max),
            }
        })
    }

    fn compare(
        &mut self,
        job: &str,
        own: &[&str],
        (name, peer): (&str, &[&str]),
        most_ratio: f64,
        most_mib: f64,
    ) {
        let [own, peer] = self.pair([own, peer]);
        let ratio = own.seconds / peer.seconds;
        let verdict = self.verdict(ratio <= most_ratio && own.mib <= most_mib);
        println!(
            "| {job} | {:.2} s, {:.0} MiB | {name}: {:.2} s, {:.0} MiB | {ratio:.2} | {most_ratio:.2}, {most_mib} MiB{verdict} |",
            own.seconds, own.mib, peer.seconds, peer.mib
        );
    }

    fn verdict(&mut self, is_met: bool) -> &'static str {
        self.missed += usize::from(!is_met);
        if is_met { "" } else { " MISSED" }
    }

    fn files(&mut self) {
        USUAL.write_yaml(&self.folder.join("hub.yaml"));
        USUAL.write_json(&self.folder.join("hub.json"));
        let usual: &[&str] = &["mwrs", "plan", "-f", "hub.yaml"];
        self.compare(
            "`plan`, YAML",
            usual,
            ("yq", &["yq", COUNT, "hub.yaml"]),
            1.0 / 3.0,
            64.0,
        );
        self.compare(
            "`plan`, JSON",
            &["mwrs", "plan", "-f", "hub.json"],
            ("jq", &["jq", COUNT, "hub.json"]),
            1.0 / 3.0,
            64.0,
        );
        for (job, fleet) in [
            (
                "35,000 clusters",
                Fleet {
                    clusters: 35_000,
                    ..USUAL
                },
            ),
            (
                "10 rollouts",
                Fleet {
                    rollouts: 10,
                    ..USUAL
                },
            ),
        ] {
            fleet.write_yaml(&self.folder.join("other.yaml"));
            self.compare(
                &format!("`plan`, {job}"),
                &["mwrs", "plan", "-f", "other.yaml"],
                ("the usual size", usual),
                12.0,
                200.0,
            );
        }
        Fleet {
            concurrency: 1,
            ..USUAL
        }
        .write_yaml(&self.folder.join("other.yaml"));
        let (simulate, plan) = (
            ["mwrs", "simulate", "-f", "other.yaml"],
            ["mwrs", "plan", "-f", "other.yaml"],
        );
        self.compare(
            "`simulate`, one at a time",
            &simulate,
            ("`plan`", &plan),
            3.0,
            64.0,
        );
    }

    fn live(&mut self) {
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
        self.compare("`plan`, live", &own, ("curl", &curl), 1.5, 100.0);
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
        self.compare("`plan`, live", &own, ("kubectl", &kubectl), 1.0, 100.0);
    }

    /// The worst inputs known, each just within the limits on one object.
    fn bad_input(&mut self) {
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
            std::fs::write(self.folder.join("bad"), text).unwrap();
            let Cost { seconds, mib } = self.once(&["mwrs", "plan", "-f", "bad"], 2);
            println!(
                "| {name} | {seconds:.2} s, {mib:.0} MiB{} |",
                self.verdict(seconds < 10.0 && mib < 1024.0)
            );
        }
    }
}

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, unoptimised, where figures would mean nothing.
    if !std::env::args().any(|arg| arg == "--bench") {
        return ExitCode::SUCCESS;
    }
    let needed = [
        "time",
        "yq",
        "jq",
        "curl",
        "kubectl",
        "kube-apiserver",
        "etcd",
    ];
    if let Some(missing) = needed.iter().find(|name| program(name).is_none()) {
        eprintln!("{missing} is not on PATH; docs/performance.md says how to install it");
        return ExitCode::FAILURE;
    }
    // Python's yq takes the same arguments, and would flatter mwrs: it is several times slower.
    let version = Command::new(program("yq").unwrap())
        .arg("--version")
        .output()
        .unwrap();
    if !String::from_utf8_lossy(&version.stdout).contains("mikefarah") {
        eprintln!("the yq on PATH is not the Go one; docs/performance.md says how to install it");
        return ExitCode::FAILURE;
    }
    let folder = tempfile::TempDir::new().unwrap();
    let mut bench = Bench {
        folder: folder.path(),
        missed: 0,
    };
    println!(
        "| Job | mwrs | Compared with | Ratio of times | Target: ratio, memory |\n|---|---|---|---|---|"
    );
    bench.files();
    bench.live();
    bench.bad_input();
    if bench.missed == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
