//! Kubernetes versions, ordered as Cluster API orders them.

use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Number(u64),
    Word(String),
}

/// Versions are equal when their strings are: the other fields follow from that.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Version {
    pub text: String,
    core: [u64; 3],
    pre_release: Vec<Part>,
    build: Vec<Part>,
}

fn parts(text: &str) -> Vec<Part> {
    text.split_terminator('.')
        .map(|part| {
            part.parse()
                .map_or_else(|_| Part::Word(part.into()), Part::Number)
        })
        .collect()
}

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let rest = text.trim().trim_start_matches('v');
        let (rest, build) = rest.split_once('+').unwrap_or((rest, ""));
        let (core, pre_release) = rest.split_once('-').unwrap_or((rest, ""));
        let mut numbers = core
            .splitn(3, '.')
            .map(|number| number.parse::<u32>().ok().map(u64::from));
        let core = [
            numbers.next()??,
            numbers.next().unwrap_or(Some(0))?,
            numbers.next().unwrap_or(Some(0))?,
        ];
        Some(Self {
            text: text.to_owned(),
            core,
            pre_release: parts(pre_release),
            build: parts(build),
        })
    }

    /// Major, minor and patch.
    pub fn numbers(&self) -> [u64; 3] {
        self.core
    }

    pub fn minor(&self) -> u64 {
        self.core[1]
    }

    pub fn order_without_build(&self, other: &Self) -> Ordering {
        let key = |version: &'_ Self| {
            (
                version.core,
                version.pre_release.is_empty(),
                version.pre_release.clone(),
            )
        };
        key(self).cmp(&key(other))
    }

    /// Two versions have no order if they differ only in a word of the build, as `+rke2r1` and `+rke2r2` do.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        match (
            self.order_without_build(other),
            self.build
                .iter()
                .zip(&other.build)
                .find(|(own, other)| own != other),
        ) {
            (Ordering::Equal, Some((Part::Word(_), Part::Word(_)))) => None,
            (Ordering::Equal, _) => Some(self.build.cmp(&other.build)),
            (order, _) => Some(order),
        }
    }

    /// Of two versions with no order, each counts as newer than the other.
    pub fn is_newer_than(&self, other: &Self) -> bool {
        self.order(other).is_none_or(Ordering::is_gt)
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn builds_order_by_number_then_length_and_words_not_at_all() {
        let version = |text| Version::parse(text).unwrap();
        let rising = [
            "1.9",
            "v1.10.0-rc.1",
            "v1.10.0",
            "v1.10.0+2",
            "v1.10.0+10",
            "v1.10.0+10.1",
            "v1.10.0+k3s",
        ]
        .map(version);
        assert!(
            rising
                .windows(2)
                .all(|pair| pair[1].is_newer_than(&pair[0]) && !pair[0].is_newer_than(&pair[1]))
        );
        assert_eq!(
            version("v1.30.1+rke2r1").order(&version("v1.30.1+rke2r2")),
            None
        );
    }
}
