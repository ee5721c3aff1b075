//! Runs the user's own `kustomize`, `kubectl kustomize` or command, and takes its output.

mod failure;

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;

use super::git::Checkout;
use super::{Feed, kustomization, limits};
use crate::problem::{Problem, ProblemKind};

/// Of a program's stderr, this much is looked at.
const MOST_COMPLAINT_BYTES: u64 = 64 << 10;

pub struct Renderer<'a> {
    pub feed: &'a Feed,
    /// In place of the working tree.
    pub checkout: Option<&'a Checkout>,
    pub show_secrets: bool,
}

struct Ended {
    /// As messages name it.
    program: &'static str,
    status: ExitStatus,
    output: Vec<u8>,
    complaint: String,
}

impl Renderer<'_> {
    pub fn render(&self) -> Result<Vec<u8>, Problem> {
        let (ended, folder) = match self.feed {
            Feed::Command { text, .. } => (self.command(text)?, self.place(Path::new("."))?),
            Feed::Files(path) | Feed::Kustomize(path) => {
                let folder = self.place(path)?;
                (self.kustomize(&folder)?, folder)
            }
        };
        if ended.output.len() as u64 > limits::WHOLE_TEXT_BYTES {
            let most = limits::WHOLE_TEXT_BYTES >> 20;
            let hint = "Write it to a file, and pass that with -f.";
            let problem = self.problem(&format!("its output is over {most} MiB"), hint);
            return Err(problem.of_kind(ProblemKind::OverLimit));
        }
        match ended.status.success() {
            true => Ok(ended.output),
            false => Err(failure::explain(self, &ended, &folder)),
        }
    }

    fn place(&self, path: &Path) -> Result<PathBuf, Problem> {
        match self.checkout {
            Some(checkout) => checkout.place(path),
            // Or kustomize could take the path for a flag, or for a URL.
            None => Ok(Path::new(".").join(path)),
        }
    }

    fn problem(&self, why: &str, hint: impl Into<String>) -> Problem {
        let when = self.checkout.map(|it| format!(" at {}", it.name()));
        let (label, when) = (self.feed.label(), when.unwrap_or_default());
        Problem::new(format!("{label} failed{when}: {why}"), hint)
    }

    fn kustomize(&self, folder: &Path) -> Result<Ended, Problem> {
        if !folder.is_dir() {
            let hint =
                "Name the folder that holds the kustomization file. For a URL, use --render.";
            return Err(self.problem("there is no such folder", hint));
        }
        if kustomization::file_in(folder).is_none() {
            let hint = match self.checkout {
                Some(_) => {
                    "If it contained plain manifests then, check that commit out elsewhere and pass them with --previous."
                }
                None => "Name the overlay's own folder, or pass plain manifests with -f.",
            };
            return Err(self.problem("the folder has no kustomization file", hint));
        }
        let ways = [
            ("kustomize", "build", "`kustomize build`"),
            ("kubectl", "kustomize", "`kubectl kustomize`"),
        ];
        let commands = ways.map(|(program, verb, name)| {
            let mut command = Command::new(program);
            command.arg(verb).arg(folder);
            (name, command)
        });
        self.first_found(commands)?.ok_or_else(|| {
            let hint =
                "Install one of them. mwrs renders with your installed program, so that it reads exactly what you apply.";
            self.problem("neither kustomize nor kubectl is on PATH", hint)
        })
    }

    fn command(&self, text: &str) -> Result<Ended, Problem> {
        // Without pipefail, `helm template … | envsubst` would pass a failure off as no objects.
        let shells = [
            ("bash", &["-e", "-o", "pipefail"][..]),
            ("/bin/sh", &["-e"]),
        ];
        let mut commands = Vec::new();
        for (shell, options) in shells {
            let mut command = Command::new(shell);
            command.args(options).args(["-c", "--", text]);
            if let Some(checkout) = self.checkout {
                checkout.enter(&mut command)?;
            }
            commands.push(("the command", command));
        }
        self.first_found(commands)?.ok_or_else(|| {
            let hint = "Install bash, or run the command yourself and pipe it to -f -.";
            self.problem("there is no shell to run it", hint)
        })
    }

    /// Runs the first whose program exists.
    fn first_found(
        &self,
        commands: impl IntoIterator<Item = (&'static str, Command)>,
    ) -> Result<Option<Ended>, Problem> {
        for (program, command) in commands {
            match run(program, command) {
                Ok(ended) => return Ok(Some(ended)),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => {
                    let why = format!("{program} cannot be run ({error})");
                    return Err(self.problem(&why, "Check the program and its permissions."));
                }
            }
        }
        Ok(None)
    }
}

fn run(program: &'static str, mut command: Command) -> io::Result<Ended> {
    // Stdin may hold the manifests of `-f -`.
    let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.stdin(Stdio::null()).spawn()?;
    let pipes = child.stdout.take().zip(child.stderr.take());
    let (stdout, mut stderr) = pipes.ok_or(ErrorKind::BrokenPipe)?;
    let listener = thread::Builder::new().spawn(move || {
        let start = read_up_to(&mut stderr, MOST_COMPLAINT_BYTES);
        io::copy(&mut stderr, &mut io::sink()).and(start)
    })?;
    // Closing the pipe ends a program that would write for ever.
    let output = read_up_to(stdout, limits::WHOLE_TEXT_BYTES + 1);
    let status = child.wait()?;
    // A daemon that the command started may keep stderr open, so only a failure waits for it.
    let complaint = (!status.success()).then(|| listener.join().ok()?.ok());
    Ok(Ended {
        program,
        status,
        output: output?,
        complaint: String::from_utf8_lossy(&complaint.flatten().unwrap_or_default()).into_owned(),
    })
}

fn read_up_to(input: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
