apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  name: standard
  namespace: infra
spec:
  controlPlane:
    machineInfrastructure:
      templateRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: DemoMachineTemplate
        name: cp-v1
    templateRef:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlaneTemplate
      name: standard
  infrastructure:
    templateRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: DemoClusterTemplate
      name: standard
  workers:
    machineDeployments:
    - bootstrap:
        templateRef:
          apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
          kind: KubeadmConfigTemplate
          name: worker
      class: worker
      infrastructure:
        templateRef:
          apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
          kind: DemoMachineTemplate
          name: worker-v1
status:
  conditions:
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: VariablesReady
    status: 'True'
    type: VariablesReady
  observedGeneration: 1
  variables: []
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  name: prod
  namespace: infra
spec:
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: prod-cp
  topology:
    classRef:
      name: standard
    controlPlane:
      replicas: 3
    version: v1.32.8
    workers:
      machineDeployments:
      - class: worker
        name: web
        replicas: 4
      - class: worker
        name: batch
        replicas: 1
status:
  conditions:
  - lastTransitionTime: '2026-09-01T08:00:00Z'
    observedGeneration: 1
    reason: ReconcileSucceeded
    status: 'True'
    type: TopologyReconciled
  observedGeneration: 1
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    topology.cluster.x-k8s.io/owned: ''
  name: prod-cp
  namespace: infra
spec:
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        certSANs:
        - api.example.com
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DemoMachineTemplate
        name: cp-v1
  replicas: 3
  version: v1.32.8
status:
  availableReplicas: 3
  observedGeneration: 1
  readyReplicas: 3
  replicas: 3
  upToDateReplicas: 3
  version: v1.32.8
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    cluster.x-k8s.io/control-plane: ''
    cluster.x-k8s.io/control-plane-name: prod-cp
  name: prod-cp-a
  namespace: infra
spec:
  clusterName: prod
  version: v1.32.8
status:
  nodeInfo:
    kubeletVersion: v1.32.8
  nodeRef:
    name: prod-cp-a
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    cluster.x-k8s.io/control-plane: ''
    cluster.x-k8s.io/control-plane-name: prod-cp
  name: prod-cp-b
  namespace: infra
spec:
  clusterName: prod
  version: v1.32.8
status:
  nodeInfo:
    kubeletVersion: v1.32.8
  nodeRef:
    name: prod-cp-b
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    cluster.x-k8s.io/control-plane: ''
    cluster.x-k8s.io/control-plane-name: prod-cp
  name: prod-cp-c
  namespace: infra
spec:
  clusterName: prod
  version: v1.32.8
status:
  nodeInfo:
    kubeletVersion: v1.32.8
  nodeRef:
    name: prod-cp-c
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    topology.cluster.x-k8s.io/deployment-name: web
    topology.cluster.x-k8s.io/owned: ''
  name: prod-web
  namespace: infra
spec:
  clusterName: prod
  replicas: 4
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: prod
      topology.cluster.x-k8s.io/deployment-name: web
      topology.cluster.x-k8s.io/owned: ''
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: prod
        topology.cluster.x-k8s.io/deployment-name: web
        topology.cluster.x-k8s.io/owned: ''
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: worker
      clusterName: prod
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DemoMachineTemplate
        name: worker-v1
      version: v1.32.8
status:
  availableReplicas: 4
  observedGeneration: 1
  readyReplicas: 4
  replicas: 4
  upToDateReplicas: 4
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    topology.cluster.x-k8s.io/deployment-name: web
    topology.cluster.x-k8s.io/owned: ''
  name: prod-web-a
  namespace: infra
spec:
  clusterName: prod
  version: v1.32.8
status:
  nodeInfo:
    kubeletVersion: v1.32.8
  nodeRef:
    name: prod-web-a
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    topology.cluster.x-k8s.io/deployment-name: web
    topology.cluster.x-k8s.io/owned: ''
  name: prod-web-b
  namespace: infra
spec:
  clusterName: prod
  version: v1.32.8
status:
  nodeInfo:
    kubeletVersion: v1.32.8
  nodeRef:
    name: prod-web-b
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    topology.cluster.x-k8s.io/deployment-name: web
    topology.cluster.x-k8s.io/owned: ''
  name: prod-web-c
  namespace: infra
spec:
  clusterName: prod
  version: v1.32.8
status:
  nodeInfo:
    kubeletVersion: v1.32.8
  nodeRef:
    name: prod-web-c
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    topology.cluster.x-k8s.io/deployment-name: web
    topology.cluster.x-k8s.io/owned: ''
  name: prod-web-d
  namespace: infra
spec:
  clusterName: prod
  version: v1.32.8
status:
  nodeInfo:
    kubeletVersion: v1.32.8
  nodeRef:
    name: prod-web-d
  phase: Running
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    topology.cluster.x-k8s.io/deployment-name: batch
    topology.cluster.x-k8s.io/owned: ''
  name: prod-batch
  namespace: infra
spec:
  clusterName: prod
  replicas: 1
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: prod
      topology.cluster.x-k8s.io/deployment-name: batch
      topology.cluster.x-k8s.io/owned: ''
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: prod
        topology.cluster.x-k8s.io/deployment-name: batch
        topology.cluster.x-k8s.io/owned: ''
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: worker
      clusterName: prod
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DemoMachineTemplate
        name: worker-v1
      version: v1.32.8
status:
  availableReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  upToDateReplicas: 1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    topology.cluster.x-k8s.io/deployment-name: batch
    topology.cluster.x-k8s.io/owned: ''
  name: prod-batch-a
  namespace: infra
spec:
  clusterName: prod
  version: v1.32.8
status:
  nodeInfo:
    kubeletVersion: v1.32.8
  nodeRef:
    name: prod-batch-a
  phase: Running
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DemoMachineTemplate
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  name: cp-v1
  namespace: infra
spec:
  template:
    spec:
      image: node-2026-08
      size: large
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DemoMachineTemplate
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  name: worker-v1
  namespace: infra
spec:
  template:
    spec:
      image: node-2026-08
      size: large
