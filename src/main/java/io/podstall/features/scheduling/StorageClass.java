package io.podstall.features.scheduling;

import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.Value;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;

record StorageClass(Subject subject, String provisioner) implements Resource {
    static final String NO_PROVISIONER = "kubernetes.io/no-provisioner";

    @Override
    public ResourceKind kind() {
        return ResourceKind.STORAGE_CLASS;
    }

    @Override
    public Instant latestTime() {
        return Times.UNKNOWN;
    }

    boolean makesVolumes() {
        return !provisioner.equals(NO_PROVISIONER);
    }

    static final class Decoder extends ObjectDecoder {
        private static final Schema<Decoder> SCHEMA = new Schema<Decoder>()
                .nested(1, "metadata", metadata())
                .field(2, "provisioner", (decoder, value) -> decoder.provisioner = value.symbol());

        private String provisioner = "";

        @Override
        protected void read(Value object) {
            object.read(SCHEMA, this);
        }

        @Override
        protected StorageClass build() {
            return new StorageClass(subject(ResourceKind.STORAGE_CLASS), provisioner);
        }
    }
}
