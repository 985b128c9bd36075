package io.podstall.codec;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.model.objects.ResourceKind;
import java.util.Map;

/** People replace UIDs before they share a file, mostly all by the same text. Such a UID would make one object of many. */
final class ScrubbedUids {
    /** A UID that stands for many comes so often that it is never among the forgotten. */
    private static final int MAX_REMEMBERED = 10_000;

    private final Cache<String, String> names = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .executor(Runnable::run)
            .build();

    /** Takes out a UID that an earlier object of another name has had. The name then stands in for it. */
    void dropFrom(Tree object, String kind) {
        String namespace = object.text("metadata", "namespace");
        if (!kind.equals(ResourceKind.EVENT.kind())) {
            dropIfTaken(object.get("metadata"), kind, namespace);
            return;
        }
        Tree about = object.get(object.has("regarding") ? "regarding" : "involvedObject");
        dropIfTaken(about, about.text("kind"), about.text("namespace"));
    }

    private void dropIfTaken(Tree reference, String kind, String namespace) {
        String uid = reference.text("uid");
        String name = kind + "/" + namespace + "/" + reference.text("name");
        if (!uid.isEmpty()
                && !names.get(uid, first -> name).equals(name)
                && reference.value() instanceof Map<?, ?> fields) {
            fields.remove("uid");
        }
    }
}
