use crate::projects::ocm::replica_set::health::UnrunRule;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::NotRun;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("rule-not-run"),
    cause: "mwrs could compile a rule, but not run it. Reported in `health`, and where the blast radius depends on the rule",
    fix: "Test it with `health --object`, then waive it",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, rule: &UnrunRule) -> Finding {
    let why = match &rule.why {
        NotRun::UnknownState => "compiles, but was not run: mwrs does not know what such an object looks like on a cluster".into(),
        NotRun::Unsupported(why) => format!("was not run: it {why}, and mwrs cannot evaluate that"),
    };
    let message = format!("The {} rule of {} {why}.", rule.condition, rule.title);
    let fix = match rule.has_live_rows {
        true => {
            "If the rows for the live objects are correct, for a healthy one and for a broken one, waive this finding."
        }
        false => {
            "Save a healthy and a broken object to a file, and pass it to `mwrs health` with --object. Waiving this finding means that you trust the rule."
        }
    };
    RULE.note(message, fix).at(&rollout.set.object, &rule.path)
}
