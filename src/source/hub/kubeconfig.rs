//! Finds and merges kubeconfig files as kubectl does, or makes one from a pod's service account.

use std::env;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use kube::config::{Kubeconfig, KubeconfigError};
use serde_json::json;

use crate::problem::Problem;

const SERVICE_ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

pub struct Files {
    pub merged: Kubeconfig,
    /// Whether `--kubeconfig` or `KUBECONFIG` named them.
    pub are_named: bool,
    pub missing: Vec<PathBuf>,
}

pub fn read(flag: Option<&Path>) -> Result<Files, Problem> {
    let variable = env::var_os("KUBECONFIG").unwrap_or_default();
    let mut paths: Vec<PathBuf> = match flag {
        Some(path) => vec![path.to_owned()],
        None => env::split_paths(&variable).collect(),
    };
    paths.retain(|path| !path.as_os_str().is_empty());
    let mut files = Files {
        merged: Kubeconfig::default(),
        are_named: !paths.is_empty(),
        missing: Vec::new(),
    };
    if !files.are_named {
        paths.extend(env::home_dir().map(|home| home.join(".kube").join("config")));
    }
    for path in paths {
        match Kubeconfig::read_from(&path) {
            Ok(mut next) => {
                next.current_context.take_if(|name| name.is_empty());
                files.merged = files.merged.merge(next).map_err(unusable)?;
            }
            Err(KubeconfigError::ReadConfig(error, _))
                if flag.is_none() && error.kind() == ErrorKind::NotFound =>
            {
                files.missing.push(path);
            }
            // A parser's message would quote the file, tokens and all.
            Err(KubeconfigError::Parse(_)) => {
                let path = path.display();
                return Err(unusable(format!("{path} is not a valid kubeconfig")));
            }
            Err(error) => return Err(unusable(error)),
        }
    }
    Ok(files)
}

/// `None` outside a pod, and in one that has no token.
pub fn of_pod() -> Option<Kubeconfig> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let host = variable("KUBERNETES_SERVICE_HOST")?;
    let port = variable("KUBERNETES_SERVICE_PORT")?;
    let server = if host.contains(':') {
        format!("https://[{host}]:{port}")
    } else {
        format!("https://{host}:{port}")
    };
    let folder = variable("MWRS_SERVICE_ACCOUNT_DIR").unwrap_or(SERVICE_ACCOUNT.into());
    let [token, authority, namespace] =
        ["token", "ca.crt", "namespace"].map(|name| format!("{folder}/{name}"));
    if !Path::new(&token).is_file() {
        return None;
    }
    let namespace = std::fs::read_to_string(namespace).ok();
    let namespace = namespace.as_deref().map(str::trim);
    let kubeconfig = json!({
        "current-context": "pod",
        "clusters": [{"name": "pod", "cluster": {"server": server, "certificate-authority": authority}}],
        "users": [{"name": "pod", "user": {"tokenFile": token}}],
        "contexts": [{"name": "pod", "context": {"cluster": "pod", "user": "pod", "namespace": namespace}}],
    });
    serde_json::from_value(kubeconfig).ok()
}

pub fn unusable(why: impl std::fmt::Display) -> Problem {
    Problem::new(
        format!("cannot load the kubeconfig: {why}"),
        "Name a hub with --kubeconfig and --context, or read files with -f; in diff, with --base.",
    )
}

/// Whether nothing points at a cluster. A kubeconfig that is named and missing is a fault instead.
pub fn is_unconfigured() -> bool {
    read(None).is_ok_and(|files| {
        let is_meant = match files.are_named {
            true => !files.missing.is_empty(),
            false => of_pod().is_some(),
        };
        !is_meant && files.merged.contexts.is_empty() && files.merged.current_context.is_none()
    })
}
