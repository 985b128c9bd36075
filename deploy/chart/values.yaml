image:
  repository: podstall
  tag: ""                    # default: the chart's appVersion
  digest: ""                 # sha256:..., which then decides what is pulled
  pullPolicy: IfNotPresent
imagePullSecrets: []

# podstall's configuration file. RBAC follows the modes that are set here.
config:
  publish:
    events: true
    history: true

replicas: 2
# Requests for 30,000 pods, and a limit for 150,000. docs/performance.md has the figures.
resources:
  requests: {cpu: 50m, memory: 192Mi}
  limits: {memory: 512Mi}
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}                 # default: replicas prefer different nodes
priorityClassName: ""
podAnnotations: {}
podLabels: {}
# Laid over the chart's own, which docs/install.md lists. A key set to null is removed.
podSecurityContext: {}
securityContext: {}
extraArgs: []
extraEnv: []
# A Secret whose keys appear under /etc/podstall-secrets, for a webhook's secretFile and caFile.
webhookSecret: ""

api:
  # False keeps the API and the page on loopback, for kubectl port-forward. True adds a Service, demands a token and uses TLS.
  expose: false
  # Your own Secret with tls.crt and tls.key. Without one, the chart makes a certificate for an exposed API.
  tlsSecret: ""
  # Exposes the API without TLS. Callers send their cluster tokens, so set it only where a mesh encrypts the traffic.
  plainHttp: false

openshift:
  # True leaves the service's user and group to the platform. auto is true where security.openshift.io/v1 is served.
  enabled: auto
  # The SecurityContextConstraints that the agent's account may use. Empty grants none.
  agentScc: privileged

rbac:
  create: true
# While taintNode or markNode is enforced, this keeps the service to its own taint and condition. Left out before Kubernetes 1.30.
admissionPolicy:
  enabled: true
serviceAccount:
  create: true
  name: ""                   # the agent's is this with -agent added
  annotations: {}

agent:
  enabled: false
  kubeletRoot: /var/lib/kubelet
  # Names the processes that keep a volume busy. That takes rights which amount to root on the node: see docs/install.md.
  findHolders: false
  admissionPolicy:
    enabled: true            # needs Kubernetes 1.30
  resources:
    requests: {cpu: 10m, memory: 112Mi}
    limits: {memory: 192Mi}
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: [{operator: Exists}]
  affinity: {}
  # Nodes to stay off, by label, whatever the affinity. These have no kubelet directory to mount.
  excludeNodes:
    eks.amazonaws.com/compute-type: [fargate]
    type: [virtual-kubelet]
  priorityClassName: ""
  podSecurityContext: {}     # as for the service
  securityContext: {}
  extraArgs: []

# kube-prometheus-stack selects monitors and rules by its release label: put that in labels.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
  relabelings: []
  metricRelabelings: []
podMonitor:
  enabled: false             # scrapes the agents, and the service too unless serviceMonitor does
  interval: 30s
  labels: {}
  relabelings: []
  metricRelabelings: []
prometheusRule:
  enabled: false
  labels: {}
  # Added to every alert, such as {env: prod}.
  alertLabels: {}
  # Alerts to leave out, such as {PodstallCrashLoop: true}. files/alerts.yaml has the names.
  disabled: {}
  # Where alerts link to. The default is podstall's own copy, behind kubectl port-forward, and https if the API uses TLS.
  runbookBase: http://localhost:9811/runbooks/
  statusPageBase: http://localhost:9811/
  # Another severity for alerts of some impact, such as {down: critical, cluster: critical}. Info alerts stay info.
  severityByImpact: {}
dashboards:
  enabled: false
  labels: {grafana_dashboard: "1"}
  annotations: {}

networkPolicy:
  enabled: false
  # Peers, as in a NetworkPolicy's from. Empty admits any to the metrics, and none to the API.
  metricsFrom: []
  apiFrom: []
