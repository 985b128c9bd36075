{{- if include "podstall.publishes" (list . "history") }}
---
# podstall fills it. It may not create Secrets, since one of them could be a token for any account in this namespace.
apiVersion: v1
kind: Secret
metadata:
  name: podstall-history
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "podstall.labels" . | nindent 4 }}
  annotations: {helm.sh/resource-policy: keep}
{{- end }}
{{- if and (include "podstall.tlsSecret" .) (not .Values.api.tlsSecret) }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace (include "podstall.tlsSecret" .)).data }}
{{- if not $data }}
  {{- $service := include "podstall.name" . }}
  {{- $host := printf "%s.%s" $service .Release.Namespace }}
  {{- $names := list $service $host (print $host ".svc") (print $host ".svc.cluster.local") "localhost" }}
  {{- $authority := genCA (print $service "-ca") 3650 }}
  {{- $pair := genSignedCert $service (list "127.0.0.1") $names 3650 $authority }}
  {{- $data = dict "ca.crt" (b64enc $authority.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
{{- end }}
---
# An upgrade keeps it, so that callers can go on trusting ca.crt.
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata: {{- include "podstall.metadata" (list . "-api-tls") | nindent 2 }}
data: {{- toYaml $data | nindent 2 }}
{{- end }}
