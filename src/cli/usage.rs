//! What each command has of its own: examples, gates and input flags.

use clap::Command;

use super::args::{FINDING_GATES, PLACEMENT_GATES, PLAN_GATES};
use super::input_args::Flags::{self, *};
use crate::report::FailOn;

const EVERY_FLAG: &[Flags] = &[
    Live,
    Hub,
    WorkloadCluster,
    Selector,
    Controller,
    AddOns,
    StuckAfter,
    ShowSecrets,
];

pub struct Usage {
    command: &'static str,
    /// The lines of a shell script.
    pub examples: &'static [&'static str],
    gates: &'static [FailOn],
    flags: &'static [Flags],
}

pub const ALL: &[Usage] = &[
    Usage {
        command: "plan",
        examples: &[
            "# Every rollout in one namespace of the live hub",
            "mwrs plan -n shop",
            "# Follow one rollout",
            "mwrs plan shop/web --watch",
            "# One OCM add-on",
            "mwrs plan cma/logs",
            "# Fail if a rollout in a snapshot is stuck",
            "mwrs plan -f hub.yaml --fail-on stuck",
        ],
        gates: PLAN_GATES,
        flags: EVERY_FLAG,
    },
    Usage {
        command: "explain",
        examples: &[
            "# What is stuck on this hub, and why",
            "mwrs explain -A",
            "# Why one cluster does not have the release",
            "mwrs explain web -n shop --cluster prod-eu-1",
        ],
        gates: PLAN_GATES,
        flags: EVERY_FLAG,
    },
    Usage {
        command: "undo",
        examples: &[
            "# Rehearse a rollback, and save its manifest",
            "mwrs undo shop/web > web.yaml",
            "# Go back to one version",
            "mwrs undo shop/web --to web:5.3.0 | kubectl apply -f -",
        ],
        gates: &[],
        flags: &[Live, Hub, ShowSecrets],
    },
    Usage {
        command: "new",
        examples: &[
            "# Plain manifests, for the production clusters, canaries first",
            "mwrs new web -n shop -f app --select env=prod --canary canary=true > web.yaml",
            "# A chart",
            "mwrs new web -n shop --render 'helm template web ./chart' > web.yaml",
        ],
        gates: &[],
        flags: &[ShowSecrets],
    },
    Usage {
        command: "check",
        examples: &[
            "# Every manifest in a repository",
            "mwrs check -f .",
            "# One overlay, with annotations for GitHub",
            "mwrs check -k overlays/prod -o github",
        ],
        gates: PLAN_GATES,
        flags: EVERY_FLAG,
    },
    Usage {
        command: "fix",
        examples: &[
            "# Show the edits as a diff",
            "mwrs fix -f manifests",
            "# Make them",
            "mwrs fix -f manifests --write",
        ],
        gates: FINDING_GATES,
        flags: &[Selector, Controller, ShowSecrets],
    },
    Usage {
        command: "diff",
        examples: &[
            "# What this branch does to the live hub",
            "mwrs diff -k overlays/prod --since origin/main",
            "# Fail if a merge deletes anything, with a snapshot in place of the hub",
            "mwrs diff --base hub.yaml -f manifests --since origin/main --fail-on deletes,prunes",
        ],
        gates: &FailOn::NAMED,
        flags: EVERY_FLAG,
    },
    Usage {
        command: "simulate",
        examples: &[
            "# How far a bad release gets",
            "mwrs simulate -f web.yaml --live --bad-release",
            "# With no hub: which strategies take at most two hours, and expose at most 5%",
            "mwrs simulate -f web.yaml --clusters 3:canary=true --clusters 57 --max-duration 2h --max-blast 5% --suggest",
            "# What happens if some clusters are offline",
            "mwrs simulate web -n shop --offline 'prod-ap-*'",
        ],
        gates: PLAN_GATES,
        flags: EVERY_FLAG,
    },
    Usage {
        command: "health",
        examples: &[
            "# Test the rules of a manifest",
            "mwrs health -f web.yaml",
            "# Also run them on a live object",
            "mwrs health -f web.yaml --object database.yaml",
        ],
        gates: FINDING_GATES,
        flags: &[Live, Hub, Selector, ShowSecrets],
    },
    Usage {
        command: "placement",
        examples: &[
            "# Why a cluster is not selected",
            "mwrs placement fleet -n shop",
            "# What an edited Placement would select",
            "mwrs placement -f placement.yaml --live",
        ],
        gates: PLACEMENT_GATES,
        flags: &[Live, Hub, Selector],
    },
    Usage {
        command: "wait",
        examples: &[
            "# Until one rollout is complete",
            "mwrs wait web -n shop --timeout 1h",
            "# After a push: until the hub has these files, and has rolled them out",
            "mwrs wait -f manifests",
        ],
        gates: PLAN_GATES,
        flags: &[
            Hub,
            WorkloadCluster,
            Selector,
            Controller,
            AddOns,
            StuckAfter,
            ShowSecrets,
        ],
    },
    Usage {
        command: "snapshot",
        examples: &[
            "# Save the whole hub",
            "mwrs snapshot -A --output-file hub.yaml",
            "# Make up a hub on which these manifests have rolled out",
            "mwrs snapshot -f manifests --clusters 60:env=prod --output-file hub.yaml",
        ],
        gates: &[],
        flags: &[Live, Hub, WorkloadCluster, Controller, AddOns, ShowSecrets],
    },
    Usage {
        command: "completions",
        examples: &[
            "# Complete commands in this bash session",
            "source <(mwrs completions bash)",
        ],
        gates: &[],
        flags: &[],
    },
    Usage {
        command: "schema",
        examples: &["# The schema of a report", "mwrs schema report"],
        gates: &[],
        flags: &[],
    },
];

pub fn add(mut program: Command) -> Command {
    for usage in ALL {
        program = program.mut_subcommand(usage.command, |command| usage.add_to(command));
    }
    program
}

impl Usage {
    fn add_to(&self, mut command: Command) -> Command {
        for flags in self.flags {
            command = flags.add_to(command);
        }
        if !self.gates.is_empty() {
            let gates = Vec::from_iter(self.gates.iter().map(|gate| gate.name())).join(", ");
            let help = format!("Exit 1 on any of: {gates}, or a finding's code");
            command = command.mut_arg("fail_on", |arg| arg.help(help));
        }
        command.after_help(format!("Examples:\n  {}", self.examples.join("\n  ")))
    }
}

#[cfg(test)]
mod tests {
    use super::ALL;

    #[test]
    fn every_command_has_examples_that_parse() {
        let program = crate::cli::program();
        assert_eq!(program.get_subcommands().count(), ALL.len());
        for (usage, command) in ALL.iter().zip(program.get_subcommands()) {
            assert_eq!(usage.command, command.get_name());
            for line in usage.examples.iter().filter(|it| it.starts_with("mwrs")) {
                let parsed = program.clone().try_get_matches_from(
                    shlex::split(line.split(['|', '>']).next().unwrap()).unwrap(),
                );
                assert_eq!(parsed.unwrap().subcommand_name(), Some(usage.command));
            }
        }
    }
}
