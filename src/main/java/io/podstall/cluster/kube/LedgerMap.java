package io.podstall.cluster.kube;

import static java.util.Objects.requireNonNullElse;

import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.podstall.codec.Tree;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.ResourceKind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

    /** Those in which podstall is installed: with its Lease, or if there is none, with a ledger. */
    public static List<String> namespacesInUse(Api api) throws KubeException {
        List<String> leases = api.namespacesOf(Elector.leaseIn(""));
        return leases.isEmpty() ? api.namespacesOf(new Target("v1", "configmaps", "", NAME)) : leases;
    }

    /** A ledger that was paused when it was deleted still reads as paused. */
    public Stored read() throws KubeException {
        Optional<Tree> found = api.get(target).filter(Tree::isObject);
        if (found.isEmpty()) {
            checkNamespace();
            return new Stored("", wasPaused, "", false);
        }
        V1ConfigMap map = Models.read(found.get(), V1ConfigMap.class);
        V1ObjectMeta metadata = requireNonNullElse(map.getMetadata(), new V1ObjectMeta());
        Map<String, String> data = requireNonNullElse(map.getData(), Map.of());
        Map<String, String> annotations = requireNonNullElse(metadata.getAnnotations(), Map.of());
        // Whoever wrote anything but "false" there meant to stop repairs.
        String pause = annotations.getOrDefault(Names.PAUSED, "").strip();
        wasPaused = !pause.isEmpty() && !pause.equalsIgnoreCase("false");
        boolean otherData =
                !(data.isEmpty() || data.containsKey(KEY)) || found.get().has("binaryData");
        String version = requireNonNullElse(metadata.getResourceVersion(), "");
        return new Stored(version, wasPaused, data.getOrDefault(KEY, ""), otherData);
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
        V1ObjectMeta metadata = new V1ObjectMeta();
        V1ConfigMap map = new V1ConfigMap().metadata(metadata).data(Map.of(KEY, text));
        try {
            if (read.version().isEmpty()) {
                metadata.name(NAME).annotations(read.paused() ? Map.of(Names.PAUSED, "true") : Map.of());
                api.create(target, Models.write(map.apiVersion("v1").kind("ConfigMap")));
            } else {
                metadata.resourceVersion(read.version());
                api.patch(target, "", Models.write(map));
            }
        } catch (KubeException e) {
            throw e.lacksNamespace() ? unavailable(e.code() == 404 ? "does not exist" : "is being deleted") : e;
        }
    }

    private KubeException unavailable(String why) {
        String message = "the ledger's namespace " + target.namespace() + " " + why + "; check --state-namespace";
        return new KubeException(404, message, Duration.ZERO, RefusalReason.LEDGER_UNAVAILABLE);
    }

    public String namespace() {
        return target.namespace();
    }

    @Override
    public String toString() {
        return "ConfigMap " + target.namespace() + "/" + NAME;
    }
}
