//! Decodes one page of a list as it arrives. Whole, a page of 500 works can take 750 MB.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use http_body_util::BodyExt as _;
use kube::client::Body;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, Receiver};

use super::failure::Failure;
use crate::k8s::Object;
use crate::problem::Origin;
use crate::source::decode::{self, Decoded, Decoder};
use crate::source::piece::{Cut, Part, Sink, Stop};
use crate::source::{Recorder, json};

/// How far the network may run ahead of the decoder.
const CHUNKS_AHEAD: usize = 16;
/// A page of the largest objects that etcd holds stays under this.
const MOST_PAGE_BYTES: usize = 800 << 20;

pub struct Page {
    pub objects: Vec<Object>,
    pub metadata: ListMeta,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ListMeta {
    pub r#continue: Option<String>,
    pub resource_version: String,
}

/// A list without its items.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    #[serde(default)]
    api_version: String,
    #[serde(default)]
    kind: String,
    #[serde(default)]
    metadata: ListMeta,
    #[serde(deserialize_with = "Value::deserialize")]
    items: Value,
}

pub async fn read(mut body: Body, recorder: Arc<Recorder>) -> Result<Page, Failure> {
    let (sender, receiver) = mpsc::channel(CHUNKS_AHEAD);
    let decoding = tokio::task::spawn_blocking(move || decode(Chunks::new(receiver), &recorder));
    let mut size = 0;
    while let Some(frame) = body.frame().await {
        let Ok(chunk) = frame.map_err(|_| Failure::CutOff)?.into_data() else {
            continue;
        };
        size += chunk.len();
        if size > MOST_PAGE_BYTES {
            return Err(malformed("one page is too large to be valid"));
        }
        if sender.send(chunk).await.is_err() {
            break;
        }
    }
    drop(sender);
    decoding.await.map_err(|_| Failure::CutOff)?
}

fn decode(input: impl BufRead, recorder: &Recorder) -> Result<Page, Failure> {
    let mut pieces = Pieces {
        decoder: Decoder::new(recorder, true),
        items: Vec::new(),
        envelope: None,
    };
    match json::split(input, &mut pieces) {
        Ok(None) => pieces.into_page(),
        Err(Stop::CutShort(_) | Stop::Io(_)) => Err(Failure::CutOff),
        Err(Stop::NotText(_)) => Err(malformed("it is not text")),
        Err(Stop::TooLarge(_)) => Err(malformed("an item is too large to be valid")),
        Ok(Some(_)) | Err(Stop::Syntax(..) | Stop::Enough) => Err(not_a_list()),
    }
}

fn malformed(why: &str) -> Failure {
    Failure::Malformed(why.into())
}

fn not_a_list() -> Failure {
    malformed("it is not a list, or an item is not an object")
}

struct Pieces<'a> {
    decoder: Decoder<'a>,
    items: Vec<Option<Decoded>>,
    envelope: Option<Envelope>,
}

impl Sink for Pieces<'_> {
    fn begin_list(&mut self, _header: &Cut) -> Result<(), Stop> {
        Ok(())
    }

    fn piece(&mut self, part: Part, cut: Cut) -> Result<(), Stop> {
        if self.envelope.is_some() {
            return Err(Stop::Enough);
        }
        if part.is_item() {
            self.items.push(decode_item(&mut self.decoder, cut));
            return Ok(());
        }
        let envelope: Envelope = serde_json::from_str(&cut.text).map_err(|_| Stop::Enough)?;
        if !part.is_envelope() && !envelope.items.is_null() {
            return Err(Stop::Enough);
        }
        self.envelope = Some(envelope);
        Ok(())
    }
}

impl Pieces<'_> {
    fn into_page(self) -> Result<Page, Failure> {
        let envelope = self.envelope.ok_or(Failure::CutOff)?;
        let list = json!({"apiVersion": envelope.api_version, "kind": envelope.kind});
        let mut wholes = Vec::new();
        let finish = |item| match item {
            Some(Decoded::Consumer(summary, whole)) => {
                wholes.extend(whole.map(|it| *it));
                stored(Some(Decoded::Object(summary)))
            }
            // Built-in kinds leave the kind out of their items.
            Some(Decoded::Deferred(part, cut)) => {
                let mut value = decode::parse(part, &cut.text).unwrap_or_default();
                decode::inherit_kind(&mut value, &list);
                let mut decoded = Vec::new();
                self.decoder
                    .value(value, None, part, &cut, &Origin::Hub, &mut decoded);
                stored(decoded.pop())
            }
            other => stored(other),
        };
        let objects = self.items.into_iter().map(finish);
        let mut objects: Vec<Object> = objects.collect::<Result<_, _>>()?;
        objects.append(&mut wholes);
        Ok(Page {
            objects,
            metadata: envelope.metadata,
        })
    }
}

/// An object that names its own kind, as those of a watch do.
pub fn object(decoder: &mut Decoder<'_>, text: &str) -> Result<Object, Failure> {
    stored(decode_item(decoder, Cut::with_text(text.to_owned(), 1)))
}

fn decode_item(decoder: &mut Decoder<'_>, cut: Cut) -> Option<Decoded> {
    let mut decoded = Vec::new();
    decoder.piece(Part::JsonItem, cut, &Origin::Hub, &mut decoded);
    decoded.pop()
}

fn stored(decoded: Option<Decoded>) -> Result<Object, Failure> {
    match decoded {
        Some(Decoded::Object(object) | Decoded::Consumer(object, _)) => Ok(Object {
            stored: true,
            ..object
        }),
        Some(Decoded::Problem(problem) | Decoded::ProblemIfNeeded(_, problem)) => {
            Err(Failure::Malformed(problem.message))
        }
        _ => Err(malformed("an item is not an object of the listed kind")),
    }
}

/// The body, as the decoder's thread reads it.
struct Chunks<B> {
    receiver: Receiver<B>,
    current: io::Cursor<B>,
}

impl<B: Default> Chunks<B> {
    fn new(receiver: Receiver<B>) -> Self {
        Self {
            receiver,
            current: io::Cursor::default(),
        }
    }
}

impl<B: AsRef<[u8]>> Read for Chunks<B> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.current.read(out)
    }
}

impl<B: AsRef<[u8]>> BufRead for Chunks<B> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.current.fill_buf()?.is_empty()
            && let Some(chunk) = self.receiver.blocking_recv()
        {
            self.current = io::Cursor::new(chunk);
        }
        self.current.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.current.consume(amount);
    }
}
