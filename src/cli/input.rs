//! Turns the input flags into loaded objects: files, snapshots and the live hub, in layers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use jiff::Timestamp;

use super::args::{InputArgs, OutputArgs};
use super::ui::{self, Printer};
use crate::controllers::{
    self, Context, Controller, Purpose, Scope, has_rollouts, ocm, rollout_kinds,
};
use crate::k8s::{Kind, Role, Store, apply, secret};
use crate::problem::{Problem, Problems};
use crate::report::{Model, Outcome, Report};
use crate::source::hub::{Address, Hub, Request};
use crate::source::snapshot::Header;
use crate::source::{Recorder, files};
use crate::words;

/// One run's input, as it is being loaded and afterwards.
pub struct Input<'a> {
    args: &'a InputArgs,
    pub purpose: Purpose,
    pub scope: Scope,
    pub controllers: Vec<&'static dyn Controller>,
    pub hub: Option<Hub>,
    pub snapshot: Option<Header>,
    /// Faults in files. Only `check` goes on in spite of them.
    pub problems: Vec<Problem>,
    flaws: Vec<(&'static Kind, Problem)>,
    recorder: Recorder,
    releases: BTreeMap<String, Model>,
    started: Timestamp,
    has_read_stdin: bool,
}

impl<'a> Input<'a> {
    pub fn new(
        args: &'a InputArgs,
        mut scope: Scope,
        purpose: Purpose,
        is_live: bool,
    ) -> Result<Self, Problem> {
        let hub = is_live.then(|| connect(args)).transpose()?;
        if !is_live
            && (args.hub.context.is_some()
                || args.hub.workload_context.is_some()
                || args.hub.workload_kubeconfig.is_some())
        {
            ui::warn(
                "only files are read, so the cluster that the flags name is not; --live reads it",
            );
        }
        let namespace = args
            .namespace
            .as_deref()
            .or(hub.as_ref().map(Hub::default_namespace))
            .unwrap_or("default");
        scope.namespaces = args
            .namespace
            .clone()
            .map(|namespace| BTreeSet::from([namespace]));
        let is_wanted = |controller: &&dyn Controller| {
            (args.controller.is_empty()
                || args.controller.iter().any(|name| name == controller.name()))
                && controller
                    .kinds()
                    .iter()
                    .any(|kind| kind.is_authored() && scope.covers_kind(kind))
        };
        Ok(Self {
            args,
            purpose,
            controllers: controllers::ALL.iter().copied().filter(is_wanted).collect(),
            recorder: Recorder::new(controllers::kinds(), namespace),
            scope,
            hub,
            snapshot: None,
            problems: Vec::new(),
            flaws: Vec::new(),
            releases: args
                .ocm_version
                .iter()
                .map(|release| (ocm::Ocm.name().to_owned(), release.by_flag()))
                .collect(),
            started: Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default(),
            has_read_stdin: false,
        })
    }

    /// The usual way: the hub or the first `-f`, with the other files laid over it.
    pub fn load(
        args: &'a InputArgs,
        scope: Scope,
        purpose: Purpose,
    ) -> anyhow::Result<(Self, Store)> {
        let mut input = Self::new(args, scope, purpose, args.live || args.files.is_empty())?;
        let store = input.load_store()?;
        Ok((input, store))
    }

    pub fn load_store(&mut self) -> anyhow::Result<Store> {
        let mut layers = self.read(&self.args.files, self.args.allow_empty)?;
        if self.hub.is_some() {
            let base = self.read_hub(&union(&layers))?;
            layers.insert(0, base);
        }
        self.protect(&mut layers)?;
        self.stack(layers)
    }

    /// One store for each path.
    pub fn read(&mut self, paths: &[PathBuf], may_be_empty: bool) -> anyhow::Result<Vec<Store>> {
        let mut stores = Vec::new();
        for path in paths {
            if path == Path::new("-") && std::mem::replace(&mut self.has_read_stdin, true) {
                return Err(Problem::new(
                    "stdin is named twice",
                    "Save one of the two inputs to a file.",
                )
                .into());
            }
            let mut layer = files::read(path, &self.recorder);
            layer.warnings.iter().for_each(|warning| ui::warn(warning));
            if !layer.has_objects && layer.problems.is_empty() && !may_be_empty {
                let name = if path == Path::new("-") {
                    "stdin".into()
                } else {
                    path.display().to_string()
                };
                let hint =
                    "Check the path, or the command that wrote it. --allow-empty accepts this.";
                layer.problems.push(Problem::new(
                    format!("{name} holds no Kubernetes object"),
                    hint,
                ));
            }
            self.problems.append(&mut layer.problems);
            self.flaws.append(&mut layer.flaws);
            if let Some(header) = layer.snapshot {
                self.adopt(header, &mut layer.store)?;
            }
            stores.push(layer.store);
        }
        if self.purpose != Purpose::Check {
            Problems::check(std::mem::take(&mut self.problems))?;
        }
        Ok(stores)
    }

    fn adopt(&mut self, header: Header, store: &mut Store) -> Result<(), Problem> {
        let age = self.started.duration_since(header.captured_at);
        let taken = format!(
            "the snapshot is {} old (taken at {:.0})",
            words::span(age),
            header.captured_at
        );
        if self.args.max_age.is_some_and(|most| age > most) {
            return Err(Problem::new(
                format!("{taken}, which is over --max-age"),
                "Take a new one with `mwrs snapshot`.",
            ));
        }
        ui::note(&taken);
        header.restore(store, &self.recorder.kinds);
        match &self.snapshot {
            Some(first) if first.salt != header.salt && secret::has_digests(store) => {
                let message = "two snapshots digest their Secrets with different salts, so they cannot be compared";
                return Err(Problem::new(
                    message,
                    "Give one snapshot, and plain manifests for the rest.",
                ));
            }
            Some(_) => {}
            None => {
                for (controller, model) in &header.releases {
                    self.releases
                        .entry(controller.clone())
                        .or_insert_with(|| model.clone());
                }
                self.snapshot = Some(header);
            }
        }
        Ok(())
    }

    /// Without -n or -A: the namespaces that the files touch, or else the context's.
    pub fn scope_hub(&mut self, incoming: &Store) {
        let Some(hub) = self
            .hub
            .as_ref()
            .filter(|_| self.args.namespace.is_none() && !self.args.all_namespaces)
        else {
            return;
        };
        let touches_all = incoming
            .objects()
            .any(|object| !object.kind.namespaced && object.kind.role != Role::Rollout);
        let namespaced = incoming.objects().filter(|object| object.kind.namespaced);
        let mut namespaces: BTreeSet<String> =
            namespaced.map(|object| object.namespace.clone()).collect();
        if namespaces.is_empty() {
            namespaces.insert(hub.default_namespace().to_owned());
        }
        self.scope.namespaces = (!touches_all).then_some(namespaces);
    }

    pub fn request<'r>(&'r self, incoming: &'r Store, progress: &'r ProgressBar) -> Request<'r> {
        let purpose = if incoming.objects().next().is_some() {
            Purpose::Change
        } else {
            self.purpose
        };
        Request {
            controllers: &self.controllers,
            scope: &self.scope,
            purpose,
            incoming,
            progress,
        }
    }

    pub fn read_hub(&mut self, incoming: &Store) -> Result<Store, Problems> {
        self.scope_hub(incoming);
        let Some(hub) = &self.hub else {
            return Ok(Store::default());
        };
        let reading = hub.read(self.request(
            incoming,
            &ui::progress("{spinner} reading the hub: {pos} objects"),
        ))?;
        reading
            .warnings
            .iter()
            .for_each(|warning| ui::warn(warning));
        Ok(reading.store)
    }

    /// Hides Secrets in messages, and digests them as the snapshot did, so that all layers compare.
    pub fn protect<'s>(
        &self,
        layers: impl IntoIterator<Item = &'s mut Store>,
    ) -> Result<(), Problem> {
        for store in layers {
            if !self.args.show_secrets {
                secret::scrub_messages(store);
            }
            match self
                .snapshot
                .as_ref()
                .and_then(|header| header.salt.as_ref())
            {
                Some(salt) => secret::seal(store, salt),
                None if self.snapshot.is_none() && secret::has_digests(store) => {
                    let message = "the input holds digests of Secrets, but not the snapshot header with their salt";
                    return Err(Problem::new(message, "Give the whole snapshot."));
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Lays each layer over the ones before it.
    pub fn stack(&self, layers: Vec<Store>) -> anyhow::Result<Store> {
        let mut layers = layers.into_iter();
        let mut store = layers.next().unwrap_or_default();
        for layer in layers {
            self.overlay(&mut store, &layer, &Store::default())?;
        }
        self.refuse_flaws(&store)?;
        Ok(store)
    }

    /// A broken Service, say, stops only a controller that reads Services and has a rollout.
    pub fn refuse_flaws(&self, store: &Store) -> Result<(), Problems> {
        let cx = self.context(store);
        let is_needed = |kind| {
            self.controllers.iter().any(|controller| {
                controller.kinds().contains(kind) && has_rollouts(*controller, &cx)
            })
        };
        Problems::check(
            self.flaws
                .iter()
                .filter(|(kind, _)| is_needed(kind))
                .map(|(_, problem)| problem.clone())
                .collect(),
        )
    }

    pub fn overlay(
        &self,
        store: &mut Store,
        layer: &Store,
        previous: &Store,
    ) -> Result<(), Problem> {
        let outside = layer
            .objects()
            .filter(|object| object.kind.is_authored() && object.kind.namespaced)
            .find(|object| {
                self.scope.covers_namespace(object)
                    && store
                        .namespaces
                        .as_ref()
                        .is_some_and(|all| !all.contains(&object.namespace))
            });
        match outside {
            Some(object) => Err(Problem::new(
                format!(
                    "the snapshot does not cover the namespace of {}",
                    object.title()
                ),
                "Take it with -A, or with -n for that namespace.",
            )
            .at(object.origin.clone())),
            None => apply::overlay(store, layer, previous),
        }
    }

    pub fn now(&self) -> Timestamp {
        self.args
            .now
            .or(self
                .snapshot
                .as_ref()
                .filter(|_| self.hub.is_none())
                .map(|h| h.captured_at))
            .unwrap_or(self.started)
    }

    pub fn context<'c>(&'c self, store: &'c Store) -> Context<'c> {
        let InputArgs {
            stuck_after,
            show_secrets,
            ..
        } = *self.args;
        let (scope, purpose, releases) = (&self.scope, self.purpose, &self.releases);
        Context {
            store,
            now: self.now(),
            scope,
            purpose,
            stuck_after,
            releases,
            focus: None,
            show_secrets,
        }
    }

    /// Asks each controller.
    pub fn gather(
        &self,
        ask: impl Fn(&dyn Controller) -> Result<Outcome, Problem>,
    ) -> Result<Outcome, Problem> {
        let mut outcome = Outcome::default();
        for controller in &self.controllers {
            outcome.extend(ask(*controller)?);
        }
        Ok(outcome)
    }

    /// Fails if nothing is in scope, so that a wrong path or name cannot pass.
    pub fn require(&self, store: &Store, found: usize, what: &str) -> Result<(), Problem> {
        if found > 0 || self.args.allow_empty {
            return Ok(());
        }
        let named = self
            .scope
            .name
            .as_ref()
            .map(|name| format!(" named {name}"))
            .unwrap_or_default();
        let place = match &self.scope.namespaces {
            Some(namespaces) => format!(
                "in namespace {}",
                namespaces.iter().cloned().collect::<Vec<_>>().join(", ")
            ),
            None if self.hub.is_some() => "on the hub".into(),
            None => "in the input".into(),
        };
        let kinds = controllers::ALL
            .iter()
            .flat_map(|controller| rollout_kinds(*controller));
        let others: Vec<String> = kinds
            .flat_map(|kind| store.all(kind))
            .map(|object| object.title())
            .collect();
        let found = if others.is_empty() {
            String::new()
        } else {
            format!("The input has {}. ", words::list(&others, 5))
        };
        let hint = format!("{found}Check the name, -f, -n and -A. --allow-empty accepts this.");
        Err(Problem::new(format!("no {what}{named} {place}"), hint))
    }

    pub fn report(&self, outcome: Outcome, output: &OutputArgs) -> Report {
        let captured_at = self.snapshot.as_ref().map(|header| header.captured_at);
        Report {
            captured_at,
            ..Report::new(outcome, self.now(), &output.waive)
        }
    }

    pub fn printer<'o>(&self, command: &'static str, output: &'o OutputArgs) -> Printer<'o> {
        let InputArgs {
            files,
            live,
            hub,
            ocm_version,
            now,
            ..
        } = self.args;
        let mut flags: String = files
            .iter()
            .map(|path| format!(" -f {}", path.display()))
            .collect();
        flags.extend((*live && !files.is_empty()).then_some(" --live"));
        flags.extend(
            hub.kubeconfig
                .as_ref()
                .map(|path| format!(" --kubeconfig {}", path.display())),
        );
        flags.extend(
            hub.context
                .as_ref()
                .map(|context| format!(" --context {context}")),
        );
        flags.extend(ocm_version.map(|release| format!(" --ocm-version {release}")));
        flags.extend(now.map(|now| format!(" --now {now}")));
        Printer {
            command,
            output,
            source_flags: flags,
        }
    }
}

fn connect(args: &InputArgs) -> Result<Hub, Problem> {
    let flags = &args.hub;
    let hub = Address {
        kubeconfig: flags.kubeconfig.clone(),
        context: flags.context.clone(),
    };
    let workload =
        (flags.workload_kubeconfig.is_some() || flags.workload_context.is_some()).then(|| {
            Address {
                kubeconfig: flags
                    .workload_kubeconfig
                    .clone()
                    .or_else(|| flags.kubeconfig.clone()),
                context: flags.workload_context.clone(),
            }
        });
    Hub::connect(
        &hub,
        workload.as_ref(),
        Some(flags.request_timeout.unsigned_abs()).filter(|limit| !limit.is_zero()),
    )
}

/// Every object of the layers, the last of each identity.
pub fn union<'s>(layers: impl IntoIterator<Item = &'s Store>) -> Store {
    let mut all = Store::default();
    layers
        .into_iter()
        .flat_map(Store::objects)
        .for_each(|object| drop(all.insert(object.clone())));
    all
}
