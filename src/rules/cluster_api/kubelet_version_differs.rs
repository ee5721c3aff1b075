use super::workers::StalledWorker;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("kubelet-version-differs"),
    cause: "A kubelet reports the version with another suffix, which never matches",
    fix: "Make it report the version exactly",
};

pub fn finding(stalled: &StalledWorker<'_>) -> Finding {
    let (worker, version) = (stalled.worker, &stalled.worker.version);
    let differing = || worker.old_machines().filter(|it| it.never_matches(version));
    let reported = differing().find_map(|it| it.kubelet.as_deref());
    let message = format!(
        "A kubelet of {} reports {}, not {version}. The two are compared as text, so it keeps its upgrade concurrency slot forever.",
        stalled.name,
        reported.unwrap_or_default()
    );
    let fix = format!("Use an image whose kubelet reports exactly {version}.");
    stalled.describe(RULE.warning(message, fix), differing())
}
