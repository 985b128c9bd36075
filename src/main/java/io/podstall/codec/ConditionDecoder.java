package io.podstall.codec;

import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Instant;

/** A condition of a pod, a node or a Job; they share their field numbers. */
final class ConditionDecoder {
    private static final Schema<ConditionDecoder> SCHEMA = new Schema<ConditionDecoder>()
            .field(1, "type", (condition, value) -> condition.type = value.symbol())
            .field(2, "status", (condition, value) -> condition.status = Truth.of(value.symbol()))
            .field(3, "lastHeartbeatTime", (condition, value) -> condition.heartbeatAt = value.time())
            .field(4, "lastTransitionTime", (condition, value) -> condition.changedAt = value.time())
            .field(5, "reason", (condition, value) -> condition.reason = value.text())
            .field(6, "message", (condition, value) -> condition.message = value.message());

    static final ConditionDecoder NONE = new ConditionDecoder();

    String type = "";
    Truth status = Truth.UNREPORTED;
    Instant heartbeatAt = Times.UNKNOWN;
    Instant changedAt = Times.UNKNOWN;
    String reason = "";
    String message = "";

    static ConditionDecoder read(Value value) {
        return value.read(SCHEMA, new ConditionDecoder());
    }
}
