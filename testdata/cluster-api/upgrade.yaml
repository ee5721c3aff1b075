# A pull request against hub.yaml: it goes up two minors, and scales web from 1 to 4.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: prod
  namespace: infra
spec:
  topology:
    classRef: {name: standard}
    version: v1.33.4
    controlPlane: {replicas: 3}
    workers:
      machineDeployments:
      - {class: worker, name: web, replicas: 4}
      - {class: worker, name: batch, replicas: 1}
