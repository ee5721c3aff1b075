//! Why a list failed, and what the user can do about it.

use std::error::Error;
use std::time::Duration;
use std::{fmt, io};

use super::events::RECONNECT_PAUSE;
use super::tls;
use crate::controller::Query;
use crate::problem::{Problem, Problems};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// No credentials could be had, or no client made with them.
    NoLogin(String),
    Unauthorized,
    Forbidden,
    NotServed,
    /// A continue token or a resourceVersion is too old.
    Expired,
    Status(u16),
    /// The server has said how long to stay away.
    Busy(u16, Duration),
    /// One side refuses the other's certificate, or does not speak TLS.
    Tls(String),
    /// Where to, or how often.
    Redirected(String),
    TimedOut(Duration),
    Unreachable(String),
    CutOff,
    Malformed(String),
}

/// Why a hub could not be read.
pub struct Unread {
    pub problems: Problems,
    /// The least pause before another read, if any of the faults may pass by itself.
    pub passes_after: Option<Duration>,
}

impl Unread {
    /// Before the next read.
    pub fn pause(&self) -> Duration {
        self.passes_after.unwrap_or_default().max(RECONNECT_PAUSE)
    }

    pub fn why(&self) -> String {
        let first = self.problems.0.first();
        first.map(ToString::to_string).unwrap_or_default()
    }
}

impl From<Problem> for Unread {
    fn from(problem: Problem) -> Self {
        Self {
            problems: problem.into(),
            passes_after: None,
        }
    }
}

impl Failure {
    pub fn of_status(status: u16, retry_after: Option<Duration>) -> Self {
        match (status, retry_after) {
            (401, _) => Self::Unauthorized,
            (403, _) => Self::Forbidden,
            (404, _) => Self::NotServed,
            (410, _) => Self::Expired,
            (429 | 500.., Some(pause)) => Self::Busy(status, pause),
            _ => Self::Status(status),
        }
    }

    /// For a request that got no answer.
    pub fn of_transport(error: &kube::Error) -> Self {
        match error {
            kube::Error::Auth(_) => Self::Unreachable(describe(error)),
            _ if was_cut(root_cause(error)) => Self::CutOff,
            _ => {
                tls::complaint(error).map_or_else(|| Self::Unreachable(describe(error)), Self::Tls)
            }
        }
    }

    /// The least pause before another try. `None` if the fault is not one that passes by itself.
    pub fn passes_after(&self) -> Option<Duration> {
        match self {
            Self::Busy(_, pause) => Some(*pause),
            Self::Status(429 | 500..)
            | Self::Expired
            | Self::TimedOut(_)
            | Self::Unreachable(_)
            | Self::CutOff => Some(Duration::ZERO),
            _ => None,
        }
    }

    /// Whether other lists from the same server would only fail alike, and slowly.
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::TimedOut(_) | Self::Unreachable(_))
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::NoLogin(_) => {
                "Check that `kubectl version` works with the same kubeconfig and flags."
            }
            Self::Unauthorized => "Log in again, or renew the credentials in the kubeconfig.",
            Self::Forbidden => {
                "Ask for `get` and `list` on them (docs/rbac.yaml has the minimal role). To leave out a controller that you do not use, name yours with --controller."
            }
            Self::NotServed => {
                "Check that --context names the hub, and that the CRDs are installed."
            }
            Self::TimedOut(_) => "Check the connection, or raise --request-timeout.",
            Self::Unreachable(_) => {
                "Check the server's address and its https://, --context and your network."
            }
            Self::Tls(_) => {
                "Check the server's address and its https://, and the certificates in the kubeconfig."
            }
            Self::Redirected(_) => {
                "Name the API server's own address, in --server or in the kubeconfig."
            }
            Self::Expired | Self::Status(_) | Self::Busy(..) | Self::CutOff => {
                "Try again; the API server may be overloaded or restarting."
            }
            Self::Malformed(_) => {
                "Check the list with kubectl. No plan is made from part of a list."
            }
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLogin(why) => write!(f, "cannot set up the connection: {why}"),
            Self::Unauthorized => f.write_str("the credentials were rejected (401)"),
            Self::Forbidden => f.write_str("forbidden (403)"),
            Self::NotServed => f.write_str("no such resource type (404)"),
            Self::Expired => f.write_str("the list kept expiring between pages (410)"),
            Self::Status(status) => write!(f, "the server kept answering {status}"),
            Self::Busy(status, pause) => {
                let seconds = pause.as_secs();
                write!(
                    f,
                    "the server kept answering {status}, and asks for a pause of {seconds}s"
                )
            }
            Self::Redirected(how) => write!(f, "redirected {how}"),
            Self::TimedOut(limit) => write!(f, "timed out after {limit:?}"),
            Self::Unreachable(why) | Self::Tls(why) => write!(f, "cannot connect: {why}"),
            Self::CutOff => f.write_str("the answer was cut off"),
            Self::Malformed(why) => write!(f, "the answer is malformed: {why}"),
        }
    }
}

/// The root cause. An auth provider's output may hold a token, so it is left out.
pub fn describe(error: &(dyn Error + 'static)) -> String {
    if let Some(kube::Error::Auth(_)) = error.downcast_ref() {
        return "the credential plugin or token in the kubeconfig failed".into();
    }
    match tls::complaint(error) {
        Some(why) => format!("a certificate or key in the kubeconfig is of no use: {why}"),
        None => root_cause(error).to_string(),
    }
}

fn root_cause<'a>(mut cause: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    cause
}

/// Whether a connection was made and then lost, so that another try may work.
fn was_cut(cause: &(dyn Error + 'static)) -> bool {
    if let Some(error) = cause.downcast_ref::<io::Error>()
        && error.kind() == io::ErrorKind::ConnectionReset
    {
        return true;
    }
    // hyper gives some closed connections no public type: one is a bare string.
    let text = cause.to_string();
    [
        "connection closed",
        "reset by peer",
        "unexpected eof",
        "unexpected EOF",
    ]
    .iter()
    .any(|it| text.contains(it))
}

pub fn resource(query: &Query) -> String {
    let name = query.member.as_ref().map_or_else(
        || query.kind.resource(),
        |(group, kind)| format!("{kind}.{group}"),
    );
    match &query.namespace {
        Some(namespace) => format!("{name} in namespace {namespace}"),
        None if query.kind.namespaced => format!("{name} in all namespaces"),
        None => name,
    }
}

/// One problem for each kind of failure, naming every resource that met it.
pub fn problems(server: &str, failures: &[(Query, Failure)]) -> Vec<Problem> {
    let mut groups: Vec<(&Failure, Vec<String>)> = Vec::new();
    for (query, failure) in failures {
        match groups.iter_mut().find(|(other, _)| *other == failure) {
            Some((_, resources)) => resources.push(resource(query)),
            None => groups.push((failure, vec![resource(query)])),
        }
    }
    let problem = |(failure, mut resources): (&Failure, Vec<String>)| {
        resources.sort();
        resources.dedup();
        Problem::new(
            format!("{server}: {failure}; cannot list {}", resources.join(", ")),
            failure.remedy(),
        )
    };
    groups.into_iter().map(problem).collect()
}
