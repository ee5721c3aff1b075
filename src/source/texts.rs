//! Files that are kept in memory, so that they can be edited and read again.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Source;
use super::feed::{self, Feed};
use super::files::{self, Layer};
use super::limits::WHOLE_TEXT_BYTES as MOST_BYTES;
use crate::k8s::Store;
use crate::problem::{Problem, ProblemKind, Problems};

const STDIN: &str = "<stdin>";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Medium {
    /// With its real path, past any links.
    File(PathBuf),
    Stdin,
    /// Or a device, or a file descriptor.
    Pipe,
    /// The output of `-k` or `--render`.
    Rendered,
}

pub struct Text {
    /// As findings name it.
    pub name: String,
    pub medium: Medium,
    pub bytes: Vec<u8>,
    /// Which feed it comes from.
    pub layer: usize,
    pub store: Store,
    pub is_snapshot: bool,
    /// Whether it was found in a folder, and not named.
    pub is_found: bool,
}

fn medium(path: &Path) -> Medium {
    let descriptors = ["/dev/fd", "/dev/stdin", "/proc"];
    let is_descriptor = descriptors.iter().any(|place| path.starts_with(place));
    match fs::canonicalize(path) {
        _ if path == Path::new("-") => Medium::Stdin,
        Ok(real) if real.is_file() && !is_descriptor => Medium::File(real),
        _ => Medium::Pipe,
    }
}

fn bytes(path: &Path, medium: &Medium) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    let mut fill = |input: &mut dyn Read| input.take(MOST_BYTES + 1).read_to_end(&mut bytes);
    let read = match medium {
        Medium::Stdin => fill(&mut io::stdin().lock()),
        _ => File::open(path).and_then(|mut file| fill(&mut file)),
    };
    if read.map_err(|error| files::unreadable(path, &error))? as u64 > MOST_BYTES {
        let message = format!("{} is over {} MiB", path.display(), MOST_BYTES >> 20);
        let hint = "Pass only the manifests, and name the OCM version with --ocm-version.";
        return Err(Problem::new(message, hint).of_kind(ProblemKind::OverLimit));
    }
    Ok(bytes)
}

impl Source {
    /// Each file once, however often it is named. Any fault in any of them is an error.
    pub fn read_texts(
        &mut self,
        feeds: &[Feed],
        may_be_empty: bool,
    ) -> Result<Vec<Text>, Problems> {
        let (mut texts, mut seen) = (Vec::new(), HashSet::new());
        for (number, feed) in feeds.iter().enumerate() {
            let Feed::Files(path) = feed else {
                texts.push(self.rendered_text(feed, number, may_be_empty)?);
                continue;
            };
            let is_folder = !feed.is_stdin() && path.is_dir();
            let mut whole = Layer::default();
            let found = match feed.is_stdin() {
                true => vec![path.clone()],
                false => self.reader().list(path, &mut whole),
            };
            for file in found {
                let medium = medium(&file);
                let (real, name) = match &medium {
                    Medium::File(real) => (real.clone(), file.to_string_lossy()),
                    Medium::Stdin => (file.clone(), STDIN.into()),
                    Medium::Pipe | Medium::Rendered => (file.clone(), file.to_string_lossy()),
                };
                if !seen.insert(real) {
                    whole.has_objects = true;
                    continue;
                }
                let bytes = bytes(&file, &medium).unwrap_or_else(|problem| {
                    whole.problems.push(problem);
                    Vec::new()
                });
                let origin = files::origin(&name);
                let contents = files::read_opened(bytes.as_slice(), &file, origin, &self.recorder);
                let mut layer = Layer::default();
                match is_folder {
                    true => self.reader().add_found(&mut layer, contents, &file),
                    false => layer.add(contents),
                }
                whole.has_objects |= layer.has_objects || !layer.problems.is_empty();
                let is_snapshot = layer.snapshot.is_some();
                self.accept(&mut layer, feed, true)?;
                texts.push(Text {
                    name: name.into_owned(),
                    medium,
                    bytes,
                    layer: number,
                    is_snapshot,
                    is_found: is_folder,
                    store: layer.store,
                });
            }
            self.accept(&mut whole, feed, may_be_empty)?;
        }
        self.tell_skipped();
        Problems::check(std::mem::take(&mut self.problems))?;
        Ok(texts)
    }

    fn rendered_text(
        &mut self,
        feed: &Feed,
        number: usize,
        may_be_empty: bool,
    ) -> Result<Text, Problem> {
        let (name, bytes) = (feed.name(), self.output(feed, None)?);
        let mut layer = files::read_stream(bytes.as_slice(), &feed::derived(&name), &self.recorder);
        let is_snapshot = layer.snapshot.is_some();
        self.accept(&mut layer, feed, may_be_empty)?;
        Ok(Text {
            name,
            medium: Medium::Rendered,
            bytes,
            layer: number,
            is_snapshot,
            is_found: false,
            store: layer.store,
        })
    }

    /// The objects of a file after an edit.
    pub fn read_again(&self, name: &str, text: &str) -> Result<Store, Problems> {
        let mut layer = Layer::default();
        let (path, origin) = (Path::new(name), files::origin(name));
        layer.add(files::read_opened(
            text.as_bytes(),
            path,
            origin,
            &self.recorder,
        ));
        Problems::check(layer.problems).map(|()| layer.store)
    }

    /// Each store over the ones before it, as `load` lays them.
    pub fn assemble(&self, mut stores: Vec<Store>) -> Result<Store, Problems> {
        self.protect(&mut stores)?;
        self.stack(stores)
    }

    /// For objects that name none.
    pub fn default_namespace(&self) -> &str {
        &self.recorder.namespace
    }
}
