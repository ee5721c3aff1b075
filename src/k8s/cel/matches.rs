//! `matches`, with each pattern compiled once for all inputs instead of once for each call.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use kube_cel::cel::extractors::This;
use kube_cel::cel::{Context, ExecutionError, ResolveResult, Value};
use regex::Regex;

const NAME: &str = "matches";
/// Patterns can come from the inputs, and one compiled pattern can take megabytes.
const MOST_KEPT: usize = 16;

/// Replaces the interpreter's function.
pub fn register(root: &mut Context<'_>) {
    let patterns = Mutex::new(Patterns::default());
    let matches = move |This(text): This<Arc<String>>, pattern: Arc<String>| -> ResolveResult {
        let mut patterns = patterns.lock().unwrap_or_else(PoisonError::into_inner);
        match patterns.is_match(pattern, &text) {
            Ok(is_match) => Ok(Value::Bool(is_match)),
            Err(error) => Err(ExecutionError::function_error(NAME, error)),
        }
    };
    root.add_function(NAME, matches);
}

#[derive(Default)]
struct Patterns(HashMap<Arc<String>, Regex>);

impl Patterns {
    fn is_match(&mut self, pattern: Arc<String>, text: &str) -> Result<bool, regex::Error> {
        if let Some(regex) = self.0.get(&pattern) {
            return Ok(regex.is_match(text));
        }
        let regex = Regex::new(&pattern)?;
        let is_match = regex.is_match(text);
        if self.0.len() < MOST_KEPT {
            self.0.insert(pattern, regex);
        }
        Ok(is_match)
    }
}

#[cfg(test)]
mod tests {
    use super::super::outcome::{Failure, Outcome};
    use super::super::tests::outcome;
    use super::*;

    #[test]
    fn patterns_past_the_limit_match_but_are_not_kept() {
        let mut patterns = Patterns::default();
        for number in 0..2 * MOST_KEPT {
            let pattern = Arc::new(format!("^{number}$"));
            let text = number.to_string();
            assert_eq!(patterns.is_match(pattern.clone(), &text), Ok(true));
            assert_eq!(patterns.is_match(pattern, "x"), Ok(false));
        }
        assert_eq!(patterns.0.len(), MOST_KEPT);
    }

    #[test]
    fn both_forms_match_and_a_bad_pattern_fails() {
        let both = outcome("'abc'.matches('b') && !matches('abc', '^b')");
        assert_eq!(both, Ok(Outcome::Boolean(true)));
        let fails = Outcome::Fails(Failure::Function("matches".into()));
        assert_eq!(outcome("'abc'.matches('(')"), Ok(fails));
    }
}
