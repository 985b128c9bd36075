package io.podstall.codec;

import com.github.benmanes.caffeine.cache.Interner;
import io.podstall.model.objects.ProbeSpec;
import io.podstall.model.objects.Probes;
import io.podstall.model.util.SecretValues;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a container's spec that matter only once it is in doubt, and that are not read before. */
final class ContainerSpecDecoder {
    private static final int MAX_PORTS = 32;
    private static final Interner<Probes> PROBES = Interner.newWeakInterner();

    private static final Schema<Port> PORT = new Schema<Port>()
            .field(1, "name", (port, value) -> port.name = value.text())
            .field(3, "containerPort", (port, value) -> port.number = value.number());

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
            .repeated(6, "ports", ContainerSpecDecoder::readPort)
            .field(10, "livenessProbe", (spec, value) -> spec.liveness = ProbeDecoder.read(value))
            .field(11, "readinessProbe", (spec, value) -> spec.readiness = ProbeDecoder.read(value))
            .nested(12, "lifecycle", LIFECYCLE)
            .field(22, "startupProbe", (spec, value) -> spec.startup = ProbeDecoder.read(value));

    private static final Schema<Variable> VARIABLE = new Schema<Variable>()
            .field(1, "name", (variable, value) -> variable.name = value.text())
            .field(2, "value", (variable, value) -> variable.value = value.text());
    private static final Schema<List<Variable>> VARIABLES = new Schema<List<Variable>>()
            .repeated(7, "env", (variables, value) -> variables.add(value.read(VARIABLE, new Variable())));

    boolean hasPostStartHook;
    String memoryLimit = "";
    private final Map<String, String> ports = new HashMap<>();
    private @Nullable ProbeSpec liveness;
    private @Nullable ProbeSpec readiness;
    private @Nullable ProbeSpec startup;

    private static final class Port {
        String name = "";
        long number;
    }

    private static final class Variable {
        String name = "";
        String value = "";
    }

    private void readPort(Value value) {
        Port port = value.read(PORT, new Port());
        if (ports.size() < MAX_PORTS) {
            ports.putIfAbsent(Long.toString(port.number), port.name);
        }
    }

    Probes probes() {
        return liveness == null && readiness == null && startup == null
                ? Probes.NONE
                : PROBES.intern(new Probes(liveness, readiness, startup, Map.copyOf(ports)));
    }

    static ContainerSpecDecoder read(@Nullable Value spec) {
        return spec == null ? new ContainerSpecDecoder() : spec.read(SCHEMA, new ContainerSpecDecoder());
    }

    static SecretValues secretsIn(@Nullable Value spec) {
        List<Variable> variables = spec == null ? List.of() : spec.copy().read(VARIABLES, new ArrayList<>());
        return SecretValues.of(variables.stream().map(variable -> Map.entry(variable.name, variable.value)));
    }

    /** For the resources of a pod, or those in a container's status. Empty if there is none. */
    static String memoryLimitIn(@Nullable Value resources) {
        return resources == null ? "" : resources.read(RESOURCES, new ContainerSpecDecoder()).memoryLimit;
    }
}
