//! Tells a rule that is only a wrong attempt at the usual test from one that asks for more.
//!
//! It goes by the words, because a rule that does not parse must be judged too.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::DEGRADED;
use crate::projects::ocm::api::template::list;

/// How any rule gets at a value.
const PLUMBING: &str = "metadata spec status generation observedGeneration orValue hasValue value \
    conditions type reason exists exists_one all filter size True False";
/// A sound Progressing rule waits for whatever these say of a rollout.
const COUNTS: &str = "replicas readyReplicas availableReplicas unavailableReplicas updatedReplicas \
    currentReplicas currentRevision updateRevision updateStrategy rollingUpdate partition \
    desiredNumberScheduled currentNumberScheduled updatedNumberScheduled numberReady \
    numberAvailable numberUnavailable active succeeded failed completions completionTime";
const PROGRESS: &str = "Progressing Available NewReplicaSetAvailable ReplicaSetUpdated \
    MinimumReplicasAvailable MinimumReplicasUnavailable Complete Failed";
const FAILURE: &str = "Progressing ProgressDeadlineExceeded Failed";
/// A rollout is over when these are 0, or no longer are. For any other count, 0 is a chosen threshold.
const ALL_OR_NOTHING: &str = "unavailableReplicas numberUnavailable active succeeded completionTime \
    currentRevision updateRevision";

/// The group `logic` is logic whatever its words are: a comment, arithmetic, a threshold, or a
/// test of the spec alone. Names of variables and functions say nothing.
static TOKEN: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
    Regex::new(
        r#"(?x) \.orValue\([01]\)
        | -\s*[\w.?]*\.\??(?<partition>partition)
        | (?<logic> [-*/%+] | \b0*[1-9] | \.\d | \.\??spec\.\??\w+\s*[<>=!]+\s*\d | \b0\s*[<>=!] )
        | (?<zero> [<>=]\s*0\b ) | !\s*has\(\s*[\w.]*status\.(?<absent>\w+)\s*\)
        | \.\s*\??\s*(?<field>\w+) | '(?<single>[^']*)' | "(?<double>[^"]*)" "#,
    )
});

/// Whether putting the sound rule in its place would drop something that its author meant.
pub fn has_own_logic(rule: &Value, condition: &str) -> bool {
    let Ok(token) = TOKEN.as_ref() else {
        return true;
    };
    let written = &rule["celExpressions"];
    // One expression is sometimes written without its list.
    let items = list(written).chain(Some(written).filter(|it| !it.is_array() && !it.is_null()));
    let mut words: Vec<String> = Vec::new();
    let mut absent = Vec::new();
    for item in items {
        let source = item.as_str().map_or_else(|| item.to_string(), Into::into);
        for found in token.captures_iter(&source) {
            let last = words
                .iter()
                .rfind(|it| !["value", "orValue"].contains(&it.as_str()));
            let is_threshold = || last.is_some_and(|it| is_graded(it));
            if found.name("logic").is_some() || (found.name("zero").is_some() && is_threshold()) {
                return true;
            }
            absent.extend(found.name("absent").map(|it| it.as_str().to_owned()));
            let word = ["partition", "field", "single", "double"].map(|it| found.name(it));
            let word = word.into_iter().flatten().find(|it| !it.is_empty());
            words.extend(word.map(|it| it.as_str().to_owned()));
        }
    }
    // Kubernetes leaves out a count of 0, so a `!has` that guards no comparison is that threshold too.
    if absent.iter().any(|it| is_graded(it) && !words.contains(it)) {
        return true;
    }
    words.extend(absent);
    words.retain(|word| !is_among(word, PLUMBING));
    let uses_only =
        |known: &[&str]| (words.iter()).all(|word| known.iter().any(|known| is_among(word, known)));
    match condition {
        // The sound rule reads one condition, so a count beside that is a further way to fail.
        DEGRADED => !uses_only(&[FAILURE]) && !uses_only(&[COUNTS]),
        _ => !uses_only(&[COUNTS, PROGRESS]),
    }
}

fn is_graded(word: &str) -> bool {
    is_among(word, COUNTS) && !is_among(word, ALL_OR_NOTHING)
}

/// A long word may have one wrong letter.
fn is_among(word: &str, known: &str) -> bool {
    known.split(' ').any(|known| {
        let is_near = known.len() >= 8 && known.len().abs_diff(word.len()) <= 1;
        known == word || (is_near && strsim::osa_distance(known, word) <= 1)
    })
}
