//! The flags by which controllers let their release be named.

use std::collections::BTreeMap;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::offering::Offering;
use crate::catalog;
use crate::report::Model;

#[derive(Default)]
pub struct ReleaseArgs {
    /// By controller.
    pub models: BTreeMap<String, Model>,
    given: String,
}

impl ReleaseArgs {
    /// The flags that were given, each after a space, to go into a suggested command.
    pub fn as_flags(&self) -> String {
        self.given.clone()
    }
}

impl Args for ReleaseArgs {
    fn augment_args(mut command: Command) -> Command {
        for flags in catalog::ALL
            .iter()
            .map(|controller| controller.release_flags())
        {
            command = command.args(flags.iter().enumerate().map(|(index, flag)| {
                Arg::new(flag.name)
                    .long(flag.name)
                    .value_name("VERSION")
                    .help(flag.help)
                    .value_parser(Offering::new(flag.parse, flag.releases.to_vec()))
                    .hide_possible_values(true)
                    .conflicts_with_all(flags.iter().take(index).map(|other| other.name))
            }));
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ReleaseArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = Self::default();
        args.update_from_arg_matches(matches)?;
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for controller in catalog::ALL {
            for flag in controller.release_flags() {
                let model = matches.get_one::<Model>(flag.name).cloned();
                self.models
                    .extend(model.map(|model| (controller.name().to_owned(), model)));
                for text in matches.get_raw(flag.name).into_iter().flatten() {
                    self.given += &format!(" --{} {}", flag.name, text.to_string_lossy());
                }
            }
        }
        Ok(())
    }
}
