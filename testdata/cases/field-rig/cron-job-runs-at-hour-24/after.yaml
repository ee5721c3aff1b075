apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-24}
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
        metadata: {name: marker, namespace: r3-24}
      - apiVersion: batch/v1
        kind: CronJob
        metadata: {name: x, namespace: r3-24}
        spec:
          schedule: 0 24 1 1 *
          jobTemplate:
            spec:
              template:
                metadata:
                  labels: {a: b}
                spec:
                  restartPolicy: Never
                  containers:
                  - {name: c, image: 'i:1'}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-24}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
