package io.podstall.codec;

import io.podstall.model.Job;
import io.podstall.model.ResourceKind;

final class JobDecoder extends ObjectDecoder {
    private static final Schema<JobDecoder> SCHEMA = new Schema<JobDecoder>()
            .nested(
                    1,
                    "metadata",
                    ObjectDecoder.<JobDecoder>metadata()
                            .repeated(
                                    13, "ownerReferences", (job, value) -> job.owner = job.owner.orController(value)));

    private OwnerDecoder owner = OwnerDecoder.NONE;

    @Override
    void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    Job build() {
        return new Job(subject(ResourceKind.JOB), createdAt, owner.uid);
    }
}
