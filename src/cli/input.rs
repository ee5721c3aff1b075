//! Turns the input flags into a `Source`, and picks the controllers that a command runs.

use std::mem::ManuallyDrop;

use super::args::OutputArgs;
use super::hub;
use super::input_args::{InputArgs, USUAL_STUCK_AFTER};
use super::ui::{self, Printer, Stderr};
use crate::analysis::{Analyse, Settings};
use crate::catalog;
use crate::controller::{Context, Controller, Purpose, Scope, rollout_kinds};
use crate::k8s::Store;
use crate::merge::{Claimant, Models};
use crate::problem::Problem;
use crate::report::{Cause, Outcome, Report};
use crate::source::{Folders, Namespaces, Options, Source};
use crate::words;

pub struct Input<'a> {
    args: &'a InputArgs,
    pub controllers: Vec<&'static dyn Analyse>,
    pub source: Source,
    hub_flags: String,
}

impl<'a> Input<'a> {
    pub fn new(
        args: &'a InputArgs,
        mut scope: Scope,
        purpose: Purpose,
        is_live: bool,
    ) -> Result<Self, Problem> {
        let named = scope.namespaces.take().and_then(|it| it.into_iter().next());
        if let (Some(named), Some(flag)) = (&named, &args.namespace)
            && named != flag
        {
            let message = format!("the name is in the namespace {named}, and -n says {flag}");
            return Err(Problem::new(
                message,
                format!("Leave out -n. If {named} is meant as a kind, check its spelling."),
            ));
        }
        scope.labels.clone_from(&args.selector);
        scope.demand.is_for_all = args.add_ons;
        scope.demand.is_for_affected = purpose == Purpose::Change;
        let hub = is_live
            .then(|| hub::connect(&args.hub, purpose == Purpose::Change))
            .transpose()?;
        if !is_live && args.hub.names_a_cluster() {
            ui::warn("only the files are read; add --live to read the cluster that the flags name");
        }
        let is_wanted = |controller: &&dyn Analyse| match purpose {
            Purpose::Placement => std::ptr::eq(controller.about(), catalog::SCHEDULER.about()),
            Purpose::Plan | Purpose::Change => {
                let is_named = args.controller.is_empty()
                    || args
                        .controller
                        .iter()
                        .any(|name| name == controller.about().name);
                is_named
                    && controller
                        .about()
                        .kinds
                        .iter()
                        .any(|kind| kind.is_named() && scope.covers_kind(kind))
            }
        };
        let controllers: Vec<_> = catalog::ALL.iter().copied().filter(is_wanted).collect();
        let options = Options {
            controllers: controllers
                .iter()
                .map(|controller| *controller as &dyn Controller)
                .collect(),
            kinds: catalog::kinds(),
            purpose,
            namespaces: match named.or(args.namespace.clone()) {
                Some(name) => Namespaces::One(name),
                None if args.all_namespaces => Namespaces::All,
                None => Namespaces::Implied,
            },
            releases: args.releases.models.clone(),
            now: args.now,
            max_age: args.max_age,
            show_secrets: args.show_secrets,
            collects_problems: false,
            folders: Folders::OneHub,
            observer: &Stderr,
        };
        Ok(Self {
            args,
            controllers,
            hub_flags: args.hub.as_flags(),
            source: Source::new(options, scope, hub),
        })
    }

    /// The usual way: the hub or the first feed, with the others laid over it.
    pub fn load(
        args: &'a InputArgs,
        scope: Scope,
        purpose: Purpose,
    ) -> anyhow::Result<(Self, ManuallyDrop<Store>)> {
        let mut input = Self::new(args, scope, purpose, args.reads_hub())?;
        let store = input.source.load(args.feeds(), args.allow_empty)?;
        // The process is about to end, and freeing each object takes a while.
        Ok((input, ManuallyDrop::new(store)))
    }

    pub fn context<'c>(&'c self, store: &'c Store) -> Context<'c> {
        self.source.context(store)
    }

    pub fn settings(&self) -> Settings<'_> {
        Settings {
            stuck_after: self.args.stuck_after,
            focus: None,
            kubectl_flags: &self.hub_flags,
            show_secrets: self.args.show_secrets,
        }
    }

    pub fn models(&self) -> Models {
        let claimants =
            |all: &[&'static dyn Analyse]| all.iter().map(|it| *it as &dyn Claimant).collect();
        Models {
            all: claimants(catalog::ALL),
            wanted: claimants(&self.controllers),
            is_namespace_named: self.args.namespace.is_some(),
            allows_empty: self.args.allow_empty,
        }
    }

    /// Asks each controller.
    pub fn gather(
        &self,
        mut ask: impl FnMut(&dyn Analyse) -> Result<Outcome, Problem>,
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
        if let Some(problem) = self
            .only_left_out(store)
            .or_else(|| self.only_unmodelled(store))
        {
            return Err(problem);
        }
        if let Some(problem) = self.only_unrendered(what) {
            return Err(problem);
        }
        let named = self
            .source
            .scope
            .name
            .as_ref()
            .map(|name| format!(" named {name}"))
            .unwrap_or_default();
        let place = match &self.source.scope.namespaces {
            Some(namespaces) => format!(
                "in namespace {}",
                namespaces.iter().cloned().collect::<Vec<_>>().join(", ")
            ),
            None if self.source.hub.is_some() => "on the hub".into(),
            None => "in the input".into(),
        };
        let kinds = catalog::ALL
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
        let is_there = |controller: &&&dyn Analyse| {
            let mut kinds = controller
                .about()
                .kinds
                .iter()
                .filter(|it| !it.is_commonplace());
            kinds.any(|kind| store.is_loaded(kind))
        };
        let present = self.controllers.iter().filter(is_there);
        let limits = present.filter_map(|controller| controller.about().unread_rollouts);
        let limits: String = limits.map(|sentence| format!("{sentence} ")).collect();
        let hint = format!(
            "{limits}{found}Check the name, -f, -l, -n and -A. --allow-empty accepts this."
        );
        Err(Problem::new(format!("no {what}{named} {place}"), hint))
    }

    fn only_unrendered(&self, what: &str) -> Option<Problem> {
        let folders = self.source.unread.kustomizations.iter();
        let folders = Vec::from_iter(folders.map(|it| it.name.as_str()));
        let hint = format!("Give each overlay with -k, as in `-k {}`.", folders.last()?);
        let message = format!(
            "no {what} outside the folders with a kustomization file, which must be rendered: {}",
            words::list(&folders, 5)
        );
        Some(Problem::new(message, hint))
    }

    /// Where the scope is right, and what it holds is not modelled.
    fn only_unmodelled(&self, store: &Store) -> Option<Problem> {
        let name = self.source.scope.name.as_ref();
        let other = store.unmodelled.iter().find(|other| {
            name.is_none_or(|name| *name == other.name)
                && self
                    .controllers
                    .iter()
                    .any(|it| it.leaves_out(other).is_some())
        })?;
        let message = format!(
            "no rollout in scope is modelled. The input has {}, but mwrs does not model that kind",
            other.title()
        );
        let hint = "Review it by hand. --allow-empty accepts this.";
        Some(Problem::new(message, hint).at(other.origin.clone()))
    }

    fn only_left_out(&self, store: &Store) -> Option<Problem> {
        let cx = self.context(store);
        self.controllers.iter().find_map(|controller| {
            let mut objects = rollout_kinds(*controller).flat_map(|kind| cx.in_scope(kind));
            objects.find_map(|object| {
                let why = controller.leaves_out(object)?;
                let message = format!(
                    "no rollout in scope is modelled. {} is not modelled: {why}",
                    object.title()
                );
                let hint = "Review it by hand. --allow-empty accepts this.";
                Some(Problem::new(message, hint).at(object.origin.clone()))
            })
        })
    }

    pub fn report(&self, outcome: Outcome, output: &OutputArgs) -> Report {
        self.hidden(Report::new(outcome, self.source.now(), &output.waive))
    }

    pub fn report_with_causes(
        &self,
        outcome: Outcome,
        output: &OutputArgs,
        store: &Store,
    ) -> Report {
        let report = self.report(outcome, output);
        Report {
            causes: Cause::all(&report.rollouts, store),
            ..report
        }
    }

    /// As it can be printed.
    pub fn hidden(&self, mut report: Report) -> Report {
        report.captured_at = self
            .source
            .snapshot
            .as_ref()
            .map(|header| header.captured_at);
        report.hide(&self.source.known.borrow());
        report
    }

    pub fn printer<'o>(&self, command: &'static str, output: &'o OutputArgs) -> Printer<'o> {
        let InputArgs {
            live,
            hub,
            releases,
            now,
            ..
        } = self.args;
        let feeds = self.args.feeds();
        let of_feeds = feeds
            .iter()
            .map(|feed| Some(format!(" {}", feed.as_flag()?)));
        let of_feeds: Option<String> = of_feeds.collect();
        let mut flags = String::new();
        flags.extend((*live && !feeds.is_empty()).then_some(" --live"));
        flags += &self.hub_flags;
        flags += &hub.workload_flags();
        flags.extend(
            self.args
                .controller
                .iter()
                .map(|name| format!(" --controller {name}")),
        );
        if self.args.stuck_after != USUAL_STUCK_AFTER {
            flags += &format!(" --stuck-after {}s", self.args.stuck_after.as_secs());
        }
        flags += &releases.as_flags();
        flags.extend(now.map(|now| format!(" --now {now}")));
        Printer {
            command,
            output,
            problems: &[],
            source_flags: of_feeds.map(|first| first + &flags),
        }
    }
}
