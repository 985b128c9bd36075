rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: an alert that has fired is held with its own link, and one that has not is not raised
    interval: 1m
    input_series:
      - {series: podstall_ready, values: 1x20}
      - {series: 'podstall_incident_subjects{kind="StartFailure",cause="ImageNotFound",blame_kind="Image",blame="web:2",audience="team",namespace="shop",impact="degraded"}', values: 1x3 stale}
      - {series: 'podstall_incident_held{kind="StartFailure",cause="ImageNotFound",blame_kind="Image",blame="web:2",audience="team",namespace="shop",impact="degraded",incident="5c1e"}', values: _x4 1x5 stale}
      - {series: 'podstall_incident_subjects{kind="StartFailure",cause="ImageNotFound",blame_kind="Image",blame="web:2",audience="team",namespace="shop",impact="down"}', values: _x3 1 stale}
      - {series: 'podstall_incident_held{kind="StartFailure",cause="ImageNotFound",blame_kind="Image",blame="web:2",audience="team",namespace="shop",impact="down",incident="5c1e"}', values: _x4 1x5 stale}
    alert_rule_test:
      - alertname: PodstallStartFailure
        eval_time: 9m
        exp_alerts:
          - exp_labels: &labels {kind: StartFailure, cause: ImageNotFound, blame_kind: Image, blame: 'web:2', audience: team, impact: degraded, namespace: shop, severity: warning}
            exp_annotations:
              summary: Pods cannot start.
              description: >-
                This has not ended, though another alert may now describe it better. At first: 1 pod in shop cannot start:
                ImageNotFound, blamed on Image web:2. Next: run `podstall check -n shop`, then check the image's name, tag
                and pull secret.
              incident_url: http://localhost:9811/#incident=5c1e
              runbook_url: http://localhost:9811/runbooks/PodstallStartFailure.md#imagenotfound
      - {alertname: PodstallStartFailure, eval_time: 10m, exp_alerts: []}

  - name: while no replica reports, an alert goes on for an hour, with the link of its latest incident
    interval: 1m
    input_series:
      - {series: podstall_ready, values: 1x9 stale}
      - {series: 'podstall_incident_subjects{kind="StartFailure",cause="ImageNotFound",blame_kind="Image",blame="web:2",audience="team",namespace="shop",impact="degraded"}', values: 1 1 stale _ _ 1x4 stale}
      - {series: 'podstall_incident_workloads{kind="StartFailure",cause="ImageNotFound",blame_kind="Image",blame="web:2",audience="team",namespace="shop",impact="degraded",incident="0001"}', values: 1 1 stale}
      - {series: 'podstall_incident_workloads{kind="StartFailure",cause="ImageNotFound",blame_kind="Image",blame="web:2",audience="team",namespace="shop",impact="degraded",incident="0002"}', values: _x5 1x4 stale}
    alert_rule_test:
      - {alertname: PodstallStartFailure, eval_time: 3m, exp_alerts: []}
      - alertname: PodstallStartFailure
        eval_time: 60m
        exp_alerts:
          - exp_labels: *labels
            exp_annotations:
              summary: Pods cannot start.
              description: >-
                1 pod in shop cannot start: ImageNotFound, blamed on Image web:2. Next: run `podstall check -n shop`, then
                check the image's name, tag and pull secret.
              incident_url: http://localhost:9811/#incident=0002
              runbook_url: http://localhost:9811/runbooks/PodstallStartFailure.md#imagenotfound
      - {alertname: PodstallStartFailure, eval_time: 71m, exp_alerts: []}

  - name: an alert that has been held for over an hour keeps its link when no replica reports
    interval: 1m
    input_series:
      - {series: podstall_ready, values: 1x69 stale}
      - {series: 'podstall_incident_subjects{kind="StartFailure",cause="ImageNotFound",blame_kind="Image",blame="web:2",audience="team",namespace="shop",impact="degraded"}', values: 1x3 stale}
      - {series: 'podstall_incident_held{kind="StartFailure",cause="ImageNotFound",blame_kind="Image",blame="web:2",audience="team",namespace="shop",impact="degraded",incident="5c1e"}', values: _x4 1x65 stale}
    alert_rule_test:
      - alertname: PodstallStartFailure
        eval_time: 75m
        exp_alerts:
          - exp_labels: *labels
            exp_annotations:
              summary: Pods cannot start.
              description: >-
                1 pod in shop cannot start: ImageNotFound, blamed on Image web:2. Next: run `podstall check -n shop`, then
                check the image's name, tag and pull secret.
              incident_url: http://localhost:9811/#incident=5c1e
              runbook_url: http://localhost:9811/runbooks/PodstallStartFailure.md#imagenotfound

  - name: the platform's alert is held although the scrape has given its series a namespace
    interval: 1m
    input_series:
      - {series: podstall_ready, values: 1x9}
      - {series: 'podstall_incident_subjects{namespace="podstall",kind="Stalled",audience="platform",blame="node-1"}', values: 1x3 stale}
      - {series: 'podstall_incident_held{namespace="podstall",kind="Stalled",audience="platform",blame="node-1"}', values: _x4 1x5}
    promql_expr_test:
      - expr: count by (namespace, blame) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples: [{labels: '{blame="node-1"}', value: 1}]

  - name: an open breaker pages only where a repair that heeds it is enforced
    interval: 1m
    input_series:
      - {series: 'podstall_breaker_open{cluster="dry"}', values: 1x9}
      - {series: 'podstall_action_mode{cluster="dry",action="forceDeletePod",mode="dry-run"}', values: 1x9}
      - {series: 'podstall_action_mode{cluster="dry",action="removeOrphan",mode="enforce"}', values: 1x9}
      - {series: 'podstall_breaker_open{cluster="real"}', values: 1x9}
      - {series: 'podstall_action_mode{cluster="real",action="forceDeletePod",mode="enforce"}', values: 1x9}
    promql_expr_test:
      - expr: count by (cluster) (ALERTS{alertname="PodstallBreakerOpen"})
        eval_time: 8m
        exp_samples: [{labels: '{cluster="real"}', value: 1}]
