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
    private static final Schema<Condition> CONDITION = new Schema<Condition>()
            .field(1, "type", (condition, value) -> condition.type = value.text())
            .field(3, "lastTransitionTime", (condition, value) -> condition.at = value.time())
            .field(4, "reason", (condition, value) -> condition.reason = value.text())
            .field(5, "message", (condition, value) -> condition.message = value.message());
    private static final Schema<ControllerDecoder> REPLICAS =
            new Schema<ControllerDecoder>().field(1, "replicas", (set, value) -> set.wanted = value.number());
    private static final Schema.Handler<ControllerDecoder> PRESENT = (set, value) -> set.present = value.number();

    private static final Schema<ControllerDecoder> REPLICA_SET = withStatus(new Schema<ControllerDecoder>()
                    .field(1, "replicas", PRESENT)
                    .repeated(6, "conditions", ControllerDecoder::readCondition))
            .nested(2, "spec", REPLICAS);
    private static final Schema<ControllerDecoder> STATEFUL_SET = withStatus(
                    new Schema<ControllerDecoder>().field(2, "replicas", PRESENT))
            .nested(2, "spec", REPLICAS);
    // A rollout that surges lacks pods though every node has one.
    private static final Schema<ControllerDecoder> DAEMON_SET = withStatus(new Schema<ControllerDecoder>()
            .field(3, "desiredNumberScheduled", (set, value) -> set.wanted = value.number())
            .field(6, "updatedNumberScheduled", PRESENT));

    private final ResourceKind kind;
    private long wanted = 1;
    private long present;
    private @Nullable Condition failure;

    private static final class Condition {
        String type = "";
        Instant at = Times.UNKNOWN;
        String reason = "";
        String message = "";
    }

    ControllerDecoder(ResourceKind kind) {
        this.kind = kind;
    }

    private static Schema<ControllerDecoder> withStatus(Schema<ControllerDecoder> status) {
        return new Schema<ControllerDecoder>()
                .field(1, "metadata", keeping(ObjectDecoder.<ControllerDecoder>metadata()))
                .nested(3, "status", status);
    }

    private void readCondition(Value value) {
        Condition condition = value.read(CONDITION, new Condition());
        if (condition.type.equals("ReplicaFailure") && condition.reason.equals(CreateFailure.FAILED)) {
            failure = condition;
        }
    }

    @Override
    protected void read(Value object) {
        object.read(
                kind == ResourceKind.REPLICA_SET
                        ? REPLICA_SET
                        : kind == ResourceKind.STATEFUL_SET ? STATEFUL_SET : DAEMON_SET,
                this);
    }

    @Override
    protected Controller build() {
        Subject subject = subject(kind);
        Event reported = failure == null
                ? null
                : new Event("", subject, "", "", failure.reason, failure.message, failure.at, failure.at, 1);
        boolean lacksPods = !deleting && present < wanted;
        return new Controller(kind, subject, lacksPods, reported, lacksPods ? labels() : Map.of());
    }
}
