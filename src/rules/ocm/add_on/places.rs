//! Where in an add-on's objects a finding points.

use crate::k8s::FieldPath;
use crate::projects::ocm::add_on::api::config::ConfigName;
use crate::projects::ocm::add_on::landing::Landing;
use crate::projects::ocm::add_on::managed;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::Finding;

impl LoadedAddOn<'_> {
    /// Points a finding at a field of the ClusterManagementAddOn.
    pub fn at(&self, finding: Finding, field: impl Into<FieldPath>) -> Finding {
        finding.at(&self.management.object, field)
    }

    pub fn at_manifests(&self, finding: Finding, landing: &Landing) -> Finding {
        match self.config_object(&landing.template) {
            Some(template) => finding.at(template, "spec.agentSpec.workload.manifests"),
            None => self.at_config(finding, &landing.template),
        }
    }

    /// Points a finding at the first place that names the config.
    pub fn at_config(&self, finding: Finding, config: &ConfigName) -> Finding {
        let mut places = (self.management.layers()).flat_map(|it| it.configs.iter().zip(&it.paths));
        if let Some((_, path)) = places.find(|(name, _)| *name == config) {
            return self.at(finding, path);
        }
        let mut add_ons = self.sites.iter().filter_map(|site| site.object);
        match add_ons.find(|it| managed::own_configs(it).contains(config)) {
            Some(add_on) => finding.at(add_on, "spec.configs"),
            None => self.at(finding, "spec"),
        }
    }
}
