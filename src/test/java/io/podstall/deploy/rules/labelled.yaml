rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: an alert is held
    interval: 1m
    input_series:
      - {series: podstall_ready, values: 1x9}
      - {series: 'podstall_incident_subjects{kind="Stalled",blame="node-1"}', values: 1x3 stale}
      - {series: 'podstall_incident_held{kind="Stalled",blame="node-1"}', values: _x4 1x5}
    promql_expr_test:
      - expr: count by (cluster, blame) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples: [{labels: '{cluster="east",blame="node-1"}', value: 1}]
