//! The loop. An edit shifts indexes and may uncover the next fault, so an object gets the edits
//! of one finding in a round, unless they only correct values. Everything is then checked again.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::file::{Draft, Edited};
use super::{Destination, Fixes, findings_mut};
use crate::edit::Unsafe;
use crate::k8s::Segment;
use crate::problem::Problems;
use crate::report::{Code, Finding, Operation, Report};
use crate::source::texts::{Medium, Text};
use crate::source::{Repository, Source};

/// Each round fixes at least one finding of each object.
const MOST_ROUNDS: usize = 500;

struct File {
    text: Text,
    /// Opened by the first finding that has edits.
    draft: Option<Result<Draft, Unsafe>>,
}

struct Fixer<'a> {
    source: &'a Source,
    check: &'a dyn Fn(&Repository) -> Result<Report, Problems>,
    /// By name.
    files: BTreeMap<String, File>,
    destination: Destination,
    has_stream: bool,
    /// Edits that are not to be tried again, and why they would be left.
    tried: HashMap<String, Unsafe>,
    made: Vec<Finding>,
}

/// The edits that one object gets in a round.
#[derive(Default)]
enum Taken<'f> {
    #[default]
    Nothing,
    /// Findings of one code that each set other values, and shift nothing.
    Corrections(Code, HashSet<&'f [Segment]>),
    Other,
}

impl<'f> Taken<'f> {
    fn admits(&mut self, finding: &'f Finding) -> bool {
        let only_corrects = finding.edits.iter().all(|edit| match &edit.operation {
            Operation::Replace { value } | Operation::Add { value } => {
                let is_plain = value.is_string()
                    || value
                        .as_array()
                        .is_some_and(|it| it.iter().all(|it| it.is_string()));
                is_plain && matches!(edit.path.segments().last(), Some(Segment::Key(_)))
            }
            _ => false,
        });
        let mut paths = finding.edits.iter().map(|edit| edit.path.segments());
        match self {
            Self::Nothing if only_corrects => {
                *self = Self::Corrections(finding.code, paths.collect())
            }
            Self::Nothing => *self = Self::Other,
            Self::Corrections(code, taken) => {
                return *code == finding.code && only_corrects && paths.all(|it| taken.insert(it));
            }
            Self::Other => return false,
        }
        true
    }
}

fn identity(finding: &Finding) -> String {
    format!("{:?}", (finding.input(), &finding.object, &finding.edits))
}

/// Changes nothing outside memory.
pub fn run(
    source: &Source,
    texts: Vec<Text>,
    destination: Destination,
    check: &dyn Fn(&Repository) -> Result<Report, Problems>,
) -> Result<Fixes, Problems> {
    let file = |text: Text| (text.name.clone(), File { text, draft: None });
    let mut fixer = Fixer {
        source,
        check,
        destination,
        has_stream: texts.iter().any(|text| text.medium == Medium::Stdin),
        files: texts.into_iter().map(file).collect(),
        tried: HashMap::new(),
        made: Vec::new(),
    };
    let before = fixer.report()?;
    let mut after = before.clone();
    for _ in 0..MOST_ROUNDS {
        if !fixer.round(&after)? {
            break;
        }
        after = fixer.report()?;
    }
    Ok(fixer.finish(before, after))
}

impl Fixer<'_> {
    fn report(&mut self) -> Result<Report, Problems> {
        let texts = self.files.values().map(|file| &file.text);
        let mut report = (self.check)(&Repository::of_texts(texts))?;
        let namespace = self.source.default_namespace();
        for finding in findings_mut(&mut report).filter(|finding| !finding.edits.is_empty()) {
            let file = finding.input().and_then(|name| self.files.get_mut(name));
            let Some(File { text, draft }) = file else {
                continue;
            };
            let open = || Draft::open(text, self.destination, self.has_stream, namespace);
            match draft.get_or_insert_with(open) {
                Ok(draft) => draft.respell(finding),
                Err(why) => drop(self.tried.insert(identity(finding), *why)),
            }
        }
        Ok(report)
    }

    /// Whether there was anything to try.
    fn round(&mut self, report: &Report) -> Result<bool, Problems> {
        let mut due: BTreeMap<&String, Vec<Finding>> = BTreeMap::new();
        let mut objects = HashMap::new();
        let mut findings = Vec::from_iter(report.all_findings().filter(|it| !it.edits.is_empty()));
        // Other findings take a misspelt field for a missing one, and would write a second.
        findings.sort_by_key(|it| {
            (
                it.code != Code::UNKNOWN_FIELD,
                it.code != Code::INVALID_VALUE,
            )
        });
        findings.retain(|finding| !self.tried.contains_key(&identity(finding)));
        let layer_of = |finding: &Finding| Some(self.files.get(finding.file.as_ref()?)?.text.layer);
        // A later feed is laid over the earlier ones, and shows their faults until those are fixed.
        let earliest = findings
            .iter()
            .filter_map(|finding| layer_of(finding))
            .min();
        for finding in findings {
            if let Some(name) = &finding.file
                && layer_of(finding).is_some_and(|layer| Some(layer) == earliest)
                && objects
                    .entry((name, &finding.object))
                    .or_insert_with(Taken::default)
                    .admits(finding)
            {
                due.entry(name).or_default().push(finding.clone());
            }
        }
        for (name, findings) in due {
            self.edit(name, findings)?;
        }
        Ok(!objects.is_empty())
    }

    fn edit(&mut self, name: &str, findings: Vec<Finding>) -> Result<(), Problems> {
        let Some(File {
            text,
            draft: Some(Ok(draft)),
        }) = self.files.get_mut(name)
        else {
            return Ok(());
        };
        for (result, finding) in draft.edit(&findings).into_iter().zip(findings) {
            // The same removal may be due again for the next item, and cannot go on for ever.
            let may_recur = (finding.edits.iter()).all(|edit| edit.operation == Operation::Remove);
            if result.is_err() || !may_recur {
                let why = result.err().unwrap_or(Unsafe::Unsettled);
                self.tried.insert(identity(&finding), why);
            }
            self.made.extend(result.ok().map(|()| finding));
        }
        text.store = self.source.read_again(name, &draft.text())?;
        Ok(())
    }

    fn finish(self, before: Report, after: Report) -> Fixes {
        let unmade = after.all_findings().filter(|it| !it.edits.is_empty());
        let unmade = unmade.map(|finding| {
            let why = self.tried.get(&identity(finding)).copied();
            (finding.clone(), why.unwrap_or(Unsafe::Unsettled))
        });
        let suggested = after.all_findings().filter(|it| !it.suggestion.is_empty());
        let suggested =
            suggested.map(|it| (it.clone().edits(it.suggestion.clone()), Unsafe::OwnLogic));
        let edited = |File { text, draft }| {
            let file = Edited {
                new: draft?.ok()?.text(),
                old: String::from_utf8(text.bytes).ok()?,
                name: text.name,
                medium: text.medium,
            };
            (file.new != file.old).then_some(file)
        };
        Fixes {
            unmade: unmade.chain(suggested).collect(),
            files: self.files.into_values().filter_map(edited).collect(),
            made: self.made,
            before,
            after,
        }
    }
}
