package io.podstall.features.volumes;

import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.ResourcesDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.SelectorDecoder;
import io.podstall.codec.Value;
import io.podstall.model.objects.Requirement;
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

    private static final Schema<ClaimDecoder> SPEC = new Schema<ClaimDecoder>()
            .repeated(1, "accessModes", (claim, value) -> claim.accessModes.add(value.symbol()))
            .field(
                    2,
                    "resources",
                    (claim, value) ->
                            claim.bytes = ResourcesDecoder.requestsIn(value).of("storage"))
            .field(3, "volumeName", (claim, value) -> claim.volume = value.symbol())
            .field(4, "selector", (claim, value) -> claim.selector = SelectorDecoder.read(value))
            .field(5, "storageClassName", (claim, value) -> claim.storageClass = value.symbol())
            .field(6, "volumeMode", (claim, value) -> claim.block = value.text().equals("Block"));
    private static final Schema<ClaimDecoder> STATUS = new Schema<ClaimDecoder>()
            .field(1, "phase", (claim, value) -> claim.pending = value.text().equals("Pending"));
    private static final Schema<ClaimDecoder> SCHEMA = new Schema<ClaimDecoder>()
            .field(1, "metadata", keeping(METADATA))
            .nested(2, "spec", SPEC)
            .nested(3, "status", STATUS);

    private final List<String> finalizers = new ArrayList<>();
    private final List<String> accessModes = new ArrayList<>();
    private List<Requirement> selector = List.of();
    private String storageClass = "";
    private double bytes;
    private boolean block;
    private boolean pending;
    private String volume = "";
    private String driver = "";

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Claim build() {
        Claim.Deletion deletion = deleting ? new Claim.Deletion(deletedAt, List.copyOf(finalizers), labels()) : null;
        // A claim can name the volume that it waits for.
        boolean bound = !pending && !volume.isEmpty();
        Claim.Request request = bound
                ? null
                : new Claim.Request(storageClass, bytes, List.copyOf(accessModes), selector, block, volume);
        return new Claim(subject(ResourceKind.CLAIM), bound ? volume : "", deletion, driver, request);
    }
}
