# Every released configuration key, with a value that is not its default. Each line is a whole file.
detect: {stuckTerminatingAfter: 7h}
---
detect: {permanentStartFailureAfter: 7h}
---
detect: {transientStartFailureAfter: 7h}
---
detect: {unexplainedStartAfter: 7h}
---
detect: {orphanAfter: 7h}
---
detect: {healthHysteresis: 7h}
---
detect: {catalogue: [{cause: Own, stage: [volumes, sandbox, image, container], patterns: [own], permanent: true, blame: Node, generic: true, sameOnEveryNode: true, advice: Ask.}]}
---
remediate: {protectedNamespaces: [shop]}
---
remediate: {forceDeletePod: {mode: enforce}}
---
remediate: {forceDeletePod: {mode: disabled}}
---
remediate: {forceDeletePod: {after: 7h}}
---
remediate: {forceDeletePod: {perHour: 7}}
---
remediate: {forceDeletePod: {perNodePerHour: 7}}
---
remediate: {failCachePod: {mode: enforce}}
---
remediate: {failCachePod: {mode: disabled}}
---
remediate: {failCachePod: {perHour: 7}}
---
remediate: {retryCache: {mode: enforce}}
---
remediate: {retryCache: {mode: disabled}}
---
remediate: {retryCache: {after: 7h}}
---
remediate: {retryCache: {attempts: 7}}
---
remediate: {retryCache: {perHour: 7}}
---
remediate: {unwedgeCache: {mode: enforce}}
---
remediate: {unwedgeCache: {mode: disabled}}
---
remediate: {unwedgeCache: {perHour: 7}}
---
remediate: {labelNode: {mode: enforce}}
---
remediate: {labelNode: {mode: disabled}}
---
remediate: {removeOrphan: {mode: enforce}}
---
remediate: {removeOrphan: {mode: disabled}}
---
cache: {pullDeadline: 1d1h1m1s1ms}
---
publish: {events: true}
---
publish: {webhooks: ["https://hooks.example/a"]}
---
publish: {webhooks: [{url: "https://hooks.example/a", secretFile: key}]}
