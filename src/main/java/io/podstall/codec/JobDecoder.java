package io.podstall.codec;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.model.Job;
import io.podstall.model.ResourceKind;
import org.apiguardian.api.API;

@API(status = INTERNAL)
public final class JobDecoder extends ObjectDecoder {
    private static final Schema<JobDecoder> SCHEMA = new Schema<JobDecoder>()
            .nested(
                    1,
                    "metadata",
                    ObjectDecoder.<JobDecoder>metadata()
                            .repeated(
                                    13, "ownerReferences", (job, value) -> job.owner = job.owner.orController(value)));

    private OwnerDecoder owner = OwnerDecoder.NONE;

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Job build() {
        return new Job(subject(ResourceKind.JOB), createdAt, owner.uid);
    }
}
