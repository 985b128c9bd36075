package io.podstall.app.scan;

import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Lister;
import io.podstall.cluster.kube.Query;
import io.podstall.codec.Tree;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Labelled;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Truth;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.BadInputException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The pods that {@code -l} and {@code --node} choose. All are judged, since blame rests on the others too, and these are shown. */
public final class PodSelection {
    private final @Nullable LabelSelector selector;
    private final @Nullable String node;

    /** By qualified name. A healthy pod's record has no labels. */
    private final Set<String> labelled = new HashSet<>();

    private @Nullable Node chosenNode;

    public PodSelection(@Nullable String selector, @Nullable String node) {
        this.selector = selector == null ? null : LabelSelector.parse(selector);
        this.node = node;
    }

    /** Takes the objects of saved files. */
    public void saved(String kind, Tree object) {
        if (selector != null
                && kind.equals(ResourceKind.POD.kind())
                && selector.matches().test(object.texts("metadata", "labels"))) {
            labelled.add(new Subject(kind, object.text("metadata", "namespace"), object.text("metadata", "name"), "")
                    .qualifiedName());
        }
    }

    public void seen(Resource object) {
        if (object instanceof Node one && one.name().equals(node)) {
            chosenNode = one;
        }
    }

    /** Asks the cluster which pods have the labels. Call it after the scan's own list, so that it misses none of those. */
    public void ask(Connection connection, @Nullable String namespace) throws KubeException, InterruptedException {
        if (selector != null) {
            new Lister(connection, new Query(ResourceKind.POD, namespace, "", selector.text()))
                    .listWithRetries(change -> {
                        if (change instanceof Change.Put put) {
                            labelled.add(put.object().subject().qualifiedName());
                        }
                    });
        }
    }

    /** Throws {@link BadInputException} if it chooses nothing, since a typo must not pass for good news. */
    public FindingsView narrow(FindingsView all, OneShotScan scan, String scope) {
        if (selector == null && node == null) {
            return all;
        }
        List<Pod> pods = scan.pods(pod -> isOnNode(pod.node())
                && (selector == null || labelled.contains(pod.subject().qualifiedName())));
        Set<Workload> workloads = pods.stream().map(Pod::workload).collect(Collectors.toSet());
        FindingsView chosen =
                all.only(finding -> isOnNode(finding.node()) && hasLabels(finding, workloads), pods.size());
        if (pods.isEmpty() && chosen.incidents().isEmpty() && (selector != null || chosenNode == null)) {
            throw new BadInputException("there is no pod" + this + " in " + scope);
        }
        if (selector != null && node == null) {
            return chosen.withNotesFor(pods);
        }
        if (chosenNode == null || chosenNode.ready() == Truth.TRUE) {
            return chosen;
        }
        String stale = "node " + node + " is not Ready, so what its pods report may be stale.";
        scan.noteBlindSpot(stale);
        return chosen.noting(List.of(stale));
    }

    private boolean isOnNode(@Nullable String other) {
        return node == null || node.equals(other);
    }

    /** A workload with no pods is known by its controller's labels. */
    private boolean hasLabels(Finding finding, Set<Workload> workloads) {
        if (selector == null || finding.subject().kind().equals(ResourceKind.POD.kind())) {
            return selector == null || labelled.contains(finding.subject().qualifiedName());
        }
        Workload workload = finding.suspects().workload();
        return finding.fact(Labelled.class)
                        .map(Labelled::labels)
                        .filter(selector.matches())
                        .isPresent()
                || (workload != null
                        && workloads.stream()
                                .anyMatch(own -> own.namespace().equals(workload.namespace())
                                        && own.kind().equals(workload.kind())
                                        && own.name().equals(workload.name())));
    }

    /** Follows the word "pods". */
    @Override
    public String toString() {
        return (selector == null ? "" : " with " + selector.text()) + (node == null ? "" : " on " + node);
    }
}
