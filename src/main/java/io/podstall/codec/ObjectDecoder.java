package io.podstall.codec;

import io.podstall.model.Names;
import io.podstall.model.Resource;
import io.podstall.model.ResourceKind;
import io.podstall.model.Subject;
import io.podstall.model.Times;
import java.time.Instant;

/** An object while its fields are being read. */
abstract class ObjectDecoder {
    String name = "";
    String namespace = "";
    String uid = "";
    String version = "";
    Instant createdAt = Times.UNKNOWN;
    boolean optedOut;

    /** The metadata that every kind has; a kind adds what else it needs. */
    static <T extends ObjectDecoder> Schema<T> metadata() {
        return new Schema<T>()
                .field(1, "name", (object, value) -> object.name = value.text())
                .field(3, "namespace", (object, value) -> object.namespace = value.symbol())
                .field(5, "uid", (object, value) -> object.uid = value.text())
                .field(6, "resourceVersion", (object, value) -> object.version = value.text())
                .field(8, "creationTimestamp", (object, value) -> object.createdAt = value.time());
    }

    /** The annotations that every kind may have. */
    static <T extends ObjectDecoder> Schema<T> annotations() {
        return new Schema<T>()
                .key(
                        Names.REMEDIATE,
                        (object, value) ->
                                object.optedOut = value.text().strip().equalsIgnoreCase("false"));
    }

    final Subject subject(ResourceKind kind) {
        return new Subject(kind.kind(), namespace, name.intern(), uidOrName(uid, namespace, name));
    }

    /** A file written by hand may have no UIDs; there the name stands in. */
    static String uidOrName(String uid, String namespace, String name) {
        return uid.isEmpty() ? Subject.standInUid(namespace, name) : uid;
    }

    abstract void read(Value object);

    abstract Resource build();
}
