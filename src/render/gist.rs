//! Shortens an agent's long message to the part that matters.

/// A dump of an object that is longer than this is left out.
const LONGEST_DUMP: usize = 60;

/// At most about `most` characters. Kubernetes names the field first and gives the reason last,
/// with the rejected value in between, so that goes first.
pub fn of(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    let chars = without_dumps(text);
    if chars.len() <= most {
        return chars.into_iter().collect();
    }
    let head: String = chars[..most / 2].iter().collect();
    let tail: String = chars[chars.len() - most / 2..].iter().collect();
    let head = head.rsplit_once(' ').map_or(&*head, |(words, _)| words);
    let tail = tail.split_once(' ').map_or(&*tail, |(_, words)| words);
    format!("{head} … {tail}")
}

fn without_dumps(text: &str) -> Vec<char> {
    let (mut out, mut open) = (Vec::new(), Vec::new());
    for c in text.chars() {
        if c == '{' {
            open.push(out.len() + 1);
        } else if c == '}'
            && let Some(start) = open.pop()
            && out.len() - start > LONGEST_DUMP
        {
            out.truncate(start);
            out.push('…');
        }
        out.push(c);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::of;

    #[test]
    fn the_rejected_value_goes_before_the_field_or_the_reason() {
        let dump = "Name:\"web\", Env:core.EnvVar{Name:\"A\"}, ".repeat(50);
        let error = format!(
            "Job \"migrate\" is invalid: spec.template: Invalid value: core.PodSpec{{{dump}}}: field is immutable"
        );
        assert_eq!(
            of(&error, 160),
            "Job \"migrate\" is invalid: spec.template: Invalid value: core.PodSpec{…}: field is immutable"
        );
    }

    #[test]
    fn other_text_keeps_both_ends() {
        assert_eq!(of("short {a} }{", 20), "short {a} }{");
        assert_eq!(
            of(&format!("it failed {}: no space", "é ".repeat(99)), 20),
            "it failed … no space"
        );
        assert_eq!(of(&"}".repeat(30), 4), "}} … }}");
    }
}
