package io.podstall.codec;

import io.podstall.model.findings.Ignore;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object while its fields are being read. */
public abstract class ObjectDecoder {
    private static final int MAX_IGNORE_LENGTH = 300;
    private static final Schema<Map<String, String>> LABELS =
            new Schema<Map<String, String>>().field(11, "labels", (labels, value) -> value.readSymbols(labels));

    String name = "";
    String namespace = "";
    String uid = "";
    protected String version = "";
    protected Instant createdAt = Times.UNKNOWN;
    protected boolean optedOut;
    protected boolean deleting;
    protected Instant deletedAt = Times.UNKNOWN;
    protected String ignore = "";
    private @Nullable Value metadata;

    /** The metadata that every kind has; a kind adds what else it needs. */
    public static <T extends ObjectDecoder> Schema<T> metadata() {
        return new Schema<T>()
                .field(1, "name", (object, value) -> object.name = value.text())
                .field(3, "namespace", (object, value) -> object.namespace = value.symbol())
                .field(5, "uid", (object, value) -> object.uid = value.text())
                .field(6, "resourceVersion", (object, value) -> object.version = value.text())
                .field(8, "creationTimestamp", (object, value) -> object.createdAt = value.time())
                .field(9, "deletionTimestamp", (object, value) -> {
                    object.deleting = true;
                    object.deletedAt = value.time();
                });
    }

    /** The annotations that every kind may have. */
    public static <T extends ObjectDecoder> Schema<T> annotations() {
        return new Schema<T>()
                .key(
                        Names.REMEDIATE,
                        (object, value) ->
                                object.optedOut |= value.text().strip().equalsIgnoreCase("false"))
                .key(Names.IGNORE, (object, value) -> {
                    object.ignore =
                            Text.clip(value.text().strip(), MAX_IGNORE_LENGTH).intern();
                    // So that the fresh read before a repair respects it too.
                    object.optedOut |= Ignore.isAll(object.ignore);
                });
    }

    /** Reads the metadata by the schema, and keeps it at hand for {@link #labels}. */
    public static <T extends ObjectDecoder> Schema.Handler<T> keeping(Schema<T> schema) {
        return (object, value) -> {
            ((ObjectDecoder) object).metadata = value.copy();
            value.read(schema, object);
        };
    }

    /** All of them, which is worth their cost only for an object in doubt. */
    protected final Map<String, String> labels() {
        return metadata == null ? Map.of() : Map.copyOf(metadata.read(LABELS, new HashMap<>()));
    }

    protected final Subject subject(ResourceKind kind) {
        return new Subject(kind.kind(), namespace, name.intern(), uidOrName(uid, namespace, name));
    }

    /** A file written by hand may have no UIDs; there the name stands in. */
    static String uidOrName(String uid, String namespace, String name) {
        return uid.isEmpty() ? Subject.standInUid(namespace, name) : uid;
    }

    protected abstract void read(Value object);

    protected abstract Resource build();
}
