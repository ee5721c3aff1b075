use crate::controller::Refusal;
use crate::k8s::Object;
use crate::merge::Incomplete;
use crate::report::{Code, Finding, Rule};
use crate::words::few;

pub const RULE: Rule = Rule {
    code: Code::INPUT_INCOMPLETE,
    cause: "The input lacks something needed, or mwrs cannot predict the outcome. The rollout is Unknown",
    fix: "Load what the message names",
};

/// For a gap in the ledger. Those about a whole input have no object.
pub fn finding(object: Option<&Object>, why: &Incomplete) -> Finding {
    let (title, namespace) =
        object.map_or_else(Default::default, |it| (it.title(), &*it.namespace));
    let of_object = |why: &str, fix: &str| {
        RULE.error(
            format!("The effect on {title} is not known: {why}."),
            format!("{fix} --waive input-incomplete lets the gates pass without it."),
        )
    };
    let finding = match why {
        Incomplete::OutOfScope => of_object(
            "-n, -l or --controller excludes it",
            "Change or remove those flags, so that it is in scope.",
        ),
        Incomplete::NotInBase => of_object(
            "the merge removes it, and the base does not have it",
            "Use a base that includes it.",
        ),
        Incomplete::BaseLacks { what, has_rollouts } => of_object(
            &format!("the base lacks {what}"),
            match has_rollouts {
                true => "Add that to the base, or use `mwrs snapshot`.",
                false => "Check that the base is the hub that this object is applied to.",
            },
        ),
        Incomplete::Namespaces(seen) => of_object(
            &format!("it affects more namespaces than those that were read ({})", few(seen)),
            "Leave out -n, and take any snapshot with -A.",
        ),
        Incomplete::HiddenRollout(rollout) => of_object(
            &format!("it may affect {rollout}, which -l excludes"),
            "Leave out -l.",
        ),
        Incomplete::NamespaceAssumed => of_object(
            &format!("its file names no namespace, and {namespace} is only assumed"),
            "Set the namespace with -n.",
        ),
        Incomplete::NamespaceMistyped => of_object(
            &format!("the base has an object of that name in another namespace, and nothing in {namespace}"),
            "Check the namespace that -n gives.",
        ),
        Incomplete::NoHub(titles) => RULE.error(
            format!("The merge changes {}, and without a hub its effect on clusters is not known.", few(titles)),
            "Name the hub with --context or --kubeconfig, or give --base a file from `mwrs snapshot -A`.",
        ),
        Incomplete::UnnamedFiles(files) => RULE.error(
            format!("The change deletes or moves {}, which no -f or -k names, so what it held was not compared.", few(files)),
            "Name the old path too, or give the folder in place of its files. If it is unrelated, pass --waive input-incomplete.",
        ),
        Incomplete::EmptyRender(label) => RULE.error(
            format!("{label} produced no object at the merge base, so nothing counts as removed."),
            "Check that the command works in a copy that has only the tracked files, and no .git. If there was nothing then, pass --waive input-incomplete.",
        ),
        Incomplete::Omitted(fields) => RULE.error(
            format!("The files leave out {}, and the base has no record of what was last applied. The report assumes that this stays, but it is removed if these files set it earlier.", few(fields)),
            "Pass --since or --previous, which show that. If it stays, pass --waive input-incomplete.",
        ),
        Incomplete::Shadowed(titles) => RULE.error(
            format!("The merge edits or removes {} in one input, but another -f, -k or --render replaces that version, so the edit was not judged.", few(titles)),
            "If the inputs are for different hubs, run mwrs once for each hub. If one is meant to replace the other, pass --waive input-incomplete.",
        ),
        Incomplete::StaleBase(titles) => RULE.error(
            format!("The merge edits or removes {}, and the base does not have the earlier version. The base may be older than the target branch, so the report may miss updates and deletions.", few(titles)),
            "Use the live hub, or take a new snapshot. Check that --base is the state of the hub, and not a file that the change edits. If the base is right, pass --waive input-incomplete.",
        ),
    };
    match object {
        Some(object) => finding.at(object, ""),
        None => finding,
    }
}

/// The hub never sees such an object, so a plan for it would be of a state that cannot arise.
pub fn of_refusal(&Refusal { object, field }: &Refusal<'_>) -> Finding {
    let message = format!(
        "The API server rejects {} as written, so its rollout is not predicted.",
        object.title()
    );
    let fix = format!("Correct {field}. Until then the hub keeps what it has.");
    RULE.error(message, fix).at(object, field)
}
