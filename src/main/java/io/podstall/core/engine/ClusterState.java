package io.podstall.core.engine;

import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that is known of the cluster's objects. */
public final class ClusterState {
    public final PodStore pods = new PodStore();
    public final Store<Node> nodes;
    public final Store<NodeReport> reports;
    final Store<Namespace> namespaces;

    /** The kinds whose objects are kept as last seen, with why they cannot be read now. */
    Map<ResourceKind, String> stale = Map.of();

    private final Map<ResourceKind, ResourceSpec<?>> specs;
    private final Map<ResourceKind, Store<?>> stores = new EnumMap<>(ResourceKind.class);
    private final Map<ResourceKind, Absence> absences = new EnumMap<>(ResourceKind.class);

    private @Nullable Set<String> optedOutNamespaces;

    ClusterState(Map<ResourceKind, ResourceSpec<?>> specs) {
        this.specs = specs;
        nodes = store(ResourceSpec.NODES);
        reports = store(ResourceSpec.REPORTS);
        namespaces = store(ResourceSpec.NAMESPACES);
        namespaces.onChange((before, after) -> optedOutNamespaces = null);
    }

    /** Objects of a kind are kept once a module has asked for its store. */
    @SuppressWarnings("unchecked") // A kind has one spec, and so one type.
    public <T extends Resource> Store<T> store(ResourceSpec<T> spec) {
        return (Store<T>) stores.computeIfAbsent(spec.kind(), kind -> new Store<>(spec.type()));
    }

    void apply(Change change) {
        if (change instanceof Change.Unavailable unavailable) {
            absences.put(change.kind(), unavailable.absence());
        } else if (change instanceof Change.ListEnds) {
            absences.remove(change.kind());
        }
        Store<?> store = stores.get(change.kind());
        if (store != null) {
            store.apply(change);
        }
    }

    void setStale(Map<ResourceKind, String> kinds) {
        stale = kinds;
        stores.forEach((kind, store) -> store.setStale(kinds.containsKey(kind)));
    }

    public boolean isAbsent(ResourceKind kind) {
        return absences.containsKey(kind);
    }

    public boolean isStale(ResourceKind kind) {
        return stale.containsKey(kind);
    }

    /** What could not be judged, for want of one kind of object. */
    record Gap(ResourceKind kind, String note) {}

    List<Gap> gaps() {
        List<Gap> gaps = new ArrayList<>();
        absences.forEach((kind, why) -> Optional.ofNullable(specs.get(kind))
                .map(spec -> spec.gap().describe(this, why))
                .ifPresent(note -> gaps.add(new Gap(kind, note))));
        stale.forEach((kind, why) -> gaps.add(new Gap(
                kind,
                kind.kind() + "s cannot be read now, so findings that rest on them may be missing or out of date: "
                        + why + ".")));
        return gaps;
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

    public boolean isGone(String node) {
        return nodes.covers(node) && nodes.get(node) == null;
    }
}
