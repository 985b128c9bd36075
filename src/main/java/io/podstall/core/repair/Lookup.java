package io.podstall.core.repair;

import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;

/** One object by its name, or with no name all that have the labels, if any are given. */
public record Lookup(ResourceKind kind, String namespace, String name, String labels) {
    public static Lookup of(Resource object) {
        return named(
                object.kind(), object.subject().namespace(), object.subject().name());
    }

    public static Lookup named(ResourceKind kind, String namespace, String name) {
        return new Lookup(kind, namespace, name, "");
    }

    public static Lookup all(ResourceKind kind) {
        return new Lookup(kind, "", "", "");
    }

    public static Lookup labelled(ResourceKind kind, String namespace, String labels) {
        return new Lookup(kind, namespace, "", labels);
    }
}
