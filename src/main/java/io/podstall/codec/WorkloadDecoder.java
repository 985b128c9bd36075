package io.podstall.codec;

import io.podstall.model.Workload;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The owner and labels that say what a pod is a replica of. */
final class WorkloadDecoder {
    private static final Schema<WorkloadDecoder> LABELS = new Schema<WorkloadDecoder>()
            .key("pod-template-hash", (workload, value) -> workload.templateHash = value.text())
            .key("controller-revision-hash", (workload, value) -> workload.revisionHash = value.symbol())
            .key("imagecache", (workload, value) -> workload.imageCache = value.symbol())
            .key("controller", (workload, value) -> workload.controllerLabel = value.text());

    /** A CronJob names each Job after the minute for which it was scheduled. */
    private static final Pattern SCHEDULED_MINUTE = Pattern.compile("-[23]\\d{7}$");

    OwnerDecoder controller = OwnerDecoder.NONE;

    private String templateHash = "";
    private String revisionHash = "";
    private String imageCache = "";
    private String controllerLabel = "";

    void readLabels(Value value) {
        value.readEntries(LABELS, this);
    }

    void readOwner(Value value) {
        controller = controller.orController(value);
    }

    /** These two labels are the ones that every version of kube-fledged sets. */
    @Nullable
    String imageCache() {
        return controllerLabel.equals("fledged") && !imageCache.isEmpty() ? imageCache : null;
    }

    Workload build(String namespace, String podName, String podUid) {
        String kind = controller.kind();
        // A mirror pod is controlled by its Node, which says nothing of what it runs.
        if (kind.isEmpty() || kind.equals("Node")) {
            return new Workload(namespace, "Pod", podName, podUid, null);
        }
        String name = controller.name;
        if (kind.equals("ReplicaSet") && name.endsWith("-" + templateHash)) {
            name = name.substring(0, name.length() - templateHash.length() - 1);
        } else if (kind.equals("Job")) {
            name = SCHEDULED_MINUTE.matcher(name).replaceFirst("");
        }
        String revision = revisionHash.isEmpty() ? controller.name : revisionHash;
        return new Workload(namespace, kind, name.intern(), revision, kind.equals("Job") ? imageCache() : null);
    }
}
