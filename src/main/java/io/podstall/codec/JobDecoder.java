package io.podstall.codec;

import io.podstall.model.objects.Job;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Truth;
import java.util.Map;
import java.util.Set;

public final class JobDecoder extends ObjectDecoder {
    private static final Set<String> ENDINGS = Set.of("Complete", "Failed", "SuccessCriteriaMet", "FailureTarget");

    private static final Schema<JobDecoder> SPEC = new Schema<JobDecoder>()
            .field(1, "parallelism", (job, value) -> job.parallelism = value.number())
            .field(2, "completions", (job, value) -> job.completions = value.number())
            .field(10, "suspend", (job, value) -> job.idle |= value.flag());
    private static final Schema<JobDecoder> STATUS = new Schema<JobDecoder>()
            .repeated(1, "conditions", (job, value) -> {
                ConditionDecoder condition = ConditionDecoder.read(value);
                job.idle |= condition.status == Truth.TRUE && ENDINGS.contains(condition.type);
            })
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

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Job build() {
        boolean lacksPods = !idle && !deleting && active < Math.min(parallelism, completions - succeeded);
        return new Job(subject(ResourceKind.JOB), createdAt, owner.uid, lacksPods, lacksPods ? labels() : Map.of());
    }
}
