{{- define "podstall.name" -}}
{{- (contains "podstall" .Release.Name | ternary .Release.Name (printf "%s-podstall" .Release.Name)) | trunc 50 | trimSuffix "-" -}}
{{- end }}

{{- define "podstall.serviceAccount" -}}
{{- (.Values.serviceAccount).name | default (include "podstall.name" .) -}}
{{- end }}

{{- define "podstall.labels" -}}
app.kubernetes.io/name: podstall
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "podstall.selector" -}}
{{ include "podstall.labels" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes the root, a suffix for the name, and any further labels. */}}
{{- define "podstall.clusterMetadata" -}}
name: {{ include "podstall.name" (first .) }}{{ index . 1 }}
labels:
  {{- include "podstall.labels" (first .) | nindent 2 }}
  {{- if gt (len .) 2 }}
  {{- with last . }}{{ toYaml . | nindent 2 }}{{ end }}
  {{- end }}
{{- end }}

{{- define "podstall.metadata" -}}
namespace: {{ (first .).Release.Namespace | quote }}
{{ include "podstall.clusterMetadata" . }}
{{- end }}

{{/* Takes two maps, and changes the first by the second. Unlike with merge, false and 0 count, and null removes a key. */}}
{{- define "podstall.overlay" -}}
{{- $base := first . -}}
{{- range $key, $value := last . -}}
  {{- if kindIs "invalid" $value -}}
    {{- $_ := unset $base $key -}}
  {{- else if kindIs "map" $value -}}
    {{- $_ := set $base $key (get $base $key | default dict) -}}
    {{- include "podstall.overlay" (list (get $base $key) $value) -}}
  {{- else -}}
    {{- $_ := set $base $key $value -}}
  {{- end -}}
{{- end -}}
{{- end }}

{{/* The configuration file, without the sections that are null. */}}
{{- define "podstall.config" -}}
{{- $config := dict -}}
{{- include "podstall.overlay" (list $config .Values.config) -}}
{{- toYaml $config -}}
{{- end }}

{{/* Takes the root and a key of config.publish. Not empty if that is on. */}}
{{- define "podstall.publishes" -}}
{{- if dig "publish" (last .) false (include "podstall.config" (first .) | fromYaml) }}yes{{ end -}}
{{- end }}

{{/* The Secret with the API's certificate: the user's, or the chart's own for an exposed API. Empty for plain HTTP. */}}
{{- define "podstall.tlsSecret" -}}
{{- $api := .Values.api | default dict -}}
{{- if and $api.tlsSecret $api.plainHttp -}}
  {{- fail "api.plainHttp and api.tlsSecret contradict each other. Set only one." -}}
{{- else if $api.tlsSecret -}}
  {{- $api.tlsSecret -}}
{{- else if and $api.expose (not $api.plainHttp) -}}
  {{- include "podstall.name" . }}-api-tls
{{- end -}}
{{- end }}

{{/* Where kubectl port-forward puts the status page. */}}
{{- define "podstall.localUrl" -}}
http{{ if include "podstall.tlsSecret" . }}s{{ end }}://localhost:9811/
{{- end }}

{{/* Takes the root and some actions. Not empty if any of them is enforced. */}}
{{- define "podstall.enforces" -}}
{{- $config := include "podstall.config" (first .) | fromYaml -}}
{{- range rest . }}{{ if eq (dig "remediate" . "mode" "dry-run" $config) "enforce" }}yes{{ end }}{{ end -}}
{{- end }}

{{/* Not empty if any repair that the service makes is enforced. */}}
{{- define "podstall.serviceEnforces" -}}
{{- include "podstall.enforces" (list . "forceDeletePod" "taintNode" "markNode" "movePod" "replaceStalePod" "failCachePod" "retryCache" "unwedgeCache" "labelNode") -}}
{{- end }}

{{/* What the enforced repairs may put on a node, as words: taint, condition, both or neither. */}}
{{- define "podstall.nodeMarks" -}}
{{- $marks := list -}}
{{- if include "podstall.enforces" (list . "taintNode") }}{{ $marks = append $marks "taint" }}{{ end -}}
{{- if include "podstall.enforces" (list . "markNode") }}{{ $marks = append $marks "condition" }}{{ end -}}
{{- join " " $marks -}}
{{- end }}

{{/* Takes the root and a component. The checksum rolls the pods when the configuration changes. */}}
{{- define "podstall.podMetadata" -}}
{{- $values := (first .).Values -}}
labels:
  {{- include "podstall.selector" . | nindent 2 }}
  {{- with $values.podLabels }}{{ toYaml . | nindent 2 }}{{ end }}
annotations:
  checksum/config: {{ include "podstall.config" (first .) | fromYaml | toJson | sha256sum }}
  {{- with $values.podAnnotations }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}

{{/* The service's affinity. */}}
{{- define "podstall.affinity" -}}
{{- with .Values.affinity -}}
{{ toYaml . }}
{{- else -}}
podAntiAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 100
      podAffinityTerm:
        topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {{- include "podstall.selector" (list . "watchdog") | nindent 12 }}
{{- end -}}
{{- end }}

{{/* agent.affinity with agent.excludeNodes. A node need match only one term, so each term gets the exclusions. */}}
{{- define "podstall.agentAffinity" -}}
{{- $affinity := .Values.agent.affinity | default dict | deepCopy -}}
{{- $exclusions := list -}}
{{- range $label, $values := .Values.agent.excludeNodes -}}
  {{- if $values }}{{ $exclusions = append $exclusions (dict "key" $label "operator" "NotIn" "values" $values) }}{{ end -}}
{{- end -}}
{{- if $exclusions -}}
  {{- $terms := (($affinity.nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution).nodeSelectorTerms -}}
  {{- range $terms -}}
    {{- /* An empty term matches no node, and must not begin to. */ -}}
    {{- if or .matchExpressions .matchFields -}}
      {{- $_ := set . "matchExpressions" (concat (.matchExpressions | default list) $exclusions) -}}
    {{- end -}}
  {{- end -}}
  {{- $required := dict "nodeSelectorTerms" ($terms | default (list (dict "matchExpressions" $exclusions))) -}}
  {{- include "podstall.overlay" (list $affinity (dict "nodeAffinity" (dict "requiredDuringSchedulingIgnoredDuringExecution" $required))) -}}
{{- end -}}
{{- toYaml $affinity -}}
{{- end }}

{{/* Takes the root and the component's values. */}}
{{- define "podstall.placement" -}}
{{- $placement := merge (pick (last .) "nodeSelector" "tolerations" "priorityClassName") (pick (first .).Values "imagePullSecrets") -}}
enableServiceLinks: false
{{- range $key, $value := $placement }}
{{- if $value }}
{{ toYaml (dict $key $value) }}
{{- end }}
{{- end }}
{{- end }}

{{/* Beside a digest, the default tag could name another version than the one that runs. */}}
{{- define "podstall.image" -}}
{{- $image := .Values.image -}}
{{- if $image.digest -}}
{{ $image.repository }}{{ with $image.tag }}:{{ . }}{{ end }}@{{ $image.digest }}
{{- else -}}
{{ $image.repository }}:{{ $image.tag | default .Chart.AppVersion }}
{{- end -}}
{{- end }}

{{/* What the two containers share. Takes the root and the component's values. */}}
{{- define "podstall.container" -}}
{{- $root := first . -}}
image: {{ include "podstall.image" $root | quote }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
resources: {{- toYaml (last .).resources | nindent 2 }}
securityContext: {{- include "podstall.containerSecurity" (last .) | nindent 2 }}
startupProbe: {httpGet: {path: /livez, port: metrics}, periodSeconds: 2, failureThreshold: 90}
livenessProbe: {httpGet: {path: /livez, port: metrics}, periodSeconds: 20, timeoutSeconds: 5}
readinessProbe: {httpGet: {path: /readyz, port: metrics}, periodSeconds: 10, timeoutSeconds: 5}
{{- end }}

{{/* Takes the root, the kind of role, and the suffix of its name and of its account. */}}
{{- define "podstall.binding" -}}
{{- $root := first . -}}
{{- $kind := index . 1 -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- include (eq $kind "Role" | ternary "podstall.metadata" "podstall.clusterMetadata") (list $root (last .)) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ include "podstall.name" $root }}{{ last . }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "podstall.serviceAccount" $root }}{{ last . }}, namespace: {{ $root.Release.Namespace | quote }}}
{{- end }}

{{/* Takes the root and a suffix for the name. */}}
{{- define "podstall.account" -}}
{{- $root := first . -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "podstall.serviceAccount" $root }}{{ last . }}
  namespace: {{ $root.Release.Namespace | quote }}
  labels: {{- include "podstall.labels" $root | nindent 4 }}
  {{- with $root.Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* The Prometheus names of config.publish.ownerLabels, as podstall maps them, each after a comma. */}}
{{- define "podstall.ownerLabels" -}}
{{- $taken := splitList " " "kind cause blame blame_kind audience namespace workload impact incident example example_kind example_namespace severity alertname cluster job instance pod container service endpoint" -}}
{{- $keys := dict -}}
{{- range $key := dig "publish" "ownerLabels" list (include "podstall.config" . | fromYaml) -}}
  {{- $name := $key -}}
  {{- if or (has $key $taken) (not (regexMatch "^[a-zA-Z][a-zA-Z0-9_]*$" $key)) -}}
    {{- $name = regexReplaceAll "[^a-zA-Z0-9_]" $key "_" -}}
    {{- $name = regexReplaceAll "([a-z0-9])([A-Z])" $name "${1}_${2}" | lower | print "label_" -}}
  {{- end -}}
  {{- if hasKey $keys $name -}}
    {{- fail (printf "config.publish.ownerLabels: %s and %s both become the label %s." (get $keys $name) $key $name) -}}
  {{- end -}}
  {{- $_ := set $keys $name $key -}}
  {{- print ", " $name -}}
{{- end -}}
{{- end }}

{{/* Takes the root and a base for links. One that goes through the port-forward follows the API's scheme. */}}
{{- define "podstall.linkBase" -}}
{{- regexReplaceAll "^http://localhost:9811/" (last .) (include "podstall.localUrl" (first .)) -}}
{{- end }}

{{/* Overwriting a label that tells alerts apart would merge them, and Prometheus then fails the whole rule. */}}
{{- define "podstall.checkAlertLabels" -}}
{{- $own := "alertname, severity, kind, cause, blame_kind, blame, audience, impact, namespace, workload, resource, metric, action, reason, receiver, node" -}}
{{- $taken := print $own (include "podstall.ownerLabels" .) | splitList ", " -}}
{{- $clashes := list -}}
{{- range $name, $_ := .Values.prometheusRule.alertLabels -}}
  {{- if has $name $taken }}{{ $clashes = append $clashes $name }}{{ end -}}
{{- end -}}
{{- with $clashes -}}
  {{- fail (printf "prometheusRule.alertLabels: podstall's alerts already have %s. Choose other names." (join ", " .)) -}}
{{- end -}}
{{- end }}

{{/* Takes a monitor's values. honorLabels keeps the namespace and node of a finding from being replaced by podstall's own. */}}
{{- define "podstall.endpoint" -}}
{{- $endpoint := dict "port" "metrics" "honorLabels" true -}}
{{- range $key, $value := pick . "interval" "relabelings" "metricRelabelings" -}}
  {{- if $value }}{{ $_ := set $endpoint $key $value }}{{ end -}}
{{- end -}}
{{- toYaml (list $endpoint) -}}
{{- end }}

{{/* Takes the root and a rule of files/alerts.yaml, and changes the rule as the values ask. */}}
{{- define "podstall.adaptRule" -}}
{{- $values := (first .).Values -}}
{{- $rule := last . -}}
{{- $owned := printf "namespace, workload%s)" (include "podstall.ownerLabels" (first .)) -}}
{{- $_ := set $rule "expr" (replace "namespace, workload)" $owned $rule.expr) -}}
{{- if $rule.alert }}{{ include "podstall.overlay" (list $rule.labels $values.prometheusRule.alertLabels) }}{{ end -}}
{{- if $rule.record -}}
  {{- /* The alerts then have a cluster, which their series may lack. */ -}}
  {{- if ($values.prometheusRule.alertLabels).cluster -}}
    {{- $_ := set $rule "expr" (replace "and on (cluster, " "and on (" $rule.expr) -}}
  {{- end -}}
{{- else if hasKey $rule.annotations "incident_url" -}}
  {{- $page := include "podstall.linkBase" (list (first .) ($values.prometheusRule.statusPageBase | default "http://localhost:9811/")) -}}
  {{- $_ := set $rule.annotations "incident_url" (replace "http://localhost:9811/" $page $rule.annotations.incident_url) -}}
  {{- if and $values.prometheusRule.severityByImpact (ne $rule.labels.severity "info") -}}
    {{- $choices := list -}}
    {{- range $impact, $severity := $values.prometheusRule.severityByImpact -}}
      {{- $choices = append $choices (printf "if eq $labels.impact %q }}%s" $impact $severity) -}}
    {{- end -}}
    {{- $_ := set $rule.labels "severity" (printf "{{ %s{{ else }}%s{{ end }}" (join "{{ else " $choices) $rule.labels.severity) -}}
  {{- end -}}
{{- else if and (eq $rule.alert "PodstallAgentStale") ($values.agent).enabled -}}
  {{- $none := "or max by (cluster) (podstall_nodes_tracked and podstall_ready == 1 and podstall_node_reports == 0) > 0\n" -}}
  {{- $_ := set $rule "expr" (print $rule.expr $none) -}}
{{- end -}}
{{- end }}

{{/* The groups of files/alerts.yaml, without the alerts that are disabled and without a group that this empties. */}}
{{- define "podstall.ruleGroups" -}}
{{- $disabled := .Values.prometheusRule.disabled | default dict -}}
{{- include "podstall.checkAlertLabels" . -}}
{{- $runbooks := include "podstall.linkBase" (list . (.Values.prometheusRule.runbookBase | default "http://localhost:9811/runbooks/")) -}}
{{- $file := .Files.Get "files/alerts.yaml" | replace "http://localhost:9811/runbooks/" $runbooks | fromYaml -}}
{{- $names := list -}}
{{- $groups := list -}}
{{- range $group := $file.groups -}}
  {{- $rules := list -}}
  {{- range $group.rules -}}
    {{- with .alert }}{{ $names = append $names . }}{{ end -}}
    {{- include "podstall.adaptRule" (list $ .) -}}
    {{- if not (get $disabled (.alert | default "")) }}{{ $rules = append $rules . }}{{ end -}}
  {{- end -}}
  {{- if and $rules (last $rules).alert }}{{ $groups = append $groups (set $group "rules" $rules) }}{{ end -}}
{{- end -}}
{{- range $name, $_ := $disabled -}}
  {{- if not (has $name $names) -}}
    {{- fail (printf "prometheusRule.disabled: no alert is named %s. The alerts are %s." $name ($names | uniq | sortAlpha | join ", ")) -}}
  {{- end -}}
{{- end -}}
{{- toYaml $groups -}}
{{- end }}
