//! Says why a renderer failed, without repeating its message.
//!
//! kustomize and Helm quote the values that they stumble on, and nothing marks those of a Secret.
//! So the cause is put in our own words, and only paths and a line number are taken over.

use std::path::Path;

use super::{Ended, Renderer};
use crate::problem::Problem;
use crate::source::Feed;
use crate::words;

/// What a shell exits with for a program that it cannot find.
const NOT_FOUND: i32 = 127;
const MOST_SHOWN: usize = 2000;

/// A phrase of the program's, and what it means. The first that fits is taken.
const CAUSES: [(&str, &str); 19] = [
    (
        "external plugins disabled",
        "it needs a plugin, such as PolicyGenerator; install that, and use `--render 'kustomize build --enable-alpha-plugins DIR'`",
    ),
    (
        "unable to find plugin root",
        "it needs a plugin, which is not installed; kustomize looks for PolicyGenerator at ~/.config/kustomize/plugin/policy.open-cluster-management.io/v1/policygenerator/PolicyGenerator",
    ),
    (
        "--enable-helm",
        "it needs Helm; use `--render 'kustomize build --enable-helm DIR'`",
    ),
    (
        "is not in or below",
        "it reads a file outside its own folder; use --render with --load-restrictor",
    ),
    (
        "kustomization.yaml is empty",
        "a kustomization file is empty; write `resources: []` to mean no objects",
    ),
    ("invalid Kustomization", "a kustomization file is not valid"),
    ("cycle detected", "kustomizations include each other"),
    ("already registered id", "an object is included twice"),
    ("no matches for Id", "a patch matches no object"),
    (
        "operation does not apply",
        "a patch names a field that is not there",
    ),
    ("missing metadata.name", "an object has no name"),
    ("missing kind", "an object has no kind"),
    (
        "loading KV pairs",
        "a generator's literals or files cannot be read",
    ),
    ("git fetch", "a remote resource cannot be fetched"),
    ("MalformedYAML", "a file is not valid YAML"),
    ("YAML parse error", "a file is not valid YAML"),
    (
        "missing in charts/",
        "the chart's dependencies are missing; start the command with `helm dependency build >&2 &&`",
    ),
    (
        "unable to find one of 'kustomization",
        "a folder that it includes has no kustomization file",
    ),
    ("o such file or directory", "a file or folder is missing"),
];

/// `folder` is the one that was rendered, or that the command ran in.
pub fn explain(renderer: &Renderer<'_>, ended: &Ended, folder: &Path) -> Problem {
    let Ended {
        program, complaint, ..
    } = ended;
    let is_command = matches!(renderer.feed, Feed::Command { .. });
    let mut why = match ended.status.code() {
        Some(code) => format!("{program} exited with {code}"),
        None => format!("{program} was stopped by a signal"),
    };
    let known = CAUSES.iter().find(|(sign, _)| complaint.contains(sign));
    if is_command && ended.status.code() == Some(NOT_FOUND) {
        why += ", because a program that it calls was not found";
    } else if let Some((_, cause)) = known {
        let folder = renderer
            .feed
            .path()
            .map(Path::to_string_lossy)
            .filter(|it| !it.contains(['\'', '"', '$', '`']));
        let folder = folder.map_or("DIR".into(), |it| {
            if it.contains(' ') {
                format!("\"{it}\"")
            } else {
                it.into()
            }
        });
        why += &format!(", because {}", cause.replace("DIR", &folder));
    }
    let named = missing_path(complaint).or_else(|| named_file(complaint, folder));
    why.extend(named.map(|place| format!(" (see {place})")));
    let mut hint = if complaint.trim().is_empty() {
        "The program printed no error message. Run it yourself.".to_owned()
    } else if renderer.show_secrets {
        let lines = Vec::from_iter(complaint.split_whitespace());
        format!(
            "The program's message: {}",
            words::clip(&lines.join(" "), MOST_SHOWN)
        )
    } else {
        "The program's own message may quote a Secret. Run it yourself to read that, or add --show-secrets."
            .into()
    };
    if renderer.checkout.is_some() {
        hint += " That commit has only what git tracks. If there was nothing to render then, leave out --since.";
    }
    renderer.problem(&why, hint)
}

/// The entry of `resources` that kustomize cannot find, as the kustomization file spells it.
fn missing_path(complaint: &str) -> Option<String> {
    let (before, _) = complaint.rsplit_once("': evalsymlink failure")?;
    let (_, path) = before.rsplit_once("accumulating resources from '")?;
    // A URL may hold a token, and an inline resource anything.
    let is_plain = |c: char| c.is_alphanumeric() || "./-_".contains(c);
    (path.len() < 200 && path.chars().all(is_plain)).then(|| path.to_owned())
}

/// The last word that is the name of a file, and so no value; with the line, if one is given.
fn named_file(complaint: &str, folder: &Path) -> Option<String> {
    let words = complaint.split(|c: char| c.is_whitespace() || "'\"`():,".contains(c));
    let is_file = |word: &&str| Path::new(word).is_relative() && folder.join(word).is_file();
    let file = words.rev().find(is_file)?;
    let line_after = |lead: &str| {
        let (_, rest) = complaint.split_once(lead)?;
        let mut runs = rest.split(|c: char| !c.is_ascii_digit());
        runs.next()?.parse::<u32>().ok()
    };
    match line_after(&format!("{file}:")).or_else(|| line_after("yaml: line ")) {
        Some(line) => Some(format!("{file}:{line}")),
        None => Some(file.to_owned()),
    }
}
