package io.podstall.core.explain;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What shows that something is wrong, where no module can say what. Such a text is never passed as fine. */
final class Trouble {
    private static final Pattern WORDS = Pattern.compile(
            "(?i)\\b(?:fail(?:s|ed|ing|ure)?|errors?|unable|cannot|can't|could ?n[o']t|forbidden|denied|refused|invalid|exceed(?:s|ed)|time[d ]*out"
                    + "|stuck|unschedulable|evict\\w*|crash\\w*|restarting|exit code|exited \\([1-9]\\d*|unhealthy|not ?ready|not found|not available|unavailable|insufficient|killed|panic|fatal|pending|terminating|unknown|remaining|never)\\b|[a-z](?:Error|Failed|BackOff|Exceeded)\\b|\\bFailed[A-Z]|\\b0/[1-9]");
    private static final Pattern ABOUT_PODS = Pattern.compile("(?i)\\bpod|container|sandbox|volume|eviction");
    private static final Pattern ROUTINE = Pattern.compile(
            "(?:^|\\s)I\\d{4} |level=(?:info|debug)|\"level\":(?:\"info|\"debug|[123]0\\b)|^.{0,60}\\b(?:INFO?|DEBUG)\\b");

    /** The last words of a program, whatever they are about. PostgreSQL says FATAL of a client that comes too early. */
    private static final Pattern FATAL = Pattern.compile(
            "(?:^|\\s)F\\d{4} \\d\\d:|\\b(?:FATAL(?!: +the database system)|FTL|PANIC|CRITICAL)\\b|\"level\":60\\b|\\t(?:fatal|panic)\\t"
                    + "|(?i:level\"?[=:] ?\"?(?:fatal|panic)\\b|(?:^|[\\s\\[])(?:panic|fatal(?: error)?)[:\\]](?! +the database system))"
                    + "|Traceback \\(most recent|Exception in thread|Unhandled exception|panicked at|Segmentation fault|^Node\\.js v\\d|\\[emerg]|^exec .{1,200}: (?:exec format error|no such file)|Application run failed|APPLICATION FAILED TO START");

    private static final Pattern ERROR =
            Pattern.compile("(?:^|\\s)E\\d{4} \\d\\d:|\\bERROR\\b|level\"?[=:] ?\"?error\\b");

    /** Every kubelet warns of these as it starts. */
    private static final Set<String> ROUTINE_WARNINGS = Set.of("InvalidDiskCapacity", "CgroupV1");

    private static final Set<String> UNFINISHED = Set.of("Pulling", "Killing", "SandboxChanged", "BackOff");

    private static final Set<String> REPEATED = Set.of("Pulled", "Started", "Killing", "SuccessfulCreate");
    private static final Duration RECENT = Duration.ofHours(1);
    private static final Duration NODE_REPEATS = Duration.ofMinutes(10);
    private static final int FEW = 3;

    private Trouble() {}

    private static boolean isRoutine(String logLine) {
        return ROUTINE.matcher(logLine).find();
    }

    static boolean isFatal(String line) {
        return FATAL.matcher(line).find();
    }

    static boolean isLoggedError(String logLine) {
        return ERROR.matcher(logLine).find();
    }

    /** A log is full of errors that concern no pod. */
    static boolean isIn(String message, boolean isLog) {
        if (isLog) {
            return (message.contains("viction manager") || !isRoutine(message))
                    && WORDS.matcher(message).find()
                    && ABOUT_PODS.matcher(message).find();
        }
        return !isRoutine(message) && WORDS.matcher(message).find();
    }

    /** What to say of an object, with what to collect, if anything in the text is amiss with it. */
    static Optional<String> with(PastedObject object, @Nullable Pod pod) {
        List<String> signs = new ArrayList<>();
        if (pod != null && (pod.isReady() || pod.phase() == Phase.SUCCEEDED)) {
            return pod.containers().stream()
                    .filter(container -> container.isRunning() && hasRestarted(object, container))
                    .findFirst()
                    .map(container -> object.name() + " is Ready, but has been restarted "
                            + Text.count(container.detail().restarts(), "time")
                            + Optional.ofNullable(container.previous())
                                    .map(run -> ", last after " + run.reason() + " with exit code " + run.exitCode())
                                    .orElse("")
                            + ". Collect: kubectl logs POD --previous")
                    .or(() -> object.rows.stream()
                            .filter(row ->
                                    KubeletEvents.isKill(row.reason(), row.message()) || row.isFrequentProbeFailure())
                            .reduce(EventRow::later)
                            .map(kill -> object.name() + " works now, but has the Event " + kill.reason() + ": "
                                    + kill.message() + ". Collect: kubectl logs POD --previous"));
        }
        if (object.row != null) {
            signs.add("shows as: " + object.row.text());
        } else if (!object.status.matches("|Running|Active|Bound|Ready|True|Success|Available|Released")
                || !object.message.isEmpty()) {
            signs.add(("is " + object.status + " " + object.reason).strip() + Evidence.detail(object.message));
        } else if (object.condition("Ready").status() == Truth.FALSE
                || object.condition("Ready").status() == Truth.UNKNOWN
                || object.containers.stream()
                        .anyMatch(container -> !container.init && container.ready == Truth.FALSE)) {
            signs.add("is not Ready");
        }
        if (object.shortfall != null && !object.shortfall.isEmpty()) {
            signs.add("has " + object.shortfall);
        }
        if (pod != null && object.row == null) {
            pod.containers().forEach(container -> stateOf(container).ifPresent(signs::add));
        }
        oddest(object)
                .ifPresent(row -> signs.add("has the Event " + row.reason()
                        + (row.count() > 1 ? " (" + row.count() + " times)" : "") + ": " + row.message()));
        String collect = pod == null
                ? "kubectl get pods, and kubectl describe pod for each that is not Ready"
                : "kubectl describe pod POD with its Events, and kubectl logs POD";
        return signs.isEmpty()
                ? Optional.empty()
                : Optional.of(object.name() + " " + String.join("; it ", signs).replaceFirst("\\.$", "")
                        + ". The text does not say why. Collect: " + collect);
    }

    private static boolean hasRestarted(PastedObject pod, Container container) {
        Terminated previous = container.previous();
        if (previous != null && previous.isOutOfMemory()) {
            return true;
        }
        Duration since = pod.row == null ? Duration.ZERO : pod.row.sinceRestart();
        boolean often = pod.restartsMoreOftenThan(container.detail().restarts(), Duration.ofDays(1));
        boolean many = container.detail().restarts() > FEW;
        if (since.isZero()) {
            return often;
        }
        return since.compareTo(RECENT) < 0 ? often || many : often && many;
    }

    private static Optional<String> stateOf(Container container) {
        String named = ("has a container " + container.name()).strip();
        if (container.state() instanceof Waiting waiting) {
            return Optional.of(named + " that waits with " + waiting.reason() + Evidence.detail(waiting.message()));
        }
        Terminated ended = container.state() instanceof Terminated present ? present : container.previous();
        return Optional.ofNullable(ended)
                .filter(run -> run.exitCode() != 0)
                .map(run -> named + (container.isRunning() ? " that last ended with " : " that ended with ")
                        + run.reason() + ", exit code " + run.exitCode() + Evidence.detail(run.message()));
    }

    private static boolean isRoutine(EventRow warning, PastedObject object) {
        return (ROUTINE_WARNINGS.contains(warning.reason()) && warning.count() <= FEW)
                || object.wasEarlyProbeFailure(warning)
                || object.wasProbedWhileStopping(warning);
    }

    /** A claim that is bound needs nothing more, and a node that is Ready repeats what still troubles it. */
    private static boolean isOver(EventRow warning, PastedObject object) {
        boolean readySince = object.hasRow(
                row -> row.reason().equals("NodeReady") && row.lastAge().compareTo(warning.lastAge()) <= 0);
        boolean nodeIsWell = object.is(ResourceKind.NODE)
                && object.condition("Ready").status() == Truth.TRUE
                && (readySince || warning.lastAge().compareTo(NODE_REPEATS) > 0);
        return nodeIsWell
                || (object.status.equals("Bound") && warning.reason().matches("ProvisioningFailed|FailedBinding"));
    }

    /** Events never show that a pod is well again, so any that is amiss counts unless its status does. */
    private static Optional<EventRow> oddest(PastedObject object) {
        Map<String, Long> times = object.rows.stream()
                .collect(Collectors.groupingBy(EventRow::message, Collectors.summingLong(EventRow::count)));
        return object.rows.stream()
                .filter(row ->
                        row.warning() && !object.lacksNothing() && !isRoutine(row, object) && !isOver(row, object))
                .reduce(EventRow::later)
                .or(() -> object.rows.stream()
                        .filter(row -> REPEATED.contains(row.reason())
                                && times.getOrDefault(row.message(), 0L) > FEW
                                && !row.message().startsWith("(combined"))
                        .reduce(EventRow::later))
                .or(() ->
                        object.rows.stream().reduce(EventRow::later).filter(row -> UNFINISHED.contains(row.reason())));
    }
}
