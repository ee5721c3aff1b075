# Objects that an API server takes. tests/it/refused.rs names them, and spoils one field at a time.
- apiVersion: apps/v1
  kind: Deployment
  spec:
    replicas: 2
    minReadySeconds: 5
    progressDeadlineSeconds: 300
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
    selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}
    template:
      metadata: {labels: {app: web, tier: front}, annotations: {example.com/scrape: "true"}}
      spec:
        serviceAccountName: web
        restartPolicy: Always
        nodeSelector: {pool: web}
        imagePullSecrets: [{name: pull}]
        securityContext: {runAsUser: 1000, fsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
        tolerations: [{key: spot, operator: Equal, value: "yes", effect: NoExecute, tolerationSeconds: 30}]
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
        affinity:
          nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: gpu, operator: Exists}]}]}}
          podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, podAffinityTerm: {topologyKey: zone}}]}
        initContainers: [{name: init, image: "init:1", command: [sh]}]
        containers:
        - name: web
          image: "web:1"
          imagePullPolicy: IfNotPresent
          ports: [{name: http, containerPort: 80, protocol: TCP}]
          env:
          - {name: MODE, value: fast}
          - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          - {name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: level}}}
          envFrom: [{secretRef: {name: login}}]
          resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: 1, memory: 1Gi}}
          livenessProbe: {httpGet: {path: /, port: http, httpHeaders: [{name: Accept, value: any}]}, successThreshold: 1}
          readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 5}
          lifecycle: {preStop: {exec: {command: [sleep]}}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: settings, mountPath: /etc/web, subPath: web}, {name: scratch, mountPath: /tmp}]
        volumes:
        - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: a, path: a}]}}
        - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
        - {name: claim, persistentVolumeClaim: {claimName: data}}
- apiVersion: apps/v1
  kind: StatefulSet
  spec:
    serviceName: db
    podManagementPolicy: Parallel
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    selector: {matchLabels: {app: db}}
    template:
      metadata: {labels: {app: db}}
      spec: {containers: [{name: db, image: "db:1", volumeMounts: [{name: data, mountPath: /data}]}]}
    volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
- apiVersion: apps/v1
  kind: DaemonSet
  spec:
    updateStrategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}
    selector: {matchLabels: {app: logs}}
    template: {metadata: {labels: {app: logs}}, spec: {containers: [{name: logs, image: "logs:1"}]}}
- apiVersion: batch/v1
  kind: Job
  spec:
    suspend: true
    completionMode: Indexed
    completions: 2
    parallelism: 2
    backoffLimitPerIndex: 1
    template:
      metadata: {labels: {app: load}}
      spec: {restartPolicy: Never, nodeSelector: {pool: batch}, containers: [{name: load, image: "load:1", resources: {limits: {cpu: 1}}}]}
- apiVersion: batch/v1
  kind: CronJob
  spec:
    schedule: "*/5 * * * *"
    concurrencyPolicy: Forbid
    jobTemplate: {spec: {backoffLimit: 1, template: {spec: {restartPolicy: OnFailure, containers: [{name: tidy, image: "tidy:1"}]}}}}
- {apiVersion: v1, kind: Service, spec: {type: LoadBalancer, loadBalancerClass: example.com/lb, externalTrafficPolicy: Cluster, selector: {app: web}, ports: [{name: http, port: 80, targetPort: http}, {name: dns, port: 53, protocol: UDP}]}}
- {apiVersion: v1, kind: Service, spec: {type: ClusterIP, clusterIP: None, ports: [{port: 80, targetPort: 8080}]}}
- {apiVersion: v1, kind: ConfigMap, immutable: true, data: {level: high}, binaryData: {logo: YQ==}}
- {apiVersion: v1, kind: Secret, type: kubernetes.io/tls, data: {tls.crt: YQ==, tls.key: YQ==}}
- {apiVersion: v1, kind: ServiceAccount, automountServiceAccountToken: false}
- {apiVersion: v1, kind: PersistentVolumeClaim, spec: {storageClassName: fast, volumeMode: Filesystem, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {minAvailable: 50%, selector: {matchLabels: {app: web}}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 2
    maxReplicas: 4
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  spec:
    ingressClassName: public
    tls: [{hosts: [shop.example.com], secretName: shop}]
    rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  spec: {podSelector: {}, policyTypes: [Ingress], ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}], ports: [{port: 80}]}]}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/ingress}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: web, namespace: shop}]}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 10, preemptionPolicy: Never}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/disk, reclaimPolicy: Retain, volumeBindingMode: Immediate, parameters: {speed: high}}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: gvisor}
