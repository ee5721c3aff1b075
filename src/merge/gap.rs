//! Why the effect of a change is not known. `rules/common` words each reason.

use crate::k8s::Kind;

#[derive(Clone)]
pub enum Gap {
    NotJudged(NotJudged),
    Incomplete(Incomplete),
}

/// No model predicts the change.
#[derive(Clone)]
pub enum NotJudged {
    /// The object belongs to a supported project, and no model reads its kind.
    Kind,
    /// No model claims these changed fields.
    Fields(Vec<String>),
    /// A model's own reason, worded to follow the object's title.
    Because(String),
    /// The kind or its group is much like this one.
    Misspelt(&'static Kind),
    /// It is a kustomization that was read as a manifest.
    NotRendered,
    /// These files, which the generator reads, have changed.
    Inputs(Vec<String>),
    /// It is a file that is not read as a manifest, and from which this may be made.
    Yields(String),
    /// The object with this title names or selects it, and that object's effect is not modelled.
    ReadBy(String),
    /// The object with this title may gain or lose the cluster.
    SelectedBy(String),
    /// Removing the object deletes this too.
    Takes(String),
}

/// A model would predict the change, but the base or the scope does not show enough.
#[derive(Clone)]
pub enum Incomplete {
    OutOfScope,
    /// The merge removes the object, and the base may not list it.
    NotInBase,
    /// The base lacks this. `has_rollouts` is whether it has any rollout of the object's controller.
    BaseLacks {
        what: String,
        has_rollouts: bool,
    },
    /// The object affects more namespaces than these, which were read.
    Namespaces(Vec<String>),
    /// The object may affect the rollout with this title, which `-l` excludes.
    HiddenRollout(String),
    /// The object's file names no namespace, and the default one looks wrong.
    NamespaceAssumed,
    /// The same, where `-n` gave the namespace.
    NamespaceMistyped,
    /// These objects change, and there is no hub to show the effect.
    NoHub(Vec<String>),
    /// The change deletes or moves these files, which no feed reads.
    UnnamedFiles(Vec<String>),
    /// The command with this label gave nothing at the earlier commit, as a failing script may.
    EmptyRender(String),
    /// The files leave out these fields of the base, which go if the files once set them.
    Omitted(Vec<String>),
    /// The merge edits these objects in one feed, while another feed replaces them.
    Shadowed(Vec<String>),
    /// The merge edits these objects, and a base that may be too old lacks their earlier version.
    StaleBase(Vec<String>),
}

impl From<NotJudged> for Gap {
    fn from(why: NotJudged) -> Self {
        Self::NotJudged(why)
    }
}

impl From<Incomplete> for Gap {
    fn from(why: Incomplete) -> Self {
        Self::Incomplete(why)
    }
}

impl From<String> for Gap {
    fn from(why: String) -> Self {
        NotJudged::Because(why).into()
    }
}

impl From<&str> for Gap {
    fn from(why: &str) -> Self {
        why.to_owned().into()
    }
}
