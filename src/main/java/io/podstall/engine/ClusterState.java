package io.podstall.engine;

import io.podstall.model.Absence;
import io.podstall.model.Attachment;
import io.podstall.model.Change;
import io.podstall.model.Claim;
import io.podstall.model.ImageCache;
import io.podstall.model.Namespace;
import io.podstall.model.Node;
import io.podstall.model.NodeReport;
import io.podstall.model.ResourceKind;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that is known of the cluster's objects. */
final class ClusterState {
    final PodTable pods = new PodTable();
    final Table<Node> nodes = new Table<>(Node.class);
    final Table<Namespace> namespaces = new Table<>(Namespace.class);
    final Table<Claim> claims = new Table<>(Claim.class);
    final Table<Attachment> attachments = new Table<>(Attachment.class);
    final Table<NodeReport> reports = new Table<>(NodeReport.class);
    final Table<ImageCache> caches = new Table<>(ImageCache.class);

    /** The kinds that are known to be unknown. */
    final Map<ResourceKind, Absence> absences = new EnumMap<>(ResourceKind.class);

    /** The kinds whose objects are kept as last seen, with why they cannot be read now. */
    Map<ResourceKind, String> stale = Map.of();

    private final Index<String> byHostname = Index.ofNames(nodes, Node::hostname);
    private @Nullable Set<String> optedOutNamespaces;

    ClusterState() {
        namespaces.onChange((before, after) -> optedOutNamespaces = null);
    }

    /** Pods and Events need more than a table, and are left to the caller. */
    void apply(Change change) {
        if (change instanceof Change.Unavailable unavailable) {
            absences.put(change.kind(), unavailable.absence());
        } else if (change instanceof Change.ListEnds) {
            absences.remove(change.kind());
        }
        switch (change.kind()) {
            case NODE -> nodes.apply(change);
            case NAMESPACE -> namespaces.apply(change);
            case CLAIM -> claims.apply(change);
            case ATTACHMENT -> attachments.apply(change);
            case NODE_REPORT -> reports.apply(change);
            case IMAGE_CACHE -> caches.apply(change);
            case POD, EVENT, JOB -> {}
        }
    }

    boolean isGone(String node) {
        return nodes.covers(node) && nodes.get(node) == null;
    }

    @Nullable
    Node nodeByHostname(String hostname) {
        return nodes.get(byHostname.get(hostname).stream().findFirst().orElse(null));
    }

    Set<String> optedOutNamespaces() {
        if (optedOutNamespaces == null) {
            optedOutNamespaces = namespaces.all().stream()
                    .filter(Namespace::optedOut)
                    .map(namespace -> namespace.subject().name())
                    .collect(Collectors.toUnmodifiableSet());
        }
        return optedOutNamespaces;
    }
}
