package io.podstall.features.scheduling;

import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.ResourcesDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.Value;
import io.podstall.model.objects.ResourceKind;
import java.util.ArrayList;
import java.util.List;

final class PersistentVolumeDecoder extends ObjectDecoder {
    private static final Schema<PersistentVolumeDecoder> METADATA = ObjectDecoder.metadata();
    private static final Schema<PersistentVolumeDecoder> CLAIM = new Schema<PersistentVolumeDecoder>()
            .field(2, "namespace", (volume, value) -> volume.claimNamespace = value.text())
            .field(3, "name", (volume, value) -> volume.claimName = value.text());
    private static final Schema<PersistentVolumeDecoder> SPEC = new Schema<PersistentVolumeDecoder>()
            .field(1, "capacity", (volume, value) -> volume.capacity.add(value))
            .repeated(3, "accessModes", (volume, value) -> volume.accessModes.add(value.symbol()))
            .nested(4, "claimRef", CLAIM)
            .field(6, "storageClassName", (volume, value) -> volume.storageClass = value.symbol())
            .field(
                    8,
                    "volumeMode",
                    (volume, value) -> volume.block = value.text().equals("Block"));
    private static final Schema<PersistentVolumeDecoder> STATUS = new Schema<PersistentVolumeDecoder>()
            .field(1, "phase", (volume, value) -> volume.released = value.text().matches("Released|Failed"));
    private static final Schema<PersistentVolumeDecoder> SCHEMA = new Schema<PersistentVolumeDecoder>()
            .field(1, "metadata", keeping(METADATA))
            .nested(2, "spec", SPEC)
            .nested(3, "status", STATUS);

    private final ResourcesDecoder capacity = new ResourcesDecoder();
    private final List<String> accessModes = new ArrayList<>();
    private String storageClass = "";
    private String claimNamespace = "";
    private String claimName = "";
    private boolean block;
    private boolean released;

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Volume build() {
        String claim = claimName.isEmpty() ? "" : claimNamespace + "/" + claimName;
        return new Volume(
                subject(ResourceKind.VOLUME),
                storageClass,
                capacity.build().of("storage"),
                List.copyOf(accessModes),
                labels(),
                block,
                claim,
                released);
    }
}
