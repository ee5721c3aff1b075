//! A file as a row of documents, each of which is edited and checked on its own.

use std::cell::OnceCell;

use granit_parser::ScalarStyle;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::lines::{BOM, after, between, line_end, next_line_start};
use super::splice::{Splicer, spliced};
use super::style::Style;
use super::tree::{Form, Tree};
use super::{Unsafe, patched};
use crate::k8s::{FieldPath, Segment};
use crate::report::Patch;
use crate::source::yaml;

pub struct Document {
    /// The `---` line and the byte order mark before it.
    pub lead: String,
    pub text: String,
    /// `None` if it does not parse.
    pub value: Option<Value>,
    is_json: bool,
    tree: OnceCell<Option<Tree>>,
}

/// Cuts where the reader does. The leads and texts, joined, are the file.
pub fn documents(file: &str) -> Vec<Document> {
    let mut documents = Vec::new();
    let past_mark = |at: usize| file.len() - after(file, at).trim_start_matches(BOM).len();
    let (mut lead, mut start) = (0, past_mark(0));
    let mut add = |lead, start, end| {
        let mut lead = between(file, lead, start);
        for text in json_values(between(file, start, end)) {
            documents.push(Document::new(std::mem::take(&mut lead), text.to_owned()));
        }
    };
    let mut line = Some(0);
    while let Some(at) = line {
        line = next_line_start(file, at);
        if after(file, past_mark(at)).starts_with("---") {
            add(lead, start.min(at), at);
            (lead, start) = (at, past_mark(line.unwrap_or(line_end(file, at))));
        }
    }
    add(lead, start, file.len());
    documents
}

/// JSON objects may follow each other with nothing between them. Other text stays whole.
fn json_values(text: &str) -> Vec<&str> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut starts = vec![0];
    while let Some(value) = values.next() {
        if value.is_err() || !text.trim_ascii_start().starts_with('{') {
            return vec![text];
        }
        starts.push(values.byte_offset());
    }
    starts.truncate(starts.len().max(2) - 1);
    starts.push(text.len());
    let pieces = starts.iter().zip(starts.iter().skip(1));
    pieces.map(|(from, to)| between(text, *from, *to)).collect()
}

impl Document {
    fn new(lead: &str, text: String) -> Self {
        let json = serde_json::from_str(&text).ok().filter(Value::is_object);
        Self {
            lead: lead.to_owned(),
            is_json: json.is_some(),
            // The reader ends the last line, which shows in a final block scalar.
            value: json.or_else(|| match text.ends_with(['\n', '\r']) {
                true => yaml::parse(&text).ok(),
                false => yaml::parse(&format!("{text}\n")).ok(),
            }),
            text,
            tree: OnceCell::new(),
        }
    }

    pub(super) fn tree(&self) -> Option<&Tree> {
        self.tree.get_or_init(|| Tree::parse(&self.text)).as_ref()
    }

    /// The text of a scalar that has no quotes.
    pub fn spelling(&self, path: &[Segment]) -> Option<&str> {
        let root = &self.tree()?.root;
        let node = (path.iter()).try_fold(root, |node, step| Some(&node.entry(step)?.value))?;
        (node.form == Form::Scalar(ScalarStyle::Plain))
            .then(|| between(&self.text, node.start, node.end))
    }

    /// Each job is the path of an object and its edits, which are made wholly or not at all.
    /// Jobs do not touch each other, and are done together so that a List is not parsed for each.
    pub fn edit(&mut self, jobs: &[(&FieldPath, &[Patch])]) -> Vec<Result<(), Unsafe>> {
        match self.edited(jobs) {
            Ok(edited) => {
                *self = edited;
                vec![Ok(()); jobs.len()]
            }
            Err(why) if jobs.len() <= 1 => vec![Err(why); jobs.len()],
            Err(_) => {
                let (some, others) = jobs.split_at(jobs.len() / 2);
                [self.edit(some), self.edit(others)].concat()
            }
        }
    }

    fn edited(&self, jobs: &[(&FieldPath, &[Patch])]) -> Result<Self, Unsafe> {
        let mut wanted = self.value.clone().ok_or(Unsafe::Layout)?;
        let mut steps: Vec<Vec<Patch>> = Vec::new();
        for (object, patches) in jobs {
            let mut own = Vec::new();
            for patch in patches.iter().map(|patch| patched::within(object, patch)) {
                if patched::passes_empty_item(&wanted, patch.path.segments()) {
                    return Err(Unsafe::EmptyItem);
                }
                own.extend(patched::narrowed(&wanted, &patch));
                patched::apply(&mut wanted, &patch).ok_or(Unsafe::Elsewhere)?;
            }
            steps.push(own);
        }
        let mut edited: Option<Self> = None;
        for number in 0..steps.iter().map(Vec::len).max().unwrap_or(0) {
            let patches = steps.iter().filter_map(|own| own.get(number));
            edited = Some(edited.as_ref().unwrap_or(self).step(patches)?);
        }
        let edited = edited.ok_or(Unsafe::Unsettled)?;
        let is_right = edited.value == Some(wanted) && edited.is_json == self.is_json;
        let comments = |it: &Self| it.tree().map_or(0, |tree| tree.count_comments(&it.text));
        match is_right {
            false => Err(Unsafe::Layout),
            true if comments(&edited) < comments(self) => Err(Unsafe::Comment),
            true => Ok(edited),
        }
    }

    fn step<'p>(&self, patches: impl Iterator<Item = &'p Patch>) -> Result<Self, Unsafe> {
        let (tree, value) = self.tree().zip(self.value.as_ref()).ok_or(Unsafe::Layout)?;
        let splicer = Splicer {
            text: &self.text,
            tree,
            value,
            style: Style::of(&self.text, &tree.root, self.is_json),
        };
        let splices: Result<Vec<_>, _> = patches.map(|patch| splicer.splices(patch)).collect();
        let text = spliced(&self.text, splices?.concat()).ok_or(Unsafe::Layout)?;
        // While it is still one document, the others in its file read as they did.
        match <[Self; 1]>::try_from(documents(&text)) {
            Ok([edited]) if edited.lead.is_empty() => Ok(Self {
                lead: self.lead.clone(),
                ..edited
            }),
            _ => Err(Unsafe::Layout),
        }
    }
}
