//! What files have in place of a value that is filled in on the way to the hub.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use super::text::Pattern;

static PLACEHOLDER: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::any_of(&[
        r"\$?\{\{[^\n]*?\}\}|[$#%]\{[^{}\n]+\}#?|\$\([^()\n]+\)",
        r"(?-i:\$[A-Z_][A-Z0-9_]+\b|ENC[\[(][^\])]*[\])]|__[A-Z][A-Z0-9_]*__|@@\w+@@)",
        r"<(?:path|secret|vault):[^<>\n]+>|^<[\w -]+>$",
        r#"(?:ref\+[a-z0-9]+://|\bop://|\bvault:[\w-]+/)[^\s"']+"#,
    ])
});

pub fn is_in(text: &str) -> bool {
    PLACEHOLDER.is_in(text)
}

pub fn is_whole(text: &str) -> bool {
    PLACEHOLDER.spans(text).next() == Some(0..text.len())
}

/// Whether the text starts as the template does before its first placeholder.
pub fn fits(text: &str, template: &str) -> bool {
    let first = PLACEHOLDER.spans(template).next();
    first.is_some_and(|it| it.start > 0 && text.starts_with(&template[..it.start]))
}

/// The parts of the hub's text that may be what a placeholder of the file became.
pub fn filled(hub: &str, file: &str) -> Vec<Range<usize>> {
    let kept = HashSet::<_>::from_iter(PLACEHOLDER.spans(hub).map(|it| &hub[it]));
    let open = |line: &str| -> Option<Range<usize>> {
        let mut spans = PLACEHOLDER
            .spans(line)
            .filter(|it| !kept.contains(&line[it.clone()]));
        let first = spans.next()?;
        Some(first.start..spans.last().map_or(first.end, |it| it.end))
    };
    let written = HashSet::<_>::from_iter(file.lines().map(str::trim));
    let templates = file.lines().map(str::trim).filter_map(|line| {
        let span = open(line)?;
        Some((
            setting(&line[..span.start]),
            (&line[..span.start], &line[span.end..]),
        ))
    });
    let templates = HashMap::<_, _>::from_iter(templates);
    if templates.is_empty() || is_whole(hub) {
        return Vec::new();
    }
    let [on_hub, in_file] = [hub, file].map(|it| HashSet::<_>::from_iter(it.lines().map(setting)));
    // With no setting to go by, any line that the file lacks may hold the value.
    let is_lost = templates
        .keys()
        .any(|it| it.is_empty() || !on_hub.contains(it));
    let (mut spans, mut next) = (Vec::new(), 0);
    for whole in hub.split_inclusive('\n') {
        let (line, start) = (whole.trim(), next + whole.len() - whole.trim_start().len());
        next += whole.len();
        let name = setting(line);
        let (lead, trail) = match templates.get(name) {
            _ if line.is_empty() || written.contains(line) => continue,
            Some((lead, _)) if lead.starts_with(line) => continue,
            Some((lead, trail)) if line.starts_with(lead) => (*lead, *trail),
            Some(_) => (name, ""),
            None if is_lost && (name.is_empty() || !in_file.contains(name)) => ("", ""),
            None => continue,
        };
        let rest = &line[lead.len()..];
        let value = rest.strip_suffix(trail).unwrap_or(rest);
        spans.push(start + lead.len()..start + lead.len() + value.len());
    }
    spans
}

/// A line up to its first `:` or `=`, or nothing.
fn setting(line: &str) -> &str {
    let line = line.trim();
    line.find([':', '=']).map_or("", |at| &line[..=at])
}
