package io.podstall.kube;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.model.Names;
import io.podstall.model.Reason;
import io.podstall.model.ResourceKind;
import java.time.Duration;
import java.util.Map;

/** The ConfigMap that holds the ledger, and whose annotation pauses all repairs. */
public final class LedgerMap {
    private static final String NAME = "podstall-ledger";
    private static final String KEY = "ledger.json";

    private final Api api;
    private final Target target;
    private boolean namespaceChecked;
    private boolean wasPaused;

    /** The ConfigMap as it was read. Its version is empty if there is none, and its text if it holds no ledger. */
    public record Stored(String version, boolean paused, String text, boolean hasOtherData) {}

    public LedgerMap(Api api, String namespace) {
        this.api = api;
        this.target = new Target("v1", "configmaps", namespace, NAME);
    }

    /** A ledger that was paused when it was deleted still reads as paused. */
    public Stored read() throws KubeException {
        Tree map = api.get(target).orElse(new Tree(null));
        if (!map.isObject()) {
            checkNamespace();
            return new Stored("", wasPaused, "", false);
        }
        // Whoever wrote anything but "false" there meant to stop repairs.
        String pause = map.text("metadata", "annotations", Names.PAUSED).strip();
        boolean otherData =
                map.get("data").value() instanceof Map<?, ?> data && !data.isEmpty() && !data.containsKey(KEY);
        wasPaused = !pause.isEmpty() && !pause.equalsIgnoreCase("false");
        return new Stored(
                map.text("metadata", "resourceVersion"),
                wasPaused,
                map.text("data", KEY),
                otherData || map.has("binaryData"));
    }

    /** No ledger is normal, but a misspelt namespace has none either, and would hide the pause. */
    private void checkNamespace() throws KubeException {
        try {
            if (!namespaceChecked) {
                api.fetch(Target.of(ResourceKind.NAMESPACE, "", target.namespace()));
            }
        } catch (KubeException e) {
            if (e.lacksNamespace()) {
                throw unavailable("does not exist");
            }
            // A Role cannot grant this read.
            if (e.absence().isEmpty()) {
                throw e;
            }
        }
        namespaceChecked = true;
    }

    /** Fails with 409 if the ConfigMap has changed since it was read, as by a pause. */
    public void swap(Stored read, String text) throws KubeException {
        Object data = Json.object(KEY, text);
        try {
            if (read.version().isEmpty()) {
                Object annotations = read.paused() ? Map.of(Names.PAUSED, "true") : Map.of();
                api.create(
                        target,
                        Api.manifest(target, "ConfigMap", Json.object("annotations", annotations), "data", data));
            } else {
                api.patch(
                        target,
                        "",
                        Json.object("metadata", Json.object("resourceVersion", read.version()), "data", data));
            }
        } catch (KubeException e) {
            throw e.lacksNamespace() ? unavailable(e.code() == 404 ? "does not exist" : "is being deleted") : e;
        }
    }

    private KubeException unavailable(String why) {
        return new KubeException(
                404,
                "the ledger's namespace " + target.namespace() + " " + why + "; check --state-namespace",
                Duration.ZERO,
                Reason.LEDGER_UNAVAILABLE);
    }

    @Override
    public String toString() {
        return "ConfigMap " + target.namespace() + "/" + NAME;
    }
}
