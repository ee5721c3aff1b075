//! Kubernetes' rules for names.

#[derive(Clone, Copy)]
pub enum Name {
    /// RFC 1123.
    DnsLabel,
    /// RFC 1035, which also wants a letter first.
    Dns1035Label,
    Subdomain,
    LabelKey,
    LabelValue,
}

impl Name {
    pub fn allows(self, text: &str) -> bool {
        match self {
            Self::DnsLabel => text.len() <= 63 && is_dns_part(text),
            Self::Dns1035Label => {
                Self::DnsLabel.allows(text) && text.starts_with(|c: char| c.is_ascii_lowercase())
            }
            Self::Subdomain => text.len() <= 253 && text.split('.').all(is_dns_part),
            Self::LabelKey => {
                let (prefix, name) = match text.split_once('/') {
                    Some((prefix, name)) => (Some(prefix), name),
                    None => (None, text),
                };
                prefix.is_none_or(|prefix| Self::Subdomain.allows(prefix))
                    && !name.is_empty()
                    && is_label_value(name)
            }
            Self::LabelValue => is_label_value(text),
        }
    }

    pub fn wanted(self) -> &'static str {
        match self {
            Self::DnsLabel => {
                "up to 63 lower-case letters, digits or dashes, with no dash at either end"
            }
            Self::Dns1035Label => {
                "up to 63 lower-case letters, digits or dashes, with a letter first and no dash last"
            }
            Self::Subdomain => {
                "up to 253 lower-case letters, digits, dashes or dots, with a letter or digit at each end"
            }
            Self::LabelKey => {
                "a key such as example.com/Tier: a lower-case DNS prefix, if any, and up to 63 letters, digits, dashes, dots or underscores"
            }
            Self::LabelValue => {
                "up to 63 letters, digits, dashes, dots or underscores, with a letter or digit at each end"
            }
        }
    }
}

fn is_dns_part(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    !text.is_empty() && text.bytes().all(is_allowed) && text.trim_matches('-') == text
}

pub fn is_label_value(text: &str) -> bool {
    text.len() <= 63
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        && text.trim_matches(['-', '_', '.']) == text
}

#[cfg(test)]
mod tests {
    use super::Name;

    #[test]
    fn only_the_name_of_a_label_key_may_have_capitals() {
        for key in ["Tier", "example.com/Frozen", "a/b_c.d"] {
            assert!(Name::LabelKey.allows(key), "{key}");
        }
        for key in [
            "",
            "Example.com/frozen",
            "/a",
            "a/",
            "a/b/c",
            "a..b/c",
            "a_b/c",
        ] {
            assert!(!Name::LabelKey.allows(key), "{key}");
        }
    }
}
