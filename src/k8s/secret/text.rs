//! Signs of a Secret in text, which need not be valid YAML: policies hold templates.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use regex::bytes::{Regex, RegexBuilder};

use super::{DIGEST, LAST_APPLIED, PATCHES, PROXY, VARIABLES};

/// No manifest is shorter in base64, and no tool wraps it more narrowly.
const SHORTEST_BASE64: usize = 32;

const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// One that does not compile matches everything, which hides more and not less.
pub(super) struct Pattern(Option<Regex>);

impl Pattern {
    pub fn any_of(choices: &[&str]) -> Self {
        let mut builder = RegexBuilder::new(&choices.join("|"));
        Self(builder.unicode(false).case_insensitive(true).build().ok())
    }

    pub fn is_in(&self, text: &str) -> bool {
        let regex = self.0.as_ref();
        regex.is_none_or(|regex| regex.is_match(text.as_bytes()))
    }

    pub fn spans(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let found = self.0.iter().flat_map(|it| it.find_iter(text.as_bytes()));
        (found.map(|it| it.range())).chain(self.0.is_none().then_some(0..text.len()))
    }

    /// For each match, the groups that took part in it.
    pub fn groups(&self, text: &str) -> impl Iterator<Item = Vec<Range<usize>>> {
        let found = self
            .0
            .iter()
            .flat_map(|it| it.captures_iter(text.as_bytes()));
        let groups = found.map(|all| all.iter().skip(1).flatten().map(|it| it.range()).collect());
        groups.chain(
            self.0
                .is_none()
                .then(|| Vec::from_iter(Some(0..text.len()))),
        )
    }
}

/// Spares parsing most objects. It must hold wherever `find::visit` would find something.
pub fn may_hold_secret(json: &str) -> bool {
    static SIGNS: LazyLock<Pattern> = LazyLock::new(|| {
        let words = r#"secret|stringdata|"data"|opaque"#;
        Pattern::any_of(&[words, LAST_APPLIED, PATCHES, VARIABLES, PROXY, DIGEST])
    });
    has_long_word(json) || SIGNS.is_in(json)
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/".contains(byte)
}

/// As part of a pattern, this count would multiply the pattern's states.
fn has_long_word(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let Some(start) = rest.get(..SHORTEST_BASE64) {
        match start.iter().rposition(|byte| !is_base64(byte)) {
            Some(at) => rest = &rest[at + 1..],
            None => return true,
        }
    }
    false
}

/// Whether a variable's name says that it holds a credential.
pub fn names_credential(variable: &str) -> bool {
    static NAME: LazyLock<Pattern> = LazyLock::new(|| {
        Pattern::any_of(&[
            "passw|passphrase|secret|token|credential",
            "(?:key|pass|pwd)$",
        ])
    });
    NAME.is_in(variable)
}

/// Policies and bootstrap ConfigMaps carry whole manifests as text, or in base64.
pub fn embeds_secret(text: &str) -> bool {
    spells_out_secret(text) || decoded_blocks(text).any(|block| embeds_secret(&block))
}

pub fn spells_out_secret(text: &str) -> bool {
    static MANIFEST: LazyLock<Pattern> = LazyLock::new(|| {
        // Blanks, quotes, escapes, a tag, an anchor, a block scalar's header or a comment.
        let gap = r#"(?:[\s"'\\]|\\[nrt]|[&!]\S*\s|[|>][-+]?|#.*\n)*"#;
        Pattern::any_of(&[
            r#"(?-i:kind["'\\ :]*Secret)"#,
            &format!(r#"kind["'\\\s]*[:=]{gap}secret(?:s|list)?\b"#),
            r#"&[\w-]+\s+["']?(?-i:Secret)\b"#,
            r#"(?:^|[^.\w]|\\n)stringdata["'\\\s]*:"#,
            r#"\btype["'\\\s]*:["'\\\s]*(?-i:Opaque)\b"#,
        ])
    });
    (text.contains("data") || text.contains("Data")) && MANIFEST.is_in(text)
}

/// Whether a message speaks of a Secret in the words of an API server.
pub fn names_secret(message: &str) -> bool {
    static NAME: LazyLock<Pattern> = LazyLock::new(|| {
        Pattern::any_of(&[
            r#"\bsecrets? \\*""#,
            r"\b(?:kind|resource)=secrets?\b",
            r"(?-i:\bSecret(?: in version|\.(?:data|stringData)))",
        ])
    });
    NAME.is_in(message)
}

/// Whether a long word starts as text does in base64. Digests and long names do not.
pub fn may_encode_text(text: &str) -> bool {
    let is_text = |start: &[u8]| {
        let mut bytes = [0; 21];
        let is_base64 = LENIENT.decode_slice(&start[..28], &mut bytes).is_ok();
        is_base64 && !str::from_utf8(&bytes).is_err_and(|it| it.error_len().is_some())
    };
    let words = text.as_bytes().split(|byte| !is_base64(byte));
    // In JSON, the letter of an escape such as `\n` can stand before the word.
    has_long_word(text)
        && (words.filter(|word| word.len() >= SHORTEST_BASE64))
            .any(|word| is_text(word) || is_text(&word[1..]))
}

/// What each long stretch of base64 in the text stands for.
pub fn decoded_blocks(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/');
    let mut words = words.filter(|word| !word.is_empty());
    let blocks = std::iter::from_fn(move || {
        let mut line = words.find(|word| word.len() >= SHORTEST_BASE64)?;
        let mut block = line.to_owned();
        while line.len() >= SHORTEST_BASE64 && line.len().is_multiple_of(4) {
            line = words.next().unwrap_or_default();
            block.push_str(line);
        }
        // A word after the last line may have left a character that encodes nothing.
        block.truncate(block.len() - usize::from(block.len() % 4 == 1));
        Some(block)
    });
    blocks.filter_map(|block| Some(String::from_utf8_lossy(&from_base64(&block)?).into_owned()))
}

/// With or without line breaks and padding.
pub fn from_base64(text: &str) -> Option<Vec<u8>> {
    let unwrapped: String = text.split_ascii_whitespace().collect();
    LENIENT.decode(unwrapped).ok()
}

#[cfg(test)]
mod tests {
    use super::{SHORTEST_BASE64, has_long_word};

    #[test]
    fn a_long_word_is_found_at_any_place() {
        for lead in 0..70 {
            let with = |length| format!("{} {}.ab", &"ab-".repeat(30)[..lead], "x".repeat(length));
            assert!(has_long_word(&with(SHORTEST_BASE64)), "{lead}");
            assert!(!has_long_word(&with(SHORTEST_BASE64 - 1)), "{lead}");
        }
    }
}
