{{- if and (include "podstall.nodeMarks" .) (dig "enabled" true (.Values.admissionPolicy | default dict)) (semverCompare ">=1.30-0" .Capabilities.KubeVersion.Version) }}
# RBAC cannot name a taint or a condition, so without this the service could forge any of them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{- include "podstall.clusterMetadata" (list . "") | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [nodes, nodes/status], operations: [UPDATE]}
  matchConditions:
    - name: by-the-service
      expression: request.userInfo.username == "system:serviceaccount:{{ .Release.Namespace }}:{{ include "podstall.serviceAccount" . }}"
  validations:
    - expression: >-
        object.spec.?taints.orValue([]).filter(t, t.key != "podstall.io/unfit" || t.effect != "NoSchedule")
        == oldObject.spec.?taints.orValue([]).filter(t, t.key != "podstall.io/unfit" || t.effect != "NoSchedule")
        && object.spec.?unschedulable.orValue(false) == oldObject.spec.?unschedulable.orValue(false)
      message: podstall may change no taint but podstall.io/unfit:NoSchedule, and may not cordon
    - expression: >-
        object.status.?conditions.orValue([]).filter(c, c.type != "PodstallUnfit")
        == oldObject.status.?conditions.orValue([]).filter(c, c.type != "PodstallUnfit")
      message: podstall may change no condition but PodstallUnfit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{- include "podstall.clusterMetadata" (list . "") | nindent 2 }}
spec:
  policyName: {{ include "podstall.name" . }}
  validationActions: [Deny]
{{- end }}
