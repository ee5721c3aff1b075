apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r1b-24}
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
        metadata: {name: marker, namespace: r1b-24}
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: x, namespace: r1b-24}
        spec:
          rules:
          - host: a.example.com
            http:
              paths:
              - path: /
                backend:
                  service:
                    name: x
                    port: {number: 80}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r1b-24}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
