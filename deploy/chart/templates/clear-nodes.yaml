{{- /*
The service loses its rights when a repair is no longer enforced, and is gone after an uninstall. A hook then takes back
what it has left on the nodes. The hook runs last, so nothing can put that back, and its own rights end with it.
*/ -}}
{{- if (.Values.rbac).create }}
{{- $now := include "podstall.nodeMarks" . | splitList " " | compact }}
{{- $installed := lookup "rbac.authorization.k8s.io/v1" "ClusterRole" "" (include "podstall.name" .) }}
{{- $dropped := dig "metadata" "annotations" "podstall.io/puts-on-nodes" "" $installed | splitList " " | compact }}
{{- range $now }}{{ $dropped = without $dropped . }}{{ end }}
{{- range $event, $marks := dict "upgrade" $dropped "delete" (concat $now $dropped) }}
{{- if $marks }}
{{- $suffix := print "-post-" $event }}
{{- $name := print (include "podstall.name" $) $suffix }}
{{- $hook := dict "helm.sh/hook" (print "post-" $event) "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "podstall.metadata" (list $ $suffix) | nindent 2 }}
  annotations: {{- toYaml $hook | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "podstall.clusterMetadata" (list $ $suffix) | nindent 2 }}
  annotations: {{- toYaml $hook | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
  {{- range $marks }}
  - {apiGroups: [""], resources: [{{ eq . "taint" | ternary "nodes" "nodes/status" }}], verbs: [patch]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "podstall.clusterMetadata" (list $ $suffix) | nindent 2 }}
  annotations: {{- toYaml $hook | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace | quote }}}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "podstall.metadata" (list $ $suffix) | nindent 2 }}
  annotations: {{- merge (dict "helm.sh/hook-weight" "1") $hook | toYaml | nindent 4 }}
spec:
  # A node that starts no pods may draw one of these. Either can do the work, and the deadline ends the other.
  parallelism: 2
  backoffLimit: 4
  template:
    metadata: {{- include "podstall.podMetadata" (list $ "clear-nodes") | nindent 6 }}
    spec:
      restartPolicy: Never
      activeDeadlineSeconds: 120
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "podstall.selector" (list $ "clear-nodes") | nindent 20 }}
      serviceAccountName: {{ $name }}
      securityContext: {{- include "podstall.podSecurity" $ | nindent 8 }}
      {{- include "podstall.placement" (list $ $.Values) | nindent 6 }}
      containers:
        - name: clear-nodes
          args: [clear-nodes{{ if eq (len $marks) 1 }}, --only={{ first $marks }}{{ end }}]
          image: {{ include "podstall.image" $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          resources: {{- toYaml $.Values.resources | nindent 12 }}
          securityContext: {{- include "podstall.containerSecurity" $.Values | nindent 12 }}
          {{- with $.Values.extraEnv }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
{{- end }}
{{- end }}
{{- end }}
