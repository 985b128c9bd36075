package io.podstall.codec;

import io.podstall.model.objects.Scheduling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a pod's spec that matter only until it has a node, and that are not read after. */
final class SchedulingDecoder {
    private static final Schema<SchedulingDecoder> NODE_AFFINITY = new Schema<SchedulingDecoder>()
            .field(1, "requiredDuringSchedulingIgnoredDuringExecution", (pod, value) -> pod.hasNodeAffinity = true);
    private static final Schema<SchedulingDecoder> GATE =
            new Schema<SchedulingDecoder>().field(1, "name", (pod, value) -> pod.gates.add(value.symbol()));
    private static final Schema<SchedulingDecoder> SPEC = new Schema<SchedulingDecoder>()
            .field(7, "nodeSelector", (pod, value) -> value.readSymbols(pod.nodeSelector))
            .nested(18, "affinity", new Schema<SchedulingDecoder>().nested(1, "nodeAffinity", NODE_AFFINITY))
            .field(19, "schedulerName", (pod, value) -> pod.schedulerName = value.symbol())
            .field(25, "priority", (pod, value) -> pod.priority = (int) value.number())
            .repeated(38, "schedulingGates", (pod, value) -> value.read(GATE, pod))
            .nested(
                    43,
                    "schedulingGroup",
                    new Schema<SchedulingDecoder>()
                            .field(1, "podGroupName", (pod, value) -> pod.podGroup = value.symbol()));

    private final Map<String, String> nodeSelector = new HashMap<>();
    private final List<String> gates = new ArrayList<>();
    private String schedulerName = "";
    private String podGroup = "";
    private int priority;
    private boolean hasNodeAffinity;

    static Scheduling read(@Nullable Value spec, ConditionDecoder scheduled, Instant writtenAt, String nominatedNode) {
        SchedulingDecoder pod = spec == null ? new SchedulingDecoder() : spec.read(SPEC, new SchedulingDecoder());
        // The pods of a backlog all have the same message.
        return new Scheduling(
                pod.schedulerName,
                pod.priority,
                List.copyOf(pod.gates),
                Map.copyOf(pod.nodeSelector),
                pod.hasNodeAffinity,
                scheduled.reason.intern(),
                scheduled.message.intern(),
                writtenAt,
                nominatedNode,
                pod.podGroup);
    }
}
