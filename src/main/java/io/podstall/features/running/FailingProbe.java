package io.podstall.features.running;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.PodEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Probe;
import io.podstall.core.detect.ProbeAnswer;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.ProgramOutput;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ProbeSpec;
import io.podstall.model.objects.Probes;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A probe that fails, compared with its container's ports, with its other probes, and with what it got back.
 *
 * @param spec null if only Events tell of the probe
 * @param hasPassed it has passed before, here or in a pod of the same revision, so it asks the right thing
 */
record FailingProbe(Probe probe, @Nullable ProbeSpec spec, Container container, PodView view, boolean hasPassed) {
    /** A probe that kills at its first failure, and this soon, leaves no program the time to start. */
    private static final Duration AT_ONCE = Duration.ofSeconds(5);

    /** Another probe fails too if it has done so for at least this share of the time. */
    private static final double AS_LONG = 0.6;

    /** A kubelet that has used up its burst of Events sends one every five minutes. */
    private static final Duration REPEATED_WITHIN = Duration.ofMinutes(11);

    private static final int MAX_PORTS_NAMED = 5;

    static Finding narrow(Finding finding, Probe probe, Container container, PodView view, boolean hasPassed) {
        FailingProbe failing =
                new FailingProbe(probe, probe.of(container.detail().probes()), container, view, hasPassed);
        return failing.subcause()
                .map(finding::narrowedTo)
                .or(() -> failing.adviceForAnOpenPort().map(finding::withAdvice))
                .orElse(finding)
                .with(failing.commandOutput().toArray(Fact[]::new));
    }

    /** The Event of a command that fails holds whatever it printed. */
    private Stream<ProgramOutput> commandOutput() {
        return failures(probe)
                .filter(event -> spec != null && spec.protocol() == ProbeSpec.Protocol.EXEC)
                .map(event -> new ProgramOutput(Evidence.seen(event)));
    }

    /** The commonest of those that it still gets. */
    private ProbeAnswer answer() {
        Instant latest = failures(probe).map(Event::lastSeen).reduce(Times.UNKNOWN, Times::latest);
        return failures(probe)
                .filter(event -> event.lastSeen().plus(REPEATED_WITHIN).isAfter(latest))
                .max(Comparator.comparingInt(Event::count).thenComparing(Event::lastSeen))
                .map(event -> ProbeAnswer.in(event.message()))
                .orElse(ProbeAnswer.OTHER);
    }

    /** A program that hangs still accepts connections, so a TCP probe that passes does not tell which it is. */
    private Optional<String> adviceForAnOpenPort() {
        return passingOnSamePort()
                .filter(other -> !hasPassed && isUnanswered())
                .map(
                        other -> "The " + probe + " speaks " + specOf(probe).protocol() + " to " + where()
                                + " and gets no proper answer, though its " + other
                                + " finds that port open. Either the program speaks another protocol there, or it hangs. Correct the probe's type, or read the program's log.");
    }

    /** The kubelet says the same of a gRPC probe whether the port is closed or speaks something else. */
    private boolean isUnanswered() {
        ProbeAnswer answer = answer();
        return answer == ProbeAnswer.CUT_OFF
                || (answer == ProbeAnswer.NO_CONNECTION && specOf(probe).protocol() == ProbeSpec.Protocol.GRPC);
    }

    private Optional<Subcause> subcause() {
        ProbeAnswer answer = answer();
        if (hasPassed && answer != ProbeAnswer.TOO_SLOW) {
            return Optional.empty();
        }
        Optional<Probe> passing = passingOnSamePort().filter(other -> isUnanswered());
        if (passing.isPresent()) {
            return passing.filter(other -> specOf(other).protocol() != ProbeSpec.Protocol.TCP)
                    .map(other -> wrongProtocol());
        }
        return switch (answer) {
            case COMMAND_MISSING -> Optional.of(commandMissing());
            case PORT_NAME_UNKNOWN ->
                Optional.of(wrongPort("; no port of the container has that name, and it declares " + declared()));
            case OTHER_PROTOCOL -> Optional.of(wrongProtocol());
            case NOT_FOUND -> Optional.of(wrongPath());
            case NO_CONNECTION -> spec == null || spec.port().isEmpty() ? Optional.empty() : withoutConnection(spec);
            case TOO_SLOW -> Optional.of(timedOut());
            case CUT_OFF, UNREACHABLE, OTHER -> Optional.empty();
        };
    }

    /** The program may simply be down, so something else must show that the probe is at fault. */
    private Optional<Subcause> withoutConnection(ProbeSpec own) {
        boolean isDeclared = probes().ports().containsKey(port());
        if (!isDeclared && port().matches("\\d+")) {
            Optional<Probe> passing = others().filter(
                            other -> !portOf(other).isEmpty() && !portOf(other).equals(port()) && passes(other))
                    .findFirst();
            boolean declaresAny = !probes().ports().isEmpty();
            // A port that only opens once the program is up is a fair test of readiness.
            if (passing.isPresent()
                    && (declaresAny || passing.get() == Probe.READINESS)
                    && neighbours().allMatch(FailingProbe::isReady)) {
                String where = probes().ports().keySet().equals(Set.of(portOf(passing.get())))
                        ? ", where its " + passing.get() + " passes"
                        : ", and its " + passing.get() + " passes on " + portOf(passing.get());
                return Optional.of(wrongPort("; the container declares " + declared() + where));
            }
            if (declaresAny
                    && others().allMatch(other -> portOf(other).isEmpty() || !hasRun(other))
                    && others().noneMatch(other -> portOf(other).equals(port()))
                    && neighbours().findAny().isEmpty()) {
                return Optional.of(new Subcause(
                        "WrongPort",
                        "The " + probe + " asks " + where() + ", where nothing listens; the container declares "
                                + declared() + ". Correct the probe's port. If the program is meant to open "
                                + port() + " too, its log may say why it has not."));
            }
        }
        return probe == Probe.READINESS ? Optional.empty() : whyTooEarly(own).map(why -> tooEarly(own, why));
    }

    private Optional<String> whyTooEarly(ProbeSpec own) {
        ProbeSpec readiness = probes().readiness();
        if (probe == Probe.LIVENESS && probes().startup() != null) {
            return Optional.empty();
        }
        if (isReady(container) && readiness != null && portOf(Probe.READINESS).equals(port())) {
            return Optional.of("its present run shows that it answers there once it has started");
        }
        if (readiness != null && readiness.delay().compareTo(own.allowance()) >= 0) {
            return Optional.of("its readiness probe expects it to take " + Times.format(readiness.delay()));
        }
        return Optional.of("one failure is enough to kill it")
                .filter(why -> own.failures() == 1 && own.allowance().compareTo(AT_ONCE) <= 0);
    }

    private Subcause wrongPort(String comparison) {
        return new Subcause(
                "WrongPort", "The " + probe + " asks " + where() + comparison + ". Correct the probe's port.");
    }

    private Subcause wrongProtocol() {
        String instead = passingOnSamePort()
                .map(other ->
                        "its " + other + " passes there with " + specOf(other).protocol())
                .orElse("the answer is in another protocol");
        return new Subcause(
                "WrongProtocol",
                "The " + probe + (spec == null ? " asks " : " speaks " + spec.protocol() + " to ") + where() + "; "
                        + instead + ". Give the probe the type or scheme that the program speaks.");
    }

    private Subcause wrongPath() {
        String instead = others().filter(other -> specOf(other).protocol() != ProbeSpec.Protocol.EXEC
                        && !specOf(other).target().isEmpty()
                        && passes(other))
                .findFirst()
                .map(other -> "; its " + other + " passes with " + specOf(other).target())
                .orElse("");
        String path = spec == null ? "a path" : spec.target().isEmpty() ? "/" : spec.target();
        return new Subcause(
                "WrongPath",
                "The " + probe + " asks for " + path + " on " + where() + ", and the program answers 404" + instead
                        + ". Correct the probe's path.");
    }

    private Subcause tooEarly(ProbeSpec own, String why) {
        return new Subcause(
                "TooEarly",
                "The " + probe + " gives the program " + Times.format(own.allowance()) + " to open " + where()
                        + ", and " + why + ". "
                        + (probe == Probe.STARTUP
                                ? "Raise its failureThreshold."
                                : "Add a startup probe, or raise initialDelaySeconds."));
    }

    private Subcause timedOut() {
        String limit = spec == null ? "its timeout" : Times.format(spec.timeout());
        return new Subcause(
                "TimedOut",
                "The " + probe + " gets no answer within " + limit
                        + ". Raise timeoutSeconds, or find why the program is slow to answer, as under a tight CPU limit.");
    }

    private Subcause commandMissing() {
        String command = spec == null || spec.target().matches("(.*/)?\\w{0,2}sh|") ? "a command" : spec.target();
        return new Subcause(
                "CommandMissing",
                "The " + probe + " runs " + command
                        + ", which the image does not have. Correct the command, add it to the image, or use an httpGet, tcpSocket or grpc probe.");
    }

    private Optional<Probe> passingOnSamePort() {
        return others().filter(other -> spec != null
                        && !port().isEmpty()
                        && portOf(other).equals(port())
                        && specOf(other).protocol() != spec.protocol()
                        && passes(other))
                .findFirst();
    }

    /** Most probes fail a few times as their program starts, so one that passes has only failed for far less long. */
    private boolean passes(Probe other) {
        if (other == Probe.READINESS && isReady(container)) {
            return true;
        }
        return spec != null && hasRun(other) && secondsFailing(other) < AS_LONG * secondsFailing(probe);
    }

    /** No other runs before a startup probe has passed, and none before its delay is over. */
    private boolean hasRun(Probe other) {
        Duration alive = probe == Probe.READINESS
                ? Duration.ofSeconds(secondsFailing(probe)).plus(specOf(probe).delay())
                : specOf(probe).allowance();
        return probe != Probe.STARTUP
                && (other == Probe.STARTUP
                        || specOf(other).delay().plus(specOf(other).period()).compareTo(alive) <= 0);
    }

    private long secondsFailing(Probe which) {
        return failures(which).mapToLong(Event::count).sum()
                * specOf(which).period().toSeconds();
    }

    private Stream<Event> failures(Probe which) {
        return view.events().all().stream()
                .filter(event -> which.failedIn(event) && PodEvents.concerns(event, container));
    }

    private Stream<Probe> others() {
        return Stream.of(Probe.READINESS, Probe.LIVENESS, Probe.STARTUP)
                .filter(other -> other != probe && other.of(probes()) != null);
    }

    /** They share its network, so the port may be one of theirs. */
    private Stream<Container> neighbours() {
        return view.pod().containers().stream()
                .filter(other -> !other.name().equals(container.name())
                        && (!other.init() || other.isRunning() || other.detail().sidecar()));
    }

    private static boolean isReady(Container container) {
        return container.isRunning() && !container.detail().unready();
    }

    private String declared() {
        List<String> ports = new TreeMap<>(probes().ports())
                .entrySet().stream()
                        .map(port -> port.getKey() + (port.getValue().isEmpty() ? "" : " (" + port.getValue() + ")"))
                        .toList();
        return ports.isEmpty() ? "no port" : Text.some(ports, MAX_PORTS_NAMED);
    }

    private String where() {
        return port().isEmpty() ? "its port" : "port " + port();
    }

    private String port() {
        return spec == null ? "" : probes().portOf(spec);
    }

    private String portOf(Probe other) {
        return probes().portOf(specOf(other));
    }

    private ProbeSpec specOf(Probe which) {
        return requireNonNull(which.of(probes()));
    }

    private Probes probes() {
        return container.detail().probes();
    }
}
