//! What the API server and the webhook refuse in a MultiClusterService.

pub mod policy;

use serde_json::Value;

use crate::controller::admission::{Request, before_edit};
use crate::controller::{Admission, Context};
use crate::k8s::names::Name;
use crate::k8s::schema::Change::{Check, Rule};
use crate::k8s::schema::Consequence::RefusedByWebhook;
use crate::k8s::schema::{Fault, Issue, Table, choice, repeats};
use crate::k8s::{FieldPath, Object};

static SERVICE: [(&str, Table); 1] = [(
    "v1alpha1",
    Table::new(
        include_str!("multiclusterservice.v1alpha1.txt"),
        &[
            ("types", Rule(one_type)),
            ("types[]", Check(exposure_type)),
            ("ports", Rule(distinct_ports)),
            ("ports[].port", Check(port)),
            ("ports[].name", Check(dns_label)),
            ("providerClusters[].name", Check(dns_label)),
            ("consumerClusters[].name", Check(dns_label)),
        ],
    ),
)];

pub fn admit(cx: &Context<'_>, object: &Object) -> Admission {
    let mut admission = Request::new(cx, object, &SERVICE).admit(|_| {
        let fault = Name::Dns1035Label.fault(&object.name, RefusedByWebhook);
        Vec::from_iter(fault.map(|fault| Issue::new("metadata.name", fault)))
    });
    let types = |it: &Object| it.decode_spec::<Value>().unwrap_or_default()["types"].take();
    if before_edit(cx, object).is_some_and(|before| types(before) != types(object)) {
        let why = "spec.types cannot change once it is stored";
        let fix =
            "Keep the types. For another type, delete the MultiClusterService and create it again.";
        admission.refuse_update(object, "spec.types".into(), why, fix);
    }
    admission
}

fn exposure_type(value: &Value) -> Option<Fault> {
    let wanted = choice(value.as_str()?, &["CrossCluster", "LoadBalancer"])?;
    Some(Fault::invalid(value, wanted, RefusedByWebhook))
}

fn one_type(types: &Value, path: &FieldPath) -> Vec<Issue> {
    let is_mixed = types
        .as_array()
        .into_iter()
        .flatten()
        .any(|one| *one != types[0]);
    let fix = "Keep the one that you need: CrossCluster shares the Service between clusters, LoadBalancer exposes it outside them.";
    let fault = Fault::broken("has two different types", fix, RefusedByWebhook);
    Vec::from_iter(is_mixed.then(|| Issue::new(path, fault)))
}

fn distinct_ports(ports: &Value, path: &FieldPath) -> Vec<Issue> {
    let ports = ports.as_array().map_or(&[][..], Vec::as_slice);
    repeats(ports, &["name"], path, RefusedByWebhook)
}

fn port(value: &Value) -> Option<Fault> {
    (!(1..=65_535).contains(&value.as_i64()?))
        .then(|| Fault::invalid(value, "between 1 and 65535", RefusedByWebhook))
}

fn dns_label(value: &Value) -> Option<Fault> {
    Name::DnsLabel.fault(value.as_str()?, RefusedByWebhook)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_sound() {
        crate::controller::admission::assert_sound(&[&super::SERVICE]);
    }
}
