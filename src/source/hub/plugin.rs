//! Runs a kubeconfig's exec plugin. kube would run it three times for each client.

use std::io::{self, IsTerminal as _};
use std::process::{Command, Stdio};

use jiff::Timestamp;
use kube::config::{ExecConfig, ExecInteractiveMode};
use serde::Deserialize;
use serde_json::json;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Credential {
    pub token: Option<String>,
    pub client_certificate_data: Option<String>,
    pub client_key_data: Option<String>,
    pub expiration_timestamp: Option<Timestamp>,
}

#[derive(Deserialize)]
struct Answer {
    status: Credential,
}

/// The error never quotes the plugin's output or arguments, which may hold a token.
pub fn run(plugin: &ExecConfig) -> Result<Credential, String> {
    let program = plugin.command.as_deref().unwrap_or_default();
    let fault = |what: &str| format!("the credential plugin `{program}` {what}");
    let output = command(program, plugin).output().map_err(|error| {
        let hint = plugin.install_hint.as_deref().unwrap_or_default();
        fault(format!("cannot be run ({error}) {hint}").trim_end())
    })?;
    if !output.status.success() {
        return Err(fault(&format!("failed ({})", output.status)));
    }
    let answer: Option<Answer> = serde_json::from_slice(&output.stdout)
        .ok()
        .or_else(|| serde_yaml::from_slice(&output.stdout).ok());
    answer
        .map(|answer| answer.status)
        .filter(|status| status.token.is_some() || status.client_key_data.is_some())
        .ok_or_else(|| fault("gave no token or certificate"))
}

fn command(program: &str, plugin: &ExecConfig) -> Command {
    let may_talk = plugin.interactive_mode != Some(ExecInteractiveMode::Never);
    // A pipe on stdin holds the manifests of `-f -`.
    let is_interactive = may_talk && io::stdin().is_terminal();
    let mut request = json!({
        "apiVersion": plugin.api_version,
        "kind": "ExecCredential",
        "spec": {"interactive": is_interactive},
    });
    if let Some(cluster) = &plugin.cluster {
        request["spec"]["cluster"] = json!(cluster);
    }
    let variables = plugin.env.iter().flatten();
    let inherit_if = |wanted| {
        if wanted {
            Stdio::inherit()
        } else {
            Stdio::null()
        }
    };
    let mut command = Command::new(program);
    command
        .args(plugin.args.iter().flatten())
        .envs(variables.filter_map(|entry| entry.get("name").zip(entry.get("value"))))
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdin(inherit_if(is_interactive))
        .stderr(inherit_if(may_talk));
    command
}
