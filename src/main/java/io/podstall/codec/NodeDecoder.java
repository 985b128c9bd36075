package io.podstall.codec;

import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeImages;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Taint;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

public final class NodeDecoder extends ObjectDecoder {
    /** By default a kubelet lists no more images than this, and never more names for one image. */
    private static final int MAX_IMAGES = 50;

    private static final int MAX_NAMES = 5;

    private static final Pattern SANDBOX_IMAGE = Pattern.compile("[/-]pause(-\\w+)?[:@]");

    private static final Schema<List<String>> IMAGE =
            new Schema<List<String>>().repeated(1, "names", (names, value) -> names.add(value.text()));
    private static final Schema<NodeDecoder> METADATA = ObjectDecoder.<NodeDecoder>metadata()
            .field(11, "labels", (node, value) -> value.readSymbols(node.labels))
            .entries(12, "annotations", annotations());
    private static final Schema<NodeDecoder> INFO = new Schema<>();

    static {
        Map.of(4, "kernelVersion", 5, "osImage", 6, "containerRuntimeVersion", 7, "kubeletVersion")
                .forEach((number, name) ->
                        INFO.field(number, name, (node, value) -> node.versions.put(name, value.symbol())));
    }

    private static final Schema<NodeDecoder> STATUS = new Schema<NodeDecoder>()
            .field(2, "allocatable", (node, value) -> node.allocatable.add(value))
            .repeated(4, "conditions", NodeDecoder::readCondition)
            .nested(7, "nodeInfo", INFO)
            .repeated(8, "images", NodeDecoder::readImage)
            .repeated(9, "volumesInUse", (node, value) -> node.volumesInUse.add(value.text()));
    private static final Schema<TaintFields> TAINT = new Schema<TaintFields>()
            .field(1, "key", (taint, value) -> taint.key = value.symbol())
            .field(2, "value", (taint, value) -> taint.value = value.text())
            .field(3, "effect", (taint, value) -> taint.effect = value.symbol())
            .field(4, "timeAdded", (taint, value) -> taint.addedAt = value.time());

    private static final Schema<NodeDecoder> SPEC = new Schema<NodeDecoder>()
            .field(4, "unschedulable", (node, value) -> node.unschedulable = value.flag())
            .repeated(5, "taints", NodeDecoder::readTaint);

    private static final Schema<NodeDecoder> SCHEMA = new Schema<NodeDecoder>()
            .nested(1, "metadata", METADATA)
            .nested(2, "spec", SPEC)
            .nested(3, "status", STATUS);

    private final List<String> imageNames = new ArrayList<>();
    private final Map<String, String> labels = new HashMap<>();
    private ConditionDecoder ready = new ConditionDecoder();
    private final Map<String, String> versions = new HashMap<>();
    private boolean diskPressure;
    private int images;
    private final List<String> volumesInUse = new ArrayList<>();
    private boolean namesCut;
    private boolean unschedulable;
    private final List<Taint> taints = new ArrayList<>();
    private final ResourcesDecoder allocatable = new ResourcesDecoder();
    private Instant cordonedAt = Times.UNKNOWN;
    private NodeMarks.@Nullable UnfitTaint unfitTaint;
    private NodeMarks.@Nullable UnfitCondition unfitCondition;

    private static final class TaintFields {
        String key = "";
        String effect = "";
        String value = "";
        Instant addedAt = Times.UNKNOWN;

        /** cluster-autoscaler gives the time as its taint's value. */
        Instant since() {
            return value.matches("\\d{10}") ? Instant.ofEpochSecond(Long.parseLong(value)) : addedAt;
        }
    }

    private void readTaint(Value value) {
        TaintFields fields = value.read(TAINT, new TaintFields());
        Taint taint = new Taint(fields.key, fields.value, fields.effect);
        taints.add(taint);
        if (taint.isUnfit()) {
            unfitTaint = new NodeMarks.UnfitTaint(fields.addedAt, fields.value.equals(NodeMarks.UnfitTaint.BY_HAND));
        }
        if (taint.isCordon()) {
            cordonedAt = Times.latest(cordonedAt, fields.since());
        }
    }

    private void readCondition(Value value) {
        ConditionDecoder condition = ConditionDecoder.read(value);
        if (condition.type.equals("Ready")) {
            ready = condition;
        } else if (condition.type.equals("DiskPressure")) {
            diskPressure = condition.status == Truth.TRUE;
        } else if (condition.type.equals(Names.UNFIT_CONDITION)) {
            unfitCondition = new NodeMarks.UnfitCondition(
                    condition.status == Truth.TRUE, condition.changedAt, condition.heartbeatAt);
        }
    }

    private void readImage(Value value) {
        List<String> names = value.read(IMAGE, new ArrayList<>());
        names.forEach(image -> imageNames.add(NodeImages.normalise(image).intern()));
        namesCut |= names.size() >= MAX_NAMES;
        images++;
    }

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Node build() {
        String detail = ready.message.isEmpty() ? ready.reason : ready.message;
        // The limit can be set lower. A kubelet lists the largest first, so only a list that has the sandbox's tiny
        // image is whole.
        boolean whole = images < MAX_IMAGES && !namesCut && imageNames.stream().anyMatch(SANDBOX_IMAGE.asPredicate());
        versions.values().removeIf(String::isEmpty);
        // The scheduler heeds the field at once, and a controller adds the taint later.
        if (unschedulable && !taints.contains(Taint.CORDON)) {
            taints.add(Taint.CORDON);
        }
        boolean cordoned = taints.stream().anyMatch(Taint::isCordon);
        return new Node(
                subject(ResourceKind.NODE),
                version,
                createdAt,
                optedOut,
                Map.copyOf(labels),
                new Node.Condition(ready.status, ready.changedAt, detail.intern()),
                ready.heartbeatAt,
                diskPressure,
                new NodeImages(Set.copyOf(imageNames), whole),
                List.copyOf(volumesInUse),
                Map.copyOf(versions),
                cordoned || deleting ? Times.latest(cordonedAt, deletedAt) : Times.NEVER,
                deleting,
                List.copyOf(taints),
                allocatable.build(),
                new NodeMarks(unfitTaint, unfitCondition));
    }
}
