# Made by deploy/generate from the chart. Change the chart, not this file.
---
# Source: podstall/crds/nodereports.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodereports.podstall.io
spec:
  group: podstall.io
  scope: Cluster
  names: {kind: NodeReport, listKind: NodeReportList, plural: nodereports, singular: nodereport}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Orphans, type: integer, jsonPath: .status.orphanCount}
        - {name: Stuck pods, type: integer, jsonPath: .status.stuckPodCount}
        - {name: Scanned, type: date, jsonPath: .status.scannedAt}
        - {name: Problem, type: string, jsonPath: .status.problem}
      schema:
        openAPIV3Schema:
          description: What podstall's agent found on the disk of the node with this name.
          type: object
          properties:
            status:
              type: object
              properties:
                scannedAt: {type: string, format: date-time, description: Renewed at least every 5 minutes.}
                problem: {type: string, maxLength: 300, description: Why the last scan failed or stopped short.}
                mountsPropagate: {type: boolean, description: The agent sees mounts that were made after it started.}
                orphanCount: {type: integer, description: "All orphans, listed or not."}
                stuckPodCount: {type: integer}
                orphans:
                  description: Directories whose pod is gone, oldest first.
                  type: array
                  maxItems: 250
                  items:
                    type: object
                    properties:
                      uid: &name {type: string, maxLength: 255}
                      directory: &text {type: string, maxLength: 4096}
                      mounts: &paths {type: array, maxItems: 3, items: {type: string, maxLength: 300}}
                      paths: *paths
                      immutable: *paths
                      holderSearch: &search
                        description: The processes that hold its mounts. Absent unless they were looked for.
                        type: object
                        properties:
                          problem: {type: string, maxLength: 300, description: Why there may be others.}
                          omitted: {type: integer}
                          holders:
                            type: array
                            maxItems: 5
                            items:
                              type: object
                              properties:
                                pid: {type: integer}
                                command: *name
                                how: *name
                                mount: {type: string, maxLength: 300}
                                owner:
                                  type: object
                                  properties:
                                    {podUid: *name, namespace: *name, pod: *name, container: *name, workloadKind: *name, workload: *name, unit: *name}
                      cause: *name
                      since: {type: string, format: date-time}
                      namespace: *name
                      pod: *name
                      podOptedOut: {type: boolean}
                      volumes:
                        type: array
                        maxItems: 3
                        items: {type: object, properties: {plugin: *name, name: *name}}
                      remedy:
                        type: object
                        properties: {outcome: *name, reason: *name, detail: {type: string, maxLength: 300}}
                stuckPods:
                  description: What remains of pods that have stopped but are not released.
                  type: array
                  maxItems: 110
                  items:
                    type: object
                    properties: {uid: *name, directory: *text, mounts: *paths, paths: *paths, immutable: *paths, holderSearch: *search}
                knownPods:
                  description: Pods with a directory that have gone or must not be swept, noted so that a restart does not forget them.
                  type: array
                  maxItems: 500
                  items:
                    type: object
                    properties: {uid: *name, namespace: *name, name: *name, optedOut: {type: boolean}, ignored: {type: boolean}}
                removals:
                  description: The latest removals, with the text of each file that was removed.
                  type: array
                  maxItems: 50
                  items:
                    type: object
                    properties: {uid: *name, at: {type: string, format: date-time}, file: *text, content: *text}

---
# Source: podstall/templates/watchdog.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  namespace: "podstall"
  name: podstall
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: podstall
      app.kubernetes.io/instance: "podstall"
      app.kubernetes.io/component: watchdog

---
# Source: podstall/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: podstall
  namespace: "podstall"
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
---
# Source: podstall/templates/secrets.yaml
# podstall fills it. It may not create Secrets, since one of them could be a token for any account in this namespace.
apiVersion: v1
kind: Secret
metadata:
  name: podstall-history
  namespace: "podstall"
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
  annotations: {helm.sh/resource-policy: keep}

---
# Source: podstall/templates/watchdog.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: "podstall"
  name: podstall-config
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
data:
  podstall.yaml: |
    publish:
      events: true
      history: true
---
# Source: podstall/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podstall
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
rules:
  - {apiGroups: [""], resources: [pods, nodes, namespaces], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events, persistentvolumeclaims], verbs: [list, watch]}
  - {apiGroups: [storage.k8s.io], resources: [volumeattachments], verbs: [list, watch]}
  - {apiGroups: [podstall.io], resources: [nodereports], verbs: [list, watch]}
  - {apiGroups: [kubefledged.io], resources: [imagecaches], verbs: [get, list, watch]}
  - {apiGroups: [apps], resources: [deployments, replicasets, statefulsets, daemonsets], verbs: [list, watch]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}
  - {apiGroups: [batch], resources: [cronjobs], verbs: [list, watch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [get, create, patch]}
---
# Source: podstall/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podstall
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podstall}
subjects:
  - {kind: ServiceAccount, name: podstall, namespace: "podstall"}
---
# Source: podstall/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  namespace: "podstall"
  name: podstall
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [podstall], verbs: [get, update]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [podstall-ledger], verbs: [get]}
  - {apiGroups: [""], resources: [secrets], resourceNames: [podstall-history], verbs: [get, patch]}
  # Earlier releases kept the history here. Their replicas write it until they stop; then it is moved and deleted.
  - {apiGroups: [""], resources: [configmaps], resourceNames: [podstall-history], verbs: [get, patch, delete]}
---
# Source: podstall/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  namespace: "podstall"
  name: podstall
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: podstall}
subjects:
  - {kind: ServiceAccount, name: podstall, namespace: "podstall"}

---
# Source: podstall/templates/watchdog.yaml
apiVersion: v1
kind: Service
metadata:
  namespace: "podstall"
  name: podstall-metrics
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
spec:
  clusterIP: None
  # A replica that is blind must still be scraped, or nothing could say so.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
    app.kubernetes.io/component: watchdog
  ports: [{name: metrics, port: 9810, targetPort: metrics}]
---
# Source: podstall/templates/watchdog.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: "podstall"
  name: podstall
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: podstall
      app.kubernetes.io/instance: "podstall"
      app.kubernetes.io/component: watchdog
  template:
    metadata:
      labels:
        app.kubernetes.io/name: podstall
        app.kubernetes.io/instance: "podstall"
        app.kubernetes.io/component: watchdog
      annotations:
        checksum/config: 22bae85ab51b952b83704484e3404730f9560624dddc00f0b7b3b2ad19c5a056
    spec:
      serviceAccountName: podstall
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: podstall
                    app.kubernetes.io/instance: "podstall"
                    app.kubernetes.io/component: watchdog
      containers:
        - name: podstall
          args:
            - watch
            - --config=/etc/podstall/podstall.yaml
            - --leader-elect
            - --state-namespace=podstall
            - --log-format=json
            - --metrics-address=:9810
            - --api-address=127.0.0.1:9811
          ports:
            - {name: metrics, containerPort: 9810}
          image: "podstall:0.2.0"
          imagePullPolicy: IfNotPresent
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 192Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          startupProbe: {httpGet: {path: /livez, port: metrics}, periodSeconds: 2, failureThreshold: 90}
          livenessProbe: {httpGet: {path: /livez, port: metrics}, periodSeconds: 20, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: metrics}, periodSeconds: 10, timeoutSeconds: 5}
          volumeMounts:
            - {name: config, mountPath: /etc/podstall, readOnly: true}
      volumes:
        - {name: config, configMap: {name: podstall-config}}
