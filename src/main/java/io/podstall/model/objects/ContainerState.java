package io.podstall.model.objects;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

public sealed interface ContainerState {
    ContainerState RUNNING = new Running();
    ContainerState UNREPORTED = new Unreported();

    record Unreported() implements ContainerState {}

    record Waiting(String reason, String message) implements ContainerState {}

    record Running() implements ContainerState {}

    record Terminated(int exitCode, String reason, String message, Instant startedAt, Instant finishedAt)
            implements ContainerState {
        private static final Set<String> EXIT_REASONS = Set.of("Completed", "Error", "OOMKilled", "");

        /** The runtime could not launch the program. */
        public boolean isStartError() {
            return reason.equals("StartError") || reason.equals("ContainerCannotRun");
        }

        /** A restart rule had every container of the pod restarted. The kubelet then erases how each one ended, and when. */
        public boolean isRestartOfAll() {
            return reason.equals("RestartingAllContainers");
        }

        public Terminated withMessage(String other) {
            return new Terminated(exitCode, reason, other, startedAt, finishedAt);
        }

        public boolean isOutOfMemory() {
            return reason.equals("OOMKilled");
        }

        /** The runtime found it dead when its node came back. */
        public boolean isReboot() {
            return reason.equals("Unknown");
        }

        /** Zero if it is not known. */
        public Duration length() {
            return Times.isKnown(startedAt) && Times.isKnown(finishedAt)
                    ? Duration.between(startedAt, finishedAt)
                    : Duration.ZERO;
        }

        /** False too for a state that was made up for a container that never started, as by the kubelet or podstall. */
        public boolean ran() {
            return !isStartError() && (Times.isKnown(startedAt) || EXIT_REASONS.contains(reason));
        }
    }
}
