//! The flags that say how to reach a live hub.

use std::path::PathBuf;

use clap::{ArgAction, Args, ValueHint};
use jiff::SignedDuration;

use super::values::parse_duration;
use crate::catalog;
use crate::problem::Problem;
use crate::source::hub::{Address, Hub, public_url};

#[derive(Args, Default)]
#[command(next_help_heading = "Live hub")]
pub struct HubArgs {
    /// The hub's kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod's credentials]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context of the hub
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
    /// The hub's address, in place of the context's
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    pub server: Option<String>,
    /// The kubeconfig user, in place of the context's
    #[arg(long, value_name = "NAME")]
    pub user: Option<String>,
    /// A bearer token for the hub
    // With hyphens, or clap would quote such a token as an unknown flag.
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true)]
    pub token: Option<String>,
    /// Act as this user or service account on the hub
    #[arg(long = "as", value_name = "USER")]
    pub as_user: Option<String>,
    /// Act as a member of this group; may be repeated
    #[arg(long = "as-group", value_name = "GROUP")]
    pub as_groups: Vec<String>,
    /// Do not check the hub's certificate
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(
        default_value_t = false,
        default_missing_value = "true",
        hide_default_value = true
    )]
    pub insecure_skip_tls_verify: bool,
    /// How long one request may take; 0 waits forever
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = parse_duration)]
    pub request_timeout: SignedDuration,
    // Fewer commands have these two, so `input_args.rs` declares them.
    #[arg(skip)]
    pub workload_kubeconfig: Option<PathBuf>,
    #[arg(skip)]
    pub workload_context: Option<String>,
}

impl HubArgs {
    pub fn names_a_cluster(&self) -> bool {
        self.context.is_some()
            || self.server.is_some()
            || self.workload_context.is_some()
            || self.workload_kubeconfig.is_some()
    }

    /// The flags that a suggested command needs too, each after a space.
    pub fn as_flags(&self) -> String {
        let hub = self.address();
        let values = [
            (
                "kubeconfig",
                hub.kubeconfig.map(|path| path.display().to_string()),
            ),
            ("context", hub.context),
            ("server", hub.server.as_deref().and_then(public_url)),
            ("user", hub.user),
            ("as", hub.as_user),
        ];
        let groups = hub.as_groups.into_iter().map(|it| ("as-group", Some(it)));
        let mut flags: String = values.into_iter().chain(groups).filter_map(flag).collect();
        flags.extend(hub.token.map(|_| " --token \"$TOKEN\""));
        flags.extend(
            hub.skips_tls_verify
                .then_some(" --insecure-skip-tls-verify"),
        );
        flags
    }

    /// The flags of the workload cluster, which are kept apart because kubectl does not take them.
    pub fn workload_flags(&self) -> String {
        let path = self
            .workload_kubeconfig
            .as_ref()
            .map(|it| it.display().to_string());
        let values = [
            ("workload-kubeconfig", path),
            ("workload-context", self.workload_context.clone()),
        ];
        values.into_iter().filter_map(flag).collect()
    }

    fn address(&self) -> Address {
        // As in kubectl, an empty identity is none. An empty place must not lead to another hub.
        let given = |value: &Option<String>| value.clone().filter(|text| !text.is_empty());
        Address {
            kubeconfig: self.kubeconfig.clone(),
            context: self.context.clone(),
            server: self.server.clone(),
            skips_tls_verify: self.insecure_skip_tls_verify,
            user: given(&self.user),
            token: given(&self.token),
            as_user: given(&self.as_user),
            as_groups: self.as_groups.clone(),
        }
    }
}

pub fn connect(flags: &HubArgs, compares: bool) -> Result<Hub, Problem> {
    // `--token $UNSET --fail-on=deletes` must not swallow the gate.
    if flags.token.as_ref().is_some_and(|it| it.starts_with("--")) {
        return Err(Problem::new(
            "--token is followed by a flag, and not by a token",
            "Check that the variable which holds the token is set.",
        ));
    }
    let workload =
        (flags.workload_kubeconfig.is_some() || flags.workload_context.is_some()).then(|| {
            Address {
                kubeconfig: flags
                    .workload_kubeconfig
                    .clone()
                    .or_else(|| flags.kubeconfig.clone()),
                context: flags.workload_context.clone(),
                ..Address::default()
            }
        });
    Hub::connect(
        &flags.address(),
        workload.as_ref(),
        Some(flags.request_timeout.unsigned_abs()).filter(|limit| !limit.is_zero()),
        catalog::kinds(),
        compares,
    )
}

/// ` --name value`, quoted for a shell.
fn flag((name, value): (&str, Option<String>)) -> Option<String> {
    Some(format!(" --{name} {}", shlex::try_quote(&value?).ok()?))
}
