apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-22}
spec:
  cascadeDeletionPolicy: Background
  placementRefs:
  - name: one
    rolloutStrategy: {type: All}
  manifestWorkTemplate:
    workload:
      manifests:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: marker, namespace: r3-22}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: x, namespace: r3-22}
        spec:
          template:
            metadata:
              labels: {a: b}
            spec:
              restartPolicy: Never
              containers:
              - {name: c, image: 'i:1'}
          backoffLimit: 2
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-22}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
    - resourceIdentifier: {group: batch, resource: jobs, name: x, namespace: r3-22}
      updateStrategy:
        type: ServerSideApply
        serverSideApply: {force: false, fieldManager: work-agent}
