# A management cluster at rest: the workload cluster prod runs Kubernetes v1.31.
apiVersion: v1
items:
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata: {name: prod, namespace: infra, creationTimestamp: "2026-09-01T08:00:00Z"}
  spec:
    controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: prod-cp}
    topology:
      classRef: {name: standard}
      version: v1.31.12
      controlPlane: {replicas: 3}
      workers:
        machineDeployments:
        - {class: worker, name: web, replicas: 1}
        - {class: worker, name: batch, replicas: 1}
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: ClusterClass
  metadata: {name: standard, namespace: infra, generation: 1}
  # The list allows an upgrade over several minors.
  spec: {kubernetesVersions: [v1.31.12, v1.32.8, v1.33.4]}
  status: {observedGeneration: 1, conditions: [{type: VariablesReady, status: "True"}]}
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlane
  metadata: {name: prod-cp, namespace: infra, labels: {topology.cluster.x-k8s.io/owned: ""}}
  spec: {version: v1.31.12, replicas: 3}
  status: {version: v1.31.12}
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata:
    name: prod-web
    namespace: infra
    labels: &web
      cluster.x-k8s.io/cluster-name: prod
      topology.cluster.x-k8s.io/owned: ""
      topology.cluster.x-k8s.io/deployment-name: web
  spec: {replicas: 1, selector: {matchLabels: *web}, template: {spec: {version: v1.31.12}}}
  status: {replicas: 1}
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata: {name: prod-web-9kt2q, namespace: infra, labels: *web}
  spec: {version: v1.31.12}
  status: {nodeInfo: {kubeletVersion: v1.31.12}}
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata:
    name: prod-batch
    namespace: infra
    labels: &batch
      cluster.x-k8s.io/cluster-name: prod
      topology.cluster.x-k8s.io/owned: ""
      topology.cluster.x-k8s.io/deployment-name: batch
  spec: {replicas: 1, selector: {matchLabels: *batch}, template: {spec: {version: v1.31.12}}}
  status: {replicas: 1}
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata: {name: prod-batch-9kt2q, namespace: infra, labels: *batch}
  spec: {version: v1.31.12}
  status: {nodeInfo: {kubeletVersion: v1.31.12}}
kind: List
