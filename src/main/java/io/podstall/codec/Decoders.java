package io.podstall.codec;

import static java.util.Objects.requireNonNull;

import io.podstall.model.objects.Change;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import java.util.Map;
import java.util.function.Supplier;

/** The decoder of each kind of object that the modules read. */
public record Decoders(Map<ResourceKind, Supplier<ObjectDecoder>> byKind) {
    /** Reads an object from parsed JSON. */
    public Change decode(ResourceKind kind, Tree object) {
        return decode(kind, object.asValue(), false).change();
    }

    Decoded decode(ResourceKind kind, Value object, boolean deleted) {
        ObjectDecoder decoder = requireNonNull(byKind.get(kind)).get();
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
}
