package io.podstall.cluster.kube;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Single reads and writes, in JSON. Each blocks, and none is retried unless it says so. */
public record Api(Connection connection) {
    private static final String JSON = "application/json";
    private static final String MERGE_PATCH = "application/merge-patch+json";

    /** Empty if the server says that there is no such object. */
    public Optional<Tree> get(Target target) throws KubeException {
        try {
            return Optional.of(fetch(target));
        } catch (KubeException e) {
            if (e.code() != 404) {
                throw e;
            }
            return Optional.empty();
        }
    }

    Tree fetch(Target target) throws KubeException {
        return send("get", "GET", target, "", JSON, null);
    }

    /** An object that is there but cannot be decoded is a failure, never an absence. */
    public Optional<Resource> read(ResourceKind kind, String namespace, String name) throws KubeException {
        Optional<Tree> object = get(Target.of(kind, namespace, name));
        return object.isEmpty()
                ? Optional.empty()
                : Optional.of(decoded(connection.decoders().decode(kind, object.get())));
    }

    /** For one-shot commands: the same, tried a few times if the server is busy. */
    public Optional<Resource> readWithRetries(ResourceKind kind, String namespace, String name)
            throws KubeException, InterruptedException {
        return Retries.run(() -> read(kind, namespace, name), () -> false);
    }

    public Optional<Tree> getWithRetries(Target target) throws KubeException, InterruptedException {
        return Retries.run(() -> get(target), () -> false);
    }

    /** For collections that a selector keeps small. */
    public List<Resource> list(Query query) throws KubeException {
        List<Change> changes = new ArrayList<>();
        new Lister(connection, query).list(changes::add);
        List<Resource> objects = new ArrayList<>();
        for (Change change : changes.subList(1, changes.size() - 1)) {
            objects.add(decoded(change));
        }
        return objects;
    }

    /** The same for any resource, undecoded. */
    public List<Tree> list(Target collection, String labels) throws KubeException {
        HttpUrl url = connection
                .url(collection)
                .addQueryParameter("labelSelector", labels)
                .build();
        return connection
                .exchange(collection.action("list", ""), "GET", url, JSON, null)
                .list("items");
    }

    /** The namespaces that have an object of the target's name. */
    public List<String> namespacesOf(Target named) throws KubeException {
        Target everywhere = new Target(named.apiVersion(), named.plural(), "", "");
        HttpUrl url = connection
                .url(everywhere)
                .addQueryParameter("fieldSelector", "metadata.name=" + named.name())
                .build();
        return connection.exchange(everywhere.action("list", ""), "GET", url, JSON, null).list("items").stream()
                .map(object -> object.text("metadata", "namespace"))
                .toList();
    }

    /** The end of a container's log, which is cut short if its last lines are longer than the limit. */
    public byte[] log(Subject pod, String container, boolean previous, int lines, int maxBytes) throws KubeException {
        Target target = Target.of(ResourceKind.POD, pod);
        HttpUrl url = connection
                .url(target)
                .addPathSegment("log")
                .addQueryParameter("container", container)
                .addQueryParameter("previous", Boolean.toString(previous))
                .addQueryParameter("tailLines", Integer.toString(lines))
                .addQueryParameter("limitBytes", Integer.toString(maxBytes))
                .build();
        return connection.download(target.action("get", "log"), url, maxBytes);
    }

    /** An object of the target's kind and name, with the given fields. Its version is empty if it is new. */
    public static Map<String, @Nullable Object> manifest(
            Target target, String kind, Map<String, @Nullable Object> metadata, Object... fields) {
        JsonMap named = new JsonMap().with("name", target.name()).withAll(metadata);
        JsonMap object = new JsonMap().with("apiVersion", target.apiVersion()).with("kind", kind);
        return object.with("metadata", named).withAll(Json.object(fields));
    }

    public Tree create(Target target, Object object) throws KubeException {
        return send("create", "POST", target.collection(), "", JSON, object);
    }

    /** A resourceVersion in the object makes this a compare-and-swap. */
    public Tree update(Target target, Object object) throws KubeException {
        return send("update", "PUT", target, "", JSON, object);
    }

    /** A UID or resourceVersion in the patch's metadata is a precondition. */
    public Tree patch(Target target, String subresource, Object patch) throws KubeException {
        return send("patch", "PATCH", target, subresource, MERGE_PATCH, patch);
    }

    /** A dry run on the server, which asks admission control and stores nothing. */
    public Tree tryPatch(Target target, Object patch) throws KubeException {
        HttpUrl url = connection.url(target).addQueryParameter("dryRun", "All").build();
        return connection.exchange(target.action("patch", ""), "PATCH", url, MERGE_PATCH, patch);
    }

    /** Unlike {@link #patch}, it merges a list such as the conditions by its key, and leaves the other entries alone. */
    public Tree mergeByKey(Target target, String subresource, Object patch) throws KubeException {
        return send("patch", "PATCH", target, subresource, "application/strategic-merge-patch+json", patch);
    }

    public void evict(Target pod, Object deleteOptions) throws KubeException {
        Object eviction = Json.object(
                "apiVersion",
                "policy/v1",
                "kind",
                "Eviction",
                "metadata",
                Json.object("name", pod.name(), "namespace", pod.namespace()),
                "deleteOptions",
                deleteOptions);
        try {
            send("create", "POST", pod, "eviction", JSON, eviction);
        } catch (KubeException e) {
            throw e.ofEviction();
        }
    }

    public void delete(Target target, Object options) throws KubeException {
        send("delete", "DELETE", target, "", JSON, options);
    }

    private Tree send(String verb, String method, Target target, String subresource, String type, @Nullable Object body)
            throws KubeException {
        HttpUrl.Builder url = connection.url(target);
        if (!subresource.isEmpty()) {
            url.addPathSegment(subresource);
        }
        return connection.exchange(target.action(verb, subresource), method, url.build(), type, body);
    }

    private static Resource decoded(Change change) throws KubeException {
        if (change instanceof Change.Unreadable object) {
            // The server answered well, so this is no reason to hold other requests back.
            throw new KubeException(200, object.problem(), Duration.ZERO);
        }
        return ((Change.Put) change).object();
    }
}
