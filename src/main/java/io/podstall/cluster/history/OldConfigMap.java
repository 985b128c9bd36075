package io.podstall.cluster.history;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Tree;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ConfigMap in which release 0.1.0 kept the history. Its replicas go on writing it during a rolling upgrade. */
final class OldConfigMap {
    private final Api api;
    private final Target target;
    private final HistoryCodec codec;
    private String version = "";
    private History history = History.EMPTY;
    private @Nullable String unreadable;
    private @Nullable String undeletable;

    OldConfigMap(Api api, String namespace, HistoryCodec codec) {
        this.api = api;
        this.target = new Target("v1", "configmaps", namespace, HistoryStore.NAME);
        this.codec = codec;
    }

    /** Empty if there is none that can be moved. */
    String version() {
        return version;
    }

    History history() {
        return history;
    }

    @Nullable
    String problem() {
        return unreadable != null || version.isEmpty() ? unreadable : undeletable;
    }

    void read() throws KubeException {
        Tree map = fetch();
        String found = map.text("metadata", "resourceVersion");
        unreadable = null;
        if (found.equals(version)) {
            return;
        }
        try {
            history = found.isEmpty() ? History.EMPTY : codec.decode(map.text("binaryData", HistoryStore.KEY));
            version = found;
        } catch (MalformedException e) {
            forget();
            unreadable = this + " is left as it is, since " + e.getMessage() + "; delete it";
        }
    }

    /** A role that never had to do with this ConfigMap need not grant it. */
    private Tree fetch() throws KubeException {
        try {
            return api.get(target).orElse(new Tree(null));
        } catch (KubeException e) {
            if (e.code() != 403) {
                throw e;
            }
            return new Tree(null);
        }
    }

    /** Call it once all that was read of it is stored elsewhere. Fails with 409 if it has been written since. */
    void delete() throws KubeException {
        if (version.isEmpty()) {
            return;
        }
        try {
            api.delete(target, Map.of("preconditions", Map.of("resourceVersion", version)));
            forget();
        } catch (KubeException e) {
            if (e.code() != 403) {
                throw e;
            }
            undeletable = this + " has been moved, but others can read it until it is deleted: " + e.getMessage();
        }
    }

    private void forget() {
        version = "";
        history = History.EMPTY;
    }

    @Override
    public String toString() {
        return "ConfigMap " + target.namespace() + "/" + target.name();
    }
}
