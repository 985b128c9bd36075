package io.podstall.model.objects;

import java.util.Locale;

/** The object that a finding or an Event is about. The namespace is empty if it has none. */
public record Subject(String kind, String namespace, String name, String uid) {
    /** A file that was written by hand may have no UIDs; there the name stands in. */
    public static String standInUid(String namespace, String name) {
        return namespace + "/" + name;
    }

    public boolean lacksUid() {
        return uid.equals(standInUid(namespace, name));
    }

    public String qualifiedName() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }

    /** As in "deployment shop/web". */
    public String title() {
        return kind.toLowerCase(Locale.ROOT) + " " + qualifiedName();
    }
}
