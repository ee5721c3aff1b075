//! Reads one file: this thread cuts it into pieces, and the other cores parse them.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::{mem, thread};

use serde_json::Value;

use super::decode::{self, Decoded, Decoder};
use super::piece::{Cut, Part, Sink, Stop};
use super::record::Recorder;
use super::snapshot::Marker;
use super::syntax::{SyntaxError, SyntaxErrorKind};
use super::yaml::{self, Anchors};
use super::{json, limits, unrendered};
use crate::k8s::{Kind, Object};
use crate::parallel;
use crate::problem::{Origin, Problem, ProblemKind};

const BATCH_BYTES: usize = 64 << 10;
/// With fewer batches in store, a worker idles whenever this thread is off its core.
const BATCHES_PER_WORKER: usize = 6;

/// Tests read each input both ways, so that a shortcut cannot change an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadMode {
    /// Equal specs are parsed once. Above this size a YAML List is cut into items, and a file
    /// that fails as JSON is not tried as YAML.
    Fast { whole_list_bytes: usize },
    /// Every document is parsed whole, as YAML.
    #[cfg(any(test, fuzzing))]
    Plain,
}

impl ReadMode {
    pub const DEFAULT: Self = Self::Fast {
        whole_list_bytes: limits::WHOLE_LIST_BYTES,
    };

    pub fn whole_list_bytes(self) -> usize {
        match self {
            Self::Fast { whole_list_bytes } => whole_list_bytes,
            #[cfg(any(test, fuzzing))]
            Self::Plain => usize::MAX,
        }
    }

    fn is_fast(self) -> bool {
        matches!(self, Self::Fast { .. })
    }
}

#[derive(Clone, Default)]
pub struct Contents {
    pub objects: Vec<Object>,
    pub unmodelled: Vec<Object>,
    /// Of the consumers among `objects`.
    pub wholes: Vec<Object>,
    pub empty_lists: usize,
    pub markers: Vec<(Marker, Origin)>,
    pub problems: Vec<Problem>,
    pub problems_if_needed: Vec<(&'static Kind, Problem)>,
}

/// As kubectl does, follows a byte order mark, and otherwise replaces what is not UTF-8.
pub fn transcode(input: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .strip_bom(true)
        .build(BufReader::with_capacity(1 << 16, input))
}

pub fn starts_as_json(start: &[u8]) -> bool {
    let mut signs = start.iter().filter(|byte| !byte.is_ascii_whitespace());
    signs.next() == Some(&b'{') && matches!(signs.next(), Some(b'"' | b'}'))
}

pub fn read(mut input: impl Read, file: &Origin, recorder: &Recorder, mode: ReadMode) -> Contents {
    read_any(&mut input, file, recorder, mode)
}

/// Not generic, so that the splitters are compiled once.
fn read_any(input: &mut dyn Read, file: &Origin, recorder: &Recorder, mode: ReadMode) -> Contents {
    let mut input = transcode(input);
    let mut start = Vec::new();
    let is_whole = match (&mut input)
        .take(limits::WHOLE_LIST_BYTES as u64)
        .read_to_end(&mut start)
    {
        Ok(length) => length < limits::WHOLE_LIST_BYTES,
        Err(error) => {
            return Contents {
                problems: stop_problem(error.into(), file).into_iter().collect(),
                ..Contents::default()
            };
        }
    };
    let reader = FileReader {
        file,
        recorder,
        mode,
        start: &start,
        workers: if is_whole { 0 } else { parallel::cores() },
    };
    let as_yaml = |input: &mut dyn BufRead| {
        reader.run(|sink| yaml::split(input, 1, mode.whole_list_bytes(), sink))
    };
    let mut input = BufReader::with_capacity(1 << 16, io::Cursor::new(&start).chain(input));
    if !(mode.is_fast() && starts_as_json(&start)) {
        return as_yaml(&mut input);
    }
    let contents = reader.run(|sink| match json::split(&mut input, sink)? {
        Some(line) => yaml::split(&mut input, line, mode.whole_list_bytes(), sink),
        None => Ok(()),
    });
    if is_whole && start.len() < mode.whole_list_bytes() && !contents.problems.is_empty() {
        // Like kubectl, try YAML before giving up: it may be flow style, or have comments.
        let second_try = as_yaml(&mut start.as_slice());
        if second_try.problems.is_empty() {
            return second_try;
        }
    }
    contents
}

struct FileReader<'a> {
    file: &'a Origin,
    recorder: &'a Recorder,
    mode: ReadMode,
    /// The first part of the file.
    start: &'a [u8],
    workers: usize,
}

/// Numbered, so that results can be put back in the file's order.
type Batch = (usize, Vec<(Part, Cut)>);

impl FileReader<'_> {
    fn run(&self, split: impl FnOnce(&mut dyn Sink) -> Result<(), Stop>) -> Contents {
        let (sender, receiver) = mpsc::sync_channel(self.workers * BATCHES_PER_WORKER);
        let queue = WorkQueue {
            batches: Mutex::new(receiver),
            results: Mutex::default(),
            large: Mutex::new(()),
            problems: AtomicUsize::new(0),
        };
        let (stop, lists) = thread::scope(|scope| {
            let spawn = |_: &usize| {
                let builder = parallel::worker();
                builder.spawn_scoped(scope, || self.work(&queue)).is_ok()
            };
            let has_workers = (0..self.workers).filter(spawn).count() > 0;
            let mut feeder = Feeder {
                reader: self,
                queue: &queue,
                sender: has_workers.then_some(sender),
                batch: (0, Vec::new()),
                bytes: 0,
                lists: Vec::new(),
            };
            let stop = split(&mut feeder).err();
            feeder.flush();
            (stop, feeder.lists)
        });
        if self.workers > 0 {
            // What the workers have freed would otherwise count as used for another second.
            mimalloc::collect(true);
        }
        let mut results = queue
            .results
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        results.sort_by_key(|(number, _)| *number);
        let mut contents = self.gather(results.into_iter().flat_map(|(_, decoded)| decoded), lists);
        contents
            .problems
            .extend(stop.and_then(|stop| self.stopped(stop)));
        // Once a file is known to be a template, its other faults are likely to follow from that.
        let is_unrendered = |problem: &&Problem| problem.kind == ProblemKind::Unrendered;
        if let Some(first) = contents.problems.iter().find(is_unrendered) {
            contents.problems = vec![first.clone()];
        }
        contents.problems.truncate(limits::PROBLEMS);
        contents
    }

    /// A template's comment can hold what looks like a broken `---`.
    fn stopped(&self, stop: Stop) -> Option<Problem> {
        if let Stop::Syntax(line, _) = stop
            && let Some(first) = unrendered::in_text(&String::from_utf8_lossy(self.start))
            && first <= line
        {
            return Some(unrendered::problem(self.file.at_line(first)));
        }
        stop_problem(stop, self.file)
    }

    fn decoder(&self) -> Decoder<'_> {
        Decoder::new(self.recorder, self.mode.is_fast())
    }

    fn work(&self, queue: &WorkQueue) {
        let mut decoder = self.decoder();
        while let Some(batch) = queue.next_batch() {
            self.decode(&mut decoder, batch, queue);
        }
    }

    fn decode(&self, decoder: &mut Decoder<'_>, (number, pieces): Batch, queue: &WorkQueue) {
        let mut decoded = Vec::new();
        for (part, cut) in pieces {
            if queue.has_enough_problems() {
                break;
            }
            let _alone =
                (cut.text.len() > limits::PARALLEL_OBJECT_BYTES).then(|| queue.large.lock());
            decoder.piece(part, cut, self.file, &mut decoded);
            if matches!(decoded.last(), Some(Decoded::Problem(_))) {
                queue.problems.fetch_add(1, Ordering::Relaxed);
            }
        }
        queue
            .results
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((number, decoded));
    }

    fn gather(&self, results: impl Iterator<Item = Decoded>, lists: Vec<CutList>) -> Contents {
        let mut contents = Contents::default();
        let mut lists = lists.into_iter();
        let mut deferred = Vec::new();
        for decoded in results {
            match decoded {
                Decoded::Deferred(part, cut) => deferred.push((part, cut)),
                Decoded::Envelope(envelope, origin) => {
                    let mut list = lists.next().unwrap_or_default();
                    let mut holds_objects = list.items > deferred.len();
                    for (part, cut) in deferred.drain(..) {
                        if contents.problems.len() >= limits::PROBLEMS {
                            break;
                        }
                        let item = list.parse_item(part, &cut);
                        holds_objects |= item.as_ref().is_ok_and(decode::is_object);
                        let decoded = self.finish_item(item, part, &cut, &envelope);
                        decoded.into_iter().for_each(|one| contents.add(one));
                    }
                    contents.empty_lists +=
                        usize::from(list.items == 0 && decode::is_object(&envelope));
                    let problem = decode::envelope_problem(&envelope, holds_objects, &origin);
                    contents.problems.extend(problem);
                }
                other => contents.add(other),
            }
        }
        contents
    }

    fn finish_item(
        &self,
        item: Result<Value, SyntaxError>,
        part: Part,
        cut: &Cut,
        envelope: &Value,
    ) -> Vec<Decoded> {
        let mut decoded = Vec::new();
        match item {
            Ok(mut item) => {
                decode::inherit_kind(&mut item, envelope);
                self.decoder()
                    .value(item, None, part, cut, self.file, &mut decoded);
            }
            Err(error) => decoded.push(Decoded::Problem(error.problem(part, cut, self.file))),
        }
        decoded
    }
}

/// What is remembered of a List that was cut into items.
#[derive(Default)]
struct CutList {
    items: usize,
    anchors: Anchors,
}

impl CutList {
    fn parse_item(&mut self, part: Part, cut: &Cut) -> Result<Value, SyntaxError> {
        match decode::parse(part, &cut.text) {
            Err(error) if error.kind == SyntaxErrorKind::UnknownAnchor => self.anchors.resolve(cut),
            parsed => parsed,
        }
    }
}

impl Contents {
    /// How many Kubernetes objects are not among `objects`.
    pub fn skipped(&self) -> usize {
        self.unmodelled.len() + self.empty_lists
    }

    fn add(&mut self, decoded: Decoded) {
        match decoded {
            Decoded::Object(object) => self.objects.push(object),
            Decoded::Consumer(summary, whole) => {
                self.objects.push(summary);
                self.wholes.extend(whole.map(|it| *it));
            }
            Decoded::Snapshot(marker, origin) => self.markers.push((marker, origin)),
            Decoded::Problem(problem) => self.problems.push(problem),
            Decoded::ProblemIfNeeded(kind, problem) => {
                self.problems_if_needed.push((kind, problem))
            }
            Decoded::Unmodelled(other) => self.unmodelled.push(other),
            Decoded::EmptyList => self.empty_lists += 1,
            Decoded::Deferred(..) | Decoded::Envelope(..) => {}
        }
    }
}

struct WorkQueue {
    batches: Mutex<Receiver<Batch>>,
    results: Mutex<Vec<(usize, Vec<Decoded>)>>,
    /// Held while a large object is parsed, which bounds memory on any number of cores.
    large: Mutex<()>,
    problems: AtomicUsize,
}

impl WorkQueue {
    /// `None` once the file has ended.
    fn next_batch(&self) -> Option<Batch> {
        self.batches.lock().ok()?.recv().ok()
    }

    fn has_enough_problems(&self) -> bool {
        self.problems.load(Ordering::Relaxed) >= limits::PROBLEMS
    }
}

struct Feeder<'a> {
    reader: &'a FileReader<'a>,
    queue: &'a WorkQueue,
    /// `None` where this thread parses too.
    sender: Option<SyncSender<Batch>>,
    batch: Batch,
    bytes: usize,
    lists: Vec<CutList>,
}

impl Feeder<'_> {
    fn flush(&mut self) {
        let next = (self.batch.0 + 1, Vec::new());
        let batch = mem::replace(&mut self.batch, next);
        self.bytes = 0;
        let unsent = match &self.sender {
            Some(sender) => sender.send(batch).err().map(|error| error.0),
            None => Some(batch),
        };
        if let Some(batch) = unsent {
            self.reader
                .decode(&mut self.reader.decoder(), batch, self.queue);
        }
    }
}

impl Sink for Feeder<'_> {
    fn begin_list(&mut self, header: &Cut) -> Result<(), Stop> {
        self.lists.push(CutList {
            items: 0,
            anchors: Anchors::new(&header.text),
        });
        Ok(())
    }

    fn piece(&mut self, part: Part, cut: Cut) -> Result<(), Stop> {
        if part.is_item()
            && let Some(list) = self.lists.last_mut()
        {
            list.items += 1;
            if part == Part::YamlItem {
                list.anchors.note(&cut);
            }
        }
        self.bytes += cut.text.len();
        self.batch.1.push((part, cut));
        if self.bytes >= BATCH_BYTES {
            self.flush();
        }
        if self.queue.has_enough_problems() {
            Err(Stop::Enough)
        } else {
            Ok(())
        }
    }
}

pub fn stop_problem(stop: Stop, file: &Origin) -> Option<Problem> {
    let kind = match stop {
        Stop::TooLarge(_) => ProblemKind::OverLimit,
        _ => ProblemKind::Other,
    };
    let (line, message, hint) = match stop {
        Stop::Enough => return None,
        Stop::Io(error) => (
            1,
            format!("cannot read it: {error}"),
            "Check the path and its permissions.",
        ),
        Stop::NotText(line) => (
            line,
            "this is not text".into(),
            "Pass YAML or JSON, in UTF-8 or in UTF-16 with a byte order mark. Unpack it if it is compressed.",
        ),
        Stop::TooLarge(line) => (
            line,
            format!(
                "the object that starts here is over {} MiB",
                limits::OBJECT_BYTES >> 20
            ),
            "No API server can store such an object. Dump a large List with `-o yaml` or `-o json`, which are read item by item.",
        ),
        Stop::CutShort(line) => (
            line,
            "the JSON ends in the middle of an object, so it was truncated".into(),
            "Take the dump again: a plan for part of a fleet would be wrong.",
        ),
        Stop::Syntax(line, what) => (
            line,
            what.into(),
            "Correct it; kubectl would reject the file too.",
        ),
    };
    Some(
        Problem::new(message, hint)
            .of_kind(kind)
            .at(file.at_line(line)),
    )
}
