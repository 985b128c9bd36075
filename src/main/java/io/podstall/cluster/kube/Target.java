package io.podstall.cluster.kube;

import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import java.util.ArrayList;
import java.util.List;

/**
 * One object of any resource, or with no name its collection.
 *
 * @param namespace empty if it has none, or for all
 */
public record Target(String apiVersion, String plural, String namespace, String name) {
    public static Target of(ResourceKind kind, String namespace, String name) {
        return new Target(kind.apiVersion(), kind.plural(), kind.namespaced() ? namespace : "", name);
    }

    public static Target of(ResourceKind kind, Subject subject) {
        return of(kind, subject.namespace(), subject.name());
    }

    public static Target of(ObjectRef object) {
        return new Target(object.type().apiVersion, object.type().plural(), object.namespace(), object.name());
    }

    Target collection() {
        return new Target(apiVersion, plural, namespace, "");
    }

    List<String> segments() {
        List<String> segments = new ArrayList<>(List.of(apiVersion.contains("/") ? "apis" : "api"));
        segments.addAll(List.of(apiVersion.split("/")));
        if (!namespace.isEmpty()) {
            segments.addAll(List.of("namespaces", namespace));
        }
        segments.add(plural);
        if (!name.isEmpty()) {
            segments.add(name);
        }
        return segments;
    }

    /** In the words of RBAC. */
    String action(String verb, String subresource) {
        return verb + " " + plural + (subresource.isEmpty() ? "" : "/" + subresource)
                + (namespace.isEmpty() ? "" : " in namespace " + namespace);
    }
}
