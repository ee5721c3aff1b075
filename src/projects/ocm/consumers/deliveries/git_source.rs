//! What a change of the place that a Subscription or an Application deploys from does.

use crate::controller::delivery::{Commits, Effect, GitSource};
use crate::report::{Change, ChangeKind};

/// `https://example.com/shop.git/` and `https://example.com/shop` are one repository.
fn location(source: &GitSource) -> [&str; 2] {
    let url = source.url.trim_end_matches('/').trim_end_matches(".git");
    [
        url,
        source
            .path
            .trim_start_matches("./")
            .trim_matches(['/', '.']),
    ]
}

fn words(source: &GitSource) -> String {
    match location(source) {
        [url, ""] => url.into(),
        [url, path] => format!("{url}//{path}"),
    }
}

/// `prunes` is whether objects that the source no longer holds are deleted.
pub fn add(
    effect: &mut Effect,
    [old, new]: [&[GitSource]; 2],
    prunes: bool,
    commits: Option<&dyn Commits>,
) {
    for source in old {
        let is_kept = |it: &GitSource| {
            location(it) == location(source) && it.is_recursive >= source.is_recursive
        };
        if prunes && !new.iter().any(is_kept) {
            let subject = format!("the objects that are only in {}", words(source));
            effect.may_delete(subject, "its source changes");
        }
    }
    for source in new {
        let is_same =
            |it: &GitSource| location(it) == location(source) && it.revision == source.revision;
        if !old.iter().any(is_same) {
            effect.is_update = true;
            effect.has_unread_source = true;
        }
        let Some(change) = commits.and_then(|it| it.change_of(source)) else {
            continue;
        };
        effect.is_update = true;
        effect.has_unread_source |= change.has_chart;
        let files = change.files.iter();
        (effect.changes).extend(files.map(|it| Change::new(it, ChangeKind::Changed, Vec::new())));
        if prunes {
            for title in &change.removed {
                effect.deletes(title, format!("it leaves {}", source.path));
            }
            for file in &change.may_remove {
                effect.may_delete(
                    format!("objects of {}", source.path),
                    format!("{file} changes"),
                );
            }
        }
    }
}
