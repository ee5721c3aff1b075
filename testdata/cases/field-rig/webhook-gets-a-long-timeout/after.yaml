apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-2}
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
        metadata: {name: marker, namespace: r3-2}
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: r3-2-x}
        webhooks:
        - name: a.example.com
          sideEffects: None
          admissionReviewVersions: [v1]
          failurePolicy: Ignore
          clientConfig:
            service: {name: x, namespace: r3-2}
          timeoutSeconds: 60
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-2}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
