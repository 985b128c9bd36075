package io.podstall.features.nodes;

import static java.util.Objects.requireNonNull;

import io.podstall.core.engine.Engine;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Setting;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.features.creation.Controller;
import io.podstall.features.creation.CreationModule;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One round of proposals for taints, conditions and moves. The nodes are taken in turn, since only so many may be out of use. */
final class NodeRepairs {
    private final ModuleContext context;
    private final RepairSettings settings;
    private final Collection<Node> nodes;
    private final StartFailures failures;
    private final Instant watchedSince;
    private final Vacancies vacancies;
    private NodeCap taints;
    private NodeCap marks;

    /** @param watchedSince this replica cannot know of a pod that started and went before this */
    NodeRepairs(ModuleContext context, StartFailures failures, Instant watchedSince) {
        this.context = context;
        this.settings = context.settings.repair();
        this.nodes = context.cluster.nodes.all();
        this.failures = failures;
        this.watchedSince = watchedSince;
        this.vacancies = new Vacancies(
                context.cluster,
                node -> node.ready() == Truth.TRUE && !node.marks().sayUnfit() && !failures.showOn(node));
        List<String> poolLabels = Stream.concat(
                        Node.POOL_LABELS.stream(), context.get(Engine.BLAME).nodeGroupLabels().stream())
                .toList();
        Set<String> failing =
                nodes.stream().filter(failures::showOn).map(Node::name).collect(Collectors.toUnmodifiableSet());
        this.taints = cap(NodesModule.MAX_TAINTED, NodeMarks::isTainted, poolLabels, failing);
        this.marks = cap(NodesModule.MAX_MARKED, NodeMarks::isMarked, poolLabels, failing);
    }

    private NodeCap cap(
            Setting<Integer> setting, Predicate<NodeMarks> isOut, List<String> poolLabels, Set<String> failing) {
        return new NodeCap(setting, context.get(setting), isOut, poolLabels, failing, Set.of());
    }

    List<Repair> of(NodeCase known) {
        Optional<Repair> taint = known.node().marks().isTainted() ? lift(known) : taint(known);
        Optional<Repair> mark = known.node().marks().isMarked()
                ? Optional.of(keepOrClear(known))
                : mark(known).or(() -> tidy(known));
        boolean wouldBeTainted = taint.filter(repair -> repair instanceof TaintNode && isAllowed(repair))
                        .isPresent()
                && settings.in("").mode(TaintNode.TYPE) == Mode.DRY_RUN;
        return Stream.of(taint.stream(), mark.stream(), moves(known, wouldBeTainted))
                .flatMap(some -> some)
                .toList();
    }

    private static boolean isAllowed(Repair repair) {
        return repair.optedOut() == null && repair.plan(Times.NEVER) instanceof Plan.Act;
    }

    private Optional<Repair> taint(NodeCase known) {
        if (known.fault() == null) {
            return Optional.empty();
        }
        Candidate candidate = Candidate.of(known.node(), known.fault(), taints, nodes);
        Repair repair =
                new TaintNode(candidate, context.get(NodesModule.TAINT_AFTER), context.get(NodesModule.BY_HAND));
        if (isAllowed(repair)) {
            taints = taints.after(known.node());
        }
        return Optional.of(repair);
    }

    private Optional<Repair> lift(NodeCase known) {
        Node node = known.node();
        NodeMarks.UnfitTaint taint = requireNonNull(node.marks().taint());
        Optional<String> unwanted = known.whyUnwanted(TaintNode.TYPE, settings);
        if (unwanted.isPresent()) {
            return unwanted.filter(why -> !taint.byHand()).map(why -> LiftTaint.atOnce(node, why));
        }
        Instant taintedAt = Times.orElse(taint.addedAt(), watchedSince);
        Duration probation = context.get(NodesModule.PROBATION);
        Optional<String> cleared = known.fault() == null ? known.whyClearedSince(taintedAt) : Optional.empty();
        return Optional.of(cleared.or(() -> taints.objection(node, nodes).map(Plan.Decline::detail))
                .map(why -> LiftTaint.early(node, why, taintedAt, probation))
                .orElseGet(() -> LiftTaint.onProbation(node, taintedAt, probation, known.fault() != null)));
    }

    private Optional<Repair> mark(NodeCase known) {
        NodeFault fault = known.fault();
        if (fault == null
                || (known.node().marks().condition() != null
                        && known.whyUnwanted(MarkNode.TYPE, settings).isPresent())) {
            return Optional.empty();
        }
        NodeMarks.UnfitCondition cleared = known.node().marks().condition();
        Instant since = Times.latest(
                Times.earliest(known.unfitSince(), fault.since()),
                watchedSince,
                cleared == null ? Times.UNKNOWN : cleared.changedAt());
        Repair repair = new MarkNode(
                Candidate.of(known.node(), fault, marks, nodes), since, context.get(NodesModule.MARK_AFTER));
        if (isAllowed(repair)) {
            marks = marks.after(known.node());
        }
        return Optional.of(repair);
    }

    private Repair keepOrClear(NodeCase known) {
        Node node = known.node();
        Optional<String> unwanted = known.whyUnwanted(MarkNode.TYPE, settings);
        if (unwanted.isPresent()) {
            return ClearMark.remove(node, unwanted.get());
        }
        return known.whyClearedSince(requireNonNull(node.marks().condition()).changedAt())
                .or(() -> marks.objectionToCount(node, nodes).map(Plan.Decline::detail))
                .<Repair>map(why -> ClearMark.turnFalse(node, why))
                .orElseGet(() -> new RenewMark(node, known.fault()));
    }

    /** A False condition is kept only for as long as it delays the next True. */
    private Optional<Repair> tidy(NodeCase known) {
        NodeMarks.UnfitCondition cleared = known.node().marks().condition();
        if (cleared == null) {
            return Optional.empty();
        }
        Duration kept = context.get(NodesModule.MARK_AFTER);
        Optional<String> outdated = Optional.of("it has been False for " + Times.format(kept))
                .filter(why -> Times.hasElapsed(kept, cleared.changedAt(), context.time.now()));
        return known.whyUnwanted(MarkNode.TYPE, settings)
                .or(() -> outdated)
                .map(why -> ClearMark.remove(known.node(), why));
    }

    private Stream<Repair> moves(NodeCase known, boolean wouldBeTainted) {
        return failures.on(known.node()).stream()
                .filter(failure -> known.isUnfit() && failure.pod().workload().isReplicaSet())
                .map(failure -> {
                    Pod pod = failure.pod();
                    boolean assumesTaint =
                            wouldBeTainted && settings.in(pod.namespace()).mode(MovePod.TYPE) != Mode.ENFORCE;
                    return new MovePod(
                            pod,
                            known.node(),
                            failure.finding(),
                            fitOf(pod),
                            assumesTaint,
                            context.get(NodesModule.MOVE_AFTER));
                });
    }

    private Vacancies.Fit fitOf(Pod pod) {
        Controller owner = context.cluster
                .store(CreationModule.REPLICA_SETS)
                .get(pod.namespace() + "/" + pod.workload().controllerName());
        // A pod that stays for another reason must not take the room of one that can go.
        if (MovePod.objectionTo(pod).isPresent() || (owner != null && owner.namesANode())) {
            return Vacancies.Fit.PINNED;
        }
        return vacancies.take(pod, requireNonNull(pod.traits().portability()).placement());
    }
}
