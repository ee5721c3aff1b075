//! Settles an entry's fields by what its project declares.

use super::Entry;
use crate::controller::Claims;
use crate::report::Verdict;

/// Why an object of a kind such as PolicyGenerator is a gap even in `check`.
pub const DECIDES: &str =
    "it decides where or how resources are deployed, and its kind is not modelled";

pub fn settle(claims: &Claims, entry: &mut Entry) {
    let Some(claim) = claims.kinds.iter().find(|it| it.kind == entry.object.kind) else {
        return;
    };
    // Against a snapshot, all that is known is that the summary differs.
    entry.settle(Verdict::Predicted, |it| {
        claim.kind.is_consumer() && it.path == "spec"
    });
    claim.predicted.iter().for_each(|path| entry.predict(path));
    for (path, why) in claim.inert {
        entry.settle(Verdict::Inert(why), |field| field.is_within(path));
    }
    entry.settle(
        Verdict::Inert("a finalizer only delays a later deletion"),
        |field| field.is_within("metadata.finalizers"),
    );
    // Some keys leave the top-level domain out, as `open-cluster-management/nodeSelector` does.
    let is_own =
        |key: &str| (claims.domains.iter()).any(|it| key.contains(it.trim_end_matches(".io")));
    entry.settle(
        Verdict::Inert("the key is not one of its project's, and nothing selects by it"),
        |field| field.metadata_key().is_some_and(|key| !is_own(key)),
    );
}
