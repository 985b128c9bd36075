package io.podstall.core.engine;

import io.podstall.codec.EventDecoder;
import io.podstall.codec.NamespaceDecoder;
import io.podstall.codec.NodeDecoder;
import io.podstall.codec.NodeReportDecoder;
import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.PodDecoder;
import io.podstall.codec.PodDecoderExtension;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of object is read.
 *
 * @param judged it can have findings, so a file of these alone is worth reading
 */
public record ResourceSpec<T extends Resource>(
        ResourceKind kind, Class<T> type, Supplier<ObjectDecoder> decoder, Read read, boolean judged, Gap gap) {
    /** When it is listed, if only one namespace is examined. */
    public enum Read {
        ALWAYS,
        /** By one-shot commands, which may be refused. A watch of one namespace must need no more than a Role. */
        ONE_SHOT,
        /** Never, since it can be judged only beside every pod. */
        WHOLE_CLUSTER,
        /** By one-shot commands, and only once they have met a claim that has no volume. */
        FOR_UNBOUND_CLAIMS
    }

    /** Says what cannot be found without these objects, or null if that is not worth saying. */
    public interface Gap {
        @Nullable
        String describe(ClusterState cluster, Absence absence);
    }

    public static final ResourceSpec<Node> NODES = new ResourceSpec<>(
            ResourceKind.NODE,
            Node.class,
            NodeDecoder::new,
            Read.ONE_SHOT,
            false,
            (cluster, why) -> "nodes were not examined (" + why + "), so a lost node cannot be named as the cause.");
    public static final ResourceSpec<Namespace> NAMESPACES = new ResourceSpec<>(
            ResourceKind.NAMESPACE,
            Namespace.class,
            NamespaceDecoder::new,
            Read.ONE_SHOT,
            false,
            (cluster, why) -> why.isRefusal()
                    ? "namespaces were not examined (" + why + "), so one that is stuck terminating cannot be found."
                    : null);
    public static final ResourceSpec<NodeReport> REPORTS = new ResourceSpec<>(
            ResourceKind.NODE_REPORT,
            NodeReport.class,
            NodeReportDecoder::new,
            Read.ONE_SHOT,
            true,
            (cluster, why) ->
                    "disks were not examined (NodeReports: " + why + "), so orphaned directories cannot be found.");

    /** Those that every pod detector and repair can count on. */
    static List<ResourceSpec<?>> core(List<PodDecoderExtension> podExtensions) {
        return List.of(
                new ResourceSpec<>(
                        ResourceKind.POD,
                        Pod.class,
                        PodDecoder.with(podExtensions),
                        Read.ALWAYS,
                        true,
                        (cluster, why) -> "pods were not examined (" + why + ")."),
                new ResourceSpec<>(
                        ResourceKind.EVENT,
                        Event.class,
                        EventDecoder::new,
                        Read.ALWAYS,
                        false,
                        (cluster, why) -> "Events were not examined (" + why
                                + "), so mount, sandbox and kill failures cannot be named."),
                NODES,
                NAMESPACES,
                REPORTS);
    }
}
