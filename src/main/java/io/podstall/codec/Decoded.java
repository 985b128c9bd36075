package io.podstall.codec;

import io.podstall.model.Change;
import io.podstall.model.Resource;
import io.podstall.model.ResourceKind;
import io.podstall.model.Subject;

/**
 * One object, or the news that it could not be read.
 *
 * @param version empty if decoding failed before it
 */
public record Decoded(Change change, String version) {
    static Decoded of(ResourceKind kind, Value object, boolean deleted) {
        ObjectDecoder draft = switch (kind) {
            case POD -> new PodDecoder();
            case EVENT -> new EventDecoder();
            case NODE -> new NodeDecoder();
            case NAMESPACE -> new NamespaceDecoder();
            case CLAIM -> new ClaimDecoder();
            case ATTACHMENT -> new AttachmentDecoder();
            case NODE_REPORT -> new NodeReportDecoder();
            case IMAGE_CACHE -> new ImageCacheDecoder();
            case JOB -> new JobDecoder();
        };
        try {
            draft.read(object);
            if (draft.name.isEmpty() && kind != ResourceKind.EVENT) {
                throw new MalformedException("metadata: it has no name");
            }
            Resource resource = draft.build();
            return new Decoded(deleted ? new Change.Remove(resource) : new Change.Put(resource), draft.version);
        } catch (MalformedException e) {
            String name = new Subject(kind.kind(), draft.namespace, draft.name, draft.uid).qualifiedName();
            String problem = (kind.kind() + " " + name).strip() + " cannot be decoded: " + e.getMessage();
            return new Decoded(
                    new Change.Unreadable(kind, draft.uid, problem, draft.name.isEmpty() ? "" : name, deleted),
                    draft.version);
        }
    }

    /** Reads an object from parsed JSON. */
    public static Decoded of(ResourceKind kind, Tree object) {
        return of(kind, object.asValue(), false);
    }
}
