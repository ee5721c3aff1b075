# The least rights that mwrs needs: one ClusterRole for each controller. Bind the one that you use.
# Each has a second one, named ...-wait, to bind as well for `mwrs wait`. Without that, `wait` polls.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-ocm
rules:
  # ManifestWorks lie in the clusters' namespaces, so they must be listed hub-wide.
  - apiGroups: [work.open-cluster-management.io]
    resources: [manifestworkreplicasets, manifestworks]
    verbs: [get, list]
  - apiGroups: [cluster.open-cluster-management.io]
    resources: [placements, placementdecisions]
    verbs: [get, list]
  # Optional. Without these, availability is not known and an edited Placement is Unknown.
  - apiGroups: [cluster.open-cluster-management.io]
    resources: [managedclusters, managedclustersets, managedclustersetbindings, addonplacementscores]
    verbs: [get, list]
  # Optional. These tell the release, the feature gate and the work driver.
  - apiGroups: [operator.open-cluster-management.io]
    resources: [clustermanagers]
    verbs: [get, list]
  - apiGroups: [multicluster.openshift.io]
    resources: [multiclusterengines]
    verbs: [get, list]
  # Optional. These tell what a merge does through Policies, ApplicationSets and the like.
  - apiGroups: [policy.open-cluster-management.io]
    resources: [placementbindings, policies, policysets]
    verbs: [get, list]
  - apiGroups: [apps.open-cluster-management.io]
    resources: [channels, gitopsclusters, placementrules, subscriptions]
    verbs: [get, list]
  - apiGroups: [argoproj.io]
    resources: [applicationsets]
    verbs: [get, list]
  - apiGroups: [ramendr.openshift.io]
    resources: [drplacementcontrols]
    verbs: [get, list]
  - apiGroups: [agent.open-cluster-management.io]
    resources: [klusterletaddonconfigs]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-ocm-wait
rules:
  - apiGroups: [work.open-cluster-management.io]
    resources: [manifestworkreplicasets, manifestworks]
    verbs: [watch]
  - apiGroups: [cluster.open-cluster-management.io]
    resources: [placements, placementdecisions, managedclusters]
    verbs: [watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Beside mwrs-ocm. Without it, add-ons are left out.
  name: mwrs-ocm-add-ons
rules:
  - apiGroups: [addon.open-cluster-management.io]
    resources: [clustermanagementaddons, managedclusteraddons, addontemplates, addondeploymentconfigs]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-ocm-add-ons-wait
rules:
  - apiGroups: [addon.open-cluster-management.io]
    resources: [clustermanagementaddons, managedclusteraddons, addontemplates, addondeploymentconfigs]
    verbs: [watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-fleet
rules:
  - apiGroups: [placement.kubernetes-fleet.io]
    resources:
      - clusterresourceplacements
      - resourceplacements
      - clusterresourcebindings
      - resourcebindings
      - clusterresourcesnapshots
      - resourcesnapshots
      - clusterresourceoverridesnapshots
      - resourceoverridesnapshots
      - clusterresourceoverrides
      - resourceoverrides
      - clusterresourceplacementevictions
      - clusterresourceplacementdisruptionbudgets
      - clusterschedulingpolicysnapshots
      - schedulingpolicysnapshots
      - clusterstagedupdateruns
      - stagedupdateruns
      - clusterapprovalrequests
      - approvalrequests
      - clusterstagedupdatestrategies
      - stagedupdatestrategies
    verbs: [get, list]
  - apiGroups: [cluster.kubernetes-fleet.io]
    resources: [memberclusters]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-fleet-wait
rules:
  - apiGroups: [placement.kubernetes-fleet.io]
    resources:
      - clusterresourceplacements
      - resourceplacements
      - clusterresourcebindings
      - resourcebindings
      - clusterresourcesnapshots
      - resourcesnapshots
      - clusterresourceoverridesnapshots
      - resourceoverridesnapshots
      - clusterresourceoverrides
      - resourceoverrides
      - clusterresourceplacementevictions
      - clusterresourceplacementdisruptionbudgets
      - clusterschedulingpolicysnapshots
      - schedulingpolicysnapshots
      - clusterstagedupdateruns
      - stagedupdateruns
      - clusterapprovalrequests
      - approvalrequests
    verbs: [watch]
  - apiGroups: [cluster.kubernetes-fleet.io]
    resources: [memberclusters]
    verbs: [watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-karmada
rules:
  - apiGroups: [networking.karmada.io]
    resources: [multiclusterservices]
    verbs: [get, list]
  - apiGroups: [cluster.karmada.io]
    resources: [clusters]
    verbs: [get, list]
  - apiGroups: [work.karmada.io]
    resources: [works, resourcebindings, clusterresourcebindings]
    verbs: [get, list]
  - apiGroups: [policy.karmada.io]
    resources: [propagationpolicies, clusterpropagationpolicies, overridepolicies, clusteroverridepolicies]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-karmada-wait
rules:
  - apiGroups: [networking.karmada.io]
    resources: [multiclusterservices]
    verbs: [watch]
  - apiGroups: [cluster.karmada.io]
    resources: [clusters]
    verbs: [watch]
  - apiGroups: [work.karmada.io]
    resources: [works, resourcebindings]
    verbs: [watch]
  - apiGroups: [""]
    resources: [services]
    verbs: [watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-cluster-api
rules:
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, clusterclasses, machinedeployments, machinepools, machines]
    verbs: [get, list]
  - apiGroups: [addons.cluster.x-k8s.io]
    resources: [clusterresourcesets, helmchartproxies]
    verbs: [get, list]
  # Name your control plane provider's resource here.
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [kubeadmcontrolplanes]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-cluster-api-wait
rules:
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, clusterclasses, machinedeployments, machinepools, machines]
    verbs: [watch]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [kubeadmcontrolplanes]
    verbs: [watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-gardener
rules:
  - apiGroups: [machine.sapcloud.io]
    resources: [machinedeployments, machinesets, machines]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-gardener-wait
rules:
  - apiGroups: [machine.sapcloud.io]
    resources: [machinedeployments, machinesets, machines]
    verbs: [watch]
---
# In the workload (or shoot) cluster, for Cluster API's MachinePools and for Gardener.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-nodes
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mwrs-nodes-wait
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [watch]
