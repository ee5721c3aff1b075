//! The flags that say how to reach a live hub.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use jiff::SignedDuration;

use super::args::parse_duration;
use crate::catalog;
use crate::problem::Problem;
use crate::source::hub::{Address, Hub};

#[derive(Args)]
#[command(next_help_heading = "Live hub")]
pub struct HubArgs {
    /// The hub's kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod's credentials]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context of the hub
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
    /// How long one request may take; 0 waits for ever
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = parse_duration)]
    pub request_timeout: SignedDuration,
    /// The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub workload_kubeconfig: Option<PathBuf>,
    /// The context of the cluster that holds the Nodes
    #[arg(long, value_name = "NAME")]
    pub workload_context: Option<String>,
}

impl HubArgs {
    pub fn names_a_cluster(&self) -> bool {
        self.context.is_some()
            || self.workload_context.is_some()
            || self.workload_kubeconfig.is_some()
    }

    /// Those that a suggested command needs too, each after a space.
    pub fn as_flags(&self) -> String {
        let kubeconfig = self
            .kubeconfig
            .as_ref()
            .map(|path| format!(" --kubeconfig {}", path.display()));
        let context = self
            .context
            .as_ref()
            .map(|context| format!(" --context {context}"));
        kubeconfig.into_iter().chain(context).collect()
    }
}

pub fn connect(flags: &HubArgs) -> Result<Hub, Problem> {
    let hub = Address {
        kubeconfig: flags.kubeconfig.clone(),
        context: flags.context.clone(),
    };
    let workload =
        (flags.workload_kubeconfig.is_some() || flags.workload_context.is_some()).then(|| {
            Address {
                kubeconfig: flags
                    .workload_kubeconfig
                    .clone()
                    .or_else(|| flags.kubeconfig.clone()),
                context: flags.workload_context.clone(),
            }
        });
    Hub::connect(
        &hub,
        workload.as_ref(),
        Some(flags.request_timeout.unsigned_abs()).filter(|limit| !limit.is_zero()),
        catalog::kinds(),
    )
}
