package io.podstall.codec;

import io.podstall.model.objects.Container;
import io.podstall.model.objects.Container.Restart;
import io.podstall.model.objects.ContainerDetail;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.MemoryLimit;
import io.podstall.model.objects.Resources;
import io.podstall.model.util.Redaction;
import io.podstall.model.util.SecretValues;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A container's spec or its status; {@link #build} joins the two. */
final class ContainerDecoder {
    private static final int MAX_RESTARTS = 1_000_000_000;
    private static final int MAX_TERMINATION_MESSAGE = 400;

    private static final Schema<ContainerDecoder> SPEC = new Schema<ContainerDecoder>()
            .field(1, "name", (container, value) -> container.name = value.symbol())
            .field(2, "image", (container, value) -> container.image = value.symbol())
            .field(8, "resources", (container, value) -> container.requests = ResourcesDecoder.requestsIn(value))
            .field(24, "restartPolicy", (container, value) -> container.restartPolicy = value.text())
            .repeated(25, "restartPolicyRules", ContainerDecoder::readRule);

    private static final Schema<ContainerDecoder> STATUS = new Schema<ContainerDecoder>()
            .field(1, "name", (container, value) -> container.name = value.text())
            .field(2, "state", ContainerDecoder::readState)
            .field(3, "lastState", (container, value) -> container.lastState = StateDecoder.read(value).built)
            .field(4, "ready", (container, value) -> container.unready = !value.flag())
            .field(
                    5,
                    "restartCount",
                    (container, value) ->
                            container.restarts = (int) Math.max(0, Math.min(value.number(), MAX_RESTARTS)))
            .field(9, "started", (container, value) -> container.started = value.flag())
            .field(11, "resources", (container, value) -> container.resources = value.copy());

    final boolean init;
    String name = "";
    Resources requests = Resources.NONE;
    private String image = "";
    private String restartPolicy = "";
    private List<RestartRule> rules = List.of();
    private boolean started;
    private boolean unready;
    private int restarts;
    private Instant runningSince = Times.UNKNOWN;
    private @Nullable Value spec;
    private @Nullable Value resources;
    private ContainerState state = ContainerState.UNREPORTED;
    private ContainerState lastState = ContainerState.UNREPORTED;

    private ContainerDecoder(boolean init) {
        this.init = init;
    }

    static ContainerDecoder readSpec(Value value, boolean init) {
        ContainerDecoder container = new ContainerDecoder(init);
        container.spec = value.copy();
        return value.read(SPEC, container);
    }

    static ContainerDecoder readStatus(Value value, boolean init) {
        return value.read(STATUS, new ContainerDecoder(init));
    }

    private void readRule(Value value) {
        rules = Stream.concat(rules.stream(), Stream.of(RestartRule.read(value)))
                .toList();
    }

    boolean isSidecar() {
        return init && restartPolicy.equals("Always");
    }

    boolean restartsAll() {
        return !rules.isEmpty() && rules.stream().anyMatch(rule -> rule.restartsAll);
    }

    private void readState(Value value) {
        StateDecoder read = StateDecoder.read(value);
        state = read.built;
        runningSince = isRunning() ? read.startedAt : Times.UNKNOWN;
    }

    boolean isRunning() {
        return state.equals(ContainerState.RUNNING);
    }

    /** It runs, and its last run was too long for a loop. Many pods have been restarted at some time. */
    private boolean isSettled() {
        Duration enough = restarts > 1 ? ContainerDetail.LONGEST_LOOP : ContainerDetail.LONG_RUN;
        return isRunning()
                && !(lastState instanceof Terminated run && run.length().compareTo(enough) < 0);
    }

    Container build(ContainerDecoder status, String podPolicy, boolean podRestartsAll, String podMemoryLimit) {
        Restart restart = restart(status.state, podPolicy, podRestartsAll);

        Terminated previous = status.lastState instanceof Terminated ended ? withTail(ended) : null;
        boolean sidecar = isSidecar();
        // A name with a login in it is invalid, so only a container that waits can have one.
        String shownImage = status.state instanceof Waiting ? Redaction.mask(image) : image;
        return new Container(
                name,
                shownImage,
                init,
                restart,
                presentState(status),
                previous,
                sidecar && status.started,
                detail(status, sidecar, restart, podMemoryLimit));
    }

    private Restart restart(ContainerState present, String podPolicy, boolean podRestartsAll) {
        Restart policy = switch (restartPolicy.isEmpty() ? podPolicy : restartPolicy) {
            case "Never" -> Restart.NEVER;
            case "OnFailure" -> Restart.ON_FAILURE;
            default -> Restart.ALWAYS;
        };
        if (rules.isEmpty() && !podRestartsAll) {
            return policy;
        }
        // Until it has ended, any rule may come to match.
        if (!(present instanceof Terminated ended)
                || ended.isRestartOfAll()
                || rules.stream().anyMatch(rule -> rule.matches(ended.exitCode()))) {
            return Restart.ALWAYS;
        }
        return policy == Restart.NEVER ? Restart.ONLY_BY_RULE : policy;
    }

    /** What a program said as it ended is kept only if it keeps ending, since finished pods are many. */
    private ContainerState presentState(ContainerDecoder status) {
        if (status.state instanceof Terminated ended && ended.ran()) {
            return status.restarts > 0 ? withTail(ended) : ended.withMessage("");
        }
        return status.state;
    }

    /** A termination message can be the last lines of a log, and the very last say most. */
    private Terminated withTail(Terminated ended) {
        if (!ended.ran() || ended.message().isEmpty()) {
            return ended;
        }
        String message = SecretValues.mask(ContainerSpecDecoder.secretsIn(spec).maskIn(ended.message()));
        return ended.withMessage(Text.tail(message.strip(), MAX_TERMINATION_MESSAGE));
    }

    private ContainerDetail detail(ContainerDecoder status, boolean sidecar, Restart restart, String podMemoryLimit) {
        boolean unready = status.isRunning() && status.unready;
        boolean holdsOthersUp = init && status.isRunning() && !(sidecar && status.started);
        boolean outOfMemory = status.state instanceof Terminated ended && ended.isOutOfMemory();
        if (!unready
                && !outOfMemory
                && !holdsOthersUp
                && !(status.state instanceof Waiting)
                && (status.restarts == 0 || (status.isSettled() && restart != Restart.NEVER))) {
            return status.restarts == 0 ? ContainerDetail.NONE : ContainerDetail.restarted(sidecar, status.restarts);
        }
        ContainerSpecDecoder more = ContainerSpecDecoder.read(spec);
        return new ContainerDetail(
                sidecar,
                unready,
                status.restarts,
                status.runningSince,
                more.probes(),
                more.hasPostStartHook,
                MemoryLimit.of(ContainerSpecDecoder.memoryLimitIn(status.resources), more.memoryLimit, podMemoryLimit));
    }

    private static final class StateDecoder {
        private static final Schema<StateDecoder> WAITING = new Schema<StateDecoder>()
                .field(1, "reason", StateDecoder::readReason)
                .field(2, "message", (state, value) -> state.message = value.message());

        private static final Schema<StateDecoder> RUNNING =
                new Schema<StateDecoder>().field(1, "startedAt", (state, value) -> state.startedAt = value.time());
        private static final Schema<StateDecoder> TERMINATED = new Schema<StateDecoder>()
                .field(1, "exitCode", (state, value) -> state.exitCode = (int) value.number())
                .field(3, "reason", StateDecoder::readReason)
                .field(4, "message", (state, value) -> state.message = value.message())
                .field(5, "startedAt", (state, value) -> state.startedAt = value.time())
                .field(6, "finishedAt", (state, value) -> state.finishedAt = value.time());

        private static final Schema<StateDecoder> SCHEMA = new Schema<StateDecoder>()
                .field(1, "waiting", StateDecoder::readWaiting)
                .field(2, "running", (state, value) -> value.read(RUNNING, state).built = ContainerState.RUNNING)
                .field(3, "terminated", StateDecoder::readTerminated);

        private ContainerState built = ContainerState.UNREPORTED;
        private String reason = "";
        private String message = "";
        private int exitCode;
        private Instant startedAt = Times.UNKNOWN;
        private Instant finishedAt = Times.UNKNOWN;

        static StateDecoder read(Value value) {
            return value.read(SCHEMA, new StateDecoder());
        }

        private void readReason(Value value) {
            reason = value.message().intern();
        }

        private void readWaiting(Value value) {
            value.read(WAITING, this);
            built = new Waiting(reason, message);
        }

        private void readTerminated(Value value) {
            value.read(TERMINATED, this);
            built = new Terminated(exitCode, reason, message, startedAt, finishedAt);
        }
    }
}
