package io.podstall.features.volumes;

import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.Value;
import io.podstall.model.objects.ResourceKind;
import java.util.ArrayList;
import java.util.List;

final class ClaimDecoder extends ObjectDecoder {
    private static final Schema.Handler<ClaimDecoder> DRIVER = (claim, value) -> claim.driver = value.symbol();
    private static final Schema<ClaimDecoder> ANNOTATIONS = new Schema<ClaimDecoder>()
            .key("volume.beta.kubernetes.io/storage-provisioner", DRIVER)
            .key("volume.kubernetes.io/storage-provisioner", DRIVER);
    private static final Schema<ClaimDecoder> METADATA = ObjectDecoder.<ClaimDecoder>metadata()
            .entries(12, "annotations", ANNOTATIONS)
            .repeated(14, "finalizers", (claim, value) -> claim.finalizers.add(value.symbol()));

    private static final Schema<ClaimDecoder> SCHEMA = new Schema<ClaimDecoder>()
            .field(1, "metadata", keeping(METADATA))
            .nested(
                    2,
                    "spec",
                    new Schema<ClaimDecoder>().field(3, "volumeName", (claim, value) -> claim.volume = value.symbol()));

    private final List<String> finalizers = new ArrayList<>();
    private String volume = "";
    private String driver = "";

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Claim build() {
        Claim.Deletion deletion = deleting ? new Claim.Deletion(deletedAt, List.copyOf(finalizers), labels()) : null;
        return new Claim(subject(ResourceKind.CLAIM), volume, deletion, driver);
    }
}
