package io.podstall.codec;

import io.podstall.model.util.Text;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The parts of a container's spec that matter only once it is in doubt, and that are not read before. */
final class ContainerSpecDecoder {
    private static final long MAX_PROBE_SECONDS = Duration.ofDays(365).toSeconds();

    private static final Schema<Probe> PROBE = new Schema<Probe>()
            .field(2, "initialDelaySeconds", (probe, value) -> probe.delay = bounded(value, 0))
            .field(4, "periodSeconds", (probe, value) -> probe.period = bounded(value, probe.period))
            .field(6, "failureThreshold", (probe, value) -> probe.failures = bounded(value, probe.failures));
    private static final Schema<ContainerSpecDecoder> LIMITS = new Schema<ContainerSpecDecoder>()
            .key(
                    "memory",
                    (spec, value) ->
                            spec.memoryLimit = Text.clip(value.quantity(), 32).intern());
    private static final Schema<ContainerSpecDecoder> RESOURCES =
            new Schema<ContainerSpecDecoder>().entries(1, "limits", LIMITS);

    private static final Schema<ContainerSpecDecoder> LIFECYCLE =
            new Schema<ContainerSpecDecoder>().field(1, "postStart", (spec, value) -> spec.hasPostStartHook = true);
    private static final Schema<ContainerSpecDecoder> SCHEMA = new Schema<ContainerSpecDecoder>()
            .nested(8, "resources", RESOURCES)
            .field(10, "livenessProbe", (spec, value) -> spec.hasLivenessProbe = true)
            .field(11, "readinessProbe", (spec, value) -> spec.warmUpSeconds += value.read(PROBE, new Probe()).delay)
            .nested(12, "lifecycle", LIFECYCLE)
            .field(
                    22,
                    "startupProbe",
                    (spec, value) ->
                            spec.warmUpSeconds += value.read(PROBE, new Probe()).budget());

    long warmUpSeconds;
    boolean hasLivenessProbe;
    boolean hasPostStartHook;
    String memoryLimit = "";

    private static final class Probe {
        long delay;
        long period = 10;
        long failures = 3;

        long budget() {
            return Math.min(MAX_PROBE_SECONDS, delay + period * failures);
        }
    }

    static ContainerSpecDecoder read(@Nullable Value spec) {
        return spec == null ? new ContainerSpecDecoder() : spec.read(SCHEMA, new ContainerSpecDecoder());
    }

    /** For the resources of a pod, or those in a container's status. Empty if there is none. */
    static String memoryLimitIn(@Nullable Value resources) {
        return resources == null ? "" : resources.read(RESOURCES, new ContainerSpecDecoder()).memoryLimit;
    }

    /** Protobuf writes a field that was never set as 0. */
    private static long bounded(Value value, long fallback) {
        return value.number() <= 0 ? fallback : Math.min(value.number(), MAX_PROBE_SECONDS);
    }
}
