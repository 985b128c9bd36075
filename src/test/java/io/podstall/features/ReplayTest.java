package io.podstall.features;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.codec.Json;
import io.podstall.codec.SavedObjects;
import io.podstall.core.engine.Engine;
import io.podstall.model.findings.Finding;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Fifteen minutes of a real node, with faults in one namespace and their healthy look-alikes in another, and then a kubelet restart. */
class ReplayTest {
    private static final List<Finding> OPENED = new ArrayList<>();
    private static final List<Finding> RESOLVED = new ArrayList<>();

    @BeforeAll
    static void replay() throws IOException {
        Engine engine = new Engine(
                Configuration.parse("test.yaml", "detect: {stalledAfter: 9m}", Modules.ALL)
                        .engine(),
                new io.podstall.core.engine.Observer() {
                    @Override
                    public void opened(Finding finding) {
                        OPENED.add(finding);
                    }

                    @Override
                    public void resolved(Finding finding) {
                        RESOLVED.add(finding);
                    }
                });
        engine.apply(new Change.ListEnds(ResourceKind.NODE));
        engine.apply(new Change.ListEnds(ResourceKind.REPLICA_SET));
        Instant now = Times.UNKNOWN;
        for (String line : Files.readAllLines(Path.of("src/test/resources/replays/lifecycle.jsonl"))) {
            Instant at = Json.parse(line).time("at");
            for (now = Times.orElse(now, at); now.isBefore(at); now = now.plusSeconds(1)) {
                engine.advanceTo(now);
            }
            engine.advanceTo(at);
            new SavedObjects(Modules.ALL.decoders(), engine::apply)
                    .read(new ByteArrayInputStream(line.getBytes(UTF_8)));
            engine.advanceTo(at);
        }
        engine.advanceTo(now.plusSeconds(40));
    }

    private static List<String> openedIn(String namespace) {
        return OPENED.stream()
                .filter(finding -> finding.subject().namespace().equals(namespace))
                .map(finding -> finding.subject().name().replaceAll("-(?=[a-z]*\\d)\\w{5,10}\\b.*", "") + " "
                        + finding.kind() + "/" + finding.cause())
                .toList();
    }

    @Test
    void everyFaultOpensOnceWithItsCause() {
        assertThat(openedIn("faulty"))
                .containsExactlyInAnyOrderElementsOf("""
      create-no-account-job CreateFailure/ServiceAccountMissing
      create-quota CreateFailure/QuotaExceeded
      create-webhook-down CreateFailure/WebhookUnreachable
      sched-affinity Unschedulable/PodAffinityUnsatisfied
      sched-claim-missing Unschedulable/ClaimUnbound
      sched-claim-no-class Unschedulable/ClaimUnbound
      sched-claim-other-zone Unschedulable/VolumeNodeConflict
      sched-claim-wait-no-provisioner Unschedulable/ClaimUnbound
      sched-cpu Unschedulable/InsufficientResource
      sched-device-claim Unschedulable/NotAttempted
      sched-no-scheduler Unschedulable/NotAttempted
      sched-port Unschedulable/HostPortInUse
      sched-selector Unschedulable/NodeSelectorMismatch
      reject-cpu Rejected/OutOfResource
      reject-loop-daemonset Rejected/Unsupported
      reject-port Rejected/HostPortInUse
      reject-pressure Rejected/NodePressure
      reject-selector Rejected/NodeMismatch
      evict-emptydir-loop Evicted/StorageLimitExceeded
      evict-ephemeral Evicted/StorageLimitExceeded
      crash-exit-1 CrashLoop/ExitedWithError
      crash-liveness CrashLoop/LivenessProbeFailed
      crash-oom CrashLoop/OutOfMemory
      crash-post-start CrashLoop/PostStartHookFailed
      crash-sidecar CrashLoop/ExitedWithError
      crash-startup-probe CrashLoop/StartupProbeFailed
      init-crash-loop CrashLoop/InitContainerFailed
      init-sidecar-never-starts CrashLoop/StartupProbeFailed
      init-waits-forever Stalled/InitContainerRunning
      job-sidecar-stays Stalled/SidecarStillRunning
      unready-gate Stalled/NotReady
      unready-http Stalled/NotReady
      """.lines().toList());
    }

    /** Two are told from faults by nothing, and have severity info. The third has had no node for five minutes since its gate went. */
    @Test
    void ofTheLookAlikesOnlyThoseOpenThatNothingExcuses() {
        assertThat(openedIn("fine"))
                .containsExactlyInAnyOrder(
                        "runner-exits-0 CrashLoop/ExitedCleanly",
                        "init-migration-running Stalled/InitContainerRunning",
                        "gated-released-awaits-capacity Unschedulable/InsufficientResource");
        assertThat(openedIn("")).isEmpty();
    }

    @Test
    void nothingResolvesWhileItsFaultLasts() {
        assertThat(RESOLVED).isEmpty();
    }
}
