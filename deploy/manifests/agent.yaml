# Made by deploy/generate from the chart. Change the chart, not this file.
---
# Source: podstall/templates/agent.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: podstall-agent
  namespace: "podstall"
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
---
# Source: podstall/templates/agent.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podstall-agent
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [""], resources: [nodes, namespaces], verbs: [get]}
  - {apiGroups: [podstall.io], resources: [nodereports], verbs: [get, list, watch, create, update]}
---
# Source: podstall/templates/agent.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podstall-agent
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podstall-agent}
subjects:
  - {kind: ServiceAccount, name: podstall-agent, namespace: "podstall"}
---
# Source: podstall/templates/agent.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  namespace: "podstall"
  name: podstall-agent
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
rules:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [podstall-ledger], verbs: [get]}
---
# Source: podstall/templates/agent.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  namespace: "podstall"
  name: podstall-agent
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: podstall-agent}
subjects:
  - {kind: ServiceAccount, name: podstall-agent, namespace: "podstall"}
---
# Source: podstall/templates/agent.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  namespace: "podstall"
  name: podstall-agent
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: podstall
      app.kubernetes.io/instance: "podstall"
      app.kubernetes.io/component: agent
  updateStrategy: {rollingUpdate: {maxUnavailable: 10%}}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: podstall
        app.kubernetes.io/instance: "podstall"
        app.kubernetes.io/component: agent
      annotations:
        checksum/config: 22bae85ab51b952b83704484e3404730f9560624dddc00f0b7b3b2ad19c5a056
    spec:
      serviceAccountName: podstall-agent
      securityContext:
        runAsGroup: 0
        runAsUser: 0
        seLinuxOptions:
          type: spc_t
        seccompProfile:
          type: RuntimeDefault
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
      - operator: Exists
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: eks.amazonaws.com/compute-type
                operator: NotIn
                values:
                - fargate
              - key: type
                operator: NotIn
                values:
                - virtual-kubelet
      containers:
        - name: agent
          args:
            - agent
            - --config=/etc/podstall/podstall.yaml
            - --node=$(NODE_NAME)
            - "--kubelet-root=/var/lib/kubelet"
            - --state-namespace=podstall
            - --log-format=json
            - --metrics-address=:9812
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          ports: [{name: metrics, containerPort: 9812}]
          image: "podstall:0.2.0"
          imagePullPolicy: IfNotPresent
          resources:
            limits:
              memory: 192Mi
            requests:
              cpu: 10m
              memory: 112Mi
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
            # At the host's own path, so that the paths in findings can be pasted there.
            - name: kubelet
              mountPath: "/var/lib/kubelet"
              mountPropagation: HostToContainer
              readOnly: true
      volumes:
        - {name: config, configMap: {name: podstall-config}}
        - {name: kubelet, hostPath: {path: "/var/lib/kubelet", type: Directory}}
---
# Source: podstall/templates/agent.yaml
# RBAC cannot say "its own node", so without this one node's agent could write every node's report.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: podstall-agent
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [podstall.io], apiVersions: ["*"], resources: [nodereports], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: by-an-agent
      expression: request.userInfo.username == "system:serviceaccount:podstall:podstall-agent"
  validations:
    - expression: object.metadata.name in request.userInfo.?extra[?"authentication.kubernetes.io/node-name"].orValue([])
      message: an agent may write only the NodeReport of the node that it runs on
---
# Source: podstall/templates/agent.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: podstall-agent
  labels:
    app.kubernetes.io/name: podstall
    app.kubernetes.io/instance: "podstall"
spec:
  policyName: podstall-agent
  validationActions: [Deny]

