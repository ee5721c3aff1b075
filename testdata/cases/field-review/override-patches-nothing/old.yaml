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
