//! Findings as GitHub Actions workflow annotations.

use super::plain;
use crate::problem::{Origin, Problem};
use crate::report::{Finding, Severity};

pub fn finding(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let object = finding
        .object
        .as_ref()
        .map(|object| format!("{object}: "))
        .unwrap_or_default();
    let place = finding.file.as_deref().zip(finding.line);
    annotation(
        level,
        place,
        finding.code.0,
        &format!("{object}{}", finding.message),
        &finding.fix.to_string(),
    )
}

pub fn problem(problem: &Problem) -> String {
    let place = match &problem.origin {
        Some(Origin::File { path, line }) => Some((&**path, *line)),
        _ => None,
    };
    annotation(
        "error",
        place,
        "unreadable input",
        &problem.message,
        &problem.hint,
    )
}

fn annotation(
    level: &str,
    place: Option<(&str, usize)>,
    title: &str,
    message: &str,
    fix: &str,
) -> String {
    let data = |text: &str| plain(text).replace('%', "%25");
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
        "::{level} {}title={title}::{}%0AFix: {}\n",
        place.unwrap_or_default(),
        data(message),
        data(fix)
    )
}
