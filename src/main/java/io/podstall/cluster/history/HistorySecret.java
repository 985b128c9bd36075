package io.podstall.cluster.history;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.JsonMap;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Tree;
import io.podstall.model.findings.RepairType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Secret that holds the history. It has messages from every namespace, which the role view must not read. */
final class HistorySecret implements HistoryStore {
    /** Names the version of the old ConfigMap that is part of it, so that one which cannot be deleted is moved only once. */
    private static final String MOVED = "podstall.io/moved-configmap";

    private final Api api;
    private final Target target;
    private final HistoryCodec codec;
    private final OldConfigMap old;

    /** Empty if there is no Secret. */
    private String version = "";

    private String moved = "";
    private History inSecret = History.EMPTY;
    private History lastSeen = History.EMPTY;

    HistorySecret(Api api, String namespace, List<RepairType> repairTypes) {
        this.api = api;
        this.target = new Target("v1", "secrets", namespace, NAME);
        this.codec = new HistoryCodec(repairTypes);
        this.old = new OldConfigMap(api, namespace, codec);
    }

    @Override
    public Stored read() throws KubeException {
        // In this order, a move by the leader between the two reads loses nothing.
        old.read();
        readSecret();
        History whole = awaitsMove() ? old.history().over(inSecret) : inSecret;
        boolean isNews = !whole.equals(lastSeen);
        lastSeen = whole;
        return new Stored(whole, isNews);
    }

    private void readSecret() throws KubeException {
        Tree secret = api.get(target).orElse(new Tree(null));
        String found = secret.text("metadata", "resourceVersion");
        if (!found.equals(version)) {
            String text = secret.text("data", KEY);
            if (text.isEmpty() && !secret.texts("data").isEmpty()) {
                throw new MalformedException("it holds something other than " + KEY);
            }
            inSecret = text.isEmpty() ? History.EMPTY : codec.decode(text);
            moved = secret.text("metadata", "annotations", MOVED);
            version = found;
        }
    }

    private boolean awaitsMove() {
        return !old.version().isEmpty() && !old.version().equals(moved);
    }

    @Override
    public int write(History history) throws KubeException {
        HistoryCodec.Encoded encoded = codec.encode(history);
        boolean differs = awaitsMove() || !encoded.history().equals(inSecret);
        if (differs) {
            swap(encoded);
        }
        old.delete();
        return differs ? encoded.size() : 0;
    }

    private void swap(HistoryCodec.Encoded encoded) throws KubeException {
        JsonMap metadata = new JsonMap().with("resourceVersion", version);
        if (awaitsMove()) {
            metadata.with("annotations", Map.of(MOVED, old.version()));
        }
        Object secret = Api.manifest(target, "Secret", metadata, "data", Map.of(KEY, encoded.base64()));
        Tree written = version.isEmpty() ? api.create(target, secret) : api.patch(target, "", secret);
        version = written.text("metadata", "resourceVersion");
        moved = written.text("metadata", "annotations", MOVED);
        inSecret = encoded.history();
        lastSeen = inSecret;
    }

    @Override
    public @Nullable String problem() {
        return old.problem();
    }

    @Override
    public String toString() {
        return "Secret " + target.namespace() + "/" + NAME;
    }
}
