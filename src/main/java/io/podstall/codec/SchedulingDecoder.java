package io.podstall.codec;

import com.github.benmanes.caffeine.cache.Interner;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Requirement;
import io.podstall.model.objects.Scheduling;
import io.podstall.model.objects.Toleration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a pod's spec that decide which node it gets. */
final class SchedulingDecoder {
    private static final Interner<Placement> PLACEMENTS = Interner.newWeakInterner();

    private static final Schema<SchedulingDecoder> TERMS = new Schema<SchedulingDecoder>()
            .repeated(1, "nodeSelectorTerms", (pod, value) -> pod.affinity.add(SelectorDecoder.readNodeTerm(value)));
    private static final Schema<SchedulingDecoder> NODE_AFFINITY =
            new Schema<SchedulingDecoder>().nested(1, "requiredDuringSchedulingIgnoredDuringExecution", TERMS);
    private static final Schema<TolerationFields> TOLERATION = new Schema<TolerationFields>()
            .field(1, "key", (fields, value) -> fields.key = value.symbol())
            .field(
                    2,
                    "operator",
                    (fields, value) -> fields.anyValue = !List.of("", "Equal").contains(value.symbol()))
            .field(3, "value", (fields, value) -> fields.value = value.symbol())
            .field(4, "effect", (fields, value) -> fields.effect = value.symbol());

    private static final Schema<SchedulingDecoder> GATE =
            new Schema<SchedulingDecoder>().field(1, "name", (pod, value) -> pod.gates.add(value.symbol()));
    private static final Schema<SchedulingDecoder> SPEC = new Schema<SchedulingDecoder>()
            .field(7, "nodeSelector", (pod, value) -> SelectorDecoder.addLabels(pod.nodeSelector, value))
            .nested(18, "affinity", new Schema<SchedulingDecoder>().nested(1, "nodeAffinity", NODE_AFFINITY))
            .field(19, "schedulerName", (pod, value) -> pod.schedulerName = value.symbol())
            .repeated(22, "tolerations", SchedulingDecoder::readToleration)
            .field(25, "priority", (pod, value) -> pod.priority = (int) value.number())
            .repeated(38, "schedulingGates", (pod, value) -> value.read(GATE, pod))
            .nested(
                    43,
                    "schedulingGroup",
                    new Schema<SchedulingDecoder>()
                            .field(1, "podGroupName", (pod, value) -> pod.podGroup = value.symbol()));

    private final List<Requirement> nodeSelector = new ArrayList<>();
    private final List<List<Requirement>> affinity = new ArrayList<>();
    private final List<Toleration> tolerations = new ArrayList<>();
    private final List<String> gates = new ArrayList<>();
    private String schedulerName = "";
    private String podGroup = "";
    private int priority;

    private static final class TolerationFields {
        String key = "";
        String value = "";
        String effect = "";
        boolean anyValue;
    }

    private void readToleration(Value value) {
        TolerationFields fields = value.read(TOLERATION, new TolerationFields());
        tolerations.add(new Toleration(fields.key, fields.anyValue ? null : fields.value, fields.effect));
    }

    private Placement placement() {
        nodeSelector.sort(Comparator.comparing(Requirement::key));
        return PLACEMENTS.intern(
                new Placement(List.copyOf(nodeSelector), List.copyOf(affinity), List.copyOf(tolerations)));
    }

    static Placement placementIn(Value spec) {
        return spec.read(SPEC, new SchedulingDecoder()).placement();
    }

    static Scheduling read(@Nullable Value spec, ConditionDecoder scheduled, Instant writtenAt, String nominatedNode) {
        SchedulingDecoder pod = spec == null ? new SchedulingDecoder() : spec.read(SPEC, new SchedulingDecoder());
        // The pods of a backlog all have the same message.
        return new Scheduling(
                pod.schedulerName,
                pod.priority,
                List.copyOf(pod.gates),
                spec == null ? Placement.UNKNOWN : pod.placement(),
                scheduled.reason.intern(),
                scheduled.message.intern(),
                writtenAt,
                nominatedNode,
                pod.podGroup);
    }
}
