package io.podstall.features.regression;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.PodStatus.Writer;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import io.podstall.model.util.Versions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A step that a pod's status may never take.
 *
 * @param container the one that lost its result, or empty
 */
public record Regression(Type type, Phase from, Phase to, String container, Writer writer) implements Fact {
    public enum Type implements Cause {
        LEFT_TERMINAL_PHASE,
        TERMINAL_PHASE_FLIPPED,
        CONTAINER_RESULT_LOST;

        private final String label = Text.camelCase(this);

        @Override
        public String advice() {
            return "Check whether the work ran twice or its result was counted wrongly. If the "
                    + "kubelet wrote this, search its log for \"illegal phase transition\" and check its version; any other "
                    + "writer should not be writing pods/status. The API server's audit log names the user.";
        }

        @Override
        public String toString() {
            return label;
        }
    }

    public static final Kind KIND = Kind.named("PhaseRegression", Kind.OnePer.SUBJECT)
            .worded("went backward", count -> Text.count(count, "pod") + " went backward")
            .withCauses(List.of(Type.values()));

    /** Compares two states of one pod, the second following the first. */
    public static Optional<Regression> between(Pod before, Pod after) {
        Phase from = before.phase();
        Phase to = after.phase();
        Optional<Regression> regression = Optional.empty();
        if (from == to) {
            regression = lostResult(before, after)
                    .map(name -> new Regression(
                            Type.CONTAINER_RESULT_LOST,
                            from,
                            to,
                            name,
                            after.status().containersWriter()));
        } else if (from.isTerminal() && to != Phase.UNREPORTED) {
            Type type = to.isTerminal() ? Type.TERMINAL_PHASE_FLIPPED : Type.LEFT_TERMINAL_PHASE;
            regression = Optional.of(
                    new Regression(type, from, to, "", after.status().phaseWriter()));
        }
        // Snapshots read in the wrong order show time going backward, not the pod.
        return regression.filter(found -> !Versions.isOlder(after.version(), before.version()));
    }

    private static Optional<String> lostResult(Pod before, Pod after) {
        for (Container container : before.containers()) {
            if ((hasFinalResult(container) && !isTerminated(after, container.name())) || ranAgain(container, after)) {
                return Optional.of(container.name());
            }
        }
        return Optional.empty();
    }

    /** The update that showed its result may never have been written. */
    private static boolean ranAgain(Container before, Pod after) {
        return before.restart() == Container.Restart.NEVER
                && before.hasStarted()
                && after.containers().stream()
                        .anyMatch(container -> container.name().equals(before.name())
                                && hasRunTwice(container)
                                && container.detail().restarts()
                                        > before.detail().restarts()
                                && (before.isRunning() || container.state() instanceof Terminated));
    }

    private static boolean hasRunTwice(Container container) {
        return container.restart() == Container.Restart.NEVER
                && container.detail().restarts() > 0
                && container.hasStarted()
                && container.previous() != null
                && container.previous().ran();
    }

    /** For a pod that is seen for the first time: a container that may run only once shows two runs. It is dated by the second. */
    public static Optional<Regression> shownBy(Pod pod) {
        for (Container container : pod.containers()) {
            if (hasRunTwice(container)) {
                Instant again = container.state() instanceof Terminated ended
                        ? ended.startedAt()
                        : container.detail().runningSince();
                return Optional.of(new Regression(
                        Type.CONTAINER_RESULT_LOST, pod.phase(), pod.phase(), container.name(), new Writer("", again)));
            }
        }
        return Optional.empty();
    }

    /** Init containers run again in a new sandbox, even after success, unless the pod never restarts. */
    private static boolean hasFinalResult(Container container) {
        return container.state() instanceof Terminated ended
                && !container.mayRestartAfter(ended)
                && (!container.init() || container.restart() == Container.Restart.NEVER);
    }

    private static boolean isTerminated(Pod pod, String name) {
        return pod.containers().stream().anyMatch(c -> c.name().equals(name) && c.state() instanceof Terminated);
    }

    public boolean isHealedIn(Pod pod) {
        return switch (type) {
            case LEFT_TERMINAL_PHASE -> pod.phase().isTerminal();
            case TERMINAL_PHASE_FLIPPED -> pod.phase() == from;
            case CONTAINER_RESULT_LOST -> isTerminated(pod, container);
        };
    }

    /** Flipping a flipped phase back is the repair, not a second fault. */
    public boolean undoes(Regression earlier) {
        return type == Type.TERMINAL_PHASE_FLIPPED && earlier.type == type && to == earlier.from;
    }

    /**
     * Describes this as the latest of {@code count} regressions of the pod.
     *
     * @param outcome how it ended, or empty while it lasts
     */
    public Finding finding(Pod pod, Instant since, int count, String outcome) {
        List<Evidence> evidence = new ArrayList<>();
        String step = container.isEmpty()
                ? "the phase went " + from + " → " + to
                : "container " + container + " lost its terminated state while the pod stayed " + from;
        evidence.add(Evidence.seen(step + (count > 1 ? ", the pod's regression number " + count : "")));
        pod.containers().stream()
                .filter(other -> other.name().equals(container) && hasRunTwice(other))
                .findFirst()
                .ifPresent(twice -> evidence.add(Evidence.seen("its restartPolicy is Never, yet it has run "
                        + (twice.detail().restarts() + 1) + " times")));
        Map<String, String> details = new TreeMap<>(Map.of("from", from.toString(), "to", to.toString()));
        if (!writer.manager().isEmpty()) {
            String when = Times.isKnown(writer.at()) ? " at " + Times.format(writer.at()) : "";
            evidence.add(Evidence.seen("managedFields name " + writer.manager() + " as the writer" + when));
            details.put("writer", writer.manager());
        }
        if (!container.isEmpty()) {
            details.put("container", container);
        }
        if (!outcome.isEmpty()) {
            evidence.add(Evidence.seen(outcome));
        }
        boolean byKubelet = writer.manager().equals("kubelet") && pod.node() != null;
        return Finding.of(
                        KIND,
                        type,
                        pod.subject(),
                        pod.node(),
                        since,
                        List.copyOf(evidence),
                        Collections.unmodifiableMap(details),
                        Suspects.of(byKubelet ? Blame.Kind.NODE : Blame.Kind.WORKLOAD, pod))
                .with(new NextCommand("{kubectl} get pod {pod} --show-managed-fields -o yaml"));
    }
}
