apiVersion: cluster.kubernetes-fleet.io/v1beta1
kind: MemberCluster
metadata:
  labels:
    env: prod
    region: eu
  name: canary-1
spec:
  identity:
    kind: ServiceAccount
    name: canary-1
    namespace: fleet-system
