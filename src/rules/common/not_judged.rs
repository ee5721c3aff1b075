use crate::k8s::Object;
use crate::merge::{CREATION, DELETION, NotJudged};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code::NOT_JUDGED,
    cause: "A change may reach clusters, and no model predicts it. [Gates fail closed](gates.md)",
    fix: "Review it by hand, then waive it: `--waive not-judged=KIND`",
};

pub fn finding(object: &Object, why: &NotJudged) -> Finding {
    let message = format!("{} is not judged: {}.", object.title(), reason(object, why));
    let fix = format!(
        "Review it by hand. --waive not-judged={} then lets the gates pass without it.",
        object.kind_name()
    );
    let finding = RULE.warning(message, fix);
    match object.is_modelled() {
        true => finding.at(object, ""),
        // Only the objects that mwrs reviews can waive a finding by an annotation.
        false => finding.at_origin(object.title(), &object.origin),
    }
}

fn reason(object: &Object, why: &NotJudged) -> String {
    match why {
        NotJudged::Kind => "what a change of this kind does on clusters is not modelled".into(),
        NotJudged::Fields(paths) if paths == &[CREATION] => {
            "the merge creates it, and what follows from that is not modelled".into()
        }
        NotJudged::Fields(paths) if paths == &[DELETION] => {
            "the merge deletes it, and what is deleted with it is not modelled".into()
        }
        NotJudged::Fields(paths) => format!(
            "what a change of {} does is not modelled",
            words::few(paths)
        ),
        NotJudged::Because(why) => why.clone(),
        NotJudged::Misspelt(meant) => format!(
            "no such kind is known in the API group \"{}\", but {} exists in {}",
            object.group(),
            meant.name,
            meant.group
        ),
        NotJudged::NotRendered => {
            "it is not rendered, so what it adds or patches was not read; pass its folder with -k"
                .into()
        }
        NotJudged::Inputs(files) => format!(
            "the merge changes {}, which bears on its output, and it is not rendered; render it with -k or --render",
            words::few(files)
        ),
        NotJudged::Yields(what) => format!(
            "this file is not read as a manifest, and may change what is applied ({what}); give what is made from it with --render, in place of its folder"
        ),
        NotJudged::ReadBy(holder) => {
            format!("{holder} names or selects it, and what that does on clusters is not modelled")
        }
        NotJudged::SelectedBy(holder) => {
            format!("{holder} may gain or lose this cluster, and that is not modelled")
        }
        NotJudged::Takes(held) => format!("the merge removes it, and that deletes {held} too"),
    }
}

/// One finding for all the folders that `check` leaves to kustomize. Each is named after its path.
pub fn of_unrendered(kustomizations: &[Object]) -> Option<Finding> {
    let last = kustomizations.last()?;
    let folders = Vec::from_iter(kustomizations.iter().map(|it| it.name.as_str()));
    let message = format!(
        "Nothing was checked in {} with a kustomization file, because the files there must be rendered first: {}.",
        words::count(folders.len(), "folder"),
        words::list(&folders, 20)
    );
    let fix = format!(
        "Check each overlay with -k, as in `mwrs check -k {}`.",
        last.name
    );
    Some(
        RULE.warning(message, fix)
            .at_origin(last.title(), &last.origin),
    )
}
