package io.podstall.core.explain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.features.Modules;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Explanation;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms that people paste, beyond the describe output of a pod that cannot start. */
class PastedFormsTest {
    private static Explanation explain(String text) {
        Explainer explainer = Configuration.defaults(Modules.ALL).explainer();
        text.replace("\\n", "\n").lines().forEach(explainer);
        return explainer.finish();
    }

    private static String verdict(String text) {
        Explanation explanation = explain(text);
        return explanation.clues().isEmpty()
                ? explanation.undecided() ? "undecided" : "fine"
                : explanation.clues().stream()
                        .map(clue -> clue.kind() + "/" + clue.cause())
                        .collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    Unschedulable/Unknown         | api-1 0/1 Pending 0 3h
    undecided                     | api-1 0/1 Pending 0 4s
    undecided                     | api-1 0/1 SchedulingGated 0 3h
    StartFailure/Unknown          | shop  pod/api-1  0/2  **ContainerCreating**  0  <unknown>
    CrashLoop/InitContainerFailed | api-1 0/1 Init:0/1 4 14m
    Stalled/SidecarStillRunning   | load-1 1/2 NotReady 0 2h
    StartFailure/ImageNameInvalid | api-1 0/1 InvalidImageName 0 4s
    Stalled/InitContainerRunning  | api-1 0/2 Init:1/2 0 2d
    CrashLoop/InitContainerFailed | api-1 0/1 Init:CrashLoopBackOff 9 (2m ago) 30m
    CrashLoop/OutOfMemory         | api-1 0/1 OOMKilled 4 (50s ago) 3m 10.0.0.1 node-1 <none> <none>
    CrashLoop/Unknown             | api-1 1/1 Running 40 (1m ago) 3h
    Stalled/NotReady              | api-1 1/2 Running 0 3h
    Rejected/OutOfResource        | api-1 0/1 OutOfmemory 0 3h
    Rejected/Unknown              | api-1 0/1 UnexpectedAdmissionError 0 3h
    Evicted/Unknown               | api-1 0/1 Evicted 0 3h
    StuckTerminating/Unknown      | api-1 1/1 Terminating 0 9d
    undecided                     | api-1 0/1 Error 0 3h
    undecided                     | api-1 0/1 Unknown 0 3h
    CrashLoop/ExitedCleanly       | api-1 0/1 Completed 45 (5m ago) 4h
    undecided                     | api-1 1/1 Running 300 (2m ago) 400d
    fine                          | api-1 1/1 Running 2 (5h ago) 26h
    undecided                     | api-1 1/1 Running 5 (50m ago) 9h
    fine                          | api-1 1/1 Running 2 (20d ago) 90d
    fine                          | api-1 0/1 Completed 0 3h
    fine                          | api-1 0/1 ContainerCreating 0 1m\\napi-1 1/1 Running 0 2m
    CreateFailure/Unknown         | deployment.apps/api 0/2 0 0 9m
    CreateFailure/Unknown         | api-5c7d9f8b6d 2 0 0 9m
    undecided                     | api 1/2 2 1 9m
    fine                          | api 2/2 2 2 9m\\napi-6b8c7d9f5 0 0 0 9d
    """)
    void aRowMeansTheSameWithOrWithoutItsHeader(String verdict, String row) {
        assertThat(verdict(row)).isEqualTo(verdict);
        assertThat(verdict("$ kubectl get all\nNAME   READY   STATUS   RESTARTS   AGE\n" + row))
                .isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    CreateFailure/QuotaExceeded        | Error creating: pods "a" is forbidden: exceeded quota: q, requested: pods=1
    CreateFailure/WebhookUnreachable   | 5m Warning FailedCreate replicaset/a Error creating: failed calling webhook "w": EOF
    fine                               | 5m Warning FailedCreate replicaset/a Error creating: EOF\\n1m Normal SuccessfulCreate replicaset/a Created pod: a-x
    Unschedulable/InsufficientResource | 0/5 nodes are available: 5 Insufficient memory.
    Unschedulable/TaintNotTolerated    | a 0/1 Pending 0 9m\\nWarning FailedScheduling <unknown> default-scheduler 0/1 nodes are available: 1 node(s) had taints
    fine                               | Warning FailedScheduling 9m default-scheduler 0/1 nodes are available: 1 Too many pods\\nNormal Scheduled 2m default-scheduler assigned
    StartFailure/ConfigMissing         | Normal Scheduled <unknown> default-scheduler assigned\\nWarning FailedMount 9m kubelet secret "a" not found
    Unschedulable/ClaimUnbound         | Name: data\\nNamespace: shop\\nStorageClass: fast\\nStatus: Pending\\nEvents:\\nWarning ProvisioningFailed 1m controller no such class
    StuckTerminating/Unknown           | Name: shop\\nLabels: <none>\\nStatus: Terminating\\nConditions:\\n  NamespaceContentRemaining True today SomeResourcesRemain pods. has 2 resource instances
    Evicted/NodeDiskPressure           | The node was low on resource: ephemeral-storage.
    Rejected/DeviceUnavailable         | Warning UnexpectedAdmissionError 2m kubelet Allocate failed due to no healthy devices present
    CrashLoop/LivenessProbeFailed      | Normal Killing 1m (x9 over 20m) kubelet Container app failed liveness probe, will be restarted
    Stalled/NotReady                   | Warning Unhealthy 1m (x300 over 2h) kubelet Readiness probe failed: statuscode: 503
    StuckTerminating/ContainerKillFailed | Normal Killing 2m (x90 over 3h) kubelet Stopping container app
    StartFailure/SandboxLost           | Error: sandbox container "0a1b" is not running
    StartFailure/RuntimeStorageFailed  | Error: failed to create containerd container: failed to prepare extraction snapshot "x": bad
    StartFailure/RuntimeCreateFailed   | Error: OCI runtime create failed: error setting rlimits for ready process: operation not permitted
    fine                               | Thanks, that did it.
    """)
    void eventsAndBareMessagesAreJudgedAsTheirObjects(String verdict, String text) {
        assertThat(verdict(text)).isEqualTo(verdict);
        for (String fenced : List.of("```%s```", "``` %s\n```", "```console\n%s\n```")) {
            assertThat(verdict(fenced.formatted(text))).as(fenced).isEqualTo(verdict);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
      containerStatuses:
      - image: api:1
        lastState:
          terminated:
            exitCode: 3
            message: 'cannot reach: the
              database'
            reason: Error
        name: api
        restartCount: 8
        state:
          waiting:
            reason: CrashLoopBackOff
      - name: other
        state:
          running: {}
    """, """
          lastState:
            terminated:
              exitCode: 3
              message: |
                cannot reach: the database
        restartCount: 8
        state:
          waiting:
            reason: CrashLoopBackOff
    """, """
    "state": {"waiting": {"reason": "CrashLoopBackOff"}},
    "lastState": {
      "terminated": {"exitCode": 3, "message": "cannot reach: the database", "reas
    """})
    void aFragmentOfStatusMayBeginAndEndAnywhere(String text) {
        assertThat(verdict(text)).isEqualTo("CrashLoop/ExitedWithError");
        assertThat(String.join("\n", Evidence.lines(explain(text).clues().get(0).evidence())))
                .contains("exit code 3", "cannot reach: the database");
    }

    @Test
    void aConditionAloneIsEnough() {
        assertThat(verdict("""
      - lastProbeTime: null
        message: '0/2 nodes are available: 2 node(s) didn''t have free ports'
        reason: Unschedulable
        status: "False"
        type: PodScheduled
      """)).isEqualTo("Unschedulable/HostPortInUse");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "the moon failed to rise",
                "Warning Moonrise 2m kubelet the moon failed to rise",
                "State: Terminated\nReason: Error\nMessage: the moon failed to rise\nExit Code: 9",
                "phase: Failed\nreason: Moonrise\nmessage: the moon failed to rise",
                "E0105 10:00:00.1 1 a.go:1] pod a: the moon failed to rise"
            })
    void troubleWithNoKnownCauseIsShownWithWhatToCollect(String text) {
        assertThat(verdict(text)).isEqualTo("undecided");
        assertThat(String.join("\n", explain(text).notes()))
                .contains("the moon failed to rise", "kubectl describe pod");
    }

    @ParameterizedTest
    @ValueSource(strings = {"> ", "1s", "a 1/", "{\"state\":", "Events: Warning A 1 "})
    void aLongRunOfOneThingIsReadToItsEnd(String piece) {
        assertThat(verdict(piece.repeat(4000) + "\n\napi-1 0/1 Evicted 0 3h")).contains("Evicted");
    }

    @Test
    void aTableOfAWholeClusterStillShowsItsOneBrokenPod() {
        assertThat(verdict(IntStream.range(0, 25_000)
                                .mapToObj(i -> "team-" + i + " api-0 1/1 Running 0 9d\n")
                                .collect(joining())
                        + "shop api-0 0/1 Evicted 0 3h"))
                .isEqualTo("Evicted/Unknown");
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", " \t", "-", "`"})
    void aVeryLongRunChangesNothing(String filler) {
        assertThat(verdict("api-1 0/1 Evicted 0 3h " + filler.repeat(15_000) + " node-1"))
                .isEqualTo("Evicted/Unknown");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
DeletionBlocked/DisruptionBudget | error when evicting pods/"db-0" -n "shop" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.
DeletionBlocked/DisruptionBudget | 2m Normal DisruptionBlocked node/node-1 Pdb prevents pod evictions (PodDisruptionBudget=[shop/db])
DeletionBlocked/DisruptionBudget | Normal DisruptionBlocked 26s karpenter Cannot disrupt Node: pdb "shop/db" prevents pod evictions
DeletionBlocked/ApiUnavailable   | Discovery failed for some groups, 1 failing: unable to retrieve the complete list of server APIs: a.example/v1: stale GroupVersion discovery
DeletionBlocked/NamespaceContent | Some resources are remaining: buckets.example.com has 2 resource instances
StuckTerminating/Unknown         | Some resources are remaining: pods. has 2 resource instances
JobFailed/DeadlineExceeded       | 3m Warning DeadlineExceeded job/load Job was active longer than specified deadline
JobFailed/Unknown                | Warning BackoffLimitExceeded 3m job-controller Job has reached the specified backoff limit
CreateFailure/QuotaExceeded      | 1m Warning ReplicaSetCreateError deployment/web Failed to create new replica set "web-5": exceeded quota: q
CrashLoop/PostStartHookFailed    | Exec lifecycle hook ([/bin/warm]) for Container "app" in Pod "web_shop(1)" failed - error: command '/bin/warm' exited with 1
StartFailure/RuntimeUnresponsive | Jan 05 10:00:00 Error: error reading from server: read unix @->/run/crio/crio.sock: read: connection reset by peer
StartFailure/HostPathInvalid     | MountVolume.SetUp failed for volume "conf" : mkdir /opt/app: read-only file system
StartFailure/VolumeMountFailed   | MountVolume.SetUp failed for volume "conf" : mkdir /var/lib/kubelet/pods/a: read-only file system
undecided                        | F0105 10:00:00.000000       1 main.go:40] cannot bind port 80
undecided                        | 2026-01-05T10:00:00Z FATAL the licence has run out
undecided                        | time="2026-01-05T10:00:00Z" level=fatal msg="no such table"
fine                             | 2026-01-05T10:00:00Z INFO nothing fatal has happened
CrashLoop/ExitedWithError        | 2026-01-05 10:00:00,1 INFO starting\\nTraceback (most recent call last):\\nKeyError: 'URL'
undecided                        | 2026-01-05T10:00:00Z INFO starting\\nthread 'main' panicked at src/main.rs:1:1:
undecided                        | 2026-01-05T10:00:00Z FTL the licence has run out
undecided                        | {"level":60,"msg":"the licence has run out"}
fine                             | {"level":"info","msg":"synced","failed":0}
fine                             | 2026-01-05 10:00:00.1 UTC [31] FATAL:  the database system is starting up
fine                             | error when evicting pods/"db-0" -n "shop": Cannot evict pod as it would violate the pod's disruption budget.\\nevicting pod shop/db-0\\npod/db-0 evicted\\nnode/node-1 drained
JobFailed/Unknown                | 5m Normal SawCompletedJob cronjob/load Saw completed job: load-1, condition: Failed
JobFailed/ExitedWithError        | 5m Warning PodFailurePolicy job/load Container main for pod shop/load-a failed with exit code 42 matching FailJob rule at index 0
fine                             | Normal Started 9m kubelet Started container web\\nWarning Unhealthy 8m (x6 over 9m) kubelet Startup probe failed: connection refused
fine                             | Normal Killing 9m kubelet Stopping container web\\nWarning Unhealthy 9m kubelet Readiness probe failed: connection refused
undecided                        | web 1/1 Running 0 9d\\n5s (x240 over 9d) Warning Unhealthy pod/web Readiness probe failed: timeout
fine                             | Warning InvalidDiskCapacity 51s kubelet invalid capacity 0 on image filesystem
fine                             | Normal Started 5m kubelet Started container web\\nWarning Unhealthy 4m55s kubelet Readiness probe failed: connection refused
undecided                        | Normal Started 9s kubelet Started container web\\nWarning Unhealthy 4s kubelet Readiness probe failed: connection refused
Stalled/NotReady                 | Normal Started 5m kubelet Started container web\\nWarning Unhealthy 4s (x30 over 5m) kubelet Readiness probe failed: connection refused
undecided                        | web 1/1 Running 1 (20m ago) 9d\\n20m Normal Killing pod/web Container main failed liveness probe, will be restarted
""")
    void aMessageIsReadForWhatItShows(String verdict, String text) {
        assertThat(verdict(text)).isEqualTo(verdict);
    }

    @Test
    void aGateIsNamedAndAnErrorIsShownBesideACrash() {
        assertThat(explain("spec:\n  schedulingGates:\n  - name: example.com/queue\nstatus:\n  phase: Pending")
                        .notes())
                .anyMatch(note -> note.contains("the scheduling gate example.com/queue"));
        assertThat(Evidence.lines(explain("web 0/1 CrashLoopBackOff 5 4m\n\n2026-01-05T10:00:00Z ERROR no such table")
                        .clues()
                        .get(0)
                        .evidence()))
                .anyMatch(line -> line.endsWith("no such table"));
    }
}
