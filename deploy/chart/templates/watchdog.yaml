apiVersion: v1
kind: ConfigMap
metadata: {{- include "podstall.metadata" (list . "-config") | nindent 2 }}
data:
  podstall.yaml: | {{- include "podstall.config" . | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "podstall.metadata" (list . "") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "podstall.selector" (list . "watchdog") | nindent 6 }}
  template:
    metadata: {{- include "podstall.podMetadata" (list . "watchdog") | nindent 6 }}
    spec:
      serviceAccountName: {{ include "podstall.serviceAccount" . }}
      securityContext: {{- include "podstall.podSecurity" . | nindent 8 }}
      {{- include "podstall.placement" (list . .Values) | nindent 6 }}
      affinity: {{- include "podstall.affinity" . | nindent 8 }}
      containers:
        - name: podstall
          args:
            - watch
            - --config=/etc/podstall/podstall.yaml
            - --leader-elect
            - --state-namespace={{ .Release.Namespace }}
            - --log-format=json
            - --metrics-address=:9810
            - --api-address={{ if not (.Values.api).expose }}127.0.0.1{{ end }}:9811
            {{- if include "podstall.tlsSecret" . }}
            - --api-tls-cert=/etc/podstall-tls/tls.crt
            - --api-tls-key=/etc/podstall-tls/tls.key
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- with .Values.extraEnv }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: 9810}
            {{- if (.Values.api).expose }}
            - {name: api, containerPort: 9811}
            {{- end }}
          {{- include "podstall.container" (list . .Values) | nindent 10 }}
          volumeMounts:
            - {name: config, mountPath: /etc/podstall, readOnly: true}
            {{- if .Values.webhookSecret }}
            - {name: secrets, mountPath: /etc/podstall-secrets, readOnly: true}
            {{- end }}
            {{- if include "podstall.tlsSecret" . }}
            # The whole Secret, since the kubelet renews no file that is mounted by subPath.
            - {name: tls, mountPath: /etc/podstall-tls, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ include "podstall.name" . }}-config}}
        {{- with .Values.webhookSecret }}
        - {name: secrets, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- with include "podstall.tlsSecret" . }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "podstall.metadata" (list . "-metrics") | nindent 2 }}
spec:
  clusterIP: None
  # A replica that is blind must still be scraped, or nothing could say so.
  publishNotReadyAddresses: true
  selector: {{- include "podstall.selector" (list . "watchdog") | nindent 4 }}
  ports: [{name: metrics, port: 9810, targetPort: metrics}]
{{- if (.Values.api).expose }}
---
apiVersion: v1
kind: Service
metadata: {{- include "podstall.metadata" (list . "") | nindent 2 }}
spec:
  selector: {{- include "podstall.selector" (list . "watchdog") | nindent 4 }}
  ports: [{name: api, port: 9811, targetPort: api{{ if include "podstall.tlsSecret" . }}, appProtocol: https{{ end }}}]
{{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "podstall.metadata" (list . "") | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "podstall.selector" (list . "watchdog") | nindent 6 }}
{{- end }}
