//! A finding: something that is wrong or risky, with its evidence and the ways out.

use std::hash::Hash;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Code, Fix, Patch, Phase, Target};
use crate::engine::Revision;
use crate::k8s::{FieldPath, Object};
use crate::problem::Origin;

/// Holds finding codes, separated by commas.
pub const WAIVE_ANNOTATION: &str = "mwrs/waive";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn error_if(is_error: bool) -> Self {
        if is_error { Self::Error } else { Self::Warning }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    #[schemars(with = "String")]
    pub fix: Fix,
    pub targets: Vec<String>,
    /// The object to look at, such as `Placement shop/fleet`.
    pub object: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// In place of a file and a line: the renderer's output, or the file of an earlier commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    pub evidence: Vec<String>,
    pub since: Option<Timestamp>,
    /// When a timer clears it; null if none does.
    pub clears_at: Option<Timestamp>,
    pub ways_out: Vec<WayOut>,
    /// What `mwrs fix` does about it: operations on the object, to be applied in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Patch>,
    /// Edits that `mwrs fix` only prints, because they would drop logic that a person wrote.
    #[serde(skip)]
    pub suggestion: Vec<Patch>,
    #[serde(skip)]
    waivers: Vec<String>,
    /// Whether it is why the rollout is stuck or unknown.
    #[serde(skip)]
    pub is_cause: bool,
    /// Whether it rests on an object not being in the input, where it may only have been left out.
    #[serde(skip)]
    pub is_presumed: bool,
    #[serde(skip)]
    pub side_effect: Option<SideEffect>,
    #[serde(skip)]
    field: FieldPath,
    #[serde(skip)]
    particulars: Option<Revision>,
    #[serde(skip)]
    is_told_by_particulars: bool,
    /// It tells what a write to its targets does, so a merge that causes one brings it in.
    #[serde(skip)]
    pub comes_with_writes: bool,
}

/// What happens on a finding's targets, and is no action of any wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideEffect {
    Changes,
    /// They may get the release at once, ahead of their wave.
    SkipsQueue,
    MayDelete,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WayOut {
    pub aim: Aim,
    pub action: String,
    pub cost: String,
    /// What follows, where the way out was rehearsed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    /// The targets that then get a version which they would not get otherwise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
    /// The phase in which the rehearsal ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub final_phase: Option<Phase>,
    /// One line for a POSIX shell. mwrs does not run it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aim {
    RollBack,
    Pause,
    /// The release goes on.
    Continue,
}

/// One value of `--waive`: `CODE`, or `CODE=KIND` for the objects of one kind.
#[derive(Clone)]
pub struct Waiver {
    pub code: Code,
    pub kind: Option<String>,
}

impl Waiver {
    fn covers(&self, finding: &Finding) -> bool {
        let kind = (finding.object.as_ref()).and_then(|title| title.split(' ').next());
        let is_of = |wanted: &String| kind.is_some_and(|kind| kind.eq_ignore_ascii_case(wanted));
        self.code == finding.code && self.kind.as_ref().is_none_or(is_of)
    }
}

pub(super) fn waivers(object: &Object) -> Vec<String> {
    let annotations = object
        .meta()
        .map(|meta| meta.annotations)
        .unwrap_or_default();
    let codes = annotations
        .get(WAIVE_ANNOTATION)
        .into_iter()
        .flat_map(|codes| codes.split(','));
    codes.map(|code| code.trim().to_owned()).collect()
}

impl Finding {
    /// How many targets have their own evidence quoted.
    pub const MOST_EVIDENCE: usize = 5;

    pub fn new(
        code: impl Into<Code>,
        severity: Severity,
        message: impl Into<String>,
        fix: impl Into<Fix>,
    ) -> Self {
        Self {
            code: code.into(),
            severity,
            message: message.into(),
            fix: fix.into(),
            targets: Vec::new(),
            object: None,
            file: None,
            line: None,
            source: None,
            evidence: Vec::new(),
            since: None,
            clears_at: None,
            ways_out: Vec::new(),
            edits: Vec::new(),
            suggestion: Vec::new(),
            waivers: Vec::new(),
            is_cause: false,
            is_presumed: false,
            side_effect: None,
            field: FieldPath::default(),
            particulars: None,
            is_told_by_particulars: false,
            comes_with_writes: false,
        }
    }

    pub fn error(code: impl Into<Code>, message: impl Into<String>, fix: impl Into<Fix>) -> Self {
        Self::new(code, Severity::Error, message, fix)
    }

    /// What makes a rollout's phase Unknown.
    pub fn incomplete(message: impl Into<String>, fix: impl Into<Fix>) -> Self {
        Self::error(Code::INPUT_INCOMPLETE, message, fix)
    }

    pub fn at(mut self, object: &Object, field: impl Into<FieldPath>) -> Self {
        self.field = field.into();
        self.waivers = waivers(object);
        let origin = object.origin_at(&self.field);
        self.at_origin(object.title(), &origin)
    }

    pub fn at_origin(mut self, title: String, origin: &Origin) -> Self {
        if let Origin::File { path, line } = origin {
            (self.file, self.line) = (Some(path.to_string()), Some(*line));
        } else if let Origin::Derived { name, .. } = origin {
            (self.file, self.line, self.source) = (None, None, Some(name.to_string()));
        }
        self.object = Some(title);
        self.edits([])
    }

    pub fn edits(mut self, edits: impl IntoIterator<Item = Patch>) -> Self {
        self.edits.extend(edits);
        for edit in &mut self.edits {
            edit.file.clone_from(&self.file);
        }
        self
    }

    pub fn may_delete(&self) -> bool {
        self.side_effect == Some(SideEffect::MayDelete)
    }

    /// Whether something is wrong now, as opposed to a risk.
    pub fn is_present_trouble(&self) -> bool {
        self.is_cause
            || self.severity == Severity::Error
            || (self.severity == Severity::Warning && self.since.is_some())
    }

    /// Whether it says that something was not looked at.
    pub fn is_gap(&self) -> bool {
        [Code::INPUT_INCOMPLETE, Code::NOT_JUDGED].contains(&self.code)
    }

    /// The values that tell it from another finding of its code at the same field. It is then
    /// about that field, and stays the same finding when it comes to bear on more targets.
    pub fn particular_to(mut self, values: impl Hash) -> Self {
        self.particulars = Some(Revision::of(&values));
        self
    }

    /// As `particular_to`, where other values are another fault even on the same targets.
    pub fn identified_by(mut self, values: impl Hash) -> Self {
        self.is_told_by_particulars = true;
        self.particular_to(values)
    }

    pub fn presumed_if(mut self, is_presumed: bool) -> Self {
        self.is_presumed = is_presumed;
        self
    }

    pub fn targets<S: ToString>(mut self, names: impl IntoIterator<Item = S>) -> Self {
        self.targets = names.into_iter().map(|name| name.to_string()).collect();
        self.targets.sort();
        self.targets.dedup();
        self
    }

    /// Takes its targets, their details and the earliest of their times from report rows.
    pub fn about(self, targets: &[Target]) -> Self {
        let details = targets
            .iter()
            .filter_map(|target| Some(format!("{}: {}", target.name, target.detail.as_ref()?)));
        self.targets(targets.iter().map(|target| &target.name))
            .since(targets.iter().filter_map(|target| target.since).min())
            .evidence(details.take(Self::MOST_EVIDENCE))
    }

    pub fn evidence(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.evidence.extend(lines);
        self
    }

    pub fn since(mut self, since: Option<Timestamp>) -> Self {
        self.since = since;
        self
    }

    pub fn clears_at(mut self, time: Option<Timestamp>) -> Self {
        self.clears_at = time;
        self
    }

    pub fn way_out(mut self, action: impl Into<String>, cost: impl Into<String>) -> Self {
        self.ways_out.push(WayOut {
            action: action.into(),
            cost: cost.into(),
            aim: Aim::Continue,
            targets: Vec::new(),
            final_phase: None,
            result: None,
            command: None,
        });
        self
    }

    /// `web.yaml:12`.
    pub fn place(&self) -> Option<String> {
        let in_file = || Some(format!("{}:{}", self.file.as_ref()?, self.line?));
        in_file().or_else(|| self.source.clone())
    }

    /// The name of the file, or of what stands in for one.
    pub fn input(&self) -> Option<&String> {
        self.file.as_ref().or(self.source.as_ref())
    }

    /// Whether `earlier` already said this, of these targets or more. A gap in the input never
    /// repeats, as it hides something else each time.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let is_about_field = self.targets.is_empty() || self.particulars.is_some();
        let is_same_field = self.field == earlier.field && self.particulars == earlier.particulars;
        let was_named = |name| earlier.targets.binary_search(name).is_ok();
        let has_no_new_target = !self.targets.is_empty() && self.targets.iter().all(was_named);
        let is_same_fault = match self.is_told_by_particulars {
            true => self.particulars == earlier.particulars,
            false => (is_about_field && is_same_field) || has_no_new_target,
        };
        // A wave that a merge starts makes a stall less pressing, but no newer.
        let is_no_worse = self.severity >= earlier.severity;
        (self.code, &self.object) == (earlier.code, &earlier.object)
            && is_no_worse
            && self.code != Code::INPUT_INCOMPLETE
            && is_same_fault
    }
}

/// Sorts by severity, keeping the controller's order within one, and takes out the waived.
pub(super) fn settle(
    findings: &mut Vec<Finding>,
    by_flag: &[Waiver],
    by_rollout: &[String],
) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.severity);
    findings
        .extract_if(.., |finding| {
            by_flag.iter().any(|waiver| waiver.covers(finding))
                || by_rollout
                    .iter()
                    .chain(&finding.waivers)
                    .any(|code| code == finding.code.0)
        })
        .collect()
}
