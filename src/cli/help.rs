//! What each command's help has of its own: examples, gates, and only the flags that apply.

use clap::Command;

const HUB: &[&str] = &[
    "live",
    "all_namespaces",
    "max_age",
    "kubeconfig",
    "context",
    "server",
    "user",
    "token",
    "as_user",
    "as_groups",
    "insecure_skip_tls_verify",
    "request_timeout",
];
const WORKLOAD_CLUSTER: &[&str] = &["workload_kubeconfig", "workload_context"];
/// For a command that plans no wave.
const WAVES: &[&str] = &["stuck_after", "max_wave"];
const OTHER_ROLLOUTS: &[&str] = &["controller", "add_ons"];

const PLAN_GATES: &str = "changes, deletes, failed, stuck, unknown, errors, warnings";
const FINDING_GATES: &str = "errors, warnings";

pub struct Help {
    pub command: &'static str,
    /// Each with what it does.
    pub examples: &'static [(&'static str, &'static str)],
    gates: &'static str,
    /// Still accepted, as scripts pass the same flags to several commands.
    hidden: &'static [&'static [&'static str]],
}

pub const ALL: &[Help] = &[
    Help {
        command: "plan",
        examples: &[
            (
                "Every rollout in one namespace of the live hub",
                "mwrs plan -n shop",
            ),
            ("One OCM add-on", "mwrs plan cma/logs"),
            (
                "Fail if a rollout in a snapshot is stuck",
                "mwrs plan -f hub.yaml --fail-on stuck",
            ),
        ],
        gates: PLAN_GATES,
        hidden: &[],
    },
    Help {
        command: "explain",
        examples: &[
            ("What is stuck on this hub, and why", "mwrs explain -A"),
            (
                "Why one cluster does not have the release",
                "mwrs explain web -n shop --cluster prod-eu-1",
            ),
        ],
        gates: PLAN_GATES,
        hidden: &[],
    },
    Help {
        command: "check",
        examples: &[
            ("Every manifest in a repository", "mwrs check -f ."),
            (
                "One overlay, with annotations for GitHub",
                "mwrs check -k overlays/prod -o github",
            ),
        ],
        gates: "warnings (errors always fail)",
        hidden: &[WAVES],
    },
    Help {
        command: "fix",
        examples: &[
            ("Show the edits as a diff", "mwrs fix -f manifests"),
            ("Make them", "mwrs fix -f manifests --write"),
        ],
        gates: FINDING_GATES,
        hidden: &[HUB, WORKLOAD_CLUSTER, WAVES, &["add_ons", "now"]],
    },
    Help {
        command: "diff",
        examples: &[
            (
                "What this branch does to the live hub",
                "mwrs diff -k overlays/prod --since origin/main",
            ),
            (
                "Fail if a merge deletes anything, with a snapshot in place of the hub",
                "mwrs diff --base hub.yaml -f manifests --since origin/main --fail-on deletes,prunes",
            ),
        ],
        gates: "changes, deletes, prunes, failed, stuck, unknown, errors, warnings",
        hidden: &[&["add_ons"]],
    },
    Help {
        command: "simulate",
        examples: &[
            (
                "How far a bad release gets",
                "mwrs simulate -f web.yaml --live --bad-release",
            ),
            (
                "What happens if some clusters are offline",
                "mwrs simulate web -n shop --offline 'prod-ap-*'",
            ),
        ],
        gates: PLAN_GATES,
        hidden: &[],
    },
    Help {
        command: "health",
        examples: &[
            ("Test the rules of a manifest", "mwrs health -f web.yaml"),
            (
                "Also run them on a live object",
                "mwrs health -f web.yaml --object database.yaml",
            ),
        ],
        gates: FINDING_GATES,
        hidden: &[WORKLOAD_CLUSTER, WAVES, OTHER_ROLLOUTS],
    },
    Help {
        command: "placement",
        examples: &[
            (
                "Why a cluster is not selected",
                "mwrs placement fleet -n shop",
            ),
            (
                "What an edited Placement would select",
                "mwrs placement -f placement.yaml --live",
            ),
        ],
        gates: "changes, deletes, unknown, errors, warnings",
        hidden: &[WORKLOAD_CLUSTER, WAVES, OTHER_ROLLOUTS, &["show_secrets"]],
    },
    Help {
        command: "wait",
        examples: &[
            (
                "Until one rollout is complete",
                "mwrs wait web -n shop --timeout 1h",
            ),
            (
                "After a push: until the hub has these files, and has rolled them out",
                "mwrs wait -f manifests",
            ),
        ],
        gates: PLAN_GATES,
        hidden: &[&["live", "max_age"]],
    },
    Help {
        command: "snapshot",
        examples: &[(
            "Save the whole hub",
            "mwrs snapshot -A --output-file hub.yaml",
        )],
        gates: "",
        hidden: &[&["selector", "stuck_after", "add_ons"]],
    },
    Help {
        command: "completions",
        examples: &[(
            "Complete commands in this bash session",
            "source <(mwrs completions bash)",
        )],
        gates: "",
        hidden: &[],
    },
    Help {
        command: "schema",
        examples: &[("The schema of a report", "mwrs schema report")],
        gates: "",
        hidden: &[],
    },
];

pub fn add(program: Command) -> Command {
    let add =
        |program: Command, help: &Help| program.mut_subcommand(help.command, |it| help.add_to(it));
    ALL.iter().fold(program, add)
}

impl Help {
    fn add_to(&self, command: Command) -> Command {
        let example = |(purpose, line): &(&str, &str)| format!("\n  # {purpose}\n  {line}");
        let examples: String = self.examples.iter().map(example).collect();
        let hidden = self.hidden.concat();
        let command = command.after_help(format!("Examples:{examples}"));
        command.mut_args(|arg| match arg.get_id().as_str() {
            id if hidden.contains(&id) => arg.hide(true),
            "fail_on" => arg.help(format!(
                "Exit 1 on any of: {}, or a finding's code",
                self.gates
            )),
            _ => arg,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::ALL;

    #[test]
    fn every_command_has_examples_that_parse_and_hides_only_flags_that_exist() {
        let program = crate::cli::program();
        assert_eq!(program.get_subcommands().count(), ALL.len());
        for (help, command) in ALL.iter().zip(program.get_subcommands()) {
            assert_eq!(help.command, command.get_name());
            let hidden = command.get_arguments().filter(|it| it.is_hide_set());
            assert_eq!(
                hidden.count(),
                help.hidden.concat().len(),
                "{}",
                help.command
            );
            for (_, line) in help.examples.iter().filter(|it| it.1.starts_with("mwrs")) {
                let parsed = program
                    .clone()
                    .try_get_matches_from(shlex::split(line).unwrap());
                assert_eq!(parsed.unwrap().subcommand_name(), Some(help.command));
            }
        }
    }
}
