package io.podstall.core.blame;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.AboutVolume;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.HeldBy;
import io.podstall.model.findings.Sharing;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A finding, with all that it could have in common with others.
 *
 * @param service the registry or storage driver that it depends on, if that is known and could be at fault
 */
record Failure(Finding finding, Sharing sharing, @Nullable Blame service) {
    static Failure of(Finding finding, Fleet fleet) {
        Sharing sharing = Sharing.of(finding);
        Blame.Kind kind = sharing.by().contains(Blame.Kind.REGISTRY) ? Blame.Kind.REGISTRY : Blame.Kind.STORAGE_DRIVER;
        String name = kind == Blame.Kind.STORAGE_DRIVER
                        && sharing.by().contains(kind)
                        && sharing.service().isEmpty()
                ? driverOf(finding, fleet)
                : sharing.service();
        return new Failure(finding, sharing, name.isEmpty() ? null : new Blame(kind, name));
    }

    /** That of the volume which the finding names, or else the pod's only one. */
    private static String driverOf(Finding finding, Fleet fleet) {
        Pod pod = fleet.pod(finding.subject().uid());
        Map<String, String> drivers = pod == null ? Map.of() : fleet.driversOf(pod);
        Set<String> all = Set.copyOf(drivers.values());
        return finding.fact(AboutVolume.class)
                .map(volume -> drivers.getOrDefault(volume.name(), ""))
                .orElse(drivers.getOrDefault(
                        "", all.size() == 1 ? all.iterator().next() : ""));
    }

    @Nullable
    String node() {
        return finding.node();
    }

    @Nullable
    Workload workload() {
        return finding.suspects().workload();
    }

    /** Its cause is the node's, whatever the peers do. */
    boolean liesWithNode() {
        return node() != null && finding.suspects().usual() == Blame.Kind.NODE;
    }

    boolean mayLieWithNode() {
        return node() != null && sharing.by().contains(Blame.Kind.NODE);
    }

    /** The smallest thing that could be at fault. Failures that have the same one are no independent signs of a wider fault. */
    String witness() {
        Workload workload = workload();
        String image = finding.suspects().image();
        if (image != null && finding.suspects().usual() == Blame.Kind.IMAGE) {
            return image;
        }
        return workload == null
                ? finding.subject().uid()
                : workload.namespace() + "/" + requireNonNullElse(workload.imageCache(), workload.name());
    }

    /** Whether a fault of this wide culprit would explain it. */
    boolean fallsUnder(Blame culprit, NodeGroups groups) {
        return finding.fact(HeldBy.class).isEmpty()
                && switch (culprit.kind()) {
                    case NODE_GROUP -> mayLieWithNode() && groups.of(node()).contains(culprit);
                    case CLUSTER ->
                        mayLieWithNode() || service != null || sharing.by().contains(Blame.Kind.CLUSTER);
                    default -> culprit.equals(service);
                };
    }

    /** Its node, its image, its workload and its cache, as far as it has them. */
    static List<Blame> narrowCulprits(Finding finding) {
        if (finding.suspects().usual() == Blame.Kind.NAMESPACE) {
            return List.of(new Blame(Blame.Kind.NAMESPACE, finding.namespace()));
        }
        List<Blame> culprits = new ArrayList<>();
        if (finding.node() != null) {
            culprits.add(new Blame(Blame.Kind.NODE, finding.node()));
        }
        if (finding.suspects().image() != null) {
            culprits.add(new Blame(Blame.Kind.IMAGE, finding.suspects().image()));
        }
        Workload workload = finding.suspects().workload();
        String name =
                workload == null ? finding.subject().qualifiedName() : workload.namespace() + "/" + workload.name();
        culprits.add(new Blame(Blame.Kind.WORKLOAD, name));
        if (workload != null && workload.imageCache() != null) {
            culprits.add(new Blame(Blame.Kind.CACHE, workload.namespace() + "/" + workload.imageCache()));
        }
        return culprits;
    }

    /** Compared by identity, which is much the cheaper. */
    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
