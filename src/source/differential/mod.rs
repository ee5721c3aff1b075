//! Reads the same bytes by the fast paths and by the plain one, for property tests and fuzzing.
//!
//! Both must accept the input and read the same, or both must refuse it. `Exception` lists the
//! only cases in which one may refuse alone.

mod exception;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::Value;

use self::exception::Exception;
use super::stream::{self, ReadMode};
use super::{Recorder, yaml};
use crate::catalog;
use crate::k8s::Object;
use crate::problem::{Origin, Problem};

/// Reads any input as a large file is read.
const ALWAYS_CUT: ReadMode = ReadMode::Fast {
    whole_list_bytes: 0,
};

/// What a reader made of an input that it accepted.
#[derive(Debug, PartialEq)]
struct Reading {
    objects: Vec<Record>,
    skipped: usize,
    snapshot_markers: usize,
    /// The kind of each commonplace object that has a fault.
    faulty: Vec<&'static str>,
}

/// Equal in all but lines, which the readers find in different ways.
#[derive(Debug)]
struct Record(Object);

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        let facts = |Self(object): &Self| {
            let authored = object.authored.as_ref();
            let applied = authored.map(|known| (known.applied.clone(), known.cleared.clone()));
            (object.key(), object.labels.clone(), object.stored, applied)
        };
        self.0.same_content(&other.0) && facts(self) == facts(other)
    }
}

type Outcome = Result<Reading, Vec<Problem>>;

enum Verdict {
    BothAccept(Vec<Object>),
    BothRefuse,
    Excused(#[cfg_attr(not(test), expect(dead_code))] Exception),
}

/// Returns the objects, if both ways accept the input.
pub fn assert_agreement(bytes: &[u8]) -> Option<Vec<Object>> {
    compare(bytes, ReadMode::DEFAULT);
    match compare(bytes, ALWAYS_CUT) {
        Verdict::BothAccept(objects) => Some(objects),
        Verdict::BothRefuse | Verdict::Excused(_) => None,
    }
}

/// Panics if the readers differ with no excuse.
#[expect(clippy::panic, reason = "it is how a test or the fuzzer fails")]
fn compare(bytes: &[u8], mode: ReadMode) -> Verdict {
    let text = decode(bytes);
    let exception = match (read(bytes, mode), read_plainly(bytes, &text)) {
        (Ok(fast), Ok(plain)) => {
            assert_eq!(fast, plain, "the readers differ on:\n{text}");
            let objects = fast.objects.into_iter().map(|Record(object)| object);
            return Verdict::BothAccept(objects.collect());
        }
        (Err(_), Err(_)) => return Verdict::BothRefuse,
        (Err(problems), Ok(_)) => Exception::for_fast_refusal(&text, mode, &problems)
            .ok_or_else(|| format!("only the fast reader refuses: {problems:?}")),
        (Ok(_), Err(problems)) => Exception::for_plain_refusal(&text, &problems)
            .ok_or_else(|| format!("only the plain reader refuses: {problems:?}")),
    };
    Verdict::Excused(exception.unwrap_or_else(|why| panic!("{why}\n{text}")))
}

fn decode(bytes: &[u8]) -> String {
    std::io::read_to_string(stream::transcode(bytes)).unwrap_or_default()
}

fn read(bytes: &[u8], mode: ReadMode) -> Outcome {
    let file = Origin::File {
        path: Arc::from("input"),
        line: 1,
    };
    let recorder = Recorder::new(catalog::kinds(), "default", false);
    let mut contents = stream::read(bytes, &file, &recorder, mode);
    if !contents.problems.is_empty() {
        return Err(contents.problems);
    }
    // Items that need the rest of their List are read last.
    let order = |object: &Object| (object.json().into_owned(), object.stored);
    contents.objects.sort_by_cached_key(order);
    let faults = contents.problems_if_needed.iter();
    let mut faulty: Vec<_> = faults.map(|(kind, _)| kind.name).collect();
    faulty.sort_unstable();
    Ok(Reading {
        skipped: contents.skipped(),
        objects: contents.objects.into_iter().map(Record).collect(),
        snapshot_markers: contents.markers.len(),
        faulty,
    })
}

/// The plain reader knows only YAML, and not all JSON is YAML. So JSON is translated for it.
fn read_plainly(bytes: &[u8], text: &str) -> Outcome {
    match json_as_yaml(text) {
        Some(translated) => {
            read(translated.as_bytes(), ReadMode::Plain).or_else(|_| read(bytes, ReadMode::Plain))
        }
        None => read(bytes, ReadMode::Plain),
    }
}

/// `None` unless the text is JSON objects, after which YAML may follow a `---`.
fn json_as_yaml(mut text: &str) -> Option<String> {
    if !stream::starts_as_json(text.as_bytes()) {
        return None;
    }
    let (mut translated, mut dashes) = (String::new(), 0);
    loop {
        text = text.trim_ascii_start();
        if text.starts_with('{') {
            let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
            translated += &yaml::to_string(&values.next()?.ok()?);
            translated += "---\n";
            (text, dashes) = (&text[values.byte_offset()..], 0);
        } else if text.is_empty() || dashes == 3 {
            return Some(translated + text);
        } else {
            dashes += usize::from(text.starts_with('-'));
            text = text.strip_prefix(['-', '\u{feff}'])?;
        }
    }
}
