package io.podstall.features.running;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Overrides;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.Meaning;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedCluster;
import io.podstall.core.explain.PastedLog;
import io.podstall.core.explain.PastedMessage;
import io.podstall.core.explain.PastedObject;
import io.podstall.core.explain.PastedPod;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class RunningPasteReader implements PasteReader {
    private static final int LOG_LINES = 3;
    private static final int MAX_NAMED = 8;
    private static final Pattern BACK_OFF = Pattern.compile("(?i)back-off (\\w+ )?restarting failed");
    private static final Pattern PROBE_FAILED =
            Pattern.compile("(?i)(liveness|readiness|startup) probe (failed|errored)");
    /** A preStop hook fails in the same words, but only then is it named. */
    private static final Pattern HOOK_FAILED =
            Pattern.compile("(?s)PostStartHook|^(?!.*(?i:pre-?stop)).*lifecycle hook .{0,2000} failed - error");

    private static final Pattern PROBE_KILL = Pattern.compile("failed (liveness|startup) probe");

    private record LastWords(List<Evidence> quote, Optional<Subcause> error) {}

    /** A text has few logs, and one that names no pod is offered to all that crash. */
    private final Map<PastedLog, Optional<LastWords>> lastWords = new HashMap<>();

    private final Clues clues;
    private @Nullable PastedCluster cluster;

    RunningPasteReader(Clues clues) {
        this.clues = clues;
    }

    /** A log with no pod beside it is judged alone. */
    @Override
    public void finish(PastedCluster whole) {
        cluster = whole;
        if (clues.isEmpty()) {
            whole.loneLogs().forEach(text -> {
                ProgramLog log = ProgramLog.of(text.text());
                Meaning.Fault crash = new Meaning.Fault(
                        RunningModule.CRASH_LOOP,
                        CrashCause.EXITED_WITH_ERROR,
                        new Subject(ResourceKind.POD.kind(), "", text.pod(), ""),
                        quote(log));
                ProgramError.in(log)
                        .filter(subcause -> text.showsAnEnd())
                        .map(crash::narrowedTo)
                        .ifPresent(clues::add);
            });
        }
    }

    private static List<Evidence> quote(ProgramLog log) {
        return log.tellingLines(LOG_LINES).stream()
                .map(line -> Evidence.seen("its log says: " + line))
                .toList();
    }

    @Override
    public boolean readOther(PastedObject object) {
        Optional<Node> lost = requireNonNull(cluster)
                .node(object.subject().name())
                .filter(node ->
                        object.is(ResourceKind.NODE) && (node.ready() == Truth.UNKNOWN || node.ready() == Truth.FALSE));
        lost.ifPresent(node -> {
            List<String> pods = requireNonNull(cluster).all(ResourceKind.POD).stream()
                    .filter(pod -> pod.node().equals(node.name()))
                    .map(pod -> pod.subject().qualifiedName())
                    .toList();
            List<Evidence> evidence = Stream.concat(
                            Stream.of(LostNode.state(node)),
                            Stream.of(Evidence.seen("it has the pods " + Text.some(pods, MAX_NAMED)))
                                    .filter(line -> !pods.isEmpty()))
                    .toList();
            // A kubelet that still reports says more in the Events of its pods.
            clues.add(
                    new Meaning.Fault(RunningModule.STALLED, StallCause.NODE_UNREACHABLE, node.subject(), evidence),
                    node.ready() == Truth.UNKNOWN ? Clues.Rank.UNDERLYING : Clues.Rank.POSSIBLE);
        });
        return lost.isPresent();
    }

    /** A row of a table does not show how a container ended, but its log may. */
    private Finding withLog(Finding crash, PastedPod pod) {
        Optional<LastWords> words = requireNonNull(cluster)
                .logOf(pod.pod().name(), crash.details().getOrDefault("container", ""))
                .flatMap(log -> lastWords.computeIfAbsent(log, this::lastWordsIn));
        if (words.isEmpty()) {
            return crash.adding(clues.lastError(pod.pod().name()).stream().toList(), Map.of());
        }
        Optional<Subcause> error = words.get().error();
        boolean isExplained = crash.cause().equals(CrashCause.UNKNOWN.label()) && error.isPresent();
        Finding ended = isExplained
                ? Finding.of(
                        crash.kind(),
                        CrashCause.EXITED_WITH_ERROR,
                        crash.subject(),
                        crash.node(),
                        crash.since(),
                        crash.evidence(),
                        crash.details(),
                        crash.suspects())
                : crash;
        return ProgramError.narrow(ended.adding(words.get().quote(), Map.of()), error);
    }

    private Optional<LastWords> lastWordsIn(PastedLog pasted) {
        ProgramLog log = ProgramLog.of(clues.secrets().maskIn(pasted.text()));
        return log.failure().isEmpty()
                ? Optional.empty()
                : Optional.of(new LastWords(quote(log), ProgramError.in(log)));
    }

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
        if (crash.isPresent() && (!once || crash.get().subcause().isPresent())) {
            clues.add(pod, withLog(crash.get(), pod));
        } else if (stall.isPresent()) {
            clues.addIfOld(pod, stall.get(), threshold);
        } else {
            crash.ifPresent(finding -> clues.cannotDecide(pod.name() + " runs, but "
                    + finding.evidence().get(0).text() + ". Collect: kubectl logs POD --previous"));
        }
        return crash.isPresent() || stall.isPresent();
    }
}
