package io.podstall.core.explain;

import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerDetail;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.MemoryLimit;
import io.podstall.model.objects.ProbeSpec;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.SecretValues;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a text tells of one container. */
final class PastedContainer {
    /** Its state, or its last state. */
    static final class State {
        String name = "";
        String reason = "";
        String message = "";
        int exitCode;
        Instant startedAt = Times.UNKNOWN;
        Instant finishedAt = Times.UNKNOWN;

        State is(String newName, String newReason) {
            name = newName.toLowerCase(Locale.ROOT);
            reason = newReason;
            return this;
        }

        void exitCode(String text) {
            // Windows prints its codes with a sign or without.
            exitCode = text.matches("-?\\d{1,10}") ? (int) Long.parseLong(text) : exitCode;
        }

        ContainerState build() {
            if (name.startsWith("running")) {
                return ContainerState.RUNNING;
            }
            if (name.startsWith("terminated")) {
                Terminated ended = new Terminated(exitCodeOrGuess(), reason, message, startedAt, finishedAt);
                return ended.ran() ? ended.withMessage(SecretValues.mask(message)) : ended;
            }

            return name.startsWith("waiting") ? new Waiting(reason, message) : ContainerState.UNREPORTED;
        }

        /** A text can be cut off before the exit code. */
        private int exitCodeOrGuess() {
            if (exitCode != 0 || reason.isEmpty() || reason.equals("Completed")) {
                return exitCode;
            }
            return reason.equals("OOMKilled") ? 137 : 1;
        }
    }

    final State state = new State();
    final State last = new State();
    String name = "";
    String image = "";
    boolean init;
    boolean sidecar;
    Truth ready = Truth.UNREPORTED;
    int restarts;

    @Nullable
    ProbeSpec liveness;

    @Nullable
    ProbeSpec readiness;

    @Nullable
    ProbeSpec startup;

    Map<String, String> ports = Map.of();
    String memoryLimit = "";

    boolean isReported() {
        return !state.name.isEmpty() || !last.name.isEmpty();
    }

    void restarts(String text) {
        restarts = text.matches("\\d{1,9}") ? Integer.parseInt(text) : restarts;
    }

    Instant latestTime() {
        return Times.latest(state.startedAt, state.finishedAt, last.finishedAt);
    }

    Container build() {
        ContainerState present = state.build();
        Terminated previous = last.build() instanceof Terminated ended ? ended : null;
        boolean running = present.equals(ContainerState.RUNNING);
        // Text shows no restart policy, but a container that has a last state has been restarted.
        int runs = previous == null ? restarts : Math.max(1, restarts);
        Container.Restart restart = runs > 0 ? Container.Restart.ALWAYS : Container.Restart.NEVER;
        return new Container(
                name,
                image,
                init,
                restart,
                present,
                previous,
                sidecar && running && ready == Truth.TRUE,
                new ContainerDetail(
                        sidecar,
                        running && ready == Truth.FALSE,
                        runs,
                        running ? state.startedAt : Times.UNKNOWN,
                        PastedProbes.of(liveness, readiness, startup, ports),
                        false,
                        MemoryLimit.of("", memoryLimit, "")));
    }
}
