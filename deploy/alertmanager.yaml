# An example Alertmanager configuration for podstall's alerts. docs/alerts.md explains it.
# Put in your own teams and receivers, then: amtool check-config alertmanager.yaml
route:
  # The platform gets its own incidents, the alerts about podstall, and what no team below claims.
  receiver: platform
  # Without the blame, so that a fault which spreads from a node to the cluster stays one notification.
  group_by: [cluster, alertname, cause]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 4h
  routes:
    - matchers: ['severity="info"']
      receiver: nobody
    - matchers: ['audience="team"']
      # Without impact and workload, which change as an incident grows.
      group_by: [cluster, alertname, cause, namespace, blame]
      routes:
        # By an owner label, here with publish.ownerLabels: [team]. The first route that matches wins.
        - matchers: ['team="payments"']
          receiver: payments
        # By namespace.
        - matchers: ['namespace=~"shop|shop-.+"']
          receiver: shop

inhibit_rules:
  # A fault of the whole cluster explains the same fault on one of its nodes. Two unknown causes need not be the same.
  - source_matchers: ['alertname=~"Podstall.+"', 'blame_kind="Cluster"', 'cause!="Unknown"']
    target_matchers: ['blame_kind="Node"']
    equal: [cluster, alertname, cause]
  # An alert goes on firing when its incident worsens or gains a workload. These leave only the newer one to be heard.
  # Put your own owner labels in place of team.
  - source_matchers: ['alertname=~"Podstall.+"', 'impact=~"down|cluster"']
    target_matchers: ['impact=~"degraded|widespread"']
    equal: [cluster, alertname, cause, blame_kind, blame, namespace, team]
  - source_matchers: ['alertname=~"Podstall.+"', 'audience="team"', 'workload=""']
    target_matchers: ['workload!=""']
    equal: [cluster, alertname, cause, blame_kind, blame, namespace, team]
  # While podstall cannot see, what it says of its own work is old news. Its findings may still be true, so they stay.
  - source_matchers: ['alertname=~"PodstallAbsent|PodstallBlind"']
    target_matchers: ['alertname=~"Podstall(PartlyBlind|NoLeader|AgentStale|BreakerOpen|BudgetSpent|RepairsFailing|HistoryFailing)"']
    equal: [cluster]

receivers:
  - name: nobody
  - name: platform
    webhook_configs: [{url: 'https://pager.example/platform'}]
  - name: payments
    webhook_configs: [{url: 'https://pager.example/payments'}]
  - name: shop
    webhook_configs: [{url: 'https://pager.example/shop'}]
