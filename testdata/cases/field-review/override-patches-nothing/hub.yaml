apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"cluster.karmada.io/v1alpha1","kind":"Cluster","metadata":{"annotations":{},"labels":{"env":"prod","geo":"eu"},"name":"east"},"spec":{"apiEndpoint":"https://east.example.com:6443","provider":"onprem","region":"eu-central","secretRef":{"name":"east","namespace":"karmada-cluster"},"syncMode":"Push"}}

      '
  creationTimestamp: '2027-01-02T05:00:28Z'
  finalizers:
  - karmada.io/cluster-controller
  generation: 3
  labels:
    env: prod
    geo: eu
  name: east
  resourceVersion: '491'
  uid: f88ac91b-3579-4c20-93ff-988df728d7f9
spec:
  apiEndpoint: https://east.example.com:6443
  provider: onprem
  region: eu-central
  secretRef:
    name: east
    namespace: karmada-cluster
  syncMode: Push
status:
  apiEnablements:
  - groupVersion: v1
    resources:
    - kind: ConfigMap
      name: configmaps
    - kind: Namespace
      name: namespaces
    - kind: Service
      name: services
  - groupVersion: apps/v1
    resources:
    - kind: Deployment
      name: deployments
  - groupVersion: discovery.k8s.io/v1
    resources:
    - kind: EndpointSlice
      name: endpointslices
  - groupVersion: rbac.authorization.k8s.io/v1
    resources:
    - kind: ClusterRole
      name: clusterroles
  conditions:
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: cluster is healthy and ready to accept workloads
    reason: ClusterReady
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: collected complete APIEnablements from the cluster
    reason: Complete
    status: 'True'
    type: CompleteAPIEnablements
  kubernetesVersion: v1.34.3
  resourceSummary:
    allocatable:
      cpu: '42'
      memory: 160Gi
      pods: '330'
    allocated:
      cpu: '2'
      memory: 2Gi
      pods: '30'
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"cluster.karmada.io/v1alpha1","kind":"Cluster","metadata":{"annotations":{},"labels":{"env":"prod","geo":"ap"},"name":"edge"},"spec":{"provider":"onprem","region":"ap-east","syncMode":"Pull","taints":[{"effect":"NoSchedule","key":"dedicated","value":"gpu"}]}}

      '
  creationTimestamp: '2027-01-02T05:00:29Z'
  finalizers:
  - karmada.io/cluster-controller
  generation: 3
  labels:
    env: prod
    geo: ap
  name: edge
  resourceVersion: '503'
  uid: 1a630291-0a25-4c58-ad53-6f456bc23951
spec:
  provider: onprem
  region: ap-east
  syncMode: Pull
  taints:
  - effect: NoSchedule
    key: dedicated
    value: gpu
status:
  apiEnablements:
  - groupVersion: v1
    resources:
    - kind: ConfigMap
      name: configmaps
    - kind: Namespace
      name: namespaces
    - kind: Service
      name: services
  - groupVersion: apps/v1
    resources:
    - kind: Deployment
      name: deployments
  - groupVersion: discovery.k8s.io/v1
    resources:
    - kind: EndpointSlice
      name: endpointslices
  - groupVersion: rbac.authorization.k8s.io/v1
    resources:
    - kind: ClusterRole
      name: clusterroles
  conditions:
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: cluster is healthy and ready to accept workloads
    reason: ClusterReady
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: collected complete APIEnablements from the cluster
    reason: Complete
    status: 'True'
    type: CompleteAPIEnablements
  kubernetesVersion: v1.34.3
  resourceSummary:
    allocatable:
      cpu: '18'
      memory: 64Gi
      pods: '330'
    allocated:
      cpu: '2'
      memory: 2Gi
      pods: '30'
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"cluster.karmada.io/v1alpha1","kind":"Cluster","metadata":{"annotations":{},"labels":{"env":"prod","geo":"eu"},"name":"north"},"spec":{"provider":"onprem","region":"eu-north","syncMode":"Pull"}}

      '
  creationTimestamp: '2027-01-02T05:00:28Z'
  finalizers:
  - karmada.io/cluster-controller
  generation: 3
  labels:
    env: prod
    geo: eu
  name: north
  resourceVersion: '499'
  uid: d0fa68fc-34c0-49a6-8896-969859e188f7
spec:
  provider: onprem
  region: eu-north
  syncMode: Pull
status:
  apiEnablements:
  - groupVersion: v1
    resources:
    - kind: ConfigMap
      name: configmaps
    - kind: Namespace
      name: namespaces
    - kind: Service
      name: services
  - groupVersion: apps/v1
    resources:
    - kind: Deployment
      name: deployments
  - groupVersion: discovery.k8s.io/v1
    resources:
    - kind: EndpointSlice
      name: endpointslices
  - groupVersion: rbac.authorization.k8s.io/v1
    resources:
    - kind: ClusterRole
      name: clusterroles
  conditions:
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: cluster is healthy and ready to accept workloads
    reason: ClusterReady
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: collected complete APIEnablements from the cluster
    reason: Complete
    status: 'True'
    type: CompleteAPIEnablements
  kubernetesVersion: v1.34.3
  resourceSummary:
    allocatable:
      cpu: '12'
      memory: 40Gi
      pods: '330'
    allocated:
      cpu: '2'
      memory: 2Gi
      pods: '30'
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"cluster.karmada.io/v1alpha1","kind":"Cluster","metadata":{"annotations":{},"labels":{"env":"staging","geo":"us"},"name":"south"},"spec":{"provider":"onprem","region":"us-west","syncMode":"Pull"}}

      '
  creationTimestamp: '2027-01-02T05:00:28Z'
  finalizers:
  - karmada.io/cluster-controller
  generation: 3
  labels:
    env: staging
    geo: us
  name: south
  resourceVersion: '501'
  uid: 7e04ee0d-151b-4be3-8e4b-3003da78663f
spec:
  provider: onprem
  region: us-west
  syncMode: Pull
status:
  apiEnablements:
  - groupVersion: v1
    resources:
    - kind: ConfigMap
      name: configmaps
    - kind: Namespace
      name: namespaces
    - kind: Service
      name: services
  - groupVersion: apps/v1
    resources:
    - kind: Deployment
      name: deployments
  - groupVersion: discovery.k8s.io/v1
    resources:
    - kind: EndpointSlice
      name: endpointslices
  - groupVersion: rbac.authorization.k8s.io/v1
    resources:
    - kind: ClusterRole
      name: clusterroles
  conditions:
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: cluster is healthy and ready to accept workloads
    reason: ClusterReady
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: collected complete APIEnablements from the cluster
    reason: Complete
    status: 'True'
    type: CompleteAPIEnablements
  kubernetesVersion: v1.34.3
  resourceSummary:
    allocatable:
      cpu: '10'
      memory: 32Gi
      pods: '330'
    allocated:
      cpu: '2'
      memory: 2Gi
      pods: '30'
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"cluster.karmada.io/v1alpha1","kind":"Cluster","metadata":{"annotations":{},"labels":{"env":"prod","geo":"us"},"name":"west"},"spec":{"provider":"onprem","region":"us-west","syncMode":"Pull"}}

      '
  creationTimestamp: '2027-01-02T05:00:28Z'
  finalizers:
  - karmada.io/cluster-controller
  generation: 3
  labels:
    env: prod
    geo: us
  name: west
  resourceVersion: '504'
  uid: e424da19-fd54-4762-bfa0-cf65d24e72b2
spec:
  provider: onprem
  region: us-west
  syncMode: Pull
status:
  apiEnablements:
  - groupVersion: v1
    resources:
    - kind: ConfigMap
      name: configmaps
    - kind: Namespace
      name: namespaces
    - kind: Service
      name: services
  - groupVersion: apps/v1
    resources:
    - kind: Deployment
      name: deployments
  - groupVersion: discovery.k8s.io/v1
    resources:
    - kind: EndpointSlice
      name: endpointslices
  - groupVersion: rbac.authorization.k8s.io/v1
    resources:
    - kind: ClusterRole
      name: clusterroles
  conditions:
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: cluster is healthy and ready to accept workloads
    reason: ClusterReady
    status: 'True'
    type: Ready
  - lastTransitionTime: '2027-01-02T05:00:29Z'
    message: collected complete APIEnablements from the cluster
    reason: Complete
    status: 'True'
    type: CompleteAPIEnablements
  kubernetesVersion: v1.34.3
  resourceSummary:
    allocatable:
      cpu: '22'
      memory: 80Gi
      pods: '330'
    allocated:
      cpu: '2'
      memory: 2Gi
      pods: '30'
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"policy.karmada.io/v1alpha1","kind":"PropagationPolicy","metadata":{"annotations":{},"name":"web","namespace":"chat7"},"spec":{"placement":{"clusterAffinity":{"clusterNames":["east","west"]}},"resourceSelectors":[{"apiVersion":"apps/v1","kind":"Deployment","name":"web"}]}}

      '
  creationTimestamp: '2027-01-02T05:01:37Z'
  finalizers:
  - karmada.io/propagation-policy-controller
  generation: 1
  labels:
    propagationpolicy.karmada.io/permanent-id: 3fab1d10-ab8e-4abd-9eef-cafb29fdc8cd
  name: web
  namespace: chat7
  resourceVersion: '3456'
  uid: 5cbde84a-06f5-4562-a407-568620c3cbbf
spec:
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames:
      - east
      - west
  preemption: Never
  priority: 0
  resourceSelectors:
  - apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: chat7
  schedulerName: default-scheduler
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"labels":{"app":"web","tier":"front"},"name":"web","namespace":"chat7"},"spec":{"replicas":6,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"image":"registry.example.com/web:1.4","name":"app","resources":{"requests":{"cpu":"1"}}}]}}}}

      '
    propagationpolicy.karmada.io/name: web
    propagationpolicy.karmada.io/namespace: chat7
  creationTimestamp: '2027-01-02T05:00:50Z'
  generation: 2
  labels:
    app: web
    propagationpolicy.karmada.io/permanent-id: 3fab1d10-ab8e-4abd-9eef-cafb29fdc8cd
    tier: front
  name: web
  namespace: chat7
  resourceVersion: '3688'
  uid: 2e86c613-a8cb-44eb-b128-fb6114997334
spec:
  progressDeadlineSeconds: 600
  replicas: 6
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: registry.example.com/web:1.4
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests:
            cpu: '1'
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 12
  observedGeneration: 2
  readyReplicas: 12
  replicas: 12
  updatedReplicas: 12
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["east","west"]}}'
    propagationpolicy.karmada.io/name: web
    propagationpolicy.karmada.io/namespace: chat7
  creationTimestamp: '2027-01-02T05:01:38Z'
  finalizers:
  - karmada.io/binding-controller
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: 3fab1d10-ab8e-4abd-9eef-cafb29fdc8cd
    resourcebinding.karmada.io/permanent-id: f80d63c4-01aa-45ca-a79f-9a99079dc3ab
  name: web-deployment
  namespace: chat7
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 2e86c613-a8cb-44eb-b128-fb6114997334
  resourceVersion: '3681'
  uid: 12c5b2e8-6e55-41e6-8172-9767095c18ec
spec:
  clusters:
  - name: east
    replicas: 6
  - name: west
    replicas: 6
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames:
      - east
      - west
  replicaRequirements:
    resourceRequest:
      cpu: '1'
  replicas: 6
  resource:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: chat7
    resourceVersion: '3468'
    uid: 2e86c613-a8cb-44eb-b128-fb6114997334
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - applied: true
    clusterName: east
    health: Healthy
    status:
      availableReplicas: 6
      generation: 1
      observedGeneration: 1
      readyReplicas: 6
      replicas: 6
      resourceTemplateGeneration: 2
      updatedReplicas: 6
  - applied: true
    clusterName: west
    health: Healthy
    status:
      availableReplicas: 6
      generation: 1
      observedGeneration: 1
      readyReplicas: 6
      replicas: 6
      resourceTemplateGeneration: 2
      updatedReplicas: 6
  conditions:
  - lastTransitionTime: '2027-01-02T05:01:38Z'
    message: Binding has been scheduled successfully.
    reason: Success
    status: 'True'
    type: Scheduled
  - lastTransitionTime: '2027-01-02T05:01:41Z'
    message: All works have been successfully applied
    reason: FullyAppliedSuccess
    status: 'True'
    type: FullyApplied
  lastScheduledTime: '2027-01-02T05:01:39Z'
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations:
    resourcebinding.karmada.io/name: web-deployment
    resourcebinding.karmada.io/namespace: chat7
    work.karmada.io/conflict-resolution: abort
  creationTimestamp: '2027-01-02T05:01:38Z'
  finalizers:
  - karmada.io/execution-controller
  generation: 1
  labels:
    resourcebinding.karmada.io/permanent-id: f80d63c4-01aa-45ca-a79f-9a99079dc3ab
    work.karmada.io/permanent-id: 57f4f1f7-ded8-4139-ad1b-7f96424037f7
  name: web-647d67fb45
  namespace: karmada-es-east
  resourceVersion: '3565'
  uid: 1dd73696-7f0f-425f-90ce-0d0be1e88017
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations:
          kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"labels":{"app":"web","tier":"front"},"name":"web","namespace":"chat7"},"spec":{"replicas":6,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"image":"registry.example.com/web:1.4","name":"app","resources":{"requests":{"cpu":"1"}}}]}}}}

            '
          propagationpolicy.karmada.io/name: web
          propagationpolicy.karmada.io/namespace: chat7
          resourcebinding.karmada.io/name: web-deployment
          resourcebinding.karmada.io/namespace: chat7
          resourcetemplate.karmada.io/generation: '2'
          resourcetemplate.karmada.io/managed-annotations: kubectl.kubernetes.io/last-applied-configuration,propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace
          resourcetemplate.karmada.io/managed-labels: app,karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,tier,work.karmada.io/permanent-id
          resourcetemplate.karmada.io/uid: 2e86c613-a8cb-44eb-b128-fb6114997334
          work.karmada.io/conflict-resolution: abort
          work.karmada.io/name: web-647d67fb45
          work.karmada.io/namespace: karmada-es-east
        labels:
          app: web
          karmada.io/managed: 'true'
          propagationpolicy.karmada.io/permanent-id: 3fab1d10-ab8e-4abd-9eef-cafb29fdc8cd
          resourcebinding.karmada.io/permanent-id: f80d63c4-01aa-45ca-a79f-9a99079dc3ab
          tier: front
          work.karmada.io/permanent-id: 57f4f1f7-ded8-4139-ad1b-7f96424037f7
        name: web
        namespace: chat7
      spec:
        progressDeadlineSeconds: 600
        replicas: 6
        revisionHistoryLimit: 10
        selector:
          matchLabels:
            app: web
        strategy:
          rollingUpdate:
            maxSurge: 25%
            maxUnavailable: 25%
          type: RollingUpdate
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - image: registry.example.com/web:1.4
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests:
                  cpu: '1'
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: '2027-01-02T05:01:39Z'
    message: Work is being dispatched to member clusters.
    reason: Dispatching
    status: 'True'
    type: Dispatching
  - lastTransitionTime: '2027-01-02T05:01:39Z'
    message: Manifest has been successfully applied
    reason: AppliedSuccessful
    status: 'True'
    type: Applied
  manifestStatuses:
  - health: Healthy
    identifier:
      group: apps
      kind: Deployment
      name: web
      namespace: chat7
      ordinal: 0
      resource: ''
      version: v1
    status:
      availableReplicas: 6
      generation: 1
      observedGeneration: 1
      readyReplicas: 6
      replicas: 6
      resourceTemplateGeneration: 2
      updatedReplicas: 6
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations:
    resourcebinding.karmada.io/name: web-deployment
    resourcebinding.karmada.io/namespace: chat7
    work.karmada.io/conflict-resolution: abort
  creationTimestamp: '2027-01-02T05:01:39Z'
  finalizers:
  - karmada.io/execution-controller
  generation: 1
  labels:
    resourcebinding.karmada.io/permanent-id: f80d63c4-01aa-45ca-a79f-9a99079dc3ab
    work.karmada.io/permanent-id: dd862dbb-24e9-456c-a148-1e8d28946ec6
  name: web-647d67fb45
  namespace: karmada-es-west
  resourceVersion: '3677'
  uid: a82f3161-7e89-4aa0-8ca0-0a4049b6f6f6
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        annotations:
          kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"labels":{"app":"web","tier":"front"},"name":"web","namespace":"chat7"},"spec":{"replicas":6,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"image":"registry.example.com/web:1.4","name":"app","resources":{"requests":{"cpu":"1"}}}]}}}}

            '
          propagationpolicy.karmada.io/name: web
          propagationpolicy.karmada.io/namespace: chat7
          resourcebinding.karmada.io/name: web-deployment
          resourcebinding.karmada.io/namespace: chat7
          resourcetemplate.karmada.io/generation: '2'
          resourcetemplate.karmada.io/managed-annotations: kubectl.kubernetes.io/last-applied-configuration,propagationpolicy.karmada.io/name,propagationpolicy.karmada.io/namespace,resourcebinding.karmada.io/name,resourcebinding.karmada.io/namespace,resourcetemplate.karmada.io/generation,resourcetemplate.karmada.io/managed-annotations,resourcetemplate.karmada.io/managed-labels,resourcetemplate.karmada.io/uid,work.karmada.io/conflict-resolution,work.karmada.io/name,work.karmada.io/namespace
          resourcetemplate.karmada.io/managed-labels: app,karmada.io/managed,propagationpolicy.karmada.io/permanent-id,resourcebinding.karmada.io/permanent-id,tier,work.karmada.io/permanent-id
          resourcetemplate.karmada.io/uid: 2e86c613-a8cb-44eb-b128-fb6114997334
          work.karmada.io/conflict-resolution: abort
          work.karmada.io/name: web-647d67fb45
          work.karmada.io/namespace: karmada-es-west
        labels:
          app: web
          karmada.io/managed: 'true'
          propagationpolicy.karmada.io/permanent-id: 3fab1d10-ab8e-4abd-9eef-cafb29fdc8cd
          resourcebinding.karmada.io/permanent-id: f80d63c4-01aa-45ca-a79f-9a99079dc3ab
          tier: front
          work.karmada.io/permanent-id: dd862dbb-24e9-456c-a148-1e8d28946ec6
        name: web
        namespace: chat7
      spec:
        progressDeadlineSeconds: 600
        replicas: 6
        revisionHistoryLimit: 10
        selector:
          matchLabels:
            app: web
        strategy:
          rollingUpdate:
            maxSurge: 25%
            maxUnavailable: 25%
          type: RollingUpdate
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - image: registry.example.com/web:1.4
              imagePullPolicy: IfNotPresent
              name: app
              resources:
                requests:
                  cpu: '1'
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: '2027-01-02T05:01:41Z'
    message: Work is being dispatched to member clusters.
    reason: Dispatching
    status: 'True'
    type: Dispatching
  - lastTransitionTime: '2027-01-02T05:01:41Z'
    message: Manifest has been successfully applied
    reason: AppliedSuccessful
    status: 'True'
    type: Applied
  manifestStatuses:
  - health: Healthy
    identifier:
      group: apps
      kind: Deployment
      name: web
      namespace: chat7
      ordinal: 0
      resource: ''
      version: v1
    status:
      availableReplicas: 6
      generation: 1
      observedGeneration: 1
      readyReplicas: 6
      replicas: 6
      resourceTemplateGeneration: 2
      updatedReplicas: 6
