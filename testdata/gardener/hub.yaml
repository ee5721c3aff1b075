# A seed's view of one worker pool of five machines, just after its MachineClass has changed.
apiVersion: v1
items:
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineDeployment
  metadata: {name: cpu, namespace: shoot--dev--alpha, creationTimestamp: "2026-09-01T08:00:00Z"}
  spec:
    replicas: 5
    selector: {matchLabels: {name: cpu}}
    strategy:
      type: InPlaceUpdate
      # All three are required: there are no defaults.
      inPlaceUpdate: {orchestrationType: Auto, maxSurge: 0, maxUnavailable: 2}
    template:
      metadata: {labels: {name: cpu}}
      spec: {class: {kind: MachineClass, name: cpu-v2}}
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: MachineSet
  metadata:
    name: cpu-nszkq
    namespace: shoot--dev--alpha
    labels: &old {name: cpu, machine-template-hash: "1903467774"}
    annotations: {deployment.kubernetes.io/desired-replicas: "5"}
  spec:
    replicas: 5
    selector: {matchLabels: *old}
    template:
      metadata: {labels: *old}
      spec: {class: {kind: MachineClass, name: cpu-v1}}
  status: {replicas: 5, availableReplicas: 5}
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata: {name: cpu-nszkq-a, namespace: shoot--dev--alpha, labels: {<<: *old, node: node-a}}
  status: {currentStatus: {phase: Running}}
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata: {name: cpu-nszkq-b, namespace: shoot--dev--alpha, labels: {<<: *old, node: node-b}}
  status: {currentStatus: {phase: Running}}
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata: {name: cpu-nszkq-c, namespace: shoot--dev--alpha, labels: {<<: *old, node: node-c}}
  status: {currentStatus: {phase: Running}}
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata: {name: cpu-nszkq-d, namespace: shoot--dev--alpha, labels: {<<: *old, node: node-d}}
  status: {currentStatus: {phase: Running}}
- apiVersion: machine.sapcloud.io/v1alpha1
  kind: Machine
  metadata: {name: cpu-nszkq-e, namespace: shoot--dev--alpha, labels: {<<: *old, node: node-e}}
  status: {currentStatus: {phase: Running}}
kind: List
