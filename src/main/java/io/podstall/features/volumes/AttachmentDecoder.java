package io.podstall.features.volumes;

import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.Value;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import java.time.Instant;

final class AttachmentDecoder extends ObjectDecoder {
    private static final Schema<AttachmentDecoder> SOURCE = new Schema<AttachmentDecoder>()
            .field(1, "persistentVolumeName", (attachment, value) -> attachment.volume = value.symbol());
    private static final Schema<AttachmentDecoder> SPEC = new Schema<AttachmentDecoder>()
            .field(1, "attacher", (attachment, value) -> attachment.driver = value.symbol())
            .nested(2, "source", SOURCE)
            .field(3, "nodeName", (attachment, value) -> attachment.node = value.symbol());
    private static final Schema<AttachmentDecoder> ERROR = new Schema<AttachmentDecoder>()
            .field(1, "time", (attachment, value) -> attachment.detachFailedAt = value.time())
            .field(2, "message", (attachment, value) -> attachment.detachError = value.message());

    private static final Schema<AttachmentDecoder> SCHEMA = new Schema<AttachmentDecoder>()
            .nested(1, "metadata", metadata())
            .nested(2, "spec", SPEC)
            .nested(3, "status", new Schema<AttachmentDecoder>().nested(4, "detachError", ERROR));

    private String volume = "";
    private String driver = "";
    private String node = "";
    private String detachError = "";
    private Instant detachFailedAt = Times.UNKNOWN;

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Attachment build() {
        return new Attachment(
                subject(ResourceKind.ATTACHMENT),
                volume,
                node,
                driver,
                createdAt,
                deletedAt,
                detachError,
                detachFailedAt);
    }
}
