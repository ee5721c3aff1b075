//! CEL's types, and the signature of each operator and library function.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use crate::words::lists;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// Known only when the expression runs.
    Dyn,
    /// To be inferred, as for the items of `[]`. In a signature it is `A` or `B`.
    Open(usize),
    Named(&'static str, Arc<[Type]>),
}

/// The receiver, if there is one, is the first operand.
#[derive(Clone)]
pub struct Signature {
    pub is_method: bool,
    pub operands: Vec<Type>,
    pub result: Type,
}

/// Each row has names, operands and a result. A name that starts with a dot is a method, and
/// `T` stands for each of the types after `for`.
const DECLARED: &str = "
    _?_:_ : bool, A, A -> A
    _&&_ _||_ : bool, bool -> bool
    !_ @not_strictly_false : bool -> bool
    _==_ _!=_ : A, A -> bool
    _<_ _<=_ _>_ _>=_ : T, T -> bool for bool int uint double string bytes timestamp duration
    _+_ : T, T -> T for bytes double duration int string uint
    _+_ : list(A), list(A) -> list(A)
    _+_ : duration, timestamp -> timestamp
    _+_ _-_ : timestamp, duration -> timestamp
    _-_ : T, T -> T for double duration int uint
    _-_ : timestamp, timestamp -> duration
    _*_ _/_ : T, T -> T for double int uint
    _%_ : T, T -> T for int uint
    -_ : T -> T for double int
    _[_] : list(A), int -> A
    _[_] : map(A, B), A -> B
    _[?_] : list(A), int -> optional(A)
    _[?_] : map(A, B), A -> optional(B)
    _[_] _[?_] : optional(list(A)), int -> optional(A)
    _[_] _[?_] : optional(map(A, B)), A -> optional(B)
    @in : A, list(A) -> bool
    @in : A, map(A, B) -> bool

    size .size : T -> int for bytes string
    size .size : list(A) -> int
    size .size : map(A, B) -> int
    type : A -> type
    dyn : A -> dyn
    bool : T -> bool for bool string
    bytes : T -> bytes for bytes string
    double : T -> double for double int string uint
    duration : T -> duration for duration string
    int : T -> int for int double duration string timestamp uint
    string : T -> string for string bool bytes double duration int timestamp uint ip cidr
    timestamp : T -> timestamp for timestamp int string
    uint : T -> uint for uint double int string
    .contains .endsWith .startsWith .matches matches : string, string -> bool
    .getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek : timestamp -> int
    .getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek : timestamp, string -> int
    .getHours .getMinutes .getSeconds .getMilliseconds : T -> int for timestamp duration
    .getHours .getMinutes .getSeconds .getMilliseconds : timestamp, string -> int

    optional.of optional.ofNonZeroValue : A -> optional(A)
    optional.none : -> optional(A)
    optional.unwrap .unwrapOpt : list(optional(A)) -> list(A)
    .value : optional(A) -> A
    .hasValue : optional(A) -> bool
    .or : optional(A), optional(A) -> optional(A)
    .orValue : optional(A), A -> A
    .first .last : list(A) -> optional(A)

    .charAt .substring : string, int -> string
    .substring : string, int, int -> string
    .indexOf .lastIndexOf : string, string -> int
    .indexOf .lastIndexOf : string, string, int -> int
    .lowerAscii .upperAscii .trim .reverse strings.quote : string -> string
    .replace : string, string, string -> string
    .replace : string, string, string, int -> string
    .split .findAll : string, string -> list(string)
    .split .findAll : string, string, int -> list(string)
    .find : string, string -> string
    .format : string, list(dyn) -> string
    .join : list(string) -> string
    .join : list(string), string -> string

    .isSorted : list(T) -> bool for int uint double bool duration timestamp string bytes
    .min .max : list(T) -> T for int uint double bool duration timestamp string bytes
    .sum : list(T) -> T for int uint double duration
    .indexOf .lastIndexOf : list(A), A -> int

    isURL isQuantity isIP ip.isCanonical isCIDR isSemver : string -> bool
    url : string -> url
    .getScheme .getHost .getHostname .getPort .getEscapedPath : url -> string
    .getQuery : url -> map(string, list(string))
    quantity : string -> quantity
    sign .asInteger : quantity -> int
    .isInteger : quantity -> bool
    .asApproximateFloat : quantity -> double
    .add .sub : quantity, T -> quantity for quantity int
    .isGreaterThan .isLessThan : T, T -> bool for quantity semver
    .compareTo : T, T -> int for quantity semver
    semver : string -> semver
    .major .minor .patch : semver -> int
    ip : string -> ip
    .family : ip -> int
    .isUnspecified .isLoopback .isLinkLocalMulticast .isLinkLocalUnicast .isGlobalUnicast : ip -> bool
    cidr : string -> cidr
    .containsIP : cidr, T -> bool for string ip
    .containsCIDR : cidr, T -> bool for string cidr
    .ip : cidr -> ip
    .masked : cidr -> cidr
    .prefixLength : cidr -> int
    format.byte format.date format.datetime format.labelValue format.qualifiedName : -> format
    format.dns1035Label format.dns1123Label format.dns1123Subdomain format.uri format.uuid : -> format
    format.dns1035LabelPrefix format.dns1123LabelPrefix format.dns1123SubdomainPrefix : -> format
    format.named : string -> optional(format)
    .validate : format, string -> optional(list(string))
";

pub type Signatures = HashMap<&'static str, Vec<Signature>>;

pub static STANDARD: LazyLock<Signatures> = LazyLock::new(|| read(DECLARED.lines()));

pub fn read(rows: impl Iterator<Item = &'static str>) -> Signatures {
    let mut all = Signatures::new();
    for (names, rest) in rows.filter_map(|row| row.split_once(" : ")) {
        let (shape, choices) = rest.split_once(" for ").unwrap_or((rest, "T"));
        for name in names.split_whitespace() {
            let signatures = choices.split(' ').map(|choice| {
                let mut operands = types(shape, choice);
                Signature {
                    is_method: name.starts_with('.'),
                    result: operands.pop().unwrap_or(Type::Dyn),
                    operands,
                }
            });
            (all.entry(name.trim_start_matches('.')).or_default()).extend(signatures);
        }
    }
    all
}

/// A name tells how many types follow as its parameters, so the punctuation is only for readers.
fn types(text: &'static str, choice: &'static str) -> Vec<Type> {
    let words = text.rsplit(|letter: char| !letter.is_ascii_alphabetic());
    let mut stack = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        let count = match word {
            "map" => 2,
            "list" | "optional" => 1,
            _ => 0,
        };
        let parameters = Vec::from_iter((0..count).filter_map(|_| stack.pop()));
        stack.push(match word {
            "dyn" => Type::Dyn,
            "A" => Type::Open(0),
            "B" => Type::Open(1),
            "T" => Type::plain(choice),
            _ => Type::Named(word, parameters.into()),
        });
    }
    stack.reverse();
    stack
}

impl Type {
    pub fn parse(text: &'static str) -> Self {
        types(text, "").pop().unwrap_or(Self::Dyn)
    }

    pub fn plain(name: &'static str) -> Self {
        Self::Named(name, Arc::default())
    }

    pub fn of<const N: usize>(name: &'static str, parameters: [Self; N]) -> Self {
        Self::Named(name, parameters.into())
    }

    pub fn name(&self) -> Option<&'static str> {
        match self {
            Self::Named(name, _) => Some(name),
            Self::Dyn | Self::Open(_) => None,
        }
    }

    pub fn parameters(&self) -> &[Self] {
        match self {
            Self::Named(_, parameters) => parameters,
            Self::Dyn | Self::Open(_) => &[],
        }
    }

    /// What an optional holds.
    pub fn content(&self) -> Option<&Self> {
        (self.parameters().first()).filter(|_| self.name() == Some("optional"))
    }

    pub fn takes_null(&self) -> bool {
        let nullable = "cidr duration format ip null optional quantity semver timestamp url";
        self.name().is_some_and(|name| lists(nullable, name))
    }

    /// Whether it says no more than the other does.
    pub fn is_as_vague_as(&self, other: &Self) -> bool {
        let mut pairs = self.parameters().iter().zip(other.parameters());
        self.name().is_none()
            || (self.name() == other.name() && pairs.all(|(own, its)| own.is_as_vague_as(its)))
    }

    /// A signature's type, with `A` and `B` numbered from `first`.
    pub fn renumbered(&self, first: usize) -> Self {
        match self {
            Self::Open(number) => Self::Open(first + number),
            Self::Named(name, parameters) if !parameters.is_empty() => {
                let parameters = parameters.iter().map(|it| it.renumbered(first));
                Self::Named(name, parameters.collect())
            }
            Self::Named(..) | Self::Dyn => self.clone(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name().unwrap_or("dyn"))?;
        match self.parameters() {
            [item] => write!(f, "({item})"),
            [key, value] => write!(f, "({key}, {value})"),
            _ => Ok(()),
        }
    }
}
