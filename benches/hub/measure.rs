//! Runs commands in a scratch folder, and counts the targets that they miss.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike as _;
use serde_json::Value;
use tempfile::TempDir;

use crate::api_server::program;

const RUNS: usize = 5;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub mib: f64,
}

fn path_of(name: &str) -> PathBuf {
    match name {
        "mwrs" => env!("CARGO_BIN_EXE_mwrs").into(),
        _ => program(name).unwrap(),
    }
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// User and system time of every child that has ended. GNU time rounds it to 10 ms.
fn children_cpu_seconds() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
}

pub fn print_comparison_header() {
    println!("\n| Job | mwrs | Compared with | Ratio of times | Target: ratio, memory |");
    println!("|---|---|---|---|---|");
}

pub struct Bench {
    folder: TempDir,
    missed: usize,
}

impl Bench {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            missed: 0,
        }
    }

    pub fn has_met_every_target(&self) -> bool {
        self.missed == 0
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Wall time and peak memory.
    pub fn once(&self, command: &[&str], exit_code: i32) -> Cost {
        let mut time = Command::new(program("time").unwrap());
        time.args(["-q", "-f", "%M", "-o", "peak"])
            .arg(path_of(command[0]))
            .args(&command[1..])
            .current_dir(self.folder.path())
            .env("HOME", self.folder.path());
        let started = Instant::now();
        let output = time.stdout(Stdio::null()).output().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!(
            output.status.code(),
            Some(exit_code),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let kib: f64 = std::fs::read_to_string(self.file("peak"))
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
        [0, 1].map(|side| Cost {
            seconds: median(runs.iter().map(|run| run[side].seconds).collect()),
            mib: runs.iter().map(|run| run[side].mib).fold(0.0, f64::max),
        })
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(path_of(words[0]));
        command
            .args(&words[1..])
            .current_dir(self.folder.path())
            .env("HOME", self.folder.path());
        command
    }

    /// What a command of mwrs prints with `-o json`.
    pub fn report(&self, command: &[&str]) -> Value {
        let output = self.command(command).args(["-o", "json"]).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{command:?}: {errors}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Not under GNU time, whose own start would flatter the ratio of two short runs.
    fn cpu_seconds(&self, command: &[&str]) -> f64 {
        let before = children_cpu_seconds();
        let status = self
            .command(command)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        assert!(status.unwrap().success(), "{command:?}");
        children_cpu_seconds() - before
    }

    /// As `pair`, but with CPU time, which does not reward the larger input for using more cores.
    pub fn cpu_pair(&self, commands: [&[&str]; 2]) -> [Cost; 2] {
        let peaks = commands.map(|command| self.once(command, 0).mib);
        let runs: Vec<[f64; 2]> = (0..RUNS)
            .map(|_| commands.map(|command| self.cpu_seconds(command)))
            .collect();
        [0, 1].map(|side| Cost {
            seconds: median(runs.iter().map(|run| run[side]).collect()),
            mib: peaks[side],
        })
    }

    pub fn compare(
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
            "| {job} | {:.2} s, {:.0} MiB | {name}: {:.2} s, {:.0} MiB | {ratio:.3} | {most_ratio:.3}, {most_mib} MiB{verdict} |",
            own.seconds, own.mib, peer.seconds, peer.mib
        );
    }

    pub fn verdict(&mut self, is_met: bool) -> &'static str {
        self.missed += usize::from(!is_met);
        if is_met { "" } else { " MISSED" }
    }
}
