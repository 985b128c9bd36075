package io.podstall.cluster.kube;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.ResourceKind;
import org.jspecify.annotations.Nullable;

/**
 * A collection to list or watch. Either selector may be empty.
 *
 * @param namespace null for all
 */
public record Query(ResourceKind kind, @Nullable String namespace, String fields, String labels) {
    public static Query of(ResourceKind kind, @Nullable String namespace) {
        return new Query(kind, namespace, "", "");
    }

    public static Query podsOn(String node) {
        return new Query(ResourceKind.POD, null, "spec.nodeName=" + node, "");
    }

    Target target() {
        return Target.of(kind, requireNonNullElse(namespace, ""), "");
    }

    /** In the words of RBAC. */
    String action(String verb) {
        return target().action(verb, "") + (kind.namespaced() && namespace == null ? " in all namespaces" : "");
    }
}
