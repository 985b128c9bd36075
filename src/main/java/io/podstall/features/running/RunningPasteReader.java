package io.podstall.features.running;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Overrides;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedMessage;
import io.podstall.core.explain.PastedPod;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

record RunningPasteReader(Clues clues) implements PasteReader {
    private static final Pattern BACK_OFF = Pattern.compile("(?i)back-off (\\w+ )?restarting failed");
    private static final Pattern PROBE_FAILED =
            Pattern.compile("(?i)(liveness|readiness|startup) probe (failed|errored)");
    /** A preStop hook fails in the same words, but only then is it named. */
    private static final Pattern HOOK_FAILED =
            Pattern.compile("(?s)PostStartHook|^(?!.*(?i:pre-?stop)).*lifecycle hook .{0,2000} failed - error");

    private static final Pattern PROBE_KILL = Pattern.compile("failed (liveness|startup) probe");

    /** A kubelet logs every probe that fails, on the healthiest node. */
    @Override
    public Optional<String> eventReason(PastedMessage message) {
        String text = message.text();
        if (BACK_OFF.matcher(text).find()) {
            return Optional.of("BackOff");
        }
        if (PROBE_KILL.matcher(text).find()) {
            return Optional.of(KubeletEvents.KILLING);
        }
        if (HOOK_FAILED.matcher(text).find()) {
            return Optional.of(KubeletEvents.HOOK_FAILED);
        }
        return Optional.of(KubeletEvents.UNHEALTHY)
                .filter(reason -> !message.isLog() && PROBE_FAILED.matcher(text).find());
    }

    @Override
    public boolean read(PastedPod pod) {
        if (pod.status().equals("NotReady")) {
            StallCause cause = StallCause.SIDECAR_STILL_RUNNING;
            clues.add(
                    RunningModule.STALLED,
                    cause,
                    pod.pod().subject(),
                    List.of(
                            Evidence.seen("kubectl shows it as NotReady"),
                            Evidence.inferred(
                                    "it prints that when one container has completed and another runs, which is mostly a sidecar")));
            return true;
        }
        Duration threshold = RunningModule.STALLED_AFTER.fallback();
        Optional<Suspicion> past = new CrashLoop(RunningModule.RESTARTS.fallback()).inspect(pod.view());
        Optional<Finding> crash = past.filter(suspicion -> suspicion.until().isAfter(pod.shownAt()))
                .map(Suspicion::finding);
        Optional<Finding> stall = Stalled.of(Overrides.Thresholds.DEFAULTS, new Unready.Replicas() {})
                .inspect(pod.view())
                .map(Suspicion::finding);
        boolean once = pod.pod().containers().stream()
                .allMatch(container -> container.isRunning()
                        ? container.detail().restarts() < 2
                        : container.detail().restarts() == 0 && container.hasStarted());
        if (crash.isPresent() && !once) {
            clues.add(pod, crash.get(), clues.lastError().stream().toArray(Evidence[]::new));
        } else if (stall.isPresent()) {
            clues.addIfOld(pod, stall.get(), threshold);
        } else {
            crash.ifPresent(finding -> clues.cannotDecide(pod.name() + " runs, but "
                    + finding.evidence().get(0).text() + ". Collect: kubectl logs POD --previous"));
        }
        return crash.isPresent() || stall.isPresent();
    }
}
