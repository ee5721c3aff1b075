//! A finding's code with its documentation, from which `docs/findings.md` is generated.

use super::{Code, Finding, Fix, Severity};

/// Each file in `rules` declares one, and builds its findings from it.
#[cfg_attr(not(test), expect(dead_code, reason = "a test writes the page"))]
pub struct Rule {
    pub code: Code,
    /// Markdown for a table cell: when the finding is raised.
    pub cause: &'static str,
    /// Markdown for a table cell: what to do about it.
    pub fix: &'static str,
}

/// The rules of one folder, which are one section of the page.
#[cfg_attr(not(test), expect(dead_code, reason = "a test writes the page"))]
pub struct RuleSet {
    pub title: &'static str,
    /// Markdown that explains the section's terms. It may be empty.
    pub terms: &'static str,
    pub rules: &'static [Rule],
}

impl Rule {
    pub fn finding(
        &self,
        severity: Severity,
        message: impl Into<String>,
        fix: impl Into<Fix>,
    ) -> Finding {
        Finding::new(self.code, severity, message, fix)
    }

    pub fn error(&self, message: impl Into<String>, fix: impl Into<Fix>) -> Finding {
        self.finding(Severity::Error, message, fix)
    }

    pub fn warning(&self, message: impl Into<String>, fix: impl Into<Fix>) -> Finding {
        self.finding(Severity::Warning, message, fix)
    }

    pub fn note(&self, message: impl Into<String>, fix: impl Into<Fix>) -> Finding {
        self.finding(Severity::Note, message, fix)
    }
}
