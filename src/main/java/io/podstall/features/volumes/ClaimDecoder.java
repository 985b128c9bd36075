package io.podstall.features.volumes;

import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.Value;
import io.podstall.model.objects.ResourceKind;

final class ClaimDecoder extends ObjectDecoder {
    private static final Schema.Handler<ClaimDecoder> DRIVER = (claim, value) -> claim.driver = value.symbol();
    private static final Schema<ClaimDecoder> ANNOTATIONS = new Schema<ClaimDecoder>()
            .key("volume.beta.kubernetes.io/storage-provisioner", DRIVER)
            .key("volume.kubernetes.io/storage-provisioner", DRIVER);
    private static final Schema<ClaimDecoder> SCHEMA = new Schema<ClaimDecoder>()
            .nested(1, "metadata", ObjectDecoder.<ClaimDecoder>metadata().entries(12, "annotations", ANNOTATIONS))
            .nested(
                    2,
                    "spec",
                    new Schema<ClaimDecoder>().field(3, "volumeName", (claim, value) -> claim.volume = value.symbol()));

    private String volume = "";
    private String driver = "";

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Claim build() {
        return new Claim(subject(ResourceKind.CLAIM), volume, deleting, driver);
    }
}
