package io.podstall.codec;

import io.podstall.model.Container;
import io.podstall.model.Container.Restart;
import io.podstall.model.ContainerState;
import io.podstall.model.ContainerState.Terminated;
import io.podstall.model.ContainerState.Waiting;
import io.podstall.model.Times;
import java.time.Instant;

/** A container's spec or its status; {@link #build} joins the two. */
final class ContainerDecoder {
    private static final Schema<ContainerDecoder> RESTART_RULE = new Schema<ContainerDecoder>()
            .field(1, "action", (container, value) -> {
                container.hasRestartRule = true;
                container.restartsAll |= value.text().equals("RestartAllContainers");
            });

    private static final Schema<ContainerDecoder> SPEC = new Schema<ContainerDecoder>()
            .field(1, "name", (container, value) -> container.name = value.symbol())
            .field(2, "image", (container, value) -> container.image = value.symbol())
            .field(24, "restartPolicy", (container, value) -> container.restartPolicy = value.text())
            .repeated(25, "restartPolicyRules", (container, value) -> value.read(RESTART_RULE, container));

    private static final Schema<ContainerDecoder> STATUS = new Schema<ContainerDecoder>()
            .field(1, "name", (container, value) -> container.name = value.text())
            .field(2, "state", (container, value) -> container.state = StateDecoder.read(value))
            .field(3, "lastState", (container, value) -> container.lastState = StateDecoder.read(value))
            .field(9, "started", (container, value) -> container.started = value.flag());

    private final boolean init;
    String name = "";
    boolean restartsAll;
    private String image = "";
    private String restartPolicy = "";
    private boolean hasRestartRule;
    private boolean started;
    private ContainerState state = ContainerState.UNREPORTED;
    private ContainerState lastState = ContainerState.UNREPORTED;

    private ContainerDecoder(boolean init) {
        this.init = init;
    }

    static ContainerDecoder readSpec(Value value, boolean init) {
        return value.read(SPEC, new ContainerDecoder(init));
    }

    static ContainerDecoder readStatus(Value value, boolean init) {
        return value.read(STATUS, new ContainerDecoder(init));
    }

    boolean isRunning() {
        return state.equals(ContainerState.RUNNING);
    }

    boolean isInit() {
        return init;
    }

    Container build(ContainerDecoder status, String podPolicy, boolean podRestartsAll) {
        // Rules depend on exit codes that are not kept, so any rule counts as leave to restart.
        Restart restart = hasRestartRule || podRestartsAll
                ? Restart.ALWAYS
                : switch (restartPolicy.isEmpty() ? podPolicy : restartPolicy) {
                    case "Never" -> Restart.NEVER;
                    case "OnFailure" -> Restart.ON_FAILURE;
                    default -> Restart.ALWAYS;
                };
        Terminated previous = status.lastState instanceof Terminated ended ? ended : null;
        boolean startedSidecar = init && restartPolicy.equals("Always") && status.started;
        return new Container(name, image, init, restart, status.state, previous, startedSidecar);
    }

    private static final class StateDecoder {
        private static final Schema<StateDecoder> WAITING = new Schema<StateDecoder>()
                .field(
                        1,
                        "reason",
                        (state, value) -> state.reason = value.message().intern())
                .field(2, "message", (state, value) -> state.message = value.message());

        private static final Schema<StateDecoder> TERMINATED = new Schema<StateDecoder>()
                .field(1, "exitCode", (state, value) -> state.exitCode = (int) value.number())
                .field(
                        3,
                        "reason",
                        (state, value) -> state.reason = value.message().intern())
                .field(4, "message", (state, value) -> state.message = value.message())
                .field(5, "startedAt", (state, value) -> state.startedAt = value.time())
                .field(6, "finishedAt", (state, value) -> state.finishedAt = value.time());

        private static final Schema<StateDecoder> SCHEMA = new Schema<StateDecoder>()
                .field(
                        1,
                        "waiting",
                        (state, value) -> value.read(WAITING, state).waits())
                .field(2, "running", (state, value) -> state.built = ContainerState.RUNNING)
                .field(
                        3,
                        "terminated",
                        (state, value) -> value.read(TERMINATED, state).ended());

        private ContainerState built = ContainerState.UNREPORTED;
        private String reason = "";
        private String message = "";
        private int exitCode;
        private Instant startedAt = Times.UNKNOWN;
        private Instant finishedAt = Times.UNKNOWN;

        static ContainerState read(Value value) {
            return value.read(SCHEMA, new StateDecoder()).built;
        }

        private void waits() {
            built = new Waiting(reason, message);
        }

        private void ended() {
            Terminated ended = new Terminated(exitCode, reason, message, startedAt, finishedAt);
            // The message of a program that ran is its own output: of no use here, and possibly secret.
            built = ended.ran() ? new Terminated(exitCode, reason, "", startedAt, finishedAt) : ended;
        }
    }
}
