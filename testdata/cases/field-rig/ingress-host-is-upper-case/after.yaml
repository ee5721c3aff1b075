apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {name: app, namespace: r3-27}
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
        metadata: {name: marker, namespace: r3-27}
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: x, namespace: r3-27}
        spec:
          rules:
          - host: A.example.com
            http:
              paths:
              - path: /
                pathType: Prefix
                backend:
                  service:
                    name: x
                    port: {number: 80}
    manifestConfigs:
    - resourceIdentifier: {group: '', resource: configmaps, name: marker, namespace: r3-27}
      conditionRules:
      - condition: Progressing
        type: CEL
        celExpressions: ['false']
