//! One rule on one object.

use std::cell::RefCell;

use foldhash::HashMap;
use serde_json::Value;

use crate::k8s::cel::{Argument, CallError, Environment, Error, Function, Memo, Outcome, Variable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Is(bool),
    /// The agent reads both of these as False.
    DoesNotCompile(String),
    Fails(String),
    NotRun(NotRun),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotRun {
    /// The rule reads what only the object's own controller knows.
    UnknownState,
    /// The agent may well run the rule. The text says why mwrs cannot, and follows "it".
    Unsupported(String),
}

/// How much of the live object the one at hand shows.
#[derive(Clone, Copy)]
pub enum Likeness {
    Live,
    /// All but the labels and annotations that others add.
    Whole,
    /// These fields differ, and so may any that the API server fills in.
    Without(&'static [&'static str]),
}

/// Rollouts tend to share their rules, so each expression is compiled once for all of them.
pub struct Interpreter {
    environment: Environment<1>,
    memos: &'static Memos,
}

type Memos = RefCell<HashMap<String, Memo>>;

thread_local! {
    /// `check` and `fix` load a hub many times over. These are never dropped, as that takes a thread for each.
    static MEMOS: &'static Memos = Box::leak(Box::default());
}

impl Default for Interpreter {
    fn default() -> Self {
        let object = Variable {
            name: "object",
            of_type: "dyn",
            always_present: &[],
        };
        Self {
            environment: Environment {
                variables: [object],
                functions: vec![Function::new("hasConditions : dyn -> bool", has_conditions)],
            },
            memos: MEMOS.with(|it| *it),
        }
    }
}

fn has_conditions(arguments: &[Argument]) -> Result<Value, CallError> {
    match arguments {
        [status] => Ok(status.has_items_at("conditions").into()),
        _ => Err(CallError::NoSuchOverload),
    }
}

impl Interpreter {
    /// The expressions must all hold, and the first that does not ends the rule.
    pub fn rule(&self, expressions: &[String], object: &Value, likeness: Likeness) -> Answer {
        let mut so_far = Answer::Is(true);
        for source in expressions {
            match self.expression(source, object, likeness) {
                Answer::Is(true) => {}
                Answer::NotRun(NotRun::UnknownState) if so_far != Answer::Is(true) => {}
                not_run @ Answer::NotRun(_) => so_far = not_run,
                not_true => return not_true,
            }
        }
        so_far
    }

    fn expression(&self, source: &str, object: &Value, likeness: Likeness) -> Answer {
        let mut memos = self.memos.borrow_mut();
        let compile = || Memo::new(&self.environment, source);
        let memo = memos.entry(source.into()).or_insert_with(compile);
        if let Some(error) = memo.error() {
            return refusal(error);
        }
        let is_unknown = match likeness {
            Likeness::Live => false,
            Likeness::Whole => self.reads_foreign_metadata(memo, object),
            Likeness::Without(fields) => {
                fields.iter().any(|it| memo.reads(&self.environment, it))
                    || self.reads_foreign_metadata(memo, object)
            }
        };
        if is_unknown {
            return Answer::NotRun(NotRun::UnknownState);
        }
        match (memo.outcome(&self.environment, object), likeness) {
            (Err(error), _) => refusal(&error),
            (Ok(Outcome::Boolean(answer)), _) => Answer::Is(answer),
            (Ok(Outcome::NotBoolean), _) => Answer::Fails("the result is not a boolean".into()),
            (Ok(Outcome::Fails(failure)), Likeness::Live | Likeness::Whole) => {
                Answer::Fails(failure.to_string())
            }
            (Ok(Outcome::Fails(_)), _) => Answer::NotRun(NotRun::UnknownState),
            (Ok(Outcome::Doubtful), _) => {
                let why = "fails with an error that may occur only in mwrs's CEL interpreter";
                Answer::NotRun(NotRun::Unsupported(why.into()))
            }
        }
    }

    /// Whether it looks for a label or an annotation that neither the manifest nor Kubernetes sets.
    fn reads_foreign_metadata(&self, memo: &Memo, object: &Value) -> bool {
        ["annotations", "labels"].into_iter().any(|map| {
            let is_known = |key: &str| {
                key.contains("kubernetes.io/") || object["metadata"][map].get(key).is_some()
            };
            memo.reads_unknown_key(&self.environment, &["metadata", map], is_known)
        })
    }
}

fn refusal(error: &Error) -> Answer {
    let words = error.to_string();
    match error {
        Error::UnknownFunction(_) => {
            Answer::DoesNotCompile(format!("it {words}, which the work agent does not have"))
        }
        Error::UndeclaredVariable(_) => {
            Answer::DoesNotCompile(format!("it {words}, but the only variable is object"))
        }
        Error::Syntax { .. } | Error::Mistyped(_) | Error::OptionalAsValue => {
            Answer::DoesNotCompile(format!("it {words}"))
        }
        _ => Answer::NotRun(NotRun::Unsupported(words)),
    }
}

impl Answer {
    /// The condition's status on the object, where that is known.
    pub fn status(&self) -> Option<bool> {
        match self {
            Self::Is(status) => Some(*status),
            Self::DoesNotCompile(_) | Self::Fails(_) => Some(false),
            Self::NotRun(_) => None,
        }
    }

    pub fn error(&self) -> Option<&str> {
        match self {
            Self::DoesNotCompile(error) | Self::Fails(error) => Some(error),
            Self::Is(_) | Self::NotRun(_) => None,
        }
    }
}
