apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  annotations: {}
  name: web
  namespace: chat7
spec:
  placement:
    clusterAffinity:
      clusterNames:
      - east
      - west
  resourceSelectors:
  - apiVersion: apps/v1
    kind: Deployment
    name: web
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata:
  name: web
  namespace: chat7
spec:
  overrideRules:
  - overriders:
      plaintext:
      - operator: replace
        path: /spec/template/spec/containers/3/image
        value: x
    targetCluster:
      clusterNames:
      - west
  resourceSelectors:
  - apiVersion: apps/v1
    kind: Deployment
    name: web
