# A plain Prometheus rule file, which the chart also wraps in a PrometheusRule.
# Every rule drops the labels of the replica, so two replicas raise one alert.
# Only a team's alert keeps a namespace: on any other series it could be podstall's own, added by the scrape.
# docs/alerts.md says how to add owner labels to this file.
groups:
  - name: podstall-findings
    rules:
      # The alerts that fire now and must not resolve yet: their incident goes on under other labels, or no replica
      # can tell. This raises no alert. It must stay ahead of the rules that use it.
      - record: podstall:held_alerts
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload) (label_replace(
            podstall_incident_held
            or (last_over_time({__name__=~"podstall_incident_(subjects|held)"}[1h]) unless on (cluster) podstall_ready == 1),
            "namespace", "", "audience", "platform"
          ))
          and on (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            ALERTS{alertname=~"Podstall.+", alertstate="firing"}
      - alert: PodstallCreateFailure
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="CreateFailure", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="CreateFailure", audience!="team"})
          or max without () (podstall:held_alerts{kind="CreateFailure"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Workloads cannot create their pods.
          # The example can change, so it is looked up and is no label. An alert with no owner also matches the series
          # of those with one: its own is the one with the fewest labels.
          description: &description |-
            {{- $match := "" }}{{ $fewest := 1000 }}{{ $found := false }}
            {{- range $name, $text := $labels }}{{ $match = printf "%s%s=%q," $match $name $text }}{{ end }}
            {{- range printf "podstall_incident_workloads{%s}" $match | query }}
              {{- if lt (len .Labels) $fewest }}{{ $fewest = len .Labels }}{{ $found = . }}{{ end }}
            {{- end }}

            {{- if and (not $found) (printf "podstall_incident_held{%s}" $match | query) }}
              {{- print "This has not ended, though another alert may now describe it better. At first: " }}
            {{- end }}

            {{- $kind := $labels.kind }}{{ $s := "s" }}{{ if eq $value 1.0 }}{{ $s = "" }}{{ end }}
            {{- if eq $kind "CacheFault" }}An image cache is at fault
            {{- else }}
              {{- printf "%.0f " $value }}
              {{- if eq $kind "CreateFailure" }}workload{{ $s }}
              {{- else if eq $kind "OrphanedVolume" }}volume{{ $s }}
              {{- else if eq $kind "JobFailed" }}Job{{ $s }}
              {{- else if eq $kind "DeletionBlocked" }}object{{ $s }}
              {{- else }}pod{{ $s }}
                {{- with $found }}
                  {{- if $labels.workload }} of {{ $labels.workload }}
                  {{- else if eq .Value 1.0 }} of 1 workload
                  {{- else if gt .Value 1.0 }} of {{ printf "%.0f" .Value }} workloads
                  {{- end }}
                {{- end }}
              {{- end }}
              {{- with $labels.namespace }} in {{ . }}{{ end }}
              {{- if eq $kind "CreateFailure" }} cannot create pods
              {{- else if eq $kind "Unschedulable" }} cannot be scheduled
              {{- else if eq $kind "Rejected" }} {{ if $s }}were{{ else }}was{{ end }} rejected
              {{- else if eq $kind "StartFailure" }} cannot start
              {{- else if eq $kind "CrashLoop" }} {{ if $s }}keep{{ else }}keeps{{ end }} restarting
              {{- else if eq $kind "Stalled" }} {{ if $s }}have{{ else }}has{{ end }} stalled
              {{- else if eq $kind "Evicted" }} {{ if $s }}were{{ else }}was{{ end }} evicted
              {{- else if eq $kind "JobFailed" }} {{ if $s }}have{{ else }}has{{ end }} failed
              {{- else if eq $kind "DeletionBlocked" }} cannot be removed
              {{- else if eq $kind "StuckTerminating" }} {{ if $s }}are{{ else }}is{{ end }} stuck terminating
              {{- else if eq $kind "PhaseRegression" }} went backward
              {{- else if eq $kind "OrphanedVolume" }} {{ if $s }}are{{ else }}is{{ end }} orphaned
              {{- end }}
            {{- end }}: {{ $labels.cause }}, blamed on
            {{- $blame := $labels.blame_kind }}
            {{- if eq $blame "Cluster" }} the cluster.{{ else }} {{ $blame }} {{ $labels.blame }}.{{ end }}

            {{- $command := "podstall check -A" }}
            {{- with $labels.namespace }}{{ $command = printf "podstall check -n %s" . }}{{ end }}
            {{- with $found }}{{ with .Labels }}{{ if .example }}
              {{- print " Example: " .example_kind " " }}{{ with .example_namespace }}{{ . }}/{{ end }}{{ .example }}.
              {{- if and (eq .example_kind "Pod") (ne $kind "OrphanedVolume") (ne $kind "PhaseRegression") }}
                {{- $command = printf "podstall why %s -n %s" .example .example_namespace }}
              {{- end }}
            {{- end }}{{ end }}{{ end }}

            {{- if eq $kind "PhaseRegression" }} Next: open the incident, which names the change and its writer.
            {{- else }} Next: run `{{ $command }}`
              {{- if eq $blame "Workload" }}, then fix the workload or what it waits for
              {{- else if eq $blame "Namespace" }}, then release what holds it
              {{- else if eq $blame "Image" }}, then check the image's name, tag and pull secret
              {{- else if eq $blame "Node" }}, then `kubectl describe node {{ $labels.blame }}`
              {{- else if eq $blame "Cache" }}, then check the ImageCache and its controller
              {{- else if eq $blame "NodeGroup" }}, then find what sets these nodes apart from the others
              {{- else if eq $blame "Registry" }}, then check the registry, its credentials and the way to it
              {{- else if eq $blame "StorageDriver" }}, then check the driver's controller and its storage
              {{- else if eq $blame "Cluster" }}, then look for a change to something that the whole cluster shares
              {{- end }}.
            {{- end }}
          # While no replica reports, the incident is the one that was reported last.
          incident_url: &incident_url |-
            {{- $match := "" }}{{ $fewest := 1000 }}{{ $found := false }}
            {{- range $name, $text := $labels }}{{ $match = printf "%s%s=%q," $match $name $text }}{{ end }}
            {{- $open := printf "podstall_incident_workloads{%s}" $match }}
            {{- $held := printf "podstall_incident_held{%s}" $match }}
            {{- range or (query $open) (query $held) }}
              {{- if lt (len .Labels) $fewest }}{{ $fewest = len .Labels }}{{ $found = . }}{{ end }}
            {{- end }}
            {{- if not $found }}
              {{- range printf "topk(1, max_over_time(timestamp(%s or %s)[1h:30s]))" $open $held | query }}{{ $found = . }}{{ end }}
            {{- end -}}
            http://localhost:9811/{{ with $found }}#incident={{ .Labels.incident | urlquery }}{{ end }}
          runbook_url: 'http://localhost:9811/runbooks/PodstallCreateFailure.md#{{ $labels.cause | toLower }}'
      - alert: PodstallUnschedulable
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="Unschedulable", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="Unschedulable", audience!="team"})
          or max without () (podstall:held_alerts{kind="Unschedulable"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Pods cannot be scheduled.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallUnschedulable.md#{{ $labels.cause | toLower }}'
      - alert: PodstallRejected
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="Rejected", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="Rejected", audience!="team"})
          or max without () (podstall:held_alerts{kind="Rejected"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Nodes refuse the pods that are sent to them.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallRejected.md#{{ $labels.cause | toLower }}'
      - alert: PodstallStartFailure
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="StartFailure", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="StartFailure", audience!="team"})
          or max without () (podstall:held_alerts{kind="StartFailure"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Pods cannot start.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallStartFailure.md#{{ $labels.cause | toLower }}'
      - alert: PodstallCrashLoop
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="CrashLoop", cause!="ExitedCleanly", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="CrashLoop", cause!="ExitedCleanly", audience!="team"})
          or max without () (podstall:held_alerts{kind="CrashLoop", cause!="ExitedCleanly"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Containers keep failing.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallCrashLoop.md#{{ $labels.cause | toLower }}'
      - alert: PodstallCrashLoop
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="CrashLoop", cause="ExitedCleanly", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="CrashLoop", cause="ExitedCleanly", audience!="team"})
          or max without () (podstall:held_alerts{kind="CrashLoop", cause="ExitedCleanly"})
        for: 30s
        labels: {severity: info}
        annotations:
          summary: Containers keep exiting without an error, which may be by design.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallCrashLoop.md#{{ $labels.cause | toLower }}'
      - alert: PodstallStalled
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="Stalled", cause!="InitContainerRunning", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="Stalled", cause!="InitContainerRunning", audience!="team"})
          or max without () (podstall:held_alerts{kind="Stalled", cause!="InitContainerRunning"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Pods run, but are not Ready or do not finish.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallStalled.md#{{ $labels.cause | toLower }}'
      - alert: PodstallStalled
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="Stalled", cause="InitContainerRunning", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="Stalled", cause="InitContainerRunning", audience!="team"})
          or max without () (podstall:held_alerts{kind="Stalled", cause="InitContainerRunning"})
        for: 30s
        labels: {severity: info}
        annotations:
          summary: Init containers have run for long, which may be by design.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallStalled.md#{{ $labels.cause | toLower }}'
      - alert: PodstallJobFailed
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="JobFailed", impact!="minor", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="JobFailed", impact!="minor", audience!="team"})
          or max without () (podstall:held_alerts{kind="JobFailed", impact!="minor"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Jobs have failed.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallJobFailed.md#{{ $labels.cause | toLower }}'
      - alert: PodstallJobFailed
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="JobFailed", impact="minor", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="JobFailed", impact="minor", audience!="team"})
          or max without () (podstall:held_alerts{kind="JobFailed", impact="minor"})
        for: 30s
        labels: {severity: info}
        annotations:
          summary: A Job has failed, which its CronJob or its controller may make up for.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallJobFailed.md#{{ $labels.cause | toLower }}'
      - alert: PodstallEvicted
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="Evicted", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="Evicted", audience!="team"})
          or max without () (podstall:held_alerts{kind="Evicted"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Nodes evict pods.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallEvicted.md#{{ $labels.cause | toLower }}'
      - alert: PodstallStuckTerminating
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="StuckTerminating", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="StuckTerminating", audience!="team"})
          or max without () (podstall:held_alerts{kind="StuckTerminating"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Pods are stuck terminating.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallStuckTerminating.md#{{ $labels.cause | toLower }}'
      - alert: PodstallDeletionBlocked
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="DeletionBlocked", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="DeletionBlocked", audience!="team"})
          or max without () (podstall:held_alerts{kind="DeletionBlocked"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: A deletion or a drain does not end.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallDeletionBlocked.md#{{ $labels.cause | toLower }}'
      - alert: PodstallPhaseRegression
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="PhaseRegression", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="PhaseRegression", audience!="team"})
          or max without () (podstall:held_alerts{kind="PhaseRegression"})
        labels: {severity: warning}
        annotations:
          summary: Finished pods went backward.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallPhaseRegression.md#{{ $labels.cause | toLower }}'
      - alert: PodstallOrphanedVolume
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="OrphanedVolume", cause!="Leftover", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="OrphanedVolume", cause!="Leftover", audience!="team"})
          or max without () (podstall:held_alerts{kind="OrphanedVolume", cause!="Leftover"})
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Volumes have outlived their pods.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallOrphanedVolume.md#{{ $labels.cause | toLower }}'
      - alert: PodstallOrphanedVolume
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="OrphanedVolume", cause="Leftover", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="OrphanedVolume", cause="Leftover", audience!="team"})
          or max without () (podstall:held_alerts{kind="OrphanedVolume", cause="Leftover"})
        for: 30s
        labels: {severity: info}
        annotations:
          summary: Harmless leftovers of volumes keep the kubelet from cleaning up.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallOrphanedVolume.md#{{ $labels.cause | toLower }}'
      - alert: PodstallCacheFault
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="CacheFault", cause!="ImageMissing", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="CacheFault", cause!="ImageMissing", audience!="team"})
          or max without () (podstall:held_alerts{kind="CacheFault", cause!="ImageMissing"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An image cache has failed or is stuck, or its controller does not answer.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallCacheFault.md#{{ $labels.cause | toLower }}'
      - alert: PodstallCacheFault
        expr: |
          max by (cluster, kind, cause, blame_kind, blame, audience, impact, namespace, workload)
            (podstall_incident_subjects{kind="CacheFault", cause="ImageMissing", audience="team"})
          or max by (cluster, kind, cause, blame_kind, blame, audience, impact)
            (podstall_incident_subjects{kind="CacheFault", cause="ImageMissing", audience!="team"})
          or max without () (podstall:held_alerts{kind="CacheFault", cause="ImageMissing"})
        for: 10m
        labels: {severity: info}
        annotations:
          summary: Nodes lack images that their cache reports as pulled.
          description: *description
          incident_url: *incident_url
          runbook_url: 'http://localhost:9811/runbooks/PodstallCacheFault.md#{{ $labels.cause | toLower }}'
  - name: podstall-watchdog
    rules:
      - alert: PodstallAbsent
        expr: |
          group by (cluster) (last_over_time(podstall_ready[1d])) unless on (cluster) podstall_ready
          or absent_over_time(podstall_ready[1d])
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: podstall is not being scraped.
          description: 'No replica reports{{ with $labels.cluster }} from {{ . }}{{ end }}, so its faults raise no alert.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallAbsent.md'
      - alert: PodstallBlind
        expr: max by (cluster) (podstall_ready) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: podstall cannot see the cluster.
          description: 'No replica is in step with the cluster. Findings are frozen and repairs have stopped.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallBlind.md'
      - alert: PodstallPartlyBlind
        expr: |
          min by (cluster, resource) (podstall_watch_synced) == 0
          and on (cluster) max by (cluster) (podstall_ready) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: podstall cannot watch one resource, or one replica cannot.
          description: 'The watch of {{ $labels.resource }} is failing or forbidden.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallPartlyBlind.md'
      - alert: PodstallSeriesDropped
        expr: max by (cluster, metric) (podstall_series_dropped) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: More is wrong than podstall's metrics can show.
          description: '{{ $value }} series of {{ $labels.metric }} are left out, and raise no alert of their own.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallSeriesDropped.md'
      - alert: PodstallNoLeader
        expr: |
          max by (cluster) (podstall_leader) == 0
          and on (cluster) max by (cluster) (podstall_ready) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No replica of podstall leads.
          description: 'Detection goes on, but there are no repairs, Events or webhooks.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallNoLeader.md'
      - alert: PodstallAgentStale
        expr: |
          count by (cluster) (max by (cluster, node) (podstall_node_report_stale))
          or count by (cluster) (podstall_agent_ready == 0)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Node agents are not reporting.
          description: 'The disks of {{ $value }} node{{ if ne $value 1.0 }}s{{ end }} are not being examined.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallAgentStale.md'
      - alert: PodstallNodeSetAside
        expr: |
          max by (cluster, node) (max_over_time(podstall_node_set_aside[15m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: podstall has set aside a node that starts no pods.
          description: 'Node {{ $labels.node }} has, or lately had, podstall''s taint or condition. Next: run `podstall why node/{{ $labels.node }}`.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallNodeSetAside.md'
      - alert: PodstallBreakerOpen
        expr: |
          max by (cluster) (podstall_breaker_open) == 1
          and on (cluster) podstall_action_mode{mode="enforce", action!="removeOrphan"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: More than a fifth of the nodes are not Ready.
          description: 'podstall will not delete or evict pods, retry caches or mark nodes unfit until they return.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallBreakerOpen.md'
      - alert: PodstallBudgetSpent
        expr: |
          max by (cluster, action) (podstall_actions_held{reason=~"BudgetSpent|NodeBudgetSpent|LedgerFull"})
          and on (cluster, action) podstall_action_mode{mode="enforce"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A repair has spent its hourly budget.
          description: '{{ $labels.action }} is held back in {{ $value }} case{{ if ne $value 1.0 }}s{{ end }}.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallBudgetSpent.md'
      - alert: PodstallRepairsFailing
        expr: |
          max by (cluster, action, reason) (podstall_actions_held{reason=~"Forbidden|Denied|ApiError|LedgerUnreadable|LedgerUnavailable|ClockSkew"})
          and on (cluster, action) podstall_action_mode{mode="enforce"}
          or max by (cluster, action, reason) (podstall_actions_held{action=~"taintNode|markNode", reason=~"Forbidden|Denied"})
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Repairs cannot be made, or cannot be taken back.
          description: '{{ $labels.action }} is held up by {{ $labels.reason }} in {{ $value }} case{{ if ne $value 1.0 }}s{{ end }}.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallRepairsFailing.md#{{ $labels.reason | toLower }}'
      - alert: PodstallHistoryFailing
        expr: |
          max by (cluster) (podstall_history_failing) == 1
          and on (cluster) max by (cluster) (podstall_ready) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: podstall cannot store its history.
          description: 'A restart would lose the last day''s incidents and repairs, and could resolve and repeat alerts.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallHistoryFailing.md'
      - alert: PodstallWebhookFailing
        expr: |
          sum by (cluster, receiver) (rate(podstall_webhook_deliveries_total{result!="delivered"}[10m])) > 0
          unless sum by (cluster, receiver) (rate(podstall_webhook_deliveries_total{result="delivered"}[10m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A webhook is not taking health signals.
          description: 'Receiver {{ $labels.receiver }} of publish.webhooks has taken nothing for 10 minutes.'
          runbook_url: 'http://localhost:9811/runbooks/PodstallWebhookFailing.md'
