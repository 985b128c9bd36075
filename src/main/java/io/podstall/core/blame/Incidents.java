package io.podstall.core.blame;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Groups findings by their cause and their narrowest culprit: a node, a cache, an image or a workload. */
public final class Incidents {
    /** A fault on more nodes than this is not a coincidence of bad nodes. */
    private static final int MAX_BAD_NODES = 3;

    public static final Comparator<Finding> OLDEST_FIRST = Comparator.comparing(Finding::since)
            .thenComparing(finding -> finding.namespace())
            .thenComparing(finding -> finding.subject().name());

    public static final Comparator<Incident> LARGEST_FIRST = Comparator.<Incident>comparingInt(
                    incident -> -incident.findings().size())
            .thenComparing(Incident::since)
            .thenComparing(incident -> incident.blame().name())
            .thenComparing(Incident::cause);

    private record Spread(String cause, Peers.Trait trait) {}

    private record Group(Kind type, String cause, Blame blame) {}

    private final Peers peers;
    private final Map<Spread, Set<String>> failingNodes = new HashMap<>();

    private Incidents(Collection<Finding> findings, Peers peers) {
        this.peers = peers;
        for (Finding finding : findings) {
            Peers.Trait trait = trait(finding.suspects());
            if (trait != null && finding.node() != null) {
                failingNodes
                        .computeIfAbsent(new Spread(finding.cause(), trait), key -> new HashSet<>())
                        .add(finding.node());
            }
        }
    }

    public static List<Incident> group(Collection<Finding> findings, Peers peers) {
        Incidents judge = new Incidents(findings, peers);
        Map<Group, List<Finding>> groups = new HashMap<>();
        for (Finding finding : findings) {
            Group group = new Group(
                    finding.kind(), finding.cause(), judge.rule(finding).blame());
            groups.computeIfAbsent(group, key -> new ArrayList<>()).add(finding);
        }
        List<Incident> incidents = new ArrayList<>();
        groups.forEach((group, members) -> {
            members.sort(OLDEST_FIRST);
            String rationale = judge.rule(members.get(0)).rationale();
            incidents.add(Incident.of(group.type(), group.cause(), group.blame(), rationale, List.copyOf(members)));
        });
        incidents.sort(LARGEST_FIRST);
        return List.copyOf(incidents);
    }

    /** What healthy peers would have to share with the subject, if they can tell anything. */
    public static Peers.@Nullable Trait trait(Suspects suspects) {
        if (!suspects.peersTell()) {
            return null;
        }
        if (suspects.usual() == Blame.Kind.IMAGE && suspects.image() != null) {
            return new Peers.SameImage(suspects.image());
        }
        return suspects.workload() == null ? null : new Peers.SameWorkload(suspects.workload());
    }

    private Ruling rule(Finding finding) {
        Suspects suspects = finding.suspects();
        String node = finding.node();
        if (node != null && suspects.usual() == Blame.Kind.NODE) {
            return new Ruling(new Blame(Blame.Kind.NODE, node), "this cause lies with the node");
        }
        if (suspects.usual() == Blame.Kind.NAMESPACE) {
            return new Ruling(new Blame(Blame.Kind.NAMESPACE, finding.namespace()), "nothing points to a shared cause");
        }
        Peers.Trait trait = trait(suspects);
        int failing = trait == null
                ? 0
                : failingNodes
                        .getOrDefault(new Spread(finding.cause(), trait), Set.of())
                        .size();
        if (node != null
                && trait != null
                && failing <= MAX_BAD_NODES
                && failing <= peers.started(trait)
                && !peers.startedOn(trait, node)) {
            String same = trait instanceof Peers.SameImage ? "image" : "workload";
            return new Ruling(
                    new Blame(Blame.Kind.NODE, node),
                    "the same " + same + " starts on other nodes: " + Text.count(peers.started(trait), "pod")
                            + " did meanwhile, and it fails on " + Text.count(failing, "node"));
        }
        Workload workload = suspects.workload();
        if (workload != null && workload.imageCache() != null) {
            return new Ruling(
                    new Blame(Blame.Kind.CACHE, workload.namespace() + "/" + workload.imageCache()),
                    suspects.usual() == Blame.Kind.CACHE
                            ? "the fault is the cache's own"
                            : "its jobs fail, and nothing points to a node");
        }
        String rationale =
                failing > 1 ? "it fails on " + failing + " nodes" : "nothing points to a node or to a shared cause";
        if (suspects.usual() == Blame.Kind.IMAGE && suspects.image() != null) {
            return new Ruling(new Blame(Blame.Kind.IMAGE, suspects.image()), rationale);
        }
        String name =
                workload == null ? finding.subject().qualifiedName() : workload.namespace() + "/" + workload.name();
        return new Ruling(new Blame(Blame.Kind.WORKLOAD, name), rationale);
    }
}
