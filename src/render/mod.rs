//! Reports as text. A view lays a report out as a `Page`, which a terminal or Markdown shows.

pub mod check;
mod consumers;
pub mod data;
mod deliveries;
pub mod diff;
pub mod explain;
pub mod fix;
mod gist;
pub mod github;
mod headline;
pub mod health;
pub mod markdown;
mod overview;
mod page;
mod parts;
pub mod placement;
pub mod plan;
pub mod progress;
pub mod simulate;
mod targets;
pub mod terminal;
mod timeline;

pub use page::{Page, plain};

/// How much to show.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Every row, with nothing folded.
    pub wide: bool,
    /// For a pull request, whose reader did not run the command.
    pub is_comment: bool,
    /// The flags that name the input, to repeat in a suggested command. `None` if they cannot be.
    pub source_flags: Option<String>,
}

impl View {
    /// How many names a list may hold.
    fn most_names(&self) -> usize {
        if self.wide { usize::MAX } else { 12 }
    }
}
