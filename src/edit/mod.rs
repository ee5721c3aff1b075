//! Makes JSON Patch operations in YAML and JSON text, and leaves every other byte alone.
//!
//! An edit is kept only if the text then reads as the patched value, and has lost no comment.

mod document;
mod lines;
mod patched;
mod secrets;
mod splice;
mod style;
#[cfg(test)]
mod tests;
mod tree;

pub use document::{Document, documents};
pub use patched::at;
pub use secrets::{holds_secret, secret_lines};
pub use style::shown;

/// Why an edit is not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsafe {
    /// The field is in, or is reached through, an anchor that has an alias, an alias or a merge key.
    Shared,
    /// The file does not have the field, which comes from an object that it is laid over.
    Elsewhere,
    /// The edited text would not read as the patched value.
    Layout,
    /// The field lies past an empty item of a list. The reader drops those, and so counts otherwise.
    EmptyItem,
    /// The object is a copy of what a hub stores.
    Stored,
    Rendered,
    /// The text is the output of `-k` or `--render`.
    Output,
    /// The input is a pipe or a device.
    NoFile,
    Encoding,
    /// Stdout carries the stream from stdin, and has no room for a diff.
    BesideStream,
    /// The edit would replace a health rule that tests more than the sound one does.
    OwnLogic,
    /// The edited text would have fewer comments.
    Comment,
    Irreplaceable(crate::disk::Obstacle),
    /// git ignores the file.
    Ignored,
    /// git refuses to read the file's repository.
    MaybeIgnored,
    /// sops signs the values that it leaves readable too.
    Encrypted,
    /// The finding is still there after its edits.
    Unsettled,
}
