package io.podstall.model.objects;

import java.time.Duration;

/**
 * One probe of a container.
 *
 * @param port a number or a name; empty if it asks none of the pod's own
 * @param target the path that it asks for, or the program that it runs
 */
public record ProbeSpec(
        Protocol protocol,
        String port,
        String target,
        Duration delay,
        Duration timeout,
        Duration period,
        long failures) {
    public enum Protocol {
        HTTP,
        HTTPS,
        TCP,
        GRPC,
        EXEC;

        @Override
        public String toString() {
            return this == GRPC ? "gRPC" : name();
        }
    }

    /** How long after its container's start it can have failed for good. */
    public Duration allowance() {
        return delay.plus(period.multipliedBy(failures));
    }
}
