package io.podstall.features.creation;

import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.Value;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class ControllerDecoder extends ObjectDecoder {
    private static final Schema<ControllerDecoder> METADATA = ObjectDecoder.<ControllerDecoder>metadata()
            .field(7, "generation", (set, value) -> set.generation = value.number());
    private static final Schema.Handler<ControllerDecoder> WANTED = (set, value) -> set.wanted = value.number();
    private static final Schema.Handler<ControllerDecoder> PRESENT = (set, value) -> set.present = value.number();

    private static final Schema<ControllerDecoder> DEPLOYMENT =
            of(new Schema<>(), new Schema<ControllerDecoder>().repeated(6, "conditions", conditions(7)));

    private static final Schema<ControllerDecoder> TEMPLATE = new Schema<ControllerDecoder>()
            .nested(
                    2,
                    "spec",
                    new Schema<ControllerDecoder>()
                            .field(
                                    10,
                                    "nodeName",
                                    (set, value) ->
                                            set.namesANode = !value.text().isEmpty()));
    private static final Schema<ControllerDecoder> REPLICA_SET = of(
            new Schema<ControllerDecoder>().field(1, "replicas", WANTED).nested(3, "template", TEMPLATE),
            new Schema<ControllerDecoder>().field(1, "replicas", PRESENT).repeated(6, "conditions", conditions(3)));

    private static final Schema<ControllerDecoder> STRATEGY = new Schema<ControllerDecoder>()
            .field(1, "type", (set, value) -> set.onDelete = value.text().equals("OnDelete"))
            .nested(
                    2,
                    "rollingUpdate",
                    new Schema<ControllerDecoder>()
                            .field(1, "partition", (set, value) -> set.partition = value.number()));

    private static final Schema<ControllerDecoder> STATEFUL_SET = of(
            new Schema<ControllerDecoder>()
                    .field(1, "replicas", WANTED)
                    .field(
                            6,
                            "podManagementPolicy",
                            (set, value) -> set.parallel = value.text().equals("Parallel"))
                    .nested(7, "updateStrategy", STRATEGY)
                    .nested(
                            11,
                            "ordinals",
                            new Schema<ControllerDecoder>()
                                    .field(1, "start", (set, value) -> set.firstOrdinal = value.number())),
            new Schema<ControllerDecoder>()
                    .field(1, "observedGeneration", (set, value) -> set.observedGeneration = value.number())
                    .field(2, "replicas", PRESENT)
                    .field(5, "updatedReplicas", (set, value) -> set.updated = value.number())
                    .field(6, "currentRevision", (set, value) -> set.currentRevision = value.text())
                    .field(7, "updateRevision", (set, value) -> set.updateRevision = value.text()));

    // A rollout that surges lacks pods though every node has one.
    private static final Schema<ControllerDecoder> DAEMON_SET = of(
            new Schema<>(),
            new Schema<ControllerDecoder>()
                    .field(3, "desiredNumberScheduled", WANTED)
                    .field(6, "updatedNumberScheduled", PRESENT));

    private final ResourceKind kind;
    private long wanted = 1;
    private long present;
    private @Nullable Condition refusal;
    private long generation;
    private long observedGeneration;
    private boolean namesANode;
    private long updated;
    private long partition;
    private long firstOrdinal;
    private boolean parallel;
    private boolean onDelete;
    private String currentRevision = "";
    private String updateRevision = "";

    private static final class Condition {
        Instant at = Times.UNKNOWN;
        String reason = "";
        String message = "";
    }

    ControllerDecoder(ResourceKind kind) {
        this.kind = kind;
    }

    private static Schema<ControllerDecoder> of(Schema<ControllerDecoder> spec, Schema<ControllerDecoder> status) {
        return new Schema<ControllerDecoder>()
                .field(1, "metadata", keeping(METADATA))
                .nested(2, "spec", spec)
                .nested(3, "status", status);
    }

    /** The kinds give a condition's time different field numbers. */
    private static Schema.Handler<ControllerDecoder> conditions(int timeField) {
        Schema<Condition> schema = new Schema<Condition>()
                .field(timeField, "lastTransitionTime", (condition, value) -> condition.at = value.time())
                .field(4, "reason", (condition, value) -> condition.reason = value.symbol())
                .field(5, "message", (condition, value) -> condition.message = value.message());
        return (set, value) -> set.add(value.read(schema, new Condition()));
    }

    /** A Deployment also repeats its ReplicaSet's failure, which is that one's to report. */
    private void add(Condition condition) {
        if (condition.reason.equals(
                kind == ResourceKind.DEPLOYMENT ? CreateFailure.SET_REFUSED : CreateFailure.FAILED)) {
            refusal = condition;
        }
    }

    @Override
    protected void read(Value object) {
        object.read(
                switch (kind) {
                    case DEPLOYMENT -> DEPLOYMENT;
                    case REPLICA_SET -> REPLICA_SET;
                    case STATEFUL_SET -> STATEFUL_SET;
                    default -> DAEMON_SET;
                },
                this);
    }

    @Override
    protected Controller build() {
        Subject subject = subject(kind);
        Event reported = refusal == null
                ? null
                : new Event("", subject, "", "", refusal.reason, refusal.message, refusal.at, refusal.at, 1);
        boolean lacksPods = !deleting && (kind == ResourceKind.DEPLOYMENT ? refusal != null : present < wanted);
        Controller.Update update = updateRevision.isEmpty() || updated >= present
                ? null
                : new Controller.Update(
                        currentRevision,
                        updateRevision,
                        onDelete ? 0 : firstOrdinal + partition,
                        onDelete || !parallel,
                        onDelete,
                        observedGeneration >= generation);
        return new Controller(kind, subject, lacksPods, reported, lacksPods ? labels() : Map.of(), update, namesANode);
    }
}
