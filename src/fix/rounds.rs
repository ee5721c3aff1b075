//! The loop. An edit shifts indexes and may uncover the next fault, so each object gets the edits
//! of one finding in a round, and everything is then checked again.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::file::{Draft, Edited};
use super::{Fixes, findings_mut};
use crate::edit::Unsafe;
use crate::k8s::Store;
use crate::problem::Problems;
use crate::report::{Code, Finding, Operation, Report};
use crate::source::Source;
use crate::source::texts::{Medium, Text};

/// And so the most findings that one run fixes in one object.
const MOST_ROUNDS: usize = 500;

struct File {
    text: Text,
    pass: usize,
    /// Opened by the first finding that has edits.
    draft: Option<Result<Draft, Unsafe>>,
}

struct Fixer<'a> {
    source: &'a Source,
    check: &'a dyn Fn(Store) -> Result<Report, Problems>,
    /// By name.
    files: BTreeMap<String, File>,
    has_stream: bool,
    /// One for each feed, with the files of this pass over those of the earlier ones.
    layers: Vec<Store>,
    /// Edits that are not to be tried again, and why they would be left.
    tried: HashMap<String, Unsafe>,
    made: Vec<Finding>,
}

fn identity(finding: &Finding) -> String {
    format!("{:?}", (finding.input(), &finding.object, &finding.edits))
}

/// A store holds one object of a name, so a file that repeats an earlier one's waits for a later pass.
fn passes(texts: &[Text]) -> Vec<usize> {
    let mut next_free = HashMap::new();
    let pass = |text: &Text| {
        let manifests = text.store.objects().filter(|object| !object.stored);
        let keys: Vec<_> = manifests.map(|it| (it.kind.key(), it.key())).collect();
        let free = keys.iter().filter_map(|key| next_free.get(key).copied());
        let pass = free.max().unwrap_or(0);
        next_free.extend(keys.into_iter().map(|key| (key, pass + 1)));
        pass
    };
    texts.iter().map(pass).collect()
}

/// Changes nothing outside memory.
pub fn run(
    source: &Source,
    texts: Vec<Text>,
    check: &dyn Fn(Store) -> Result<Report, Problems>,
) -> Result<Fixes, Problems> {
    let passes = passes(&texts);
    let last_pass = passes.iter().copied().max().unwrap_or(0);
    let mut fixer = Fixer {
        source,
        check,
        has_stream: texts.iter().any(|text| text.medium == Medium::Stdin),
        layers: vec![Store::default(); texts.last().map_or(0, |text| text.layer + 1)],
        files: BTreeMap::new(),
        tried: HashMap::new(),
        made: Vec::new(),
    };
    for (mut text, pass) in texts.into_iter().zip(passes) {
        // A snapshot also says what the hub was asked for.
        if let Some(layer) = (fixer.layers.get_mut(text.layer)).filter(|_| text.is_snapshot) {
            *layer = std::mem::take(&mut text.store);
        }
        let draft = None;
        (fixer.files).insert(text.name.clone(), File { text, pass, draft });
    }
    let (mut before, mut after) = fixer.pass(0)?;
    for pass in 1..=last_pass {
        let (first, last) = fixer.pass(pass)?;
        join(&mut before, first);
        join(&mut after, last);
    }
    Ok(fixer.finish(before, after))
}

fn join(report: &mut Report, later: Report) {
    let rollouts = later.rollouts.into_iter();
    (report.rollouts).extend(rollouts.filter(|it| it.findings.len() + it.waived.len() > 0));
    report.findings.extend(later.findings);
    report.waived.extend(later.waived);
}

impl Fixer<'_> {
    /// The reports before and after.
    fn pass(&mut self, pass: usize) -> Result<(Report, Report), Problems> {
        for File { text, .. } in self.files.values().filter(|file| file.pass == pass) {
            if let Some(layer) = self.layers.get_mut(text.layer) {
                (text.store.everything()).for_each(|object| drop(layer.insert(object.clone())));
                layer.unmodelled.extend_from_slice(&text.store.unmodelled);
            }
        }
        let before = self.report(pass)?;
        let mut report = before.clone();
        for _ in 0..MOST_ROUNDS {
            if !self.round(&report)? {
                break;
            }
            report = self.report(pass)?;
        }
        Ok((before, report))
    }

    /// With only the findings of this pass's files.
    fn report(&mut self, pass: usize) -> Result<Report, Problems> {
        let mut report = (self.check)(self.source.assemble(self.layers.clone())?)?;
        let is_due = |finding: &Finding| {
            let file = finding.input().and_then(|name| self.files.get(name));
            file.map_or(0, |file| file.pass) == pass
        };
        let of_rollouts =
            (report.rollouts.iter_mut()).flat_map(|it| [&mut it.findings, &mut it.waived]);
        for findings in of_rollouts.chain([&mut report.findings, &mut report.waived]) {
            findings.retain(is_due);
        }
        let namespace = self.source.default_namespace();
        for finding in findings_mut(&mut report).filter(|finding| !finding.edits.is_empty()) {
            let file = finding.input().and_then(|name| self.files.get_mut(name));
            let Some(File { text, draft, .. }) = file else {
                continue;
            };
            match draft.get_or_insert_with(|| Draft::open(text, self.has_stream, namespace)) {
                Ok(draft) => draft.respell(finding),
                Err(why) => drop(self.tried.insert(identity(finding), *why)),
            }
        }
        Ok(report)
    }

    /// Whether there was anything to try.
    fn round(&mut self, report: &Report) -> Result<bool, Problems> {
        let mut due: BTreeMap<&String, Vec<Finding>> = BTreeMap::new();
        let mut objects = HashSet::new();
        let mut findings = Vec::from_iter(report.all_findings().filter(|it| !it.edits.is_empty()));
        // Other findings take a misspelt field for a missing one, and would write a second.
        findings.sort_by_key(|it| {
            (
                it.code != Code::UNKNOWN_FIELD,
                it.code != Code::INVALID_VALUE,
            )
        });
        for finding in findings {
            if let Some(name) = &finding.file
                && self.files.contains_key(name)
                && !self.tried.contains_key(&identity(finding))
                && objects.insert((name, &finding.object))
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
            ..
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
        let store = self.source.read_again(name, &draft.text())?;
        if let Some(layer) = self.layers.get_mut(text.layer) {
            (text.store.objects()).for_each(|object| drop(layer.remove(object)));
            (store.objects()).for_each(|object| drop(layer.insert(object.clone())));
        }
        text.store = store;
        Ok(())
    }

    fn finish(self, before: Report, after: Report) -> Fixes {
        let unmade = after.all_findings().filter(|it| !it.edits.is_empty());
        let unmade = unmade.map(|finding| {
            let why = self.tried.get(&identity(finding)).copied();
            (finding.clone(), why.unwrap_or(Unsafe::Unsettled))
        });
        let edited = |File { text, draft, .. }| {
            let file = Edited {
                new: draft?.ok()?.text(),
                old: String::from_utf8(text.bytes).ok()?,
                name: text.name,
                medium: text.medium,
            };
            (file.new != file.old).then_some(file)
        };
        Fixes {
            unmade: unmade.collect(),
            files: self.files.into_values().filter_map(edited).collect(),
            made: self.made,
            before,
            after,
        }
    }
}
