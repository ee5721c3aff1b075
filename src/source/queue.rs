//! `--ahead`: the manifests as the requests ahead in a merge queue leave them.

use super::git::Checkout;
use super::since::{self, Earlier};
use super::{Feed, Source};
use crate::problem::Problems;

pub fn read(source: &mut Source, feeds: &[Feed], revision: &str) -> Result<Earlier, Problems> {
    let checkout = Checkout::new(revision, feeds)?;
    // A path that the requests ahead delete is in neither tree, which is no mistake here.
    let mut left = Vec::new();
    for feed in feeds {
        match feed.path() {
            Some(path) if !path.exists() && !checkout.place(path)?.exists() => {}
            _ => left.push(feed.clone()),
        }
    }
    drop(checkout);
    since::read(source, &left, revision)
}
