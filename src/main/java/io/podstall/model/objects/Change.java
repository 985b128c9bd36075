package io.podstall.model.objects;

/** One step in what is known of a cluster, from a list, a watch or a file. */
public sealed interface Change {
    ResourceKind kind();

    record Put(Resource object) implements Change {
        @Override
        public ResourceKind kind() {
            return object.kind();
        }
    }

    /** Carries the object's last state, which no update may have shown. */
    record Remove(Resource object) implements Change {
        @Override
        public ResourceKind kind() {
            return object.kind();
        }
    }

    /**
     * An object that could not be decoded. Its UID and its qualified name are empty if decoding failed before them.
     *
     * @param deleted this was its last state
     */
    record Unreadable(ResourceKind kind, String uid, String problem, String name, boolean deleted) implements Change {
        public Unreadable(ResourceKind kind, String uid, String problem) {
            this(kind, uid, problem, "", false);
        }

        /** It may be any object of its kind. */
        public boolean isAnonymous() {
            return name.isEmpty() || uid.isEmpty();
        }
    }

    record ListBegins(ResourceKind kind) implements Change {}

    /** The list was whole: an object not put since it began no longer exists. */
    record ListEnds(ResourceKind kind) implements Change {}

    /** The objects of a kind cannot be listed, until a list shows otherwise. */
    record Unavailable(ResourceKind kind, Absence absence) implements Change {}
}
