package io.podstall.codec;

import static java.util.Objects.requireNonNull;

import io.podstall.engine.ResourceSpec;
import io.podstall.model.Change;
import io.podstall.model.Resource;
import io.podstall.model.ResourceKind;
import io.podstall.model.Subject;
import io.podstall.service.Modules;
import java.util.Map;

/**
 * One object, or the news that it could not be read.
 *
 * @param version empty if decoding failed before it
 */
public record Decoded(Change change, String version) {
    private static final Map<ResourceKind, ResourceSpec<?>> RESOURCES = Modules.ALL.resources();

    static Decoded of(ResourceKind kind, Value object, boolean deleted) {
        ObjectDecoder decoder = requireNonNull(RESOURCES.get(kind)).decoder().get();
        try {
            decoder.read(object);
            if (decoder.name.isEmpty() && kind != ResourceKind.EVENT) {
                throw new MalformedException("metadata: it has no name");
            }
            Resource resource = decoder.build();
            return new Decoded(deleted ? new Change.Remove(resource) : new Change.Put(resource), decoder.version);
        } catch (MalformedException e) {
            String name = new Subject(kind.kind(), decoder.namespace, decoder.name, decoder.uid).qualifiedName();
            String problem = (kind.kind() + " " + name).strip() + " cannot be decoded: " + e.getMessage();
            return new Decoded(
                    new Change.Unreadable(kind, decoder.uid, problem, decoder.name.isEmpty() ? "" : name, deleted),
                    decoder.version);
        }
    }

    /** Reads an object from parsed JSON. */
    public static Decoded of(ResourceKind kind, Tree object) {
        return of(kind, object.asValue(), false);
    }
}
