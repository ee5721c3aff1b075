//! The flags that say what to read. A command has only those that it uses, so they are not derived.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{
    Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches, ValueHint, value_parser,
};
use jiff::{SignedDuration, Timestamp};

use super::hub::HubArgs;
use super::values::{Offering, controller_names, parse_duration, parse_time};
use crate::catalog;
use crate::k8s::LabelSelector;
use crate::report::Model;
use crate::source::Feed;

/// The default of `--stuck-after`.
pub const USUAL_STUCK_AFTER: SignedDuration = SignedDuration::from_mins(10);

pub struct InputArgs {
    feeds: Vec<Feed>,
    pub live: bool,
    pub namespace: Option<String>,
    pub all_namespaces: bool,
    pub selector: Option<LabelSelector>,
    pub controller: Vec<String>,
    pub add_ons: bool,
    pub now: Option<Timestamp>,
    pub releases: Releases,
    pub stuck_after: SignedDuration,
    pub max_age: Option<SignedDuration>,
    pub allow_empty: bool,
    pub show_secrets: bool,
    pub hub: HubArgs,
}

impl InputArgs {
    pub fn feeds(&self) -> &[Feed] {
        &self.feeds
    }

    pub fn reads_hub(&self) -> bool {
        self.live || self.feeds.is_empty()
    }
}

/// The flags that only some commands have. `usage.rs` lists them for each command.
#[derive(Clone, Copy)]
pub enum Flags {
    /// For a command that can read either a snapshot or a live hub.
    Live,
    Hub,
    WorkloadCluster,
    Selector,
    Controller,
    AddOns,
    StuckAfter,
    ShowSecrets,
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    let arg = Arg::new(name).long(name).help(help).help_heading("Input");
    arg.action(ArgAction::SetTrue)
}

fn flag(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    switch(name, help).value_name(value).action(ArgAction::Set)
}

fn path(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    flag(name, value, help).value_parser(value_parser!(PathBuf))
}

impl Flags {
    pub fn add_to(self, command: Command) -> Command {
        match self {
            Self::Live => {
                let live = "Read the live hub, and apply the files on top of it in memory";
                let max_age = "Reject a snapshot that is older than this";
                command
                    .arg(switch("live", live))
                    .arg(flag("max-age", "DURATION", max_age).value_parser(parse_duration))
            }
            Self::Hub => {
                let all = switch("all-namespaces", "Every namespace of the live hub");
                HubArgs::augment_args(command.arg(all.short('A').conflicts_with("namespace")))
            }
            Self::WorkloadCluster => {
                let file =
                    "The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)";
                let file =
                    path("workload-kubeconfig", "PATH", file).value_hint(ValueHint::FilePath);
                let context = "The context of the cluster that holds the Nodes";
                let context = flag("workload-context", "NAME", context);
                command.args([file, context].map(|arg| arg.help_heading("Live hub")))
            }
            Self::Selector => {
                let help = "Only the rollouts with these labels, such as team=shop,tier!=test";
                let arg = flag("selector", "SELECTOR", help).short('l');
                command.arg(arg.value_parser(value_parser!(LabelSelector)))
            }
            Self::Controller => {
                let arg = flag("controller", "NAME", "Only these controllers' rollouts");
                let arg = arg.action(ArgAction::Append).value_delimiter(',');
                command.arg(arg.value_parser(controller_names()))
            }
            Self::AddOns => {
                let help =
                    "Include every OCM add-on of the hub or the snapshot; cma/NAME includes one";
                command.arg(switch("add-ons", help))
            }
            Self::StuckAfter => {
                let help = "How long a target may send no report before it counts as stuck";
                let arg = flag("stuck-after", "DURATION", help).default_value("10m");
                command.arg(arg.value_parser(parse_duration))
            }
            Self::ShowSecrets => {
                let help = "Print Secret values instead of hiding them";
                command.arg(switch("show-secrets", help))
            }
        }
    }
}

impl Args for InputArgs {
    /// Adds the flags that every command with an input has.
    fn augment_args(command: Command) -> Command {
        let files = "A file, a folder or - for stdin; each -f, -k and --render is applied on top of the earlier ones [default: the live hub]";
        let kustomize = "A folder to render with the kustomize or kubectl on PATH";
        let render = "The output of a shell command, such as 'helm template ./chart'";
        let namespace = "Only this namespace; objects that have no namespace get this one";
        let now = "The time to plan for, in RFC 3339 [default: a snapshot's capture time, else the real time]";
        let feeds = [
            path("files", "PATH", files)
                .short('f')
                .long("filename")
                .value_hint(ValueHint::AnyPath),
            path("kustomize", "DIR", kustomize)
                .short('k')
                .value_hint(ValueHint::DirPath),
            flag("render", "COMMAND", render)
                .value_hint(ValueHint::CommandString)
                .value_parser(NonEmptyStringValueParser::new()),
        ];
        command
            .args(feeds.map(|arg| arg.action(ArgAction::Append)))
            .group(
                ArgGroup::new("feed")
                    .args(["files", "kustomize", "render"])
                    .multiple(true),
            )
            .arg(flag("namespace", "NAMESPACE", namespace).short('n'))
            .arg(flag("now", "TIME", now).value_parser(parse_time))
            .args(Releases::args())
            .arg(switch(
                "allow-empty",
                "Succeed even if there is nothing in scope",
            ))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// A flag that the command lacks has no values.
fn values<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Vec<T> {
    let values = matches.try_get_many(id).into_iter().flatten().flatten();
    values.cloned().collect()
}

impl FromArgMatches for InputArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_set = |id| values(matches, id).contains(&true);
        // This flag has a default, so it has a value whenever the command can reach a hub.
        let mut hub = match matches.try_contains_id("request_timeout") {
            Ok(true) => HubArgs::from_arg_matches(matches)?,
            Ok(false) | Err(_) => HubArgs::default(),
        };
        hub.workload_kubeconfig = values(matches, "workload-kubeconfig").pop();
        hub.workload_context = values(matches, "workload-context").pop();
        Ok(Self {
            feeds: feeds(matches),
            live: is_set("live"),
            namespace: values(matches, "namespace").pop(),
            all_namespaces: is_set("all-namespaces"),
            selector: values(matches, "selector").pop(),
            controller: values(matches, "controller"),
            add_ons: is_set("add-ons"),
            now: values(matches, "now").pop(),
            releases: Releases::of(matches),
            stuck_after: values(matches, "stuck-after")
                .pop()
                .unwrap_or(USUAL_STUCK_AFTER),
            max_age: values(matches, "max-age").pop(),
            allow_empty: is_set("allow-empty"),
            show_secrets: is_set("show-secrets"),
            hub,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// `-f`, `-k` and `--render`, in the order in which they were given.
fn feeds(matches: &ArgMatches) -> Vec<Feed> {
    let places = |id| matches.indices_of(id).into_iter().flatten();
    let paths = |id| values(matches, id).into_iter();
    let commands: Vec<String> = values(matches, "render");
    let has_several = commands.len() > 1;
    let commands = (commands.into_iter().zip(1..)).map(|(text, number)| Feed::Command {
        text,
        number: has_several.then_some(number),
    });
    let mut feeds = BTreeMap::from_iter(places("render").zip(commands));
    feeds.extend(places("files").zip(paths("files").map(Feed::Files)));
    feeds.extend(places("kustomize").zip(paths("kustomize").map(Feed::Kustomize)));
    feeds.into_values().collect()
}

/// The flags by which controllers let their release be named.
#[derive(Default)]
pub struct Releases {
    /// By controller.
    pub models: BTreeMap<String, Model>,
    given: String,
}

impl Releases {
    /// The flags that were given, each after a space, to go into a suggested command.
    pub fn as_flags(&self) -> String {
        self.given.clone()
    }

    fn args() -> impl Iterator<Item = Arg> {
        catalog::ALL.iter().flat_map(|controller| {
            let all = controller.about().release_flags();
            all.iter().enumerate().map(move |(index, own)| {
                flag(own.name, "VERSION", own.help)
                    .value_parser(Offering::new(own.parse, own.releases.to_vec()))
                    .hide_possible_values(true)
                    .conflicts_with_all(all.iter().take(index).map(|other| other.name))
            })
        })
    }

    fn of(matches: &ArgMatches) -> Self {
        let mut releases = Self::default();
        for controller in catalog::ALL {
            for flag in controller.about().release_flags() {
                if let Some(model) = values(matches, flag.name).pop() {
                    releases
                        .models
                        .insert(controller.about().name.into(), model);
                }
                for text in matches.get_raw(flag.name).into_iter().flatten() {
                    releases.given += &format!(" --{} {}", flag.name, text.to_string_lossy());
                }
            }
        }
        releases
    }
}
