//! What the API server refuses in a MachineDeployment. It has no webhook.

use serde_json::Value;

use crate::controller::admission::{Excess, Request};
use crate::controller::{Admission, Context};
use crate::k8s::schema::Change::Check;
use crate::k8s::schema::{Consequence, Fault, Table};
use crate::k8s::{Object, duration};

const MOST_REPLICAS: u16 = u16::MAX;

static DEPLOYMENT: [(&str, Table); 1] = [(
    "v1alpha1",
    Table::new(
        include_str!("machinedeployment.v1alpha1.txt"),
        &[
            ("creationTimeout", Check(timeout)),
            ("drainTimeout", Check(timeout)),
            ("healthTimeout", Check(timeout)),
            ("inPlaceUpdateTimeout", Check(timeout)),
            ("machinePreserveTimeout", Check(timeout)),
        ],
    ),
)];

pub fn admit(cx: &Context<'_>, object: &Object) -> Admission {
    let mut is_too_large = false;
    let mut admission = Request::new(cx, object, &DEPLOYMENT).admit(|spec| {
        is_too_large = spec["replicas"].as_i64() > Some(MOST_REPLICAS.into());
        Vec::new()
    });
    // The API server accepts such a number, but the loader cannot read it.
    if is_too_large && admission.refused.is_none() {
        admission.excess = Some(Excess {
            field: "spec.replicas".into(),
            most: MOST_REPLICAS,
        });
    }
    admission
}

fn timeout(value: &Value) -> Option<Fault> {
    let wanted = "a duration such as 30m or 24h";
    duration::parse(value.as_str()?)
        .is_none()
        .then(|| Fault::invalid(value, wanted, Consequence::Undecodable))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_sound() {
        crate::controller::admission::assert_sound(&[&super::DEPLOYMENT]);
    }
}
