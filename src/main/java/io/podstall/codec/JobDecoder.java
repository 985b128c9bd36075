package io.podstall.codec;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.Job;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Truth;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class JobDecoder extends ObjectDecoder {
    private static final Schema<JobDecoder> SPEC = new Schema<JobDecoder>()
            .field(1, "parallelism", (job, value) -> job.parallelism = value.number())
            .field(2, "completions", (job, value) -> job.completions = value.number())
            .field(10, "suspend", (job, value) -> job.idle |= value.flag());
    private static final Schema<JobDecoder> STATUS = new Schema<JobDecoder>()
            .repeated(1, "conditions", JobDecoder::readCondition)
            .field(4, "active", (job, value) -> job.active = value.number())
            .field(5, "succeeded", (job, value) -> job.succeeded = value.number());
    private static final Schema<JobDecoder> METADATA = ObjectDecoder.<JobDecoder>metadata()
            .repeated(13, "ownerReferences", (job, value) -> job.owner = job.owner.orController(value));
    private static final Schema<JobDecoder> SCHEMA = new Schema<JobDecoder>()
            .field(1, "metadata", keeping(METADATA))
            .nested(2, "spec", SPEC)
            .nested(3, "status", STATUS);

    private OwnerDecoder owner = OwnerDecoder.NONE;
    private long parallelism = 1;
    private long completions = Long.MAX_VALUE;
    private long active;
    private long succeeded;
    private boolean idle;
    private boolean complete;
    private Job.@Nullable Failure failure;

    /** From 1.31 a Job gives its verdict at once, and the final condition only when its pods have gone. */
    private void readCondition(Value value) {
        ConditionDecoder condition = ConditionDecoder.read(value);
        if (condition.status != Truth.TRUE) {
            return;
        }
        switch (condition.type) {
            case "Complete", "SuccessCriteriaMet" -> complete = true;
            case "Failed", "FailureTarget" ->
                failure = requireNonNullElse(
                        failure, new Job.Failure(condition.reason, condition.message, condition.changedAt));
            default -> {}
        }
    }

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Job build() {
        boolean runs = !idle && !deleting && !complete && failure == null;
        boolean lacksPods = runs && active < Math.min(parallelism, completions - succeeded);
        return new Job(
                subject(ResourceKind.JOB),
                createdAt,
                new Subject(owner.kind(), namespace, owner.name, owner.uid),
                lacksPods,
                complete,
                deleting ? null : failure,
                lacksPods || failure != null ? labels() : Map.of());
    }
}
