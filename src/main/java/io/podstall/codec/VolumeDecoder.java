package io.podstall.codec;

/** A volume in a pod's spec. */
final class VolumeDecoder {
    private static final Schema.Handler<VolumeDecoder> LOCAL = (volume, value) -> volume.local = true;

    private static final Schema<VolumeDecoder> CLAIM =
            new Schema<VolumeDecoder>().field(1, "claimName", (volume, value) -> volume.claim = value.text());
    private static final Schema<VolumeDecoder> IMAGE =
            new Schema<VolumeDecoder>().field(1, "reference", (volume, value) -> volume.image = value.symbol());

    private static final Schema<VolumeDecoder> SOURCE = new Schema<VolumeDecoder>()
            .field(1, "hostPath", LOCAL)
            .field(2, "emptyDir", LOCAL)
            .field(6, "secret", LOCAL)
            .nested(10, "persistentVolumeClaim", CLAIM)
            .field(16, "downwardAPI", LOCAL)
            .field(19, "configMap", LOCAL)
            .field(26, "projected", LOCAL)
            .field(29, "ephemeral", (volume, value) -> volume.ephemeral = true)
            .nested(30, "image", IMAGE);
    private static final Schema<VolumeDecoder> SCHEMA = new Schema<VolumeDecoder>()
            .field(1, "name", (volume, value) -> volume.name = value.text())
            .inline(2, SOURCE);

    String name = "";
    String image = "";
    /** Types are local only if listed above, so one that Kubernetes adds later is not. */
    boolean local;

    private String claim = "";
    private boolean ephemeral;

    static VolumeDecoder read(Value value) {
        return value.read(SCHEMA, new VolumeDecoder());
    }

    /** Empty if it has none. */
    String claimOf(String podName) {
        return ephemeral ? podName + "-" + name : claim;
    }
}
