package io.podstall.core.blame;

import static java.util.Objects.requireNonNull;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.HeldBy;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.SlicedTask;
import io.podstall.model.util.Text;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the smallest things that explain the failures of one cause, and none of the recent successes. What it leaves
 * over is each workload's, image's or node's own.
 */
final class SharedCauseFinder {
    /** Fewer failures than this can be a coincidence. */
    static final int MEMBERS = 3;

    /** So many workloads or nodes with one fault are one outage, whatever still succeeds. */
    private static final int MANY = 10;

    private static final int NODES_PER_BAD_NODE = 20;

    /** A large cluster always has some programs that crash. */
    private static final int WORKLOADS_PER_CRASHING = 5;

    /** Odds against chance, as natural logarithms: a thousand to one, and twenty to one. */
    private static final double CERTAIN = 6.9;

    private static final double LIKELY = 3;

    /** A group in which most nodes fail stands out only if this many times fewer fail outside it. */
    private static final double WORSE = 1.5;

    /** Each round visits every failure, and more outages than this of one cause are one. */
    private static final int MAX_ROUNDS = 12;

    private final Fleet fleet;
    private final NodeGroups groups;
    private final Successes successes;
    private final Set<Failure> left;
    private final Map<Failure, Ruling> rulings = new HashMap<>();

    private record Candidate(Suspect suspect, String rationale) {}

    private SharedCauseFinder(List<Failure> failures, NodeGroups groups, Successes successes) {
        this.fleet = successes.fleet();
        this.groups = groups;
        this.successes = successes;
        this.left = failures.stream()
                .filter(failure -> !failure.sharing().by().isEmpty())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** What it returns is filled by the steps that it adds. */
    static Map<Failure, Ruling> of(List<Failure> failures, NodeGroups groups, Successes successes, SlicedTask steps) {
        SharedCauseFinder finder = new SharedCauseFinder(failures, groups, successes);
        finder.blameHolders(failures);
        if (finder.left.size() >= MEMBERS) {
            steps.next(
                    finder::blameWorkloads,
                    finder::blameGroupsAndServices,
                    finder::blameNodes,
                    finder::blameOverloadedServices,
                    finder::blameCluster);
        }
        return finder.rulings;
    }

    /** Needs no contrast, since the agent has seen who is at fault. */
    private void blameHolders(List<Failure> failures) {
        Function<Failure, List<Blame>> holderOf = failure -> failure.finding()
                .fact(HeldBy.class)
                .map(by -> List.of(new Blame(Blame.Kind.WORKLOAD, by.namespace() + "/" + by.workload())))
                .orElse(List.of());
        for (Suspect holder : Suspect.by(failures, holderOf)) {
            rule(
                    holder,
                    "its pods hold the volumes of " + Text.count(holder.failures.size(), "pod") + " on "
                            + Text.count(holder.nodes.size(), "node"));
        }
    }

    /** For causes that are mostly a node's: one workload fails on several nodes, and others start on the same ones. */
    private void blameWorkloads() {
        List<Failure> onNodes = leftWhere(Failure::liesWithNode);
        Map<String, Long> perNode =
                onNodes.stream().collect(Collectors.groupingBy(Failure::node, Collectors.counting()));
        for (Suspect workload : Suspect.by(
                onNodes,
                failure -> failure.workload() == null
                        ? List.of()
                        : List.of(new Blame(Blame.Kind.WORKLOAD, failure.witness())))) {
            long onItsNodes = workload.nodes.stream()
                    .mapToLong(node -> perNode.getOrDefault(node, 0L))
                    .sum();
            if (workload.nodes.size() < MEMBERS
                    || !workload.step().precedesRunning()
                    || onItsNodes > workload.failures.size()) {
                continue;
            }
            List<Pod> alike = successes.like(workload);
            long beside = alike.stream()
                    .filter(pod -> workload.nodes.contains(pod.node()))
                    .count();
            if (Successes.clear(workload, beside)
                    && alike.stream()
                            .noneMatch(pod -> pod.workload()
                                    .equals(workload.failures.get(0).workload()))) {
                rule(
                        workload,
                        "only it fails on " + workload.nodes.size() + " nodes; " + Successes.count(workload, beside)
                                + " on them meanwhile");
            }
        }
    }

    /** The one that explains most goes first. A group of nodes is smaller than a service, and wins if little else fails. */
    private void blameGroupsAndServices() {
        for (int round = 0; round < MAX_ROUNDS; round++) {
            Optional<Candidate> group = bestGroup();
            Optional<Candidate> service =
                    services().flatMap(suspect -> asService(suspect).stream()).findFirst();
            Optional<Candidate> best = service.filter(wide -> group.isEmpty()
                            || wide.suspect().nodes.size()
                                    >= group.get().suspect().nodes.size() + MEMBERS)
                    .or(() -> group);
            if (best.isEmpty()) {
                break;
            }
            rule(best.get().suspect(), best.get().rationale());
        }
        List<Failure> pulls = blamedOn(Blame.Kind.REGISTRY).toList();
        long registries = pulls.stream().map(Failure::service).distinct().count();
        Suspect all = new Suspect(Blame.CLUSTER, pulls);
        if (registries >= MEMBERS && !Successes.clear(all, successes.pullsSince(all.onset()))) {
            rule(all, "pulls fail from " + registries + " registries, and no other is seen to work");
        }
    }

    private Optional<Candidate> bestGroup() {
        List<Failure> onNodes = leftWhere(Failure::mayLieWithNode);
        int failing = new Suspect(Blame.CLUSTER, onNodes).nodes.size();
        List<Suspect> largestFirst = Suspect.by(onNodes, failure -> groups.of(failure.node())).stream()
                .filter(group -> group.nodes.size() >= MEMBERS && groups.size(group.blame) < fleet.nodes())
                .sorted(Comparator.<Suspect>comparingInt(group -> -group.nodes.size())
                        .thenComparingInt(group -> groups.size(group.blame))
                        .thenComparingInt(group -> groups.rank(group.blame))
                        .thenComparing(group -> group.blame.name()))
                .toList();
        Candidate best = null;
        for (Suspect group : largestFirst) {
            // A stray node or two must not make a much larger group look like the culprit.
            if (best == null
                    || (group.nodes.size() + MEMBERS > best.suspect().nodes.size()
                            && 2 * groups.size(group.blame) <= groups.size(best.suspect().blame))) {
                best = asGroup(group, failing).orElse(best);
            }
        }
        return Optional.ofNullable(best);
    }

    private Optional<Candidate> asGroup(Suspect group, int failingAnywhere) {
        int size = groups.size(group.blame);
        double odds = oddsAgainstChance(group.nodes.size(), failingAnywhere, (double) size / fleet.nodes());
        boolean mostly = 2 * group.nodes.size() >= size;
        double inRest = (double) (failingAnywhere - group.nodes.size()) / (fleet.nodes() - size);
        if (odds < LIKELY && !(mostly && group.nodes.size() >= WORSE * inRest * size)) {
            return Optional.empty();
        }
        List<Pod> alike = successes.like(group);
        long inside = countIn(group, alike);
        long outside = alike.size() - inside;
        boolean wellElsewhere = Successes.clear(group, outside);
        // Had the group been like the rest, several pods would have succeeded in it.
        boolean silent = inside == 0 && outside * size >= (long) MEMBERS * (fleet.nodes() - size);
        boolean standsOut = odds >= CERTAIN || silent || (mostly && (odds >= LIKELY || wellElsewhere));
        // A team that keeps to a pool fails only there, whatever the cause, and so do all pulls if only the pool grows.
        boolean ofTheNodes = group.liesWithNodes()
                || outside > 0
                || (mostly
                        && group.witnesses() >= MANY
                        && group.namespaces() >= MEMBERS
                        && group.failures.get(0).service() == null);
        if (!standsOut || !ofTheNodes || Successes.clear(group, inside)) {
            return Optional.empty();
        }
        return Optional.of(new Candidate(
                group,
                "fails on " + group.nodes.size() + " of " + size + " nodes of this group"
                        + (outside > 0
                                ? "; " + Successes.count(group, outside) + " elsewhere meanwhile"
                                : ", and on " + (failingAnywhere - group.nodes.size()) + " of the other "
                                        + (fleet.nodes() - size))));
    }

    /** The largest first. */
    private Stream<Suspect> services() {
        return Suspect.by(left, failure -> Stream.ofNullable(failure.service()).toList()).stream()
                .filter(service -> service.witnesses() >= MEMBERS)
                .sorted(Comparator.<Suspect>comparingInt(service -> -service.failures.size())
                        .thenComparing(service -> service.blame.name()));
    }

    private Optional<Candidate> asService(Suspect service) {
        int alike = successes.like(service).size();
        int nodes = service.liesWithNodes() ? manyNodes() : Math.min(alike == 0 ? 2 : MEMBERS, fleet.nodes());
        boolean spread = service.step() == LifecycleStep.SCHEDULING || service.nodes.size() >= nodes;
        // A pull secret is a namespace's own.
        boolean mayBeATeams =
                service.blame.kind() == Blame.Kind.REGISTRY && !service.isIntermittent() && isOneTeams(service, alike);
        return !spread || mayBeATeams || Successes.clear(service, alike)
                ? Optional.empty()
                : Optional.of(new Candidate(service, failsFor(service) + meanwhile(service, alike)));
    }

    /** One namespace speaks for all only if many of its workloads fail, and nothing succeeds anywhere. */
    private static boolean isOneTeams(Suspect suspect, int successes) {
        return suspect.namespaces() == 1 && (successes > 0 || suspect.witnesses() < MANY);
    }

    /** Too many fail, for too many teams, to be each one's own fault, although some succeed. */
    private static boolean mostlyFails(Suspect suspect, int successes) {
        return suspect.witnesses() >= MANY && suspect.namespaces() >= MEMBERS && suspect.failures.size() > successes;
    }

    /** For causes that are mostly a workload's own: several workloads on one node are too many for chance. */
    private void blameNodes() {
        List<Failure> onNodes = leftWhere(failure -> failure.mayLieWithNode() && !failure.liesWithNode());
        List<Suspect> nodes =
                Suspect.by(onNodes, failure -> List.of(new Blame(Blame.Kind.NODE, requireNonNull(failure.node()))))
                        .stream()
                        // One team's programs are often placed together, and crash together.
                        .filter(node -> node.step() != LifecycleStep.READINESS || node.namespaces() > 1)
                        // Among many nodes, some one is unlucky.
                        .filter(node -> node.witnesses() >= MEMBERS
                                && oddsAgainstChance(node.witnesses(), onNodes.size(), 1.0 / fleet.nodes())
                                        >= LIKELY + Math.log(fleet.nodes()))
                        .toList();
        if (nodes.size() >= manyNodes()) {
            Suspect all = new Suspect(
                    Blame.CLUSTER,
                    nodes.stream().flatMap(node -> node.failures.stream()).toList());
            rule(all, failsOn(all));
            return;
        }
        for (Suspect node : nodes) {
            List<Pod> alike = successes.like(node);
            long here = alike.stream()
                    .filter(pod -> node.blame.name().equals(pod.node()))
                    .count();
            if (!Successes.clear(node, here)) {
                rule(
                        node,
                        "fails for " + node.members() + " on this node; " + Successes.count(node, alike.size() - here)
                                + " elsewhere meanwhile");
            }
        }
    }

    private void blameOverloadedServices() {
        for (Suspect service : services()
                .filter(any -> any.nodes.size() >= (any.liesWithNodes() ? manyNodes() : MEMBERS + 1))
                .toList()) {
            int alike = successes.like(service).size();
            if (service.isIntermittent() || mostlyFails(service, alike)) {
                rule(service, failsFor(service) + ", though " + Successes.count(service, alike) + " meanwhile");
            }
        }
    }

    private void blameCluster() {
        Suspect nodes = new Suspect(Blame.CLUSTER, leftWhere(Failure::liesWithNode));
        if (nodes.nodes.size() >= manyNodes()) {
            blameManyNodes(nodes);
        }
        Suspect workloads = new Suspect(
                Blame.CLUSTER, leftWhere(failure -> failure.sharing().by().contains(Blame.Kind.CLUSTER)));
        if (workloads.witnesses() >= MEMBERS) {
            int alike = successes.like(workloads).size();
            boolean shared = switch (workloads.step()) {
                case READINESS ->
                    workloads.witnesses() >= Math.max(MANY, fleet.workloads() / WORKLOADS_PER_CRASHING)
                            && workloads.namespaces() >= MEMBERS;
                case NONE -> workloads.witnesses() >= MANY && workloads.namespaces() > 1;
                case CREATION -> workloads.witnesses() >= MANY || !Successes.clear(workloads, alike);
                case SCHEDULING -> workloads.witnesses() >= MANY && !isOneTeams(workloads, alike);
                case SANDBOX, PULL, START -> mostlyFails(workloads, alike);
            };
            if (shared) {
                rule(
                        workloads,
                        "fails for " + workloads.members() + " in " + Text.count(workloads.namespaces(), "namespace")
                                + meanwhile(workloads, alike));
            }
        }
    }

    private void blameManyNodes(Suspect nodes) {
        Suspect group = smallestHolding(nodes).orElse(null);
        if (group != null) {
            rule(
                    group,
                    "fails on " + group.nodes.size() + " of " + groups.size(group.blame)
                            + " nodes of this group, and on no other");
            return;
        }
        Suspect all = new Suspect(
                Blame.CLUSTER,
                Stream.concat(nodes.failures.stream(), blamedOn(Blame.Kind.NODE_GROUP))
                        .toList());
        int alike = successes.like(all).size();
        // Where nothing succeeds, a group stands out only because new pods are sent there.
        Suspect culprit = all.step() != LifecycleStep.NONE && !Successes.clear(all, alike) ? all : nodes;
        rule(culprit, failsOn(culprit) + meanwhile(all, alike));
    }

    /** Too few to be sure of, but it is smaller than the cluster, and explains as much. */
    private Optional<Suspect> smallestHolding(Suspect all) {
        return Suspect.by(all.failures, failure -> groups.of(failure.node())).stream()
                .filter(group ->
                        group.nodes.size() == all.nodes.size() && 2 * groups.size(group.blame) <= fleet.nodes())
                .min(Comparator.<Suspect>comparingInt(group -> groups.size(group.blame))
                        .thenComparingInt(group -> groups.rank(group.blame)))
                .filter(group -> !Successes.clear(group, countIn(group, successes.like(group))));
    }

    private long countIn(Suspect group, List<Pod> pods) {
        return pods.stream()
                .filter(pod -> groups.of(pod.node()).contains(group.blame))
                .count();
    }

    /** Fewer bad nodes than this are each their own fault. */
    private int manyNodes() {
        return Math.max(MEMBERS, Math.min(MANY, fleet.nodes() / NODES_PER_BAD_NODE));
    }

    /** How unlikely it is that chance puts so many of the failures in a part of the fleet with this share (Chernoff's bound). */
    private static double oddsAgainstChance(int inside, int all, double share) {
        double seen = (double) inside / all;
        if (seen <= share) {
            return 0;
        }
        double ofTheRest = inside == all ? 0 : (all - inside) * Math.log((1 - seen) / (1 - share));
        return inside * Math.log(seen / share) + ofTheRest;
    }

    private static String failsFor(Suspect service) {
        return "fails for " + service.members()
                + (service.nodes.isEmpty() ? "" : " on " + Text.count(service.nodes.size(), "node"));
    }

    private String failsOn(Suspect all) {
        return "fails on " + all.nodes.size() + " of " + Math.max(all.nodes.size(), fleet.nodes())
                + " nodes, which no group explains";
    }

    private static String meanwhile(Suspect suspect, int successes) {
        return suspect.step() == LifecycleStep.NONE ? "" : "; " + Successes.count(suspect, successes) + " meanwhile";
    }

    private List<Failure> leftWhere(Predicate<Failure> wanted) {
        return left.stream().filter(wanted).toList();
    }

    private Stream<Failure> blamedOn(Blame.Kind kind) {
        return rulings.entrySet().stream()
                .filter(ruled -> ruled.getValue().blame().kind() == kind)
                .map(Map.Entry::getKey);
    }

    private void rule(Suspect suspect, String rationale) {
        Ruling ruling = new Ruling(suspect.blame, rationale, isTotal(suspect));
        for (Failure failure : suspect.failures) {
            rulings.put(failure, ruling);
            left.remove(failure);
        }
    }

    private boolean isTotal(Suspect suspect) {
        return switch (suspect.blame.kind()) {
            case CLUSTER ->
                suspect.step().precedesRunning()
                        && suspect.witnesses() >= MEMBERS
                        && !Successes.clear(suspect, successes.like(suspect).size());
            // Where no pod could show that a node works, the silence of the others says nothing against them.
            case NODE_GROUP ->
                suspect.step() != LifecycleStep.NONE || 2 * suspect.nodes.size() >= groups.size(suspect.blame);
            default -> false;
        };
    }
}
