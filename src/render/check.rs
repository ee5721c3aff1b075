//! `mwrs check`: every finding, with its place and its fix.

use super::page::{Page, Tone, text};
use super::{View, parts};
use crate::report::{Finding, Report, Severity};
use crate::words;

/// `checked` counts the objects that were looked at; `unread` the faults that kept others out.
pub fn verdict(report: &Report, checked: usize, unread: usize) -> String {
    let count = |severity: Severity| {
        report
            .all_findings()
            .filter(|finding| finding.severity == severity)
            .count()
    };
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| words::count(count(severity), severity.name()));
    let result = match unread {
        0 if report.passed() => "Passed",
        0 => "Failed",
        _ => "Not all input could be read",
    };
    let gaps = parts::gaps(report).map(|gaps| format!(" {gaps}"));
    format!(
        "{result}: {errors}, {warnings} and {notes} in {}.{}",
        words::count(checked, "object"),
        gaps.unwrap_or_default()
    )
}

pub fn page(report: &Report, verdict: &str, view: &View) -> Page {
    let mut page = Page::default();
    page.verdict([Tone::Strong.on(verdict)]);
    let mut findings: Vec<&Finding> = report.all_findings().collect();
    findings.sort_by_key(|finding| (finding.severity, finding.input(), finding.line));
    for (finding, others) in parts::grouped(findings) {
        page.gap();
        parts::title(&mut page, 0, finding, finding.place());
        page.line(1, [text(&finding.message).quoting()]);
        for evidence in &finding.evidence {
            page.line(1, [Tone::Dim.on(evidence).quoting()]);
        }
        page.field(1, "Fix", &finding.fix);
        parts::likewise(&mut page, &others);
    }
    // The verdict has said that there are errors. A comment still gets its alert.
    let mut gates = report.gates.clone();
    gates.retain(|gate| view.is_comment || gate.gate != "errors");
    parts::remarks(&mut page, report);
    parts::gates(&mut page, &gates);
    page
}
