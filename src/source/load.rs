//! Loads one run's input: files, snapshots and the live hub.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;

use indicatif::ProgressBar;
use jiff::{SignedDuration, Timestamp};

use super::feed::{self, Feed};
use super::files::{self, Layer};
use super::folder::{self, Folders};
use super::git::Checkout;
use super::hub::{Hub, Request};
use super::recall::Recall;
use super::renderer::Renderer;
use super::snapshot::Header;
use super::unread::Unread;
use super::{Recorder, layers, redact};
use crate::controller::{Context, Controller, Purpose, Scope, has_rollouts};
use crate::k8s::redact::Known;
use crate::k8s::{Kind, Role, Store};
use crate::problem::{Origin, Problem, Problems};
use crate::report::Model;
use crate::words;

/// What the flags ask for.
pub struct Options {
    pub controllers: Vec<&'static dyn Controller>,
    /// The kinds of every controller, wanted or not.
    pub kinds: Vec<&'static Kind>,
    pub purpose: Purpose,
    pub namespaces: Namespaces,
    /// By controller.
    pub releases: BTreeMap<String, Model>,
    pub now: Option<Timestamp>,
    pub max_age: Option<SignedDuration>,
    pub show_secrets: bool,
    /// Whether to go on past faults in files, and keep them in `Source::problems`.
    pub collects_problems: bool,
    pub folders: Folders,
    pub observer: &'static dyn Observer,
}

pub enum Namespaces {
    One(String),
    All,
    /// All of the files; on a hub, those that the files touch, or else the context's.
    Implied,
}

/// Is told what happens while loading.
pub trait Observer {
    fn note(&self, text: &str);
    fn warn(&self, text: &str);
    /// Counts the objects that arrive from a hub.
    fn hub_progress(&self) -> ProgressBar;
}

pub struct Source {
    pub options: Options,
    pub scope: Scope,
    pub hub: Option<Hub>,
    /// The header of the first snapshot that was read.
    pub snapshot: Option<Header>,
    /// The credentials of all that was loaded.
    pub known: RefCell<Known>,
    pub problems: Vec<Problem>,
    pub unread: Unread,
    /// Objects that could not be read, of kinds that turn up in any repository.
    problems_if_needed: Vec<(&'static Kind, Problem)>,
    pub(super) recorder: Recorder,
    recall: Recall,
    started: Timestamp,
    has_read_stdin: bool,
}

impl Source {
    pub fn new(options: Options, mut scope: Scope, hub: Option<Hub>) -> Self {
        let named = match &options.namespaces {
            Namespaces::One(name) => Some(name.as_str()),
            Namespaces::All | Namespaces::Implied => None,
        };
        let default_namespace = named
            .or(hub.as_ref().map(Hub::default_namespace))
            .unwrap_or("default");
        scope.namespaces = named.map(|name| BTreeSet::from([name.to_owned()]));
        Self {
            recorder: Recorder::new(
                options.kinds.clone(),
                default_namespace,
                options.purpose == Purpose::Change,
            ),
            recall: Recall::default(),
            options,
            scope,
            hub,
            snapshot: None,
            known: RefCell::default(),
            problems: Vec::new(),
            unread: Unread::default(),
            problems_if_needed: Vec::new(),
            started: Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default(),
            has_read_stdin: false,
        }
    }

    /// The hub or the first feed, with the other feeds laid over it.
    pub fn load(&mut self, feeds: &[Feed], may_be_empty: bool) -> Result<Store, Problems> {
        let mut stores = self.read(feeds, may_be_empty)?;
        self.tell_skipped();
        if self.hub.is_some() {
            let base = self.read_hub(&layers::union(&stores))?;
            stores.insert(0, base);
        }
        let store = self.assemble(stores);
        // What loading has freed would otherwise count as used for another second.
        mimalloc::collect(true);
        store
    }

    /// One store for each feed.
    pub fn read(&mut self, feeds: &[Feed], may_be_empty: bool) -> Result<Vec<Store>, Problems> {
        let layers = self.read_layers(feeds, may_be_empty)?.into_iter();
        Ok(layers.map(|layer| layer.store).collect())
    }

    pub(super) fn read_layers(
        &mut self,
        feeds: &[Feed],
        may_be_empty: bool,
    ) -> Result<Vec<Layer>, Problems> {
        let layers = feeds
            .iter()
            .map(|feed| self.read_one(feed, may_be_empty))
            .collect::<Result<_, _>>()?;
        if !self.options.collects_problems && !self.problems.is_empty() {
            self.tell_skipped();
            return Err(Problems(std::mem::take(&mut self.problems)));
        }
        Ok(layers)
    }

    /// Call this once all input is read, so that the warning takes one line.
    pub fn tell_skipped(&mut self) {
        if let Some(summary) = self.unread.take_summary() {
            self.options.observer.warn(&summary);
        }
    }

    fn read_one(&mut self, feed: &Feed, may_be_empty: bool) -> Result<Layer, Problem> {
        if feed.is_stdin() && std::mem::replace(&mut self.has_read_stdin, true) {
            return Err(Problem::new(
                "stdin is named twice",
                "Save one of the two inputs to a file.",
            ));
        }
        let mut layer = match feed {
            _ if feed.is_stdin() => files::read_stream(
                io::stdin().lock(),
                &files::origin("<stdin>"),
                &self.recorder,
            ),
            Feed::Files(path) => self
                .reader()
                .read(path, &|file| files::origin(&file.to_string_lossy())),
            _ => self.render(feed, None, &feed::derived(&feed.name())),
        };
        self.accept(&mut layer, feed, may_be_empty)?;
        Ok(layer)
    }

    pub(super) fn reader(&self) -> folder::Reader<'_> {
        folder::Reader {
            folders: self.options.folders,
            recorder: &self.recorder,
            recall: &self.recall,
            controllers: &self.options.controllers,
        }
    }

    pub(super) fn output(
        &self,
        feed: &Feed,
        checkout: Option<&Checkout>,
    ) -> Result<Vec<u8>, Problem> {
        let show_secrets = self.options.show_secrets;
        Renderer {
            feed,
            checkout,
            show_secrets,
        }
        .render()
    }

    pub(super) fn render(
        &self,
        feed: &Feed,
        checkout: Option<&Checkout>,
        origin: &Origin,
    ) -> Layer {
        match self.output(feed, checkout) {
            Ok(output) => files::read_stream(output.as_slice(), origin, &self.recorder),
            Err(problem) => Layer {
                problems: vec![problem],
                ..Layer::default()
            },
        }
    }

    /// Passes on what was met in reading `feed`.
    pub(super) fn accept(
        &mut self,
        layer: &mut Layer,
        feed: &Feed,
        may_be_empty: bool,
    ) -> Result<(), Problem> {
        if !layer.has_objects && layer.problems.is_empty() && !may_be_empty {
            let hint = "Check the path, or the command that wrote it. --allow-empty accepts this.";
            layer.problems.push(Problem::new(
                format!("{} contains no Kubernetes object", feed.name()),
                hint,
            ));
        }
        self.unread.append(&mut layer.unread);
        self.problems.append(&mut layer.problems);
        self.problems_if_needed
            .append(&mut layer.problems_if_needed);
        match layer.snapshot.take() {
            Some(header) => self.adopt(header, &mut layer.store)?,
            None => self.scope.demand.add_files(&layer.store),
        }
        Ok(())
    }

    fn adopt(&mut self, header: Header, store: &mut Store) -> Result<(), Problem> {
        let age = self.started.duration_since(header.captured_at);
        let taken = format!(
            "the snapshot is {} old (taken at {:.0})",
            words::span(age),
            header.captured_at
        );
        if self.options.max_age.is_some_and(|most| age > most) {
            return Err(Problem::new(
                format!("{taken}, which is over --max-age"),
                "Take a new one with `mwrs snapshot`.",
            ));
        }
        self.options.observer.note(&taken);
        header.restore(store, &self.recorder.kinds);
        if let Some(first) = &self.snapshot {
            return redact::require_same_salt(first, &header, store);
        }
        for (controller, model) in &header.releases {
            self.options
                .releases
                .entry(controller.clone())
                .or_insert_with(|| model.clone());
        }
        self.snapshot = Some(header);
        Ok(())
    }

    /// Settles which namespaces of the hub are read, where no flag says.
    pub fn scope_hub(&mut self, incoming: &Store) {
        let (Some(hub), Namespaces::Implied) = (&self.hub, &self.options.namespaces) else {
            return;
        };
        let touches_all = incoming
            .everything()
            .any(|object| !object.kind.namespaced && object.kind.role != Role::Rollout);
        let namespaced = incoming
            .everything()
            .filter(|object| object.kind.namespaced);
        let mut namespaces: BTreeSet<String> =
            namespaced.map(|object| object.namespace.clone()).collect();
        if namespaces.is_empty() {
            namespaces.insert(hub.default_namespace().to_owned());
        }
        self.scope.namespaces = (!touches_all).then_some(namespaces);
    }

    pub fn request<'r>(&'r self, incoming: &'r Store, progress: &'r ProgressBar) -> Request<'r> {
        let has_files = incoming.everything().next().is_some();
        Request {
            controllers: &self.options.controllers,
            scope: &self.scope,
            purpose: if has_files {
                Purpose::Change
            } else {
                self.options.purpose
            },
            incoming,
            progress,
        }
    }

    pub(super) fn read_hub(&mut self, incoming: &Store) -> Result<Store, Problems> {
        self.scope_hub(incoming);
        let Some(hub) = &self.hub else {
            return Ok(Store::default());
        };
        let observer = self.options.observer;
        let reading = hub.read(self.request(incoming, &observer.hub_progress()))?;
        reading
            .warnings
            .iter()
            .for_each(|warning| observer.warn(warning));
        Ok(reading.store)
    }

    pub fn protect<'s>(
        &self,
        stores: impl IntoIterator<Item = &'s mut Store>,
    ) -> Result<(), Problem> {
        let (mut stores, snapshot) = (Vec::from_iter(stores), self.snapshot.as_ref());
        let known = redact::protect(&mut stores, snapshot, self.options.show_secrets)?;
        self.known.borrow_mut().extend(known);
        Ok(())
    }

    pub(super) fn stack(&self, stores: Vec<Store>) -> Result<Store, Problems> {
        if self.options.max_age.is_some() && self.hub.is_none() && self.snapshot.is_none() {
            return Err(Problem::new(
                "--max-age cannot be used, because these files do not say when they were taken",
                "Read a file from `mwrs snapshot`, or leave the flag out.",
            )
            .into());
        }
        let store = layers::stack(stores, &self.scope)?;
        self.refuse_malformed(&store)?;
        Ok(store)
    }

    /// A broken Service, say, stops only a controller that reads Services and has a rollout.
    pub(super) fn refuse_malformed(&self, store: &Store) -> Result<(), Problems> {
        let cx = self.context(store);
        let active = self
            .options
            .controllers
            .iter()
            .filter(|controller| has_rollouts(**controller, &cx));
        let needed: Vec<&Kind> = active
            .flat_map(|controller| controller.about().kinds)
            .copied()
            .collect();
        let fatal = self
            .problems_if_needed
            .iter()
            .filter(|(kind, _)| needed.contains(kind));
        Problems::check(fatal.map(|(_, problem)| problem.clone()).collect())
    }

    /// `--now`, else when a snapshot that stands for the hub was taken, else when this run began.
    pub fn now(&self) -> Timestamp {
        let snapshot = self.snapshot.as_ref().filter(|_| self.hub.is_none());
        self.options
            .now
            .or(snapshot.map(|header| header.captured_at))
            .unwrap_or(self.started)
    }

    pub fn context<'c>(&'c self, store: &'c Store) -> Context<'c> {
        Context {
            store,
            now: self.now(),
            scope: &self.scope,
            releases: &self.options.releases,
        }
    }
}
