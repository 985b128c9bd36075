apiVersion: v2
name: podstall
description: A pod lifecycle watchdog. It says which pods are stuck or went backward, why, and whose fault it is.
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
keywords: [pods, prometheus, remediation, kube-fledged]
