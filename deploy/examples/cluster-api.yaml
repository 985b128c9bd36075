# Has Cluster API replace a worker that podstall has marked. Apply it to the management cluster, in the Cluster's namespace.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: my-cluster-podstall
spec:
  clusterName: my-cluster
  selector:
    matchExpressions:
      - {key: cluster.x-k8s.io/control-plane, operator: DoesNotExist}
  checks:
    # This check is only about the condition. Leave slow starts to your other checks.
    nodeStartupTimeoutSeconds: 0
    unhealthyNodeConditions:
      # At least 10 minutes, so that podstall can take the condition back if the node recovers.
      - {type: PodstallUnfit, status: "True", timeoutSeconds: 600}
  remediation:
    triggerIf:
      # The default is 100%.
      unhealthyLessThanOrEqualTo: 20%
