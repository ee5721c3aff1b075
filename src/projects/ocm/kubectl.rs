//! Commands for a person to run. mwrs itself runs none.

use serde_json::Value;

use crate::k8s::Object;
use crate::report::Patch;

/// Returns `None` if a word cannot be put on one line safely.
pub fn line(words: &[&str]) -> Option<String> {
    let is_safe = |word: &&str| !word.chars().any(crate::words::is_unsafe);
    words.iter().all(is_safe).then_some(())?;
    let quoted = words.iter().map(|word| {
        let is_plain = word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-._/:@+".contains(c));
        match is_plain && !word.is_empty() {
            true => (*word).to_owned(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        }
    });
    Some(quoted.collect::<Vec<_>>().join(" "))
}

fn patch_of_type(object: &Object, kind: &str, body: &str) -> Option<String> {
    // With the kind in front, no name can be taken for a flag.
    let target = format!("{}/{}", object.kind.resource(), object.name);
    let mut words = vec!["kubectl", "patch", &target];
    if object.kind.namespaced {
        words.extend(["-n", &object.namespace]);
    }
    words.extend(["--type", kind, "-p", body]);
    line(&words)
}

pub fn patch(object: &Object, patches: &[Patch]) -> Option<String> {
    patch_of_type(object, "json", &serde_json::to_string(patches).ok()?)
}

pub fn merge(object: &Object, fields: &Value) -> Option<String> {
    patch_of_type(object, "merge", &fields.to_string())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shell_reads_the_words_back_as_they_were() {
        let words = ["a b", "$(x)", "it's", "", "`y`;*", "{\"k\":1}", "!z"];
        assert_eq!(shlex::split(&super::line(&words).unwrap()).unwrap(), words);
        assert_eq!(super::line(&["two\nlines"]), None);
    }
}
