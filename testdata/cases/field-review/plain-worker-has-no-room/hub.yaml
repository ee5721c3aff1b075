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
status:
  observedGeneration: 1
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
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
  replicas: 1
  version: v1.32.8
status:
  availableReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  upToDateReplicas: 1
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
kind: MachineDeployment
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    cluster.x-k8s.io/deployment-name: prod-web
  name: prod-web
  namespace: infra
spec:
  clusterName: prod
  replicas: 2
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: prod
      cluster.x-k8s.io/deployment-name: prod-web
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: prod
        cluster.x-k8s.io/deployment-name: prod-web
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
  availableReplicas: 2
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  upToDateReplicas: 2
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-09-01T08:00:00Z'
  generation: 1
  labels:
    cluster.x-k8s.io/cluster-name: prod
    cluster.x-k8s.io/deployment-name: prod-web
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
    cluster.x-k8s.io/deployment-name: prod-web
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
