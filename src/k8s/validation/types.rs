//! Kubernetes' own types, by name. They refer to each other, which the tables of CRDs cannot.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use super::forms::{self, Form};

pub struct Type {
    pub name: &'static str,
    /// The API version and the kind, if it is a whole object.
    pub served: Option<(&'static str, &'static str)>,
    pub fields: BTreeMap<&'static str, Field>,
}

pub struct Field {
    /// A scalar, a type's name, `[]` or `{}` before a shape, or `|` before each choice.
    pub shape: &'static str,
    pub is_required: bool,
    /// The fields by which server-side apply tells a list's items apart, separated by commas.
    pub keys: Option<&'static str>,
    pub form: Option<Form>,
}

/// OpenAPI calls these required, but the API server does without them.
const OPTIONAL: &str = "CSIDriver.spec EndpointSlice.endpoints HTTPHeader.value LimitRangeSpec.limits \
    PodFailurePolicy.rules PodFailurePolicyOnPodConditionsPattern.status \
    PreferredSchedulingTerm.preference RoleRef.apiGroup Sysctl.value TokenRequest.audience";

/// And these the other way round.
const REQUIRED: &str = "Container.image CronJob.spec DaemonSet.spec Deployment.spec \
    HorizontalPodAutoscaler.spec IngressClass.spec IngressClassSpec.controller Job.spec JobTemplateSpec.spec \
    PersistentVolumeClaim.spec PersistentVolumeClaimSpec.accessModes PersistentVolumeClaimSpec.resources \
    PersistentVolumeSpec.accessModes PersistentVolumeSpec.capacity Pod.spec PodTemplateSpec.spec ReplicaSet.spec \
    Service.spec StatefulSet.spec ConfigMapEnvSource.name SecretEnvSource.name ConfigMapKeySelector.name \
    SecretKeySelector.name ConfigMapVolumeSource.name SecretVolumeSource.secretName ConfigMapProjection.name \
    SecretProjection.name ExecAction.command ServiceReference.name ServiceReference.namespace \
    RuleWithOperations.operations RuleWithOperations.apiGroups RuleWithOperations.apiVersions \
    RuleWithOperations.resources PersistentVolume.spec Ingress.spec";

pub static TYPES: LazyLock<HashMap<&str, Type>> = LazyLock::new(|| {
    let mut types: Vec<Type> = Vec::new();
    let lines = include_str!("types.txt").lines();
    for line in lines.filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        let (name, second) = (words.next().unwrap_or_default(), words.next());
        match types.last_mut().filter(|_| line.starts_with(' ')) {
            Some(owner) => {
                let field = Field {
                    shape: second.unwrap_or_default(),
                    is_required: words.clone().any(|word| word == "required"),
                    keys: words.find_map(|word| word.strip_prefix("keys=")),
                    form: None,
                };
                owner.fields.insert(name, field);
            }
            None => types.push(Type {
                name,
                served: second.zip(words.next()),
                fields: BTreeMap::new(),
            }),
        }
    }
    let mut types: HashMap<_, _> = types.into_iter().map(|it| (it.name, it)).collect();
    let mut amend = |places: &str, change: &dyn Fn(&mut Field)| {
        for (owner, name) in places
            .split_whitespace()
            .filter_map(|it| it.rsplit_once('.'))
        {
            let field = types.get_mut(owner).and_then(|it| it.fields.get_mut(name));
            debug_assert!(field.is_some(), "{owner} has no {name}");
            field.into_iter().for_each(change);
        }
    };
    amend(OPTIONAL, &|field| field.is_required = false);
    amend(REQUIRED, &|field| field.is_required = true);
    for (shape, places) in forms::CHOICES {
        amend(places, &|field| field.shape = shape);
    }
    for (form, places) in forms::FORMS {
        amend(places, &|field| field.form = Some(*form));
    }
    types
});
