# Has medik8s reboot a worker that podstall has marked. If a NodeHealthCheck already covers these nodes, add the
# condition to that one instead. Name the template and the namespace of your own remediation operator.
apiVersion: remediation.medik8s.io/v1alpha1
kind: NodeHealthCheck
metadata:
  name: podstall
spec:
  selector:
    matchExpressions:
      - {key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}
  minHealthy: 80%
  unhealthyConditions:
    # At least 10 minutes, so that podstall can take the condition back if the node recovers.
    - {type: PodstallUnfit, status: "True", duration: 600s}
  remediationTemplate:
    apiVersion: self-node-remediation.medik8s.io/v1alpha1
    kind: SelfNodeRemediationTemplate
    namespace: openshift-workload-availability
    name: self-node-remediation-automatic-strategy-template
