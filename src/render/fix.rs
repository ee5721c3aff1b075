//! `mwrs fix`: what was fixed, what was not, and what the edits set off.

use std::collections::BTreeSet;

use super::page::{Block, Page, Tone, text};
use super::{View, parts};
use crate::edit::{self, Unsafe};
use crate::fix::{Destination, Fixes};
use crate::k8s::{FieldPath, secret};
use crate::report::{Finding, Operation, Patch};
use crate::words;

/// A change here is a new revision for every cluster.
const TEMPLATE: &str = "spec.manifestWorkTemplate";

pub fn page(fixes: &Fixes, destination: Destination, view: &View) -> Page {
    let mut page = Page::default();
    let mut left: Vec<&Finding> = fixes.after.all_findings().collect();
    page.essential(|page| {
        page.heading([Tone::Strong.on(verdict(fixes, destination, left.len()))]);
        consequences(page, &fixes.made, view);
    });

    let mut made: Vec<&Finding> = fixes.made.iter().collect();
    made.sort_by_key(|finding| (&finding.file, &finding.object));
    let is_preview = destination == Destination::Preview;
    section(
        &mut page,
        if is_preview {
            "Can be fixed:"
        } else {
            "Fixed:"
        },
        made.len(),
    );
    for finding in made {
        // Its line was that of a text in between, which nobody has.
        parts::title(&mut page, 1, finding, finding.file.clone());
        for patch in &finding.edits {
            page.line(2, [text(instruction(patch).0)]);
        }
    }

    section(
        &mut page,
        "Not safe to edit, so make these edits by hand:",
        fixes.unmade.len(),
    );
    for (finding, why) in &fixes.unmade {
        parts::title(&mut page, 1, finding, finding.place());
        page.line(2, [text(&finding.message)]);
        page.line(2, [text(reason(*why))]);
        for (sentence, block) in finding.edits.iter().map(instruction) {
            page.line(2, [text(sentence)]);
            // Unlike a line, this is never wrapped, which would break the YAML.
            let lines = Vec::from_iter(block.lines().map(|line| text(format!("    {line}"))));
            page.blocks
                .extend((!lines.is_empty()).then_some(Block::Diff(lines)));
        }
        if changes(finding, TEMPLATE) {
            page.line(2, [text("Applying this edit will start a rollout.")]);
        }
    }

    left.retain(|finding| finding.edits.is_empty() && finding.suggestion.is_empty());
    left.sort_by_key(|finding| (finding.severity, finding.input(), finding.line));
    section(&mut page, "Left for you to fix:", left.len());
    for finding in left {
        parts::title(&mut page, 1, finding, finding.place());
        page.line(2, [text(&finding.message)]);
        page.field(2, "Fix", &finding.fix);
    }
    parts::closing(&mut page, &fixes.after);
    page
}

fn verdict(fixes: &Fixes, destination: Destination, left: usize) -> String {
    let made = words::count(fixes.made.len(), "finding");
    let files = words::count(fixes.files.len(), "file");
    let done = match destination {
        _ if fixes.made.is_empty() && left == 0 => return "There is nothing to fix.".into(),
        _ if fixes.made.is_empty() => "No edit can be made.".into(),
        Destination::Preview => format!("With --write, this fixes {made} in {files}."),
        Destination::Files => format!("Fixed {made} in {files}."),
        Destination::Stream => format!("Fixed {made} in the stream."),
    };
    match left {
        0 => format!("{done} Nothing is left."),
        1 => format!("{done} 1 finding is left."),
        _ => format!("{done} {left} findings are left."),
    }
}

fn changes(finding: &Finding, field: &'static str) -> bool {
    let field = FieldPath::from(field);
    let touches = |path: &FieldPath| path.is_within(&field) || field.is_within(path);
    finding.edits.iter().any(|patch| {
        touches(&patch.path)
            || matches!(&patch.operation, Operation::Move { from } if touches(from))
    })
}

fn consequences(page: &mut Page, made: &[Finding], view: &View) {
    let objects = |field| -> BTreeSet<&String> {
        let findings = made.iter().filter(|finding| changes(finding, field));
        findings.filter_map(|it| it.object.as_ref()).collect()
    };
    let (templates, specs) = (objects(TEMPLATE), objects("spec"));
    let others = &specs - &templates;
    let names =
        |objects: &BTreeSet<&String>| words::list(&Vec::from_iter(objects), view.most_names());
    if !templates.is_empty() {
        let sentence = format!(
            "The edits change the template of {}, so applying them will start a rollout.",
            names(&templates)
        );
        page.say(Tone::Strong, sentence);
    }
    if !others.is_empty() {
        let sentence = format!(
            "The edits change the spec of {}, so applying them may change what is rolled out, where or how fast.",
            names(&others)
        );
        page.say(Tone::Plain, sentence);
    }
    if !specs.is_empty() {
        page.say(
            Tone::Plain,
            "Run `mwrs diff` to see what the fixed files will do.",
        );
    }
}

fn section(page: &mut Page, heading: &str, entries: usize) {
    if entries > 0 {
        page.gap();
        page.say(Tone::Strong, heading);
    }
}

/// A sentence, and the YAML of a value that is too long to stand in it.
fn instruction(patch: &Patch) -> (String, String) {
    let path = &patch.path;
    let (verb, value) = match &patch.operation {
        Operation::Remove => return (format!("Remove {path}."), String::new()),
        Operation::Move { from } => {
            let parent = |path: &'_ FieldPath| path.segments().split_last().map(|it| it.1.to_vec());
            let sentence = match parent(from) == parent(path) {
                true => format!("Rename {from} to {}.", path.last_field()),
                false => format!("Move {from} to {path}."),
            };
            return (sentence, String::new());
        }
        Operation::Add { value } => ("Add", value),
        Operation::Replace { value } => ("Replace", value),
    };
    let is_secret = secret::masked(value) != *value;
    let shown = if is_secret {
        secret::HIDDEN.into()
    } else {
        edit::shown(value)
    };
    let is_short = shown.len() <= 60 && !shown.contains([':', '\n']) && !shown.starts_with("- ");
    match is_short {
        true => (format!("Set {path} to {shown}."), String::new()),
        false => (format!("{verb} {path}."), shown),
    }
}

fn reason(why: Unsafe) -> &'static str {
    match why {
        Unsafe::Shared => {
            "The field is shared through an anchor, an alias or a merge key, so an edit could change other places too."
        }
        Unsafe::Elsewhere => {
            "This file does not have the field: it comes from an object that the file is applied on top of."
        }
        Unsafe::Layout => "The text here is laid out in a way that mwrs cannot edit safely.",
        Unsafe::EmptyItem => {
            "A list here has an empty item. Remove it, and mwrs can make the edit."
        }
        Unsafe::Stored => {
            "This is a copy of what a hub stores, so edit the manifest that it was applied from."
        }
        Unsafe::Rendered => "Helm rendered this file, so edit the chart that it comes from.",
        Unsafe::Output => {
            "This is rendered output, so edit the base, the patch or the template that it comes from."
        }
        Unsafe::NoFile => {
            "The input is not a regular file, so edit its source, or pipe it to `mwrs fix -f -`."
        }
        Unsafe::Encoding => "The file is not in UTF-8. Convert it, and mwrs can edit it.",
        Unsafe::BesideStream => {
            "With `-f -` only the stream is edited. Run `mwrs fix` on this file without it."
        }
        Unsafe::OwnLogic => {
            "The rule has logic of its own, which this edit would drop. Work that logic into the new rule."
        }
        Unsafe::Comment => "This edit would drop a comment.",
        Unsafe::Irreplaceable(obstacle) => obstacle.sentence(),
        Unsafe::Ignored => {
            "git ignores this file, so it may be generated, and git could not undo an edit."
        }
        Unsafe::MaybeIgnored => {
            "git refuses to say whether it ignores this file. Run `git status` in its folder to see why."
        }
        Unsafe::Encrypted => {
            "The file is encrypted with sops, and would not decrypt after an edit. Use `sops edit`."
        }
        Unsafe::Unsettled => "The finding was still there when mwrs stopped editing this object.",
    }
}
