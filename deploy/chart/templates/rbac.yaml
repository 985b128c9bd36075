{{- if (.Values.serviceAccount).create }}
{{ include "podstall.account" (list . "") }}
{{- end }}
{{- if (.Values.rbac).create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "podstall.clusterMetadata" (list . "") | nindent 2 }}
  {{- with include "podstall.nodeMarks" . }}
  annotations: {podstall.io/puts-on-nodes: {{ quote . }}}
  {{- end }}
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
  {{- if include "podstall.publishes" (list . "events") }}
  - {apiGroups: [""], resources: [events], verbs: [get, create, patch]}
  {{- end }}
  {{- if include "podstall.enforces" (list . "forceDeletePod" "unwedgeCache") }}
  - {apiGroups: [""], resources: [pods], verbs: [delete]}
  {{- end }}
  {{- if include "podstall.enforces" (list . "failCachePod") }}
  - {apiGroups: [""], resources: [pods/status], verbs: [patch]}
  {{- end }}
  {{- if include "podstall.enforces" (list . "retryCache" "unwedgeCache") }}
  - {apiGroups: [kubefledged.io], resources: [imagecaches], verbs: [patch]}
  {{- end }}
  {{- if include "podstall.enforces" (list . "labelNode" "taintNode") }}
  - {apiGroups: [""], resources: [nodes], verbs: [patch]}
  {{- end }}
  {{- if include "podstall.enforces" (list . "markNode") }}
  - {apiGroups: [""], resources: [nodes/status], verbs: [patch]}
  {{- end }}
  {{- if include "podstall.enforces" (list . "movePod" "replaceStalePod") }}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  {{- end }}
  {{- if (.Values.api).expose }}
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  {{- end }}
---
{{ include "podstall.binding" (list . "ClusterRole" "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "podstall.metadata" (list . "") | nindent 2 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [podstall], verbs: [get, update]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [podstall-ledger], verbs: [get]}
  {{- if include "podstall.serviceEnforces" . }}
  # RBAC cannot limit create to a name.
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [podstall-ledger], verbs: [patch]}
  {{- end }}
  {{- if include "podstall.publishes" (list . "history") }}
  - {apiGroups: [""], resources: [secrets], resourceNames: [podstall-history], verbs: [get, patch]}
  # Earlier releases kept the history here. Their replicas write it until they stop; then it is moved and deleted.
  - {apiGroups: [""], resources: [configmaps], resourceNames: [podstall-history], verbs: [get, patch, delete]}
  {{- end }}
---
{{ include "podstall.binding" (list . "Role" "") }}
{{- if (.Values.api).expose }}
---
# Bind this to whoever may read the API.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "podstall.clusterMetadata" (list . "-api-reader") | nindent 2 }}
rules:
  - {apiGroups: [podstall.io], resources: [findings], verbs: [list]}
{{- end }}
{{- end }}
