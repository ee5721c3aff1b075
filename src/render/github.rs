//! Findings and failed gates as GitHub Actions workflow annotations.

use super::plain;
use crate::problem::{Origin, Problem};
use crate::report::{Finding, GateResult, Severity};

/// Text that a runner takes for no command: `::` counts after blanks, and `##[` anywhere.
pub fn inert(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        // The runner's comparison passes over invisible characters as well as blanks.
        let rest = line.trim_start_matches(|c: char| !c.is_ascii_graphic());
        let escape = if rest.starts_with("::") { "\\" } else { "" };
        out.extend([&line[..line.len() - rest.len()], escape, rest]);
    }
    without_old_commands(&out)
}

/// For text that does not start its line.
pub fn without_old_commands(text: &str) -> String {
    text.replace("##[", "##\\[")
}

pub fn finding(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let source = finding.source.as_ref().map(|name| format!(" in {name}"));
    let object = finding
        .object
        .as_ref()
        .map(|object| format!("{object}{}: ", source.unwrap_or_default()))
        .unwrap_or_default();
    let place = finding.file.as_deref().zip(finding.line);
    annotation(
        level,
        place,
        finding.code.0,
        &format!("{object}{}", finding.message),
        Some(&finding.fix.to_string()),
    )
}

pub fn problem(problem: &Problem) -> String {
    let (place, message) = match &problem.origin {
        Some(Origin::File { path, line }) => (Some((&**path, *line)), problem.message.clone()),
        Some(Origin::Derived { .. }) => (None, problem.to_string()),
        Some(Origin::Hub) | None => (None, problem.message.clone()),
    };
    annotation(
        "error",
        place,
        "unreadable input",
        &message,
        Some(&problem.hint),
    )
}

pub fn failed_gate(GateResult { gate, reason, .. }: &GateResult) -> Option<String> {
    let message = format!("Gate {gate} failed: {}.", reason.as_ref()?);
    Some(annotation(
        "error",
        None,
        &format!("gate {gate}"),
        &message,
        None,
    ))
}

fn annotation(
    level: &str,
    place: Option<(&str, usize)>,
    title: &str,
    message: &str,
    fix: Option<&str>,
) -> String {
    let data = |text: &str| without_old_commands(&plain(text)).replace('%', "%25");
    let place = place
        .filter(|(file, _)| *file != "<stdin>")
        .map(|(file, line)| {
            format!(
                "file={},line={line},",
                data(file.trim_start_matches("./"))
                    .replace(':', "%3A")
                    .replace(',', "%2C")
            )
        });
    format!(
        "::{level} {}title={title}::{}{}\n",
        place.unwrap_or_default(),
        data(message),
        fix.map(|fix| format!("%0AFix: {}", data(fix)))
            .unwrap_or_default()
    )
}
