package io.podstall.codec;

import io.podstall.model.objects.Workload;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The owner and labels that say what a pod is a replica of. */
final class WorkloadDecoder {
    /** The labels that are read of every pod: those of a workload's revision, and those that the extensions ask for. */
    static Schema<WorkloadDecoder> labelSchema(List<PodDecoderExtension> extensions) {
        Schema<WorkloadDecoder> schema = new Schema<WorkloadDecoder>()
                .key("pod-template-hash", (workload, value) -> workload.templateHash = value.text())
                .key("controller-revision-hash", (workload, value) -> workload.revisionHash = value.text());
        extensions.stream()
                .flatMap(extension -> extension.labels().stream())
                .distinct()
                .forEach(key -> schema.key(key, (workload, value) -> workload.keepLabel(key, value.symbol())));
        return schema;
    }

    final List<PodDecoderExtension> extensions;
    private final Schema<WorkloadDecoder> labelSchema;

    OwnerDecoder controller = OwnerDecoder.NONE;

    /** Those that an extension asks for. */
    Map<String, String> labels = Map.of();

    private String templateHash = "";
    private String revisionHash = "";

    WorkloadDecoder(List<PodDecoderExtension> extensions, Schema<WorkloadDecoder> labelSchema) {
        this.extensions = extensions;
        this.labelSchema = labelSchema;
    }

    void readLabels(Value value) {
        value.readEntries(labelSchema, this);
    }

    private void keepLabel(String key, String value) {
        labels = new HashMap<>(labels);
        labels.put(key, value);
    }

    void readOwner(Value value) {
        controller = controller.orController(value);
    }

    /** Replicas that run come to share one in the store. Pods that have ended are often a Job's only one, and share just the names. */
    Workload build(String namespace, String podName, String podUid, Instant createdAt, boolean runs) {
        String kind = controller.kind();
        // A mirror pod is controlled by its Node, which says nothing of what it runs.
        if (kind.isEmpty() || kind.equals("Node")) {
            return new Workload(namespace, "Pod", podName, podUid, null);
        }
        String name = Workload.nameOf(kind, controller.name, templateHash, createdAt);
        String revision = revisionHash.isEmpty() ? controller.name : revisionHash;
        return runs
                ? new Workload(namespace, kind, name, revision, null)
                : new Workload(namespace, kind, name.intern(), revision.intern(), null);
    }
}
