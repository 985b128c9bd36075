package io.podstall.features.creation;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.HadBeenReady;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Store;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.BlocksRollout;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A StatefulSet waits for a broken pod to become Ready before it replaces it, even once the template has been corrected or rolled
 * back. The usual advice would then be to correct what is correct already.
 */
final class AbandonedRevision {
    private static final Pattern ORDINAL = Pattern.compile("-(\\d{1,9})$");

    private AbandonedRevision() {}

    static void install(ModuleContext context) {
        Store<Controller> sets = context.cluster.store(CreationModule.STATEFUL_SETS);
        sets.keep(set -> set.update() != null);
        sets.onChange((before, after) -> {
            if (!Objects.equals(before == null ? null : before.update(), after == null ? null : after.update())) {
                Subject set = requireNonNullElse(after, before).subject();
                enqueuePodsOf(new Workload(set.namespace(), set.kind(), set.name(), "", null), context);
            }
        });
        // Whether one pod may be replaced depends on the others.
        context.cluster.pods.onChange((before, after) -> {
            Pod pod = requireNonNullElse(after, before);
            boolean matters =
                    before == null || after == null || before.isReady() != after.isReady() || after.deletion() != null;
            if (matters && updateOf(pod, sets).isPresent()) {
                enqueuePodsOf(pod.workload(), context);
            }
        });
        context.addRefiner((pod, suspicion) -> updateOf(pod, sets)
                .filter(update -> suspicion.holdsAt(context.time.now()))
                .map(update -> suspicion.with(
                        refine(suspicion.finding(), pod, update, context.cluster.pods.streamOf(pod.workload()))))
                .orElse(suspicion));
        context.addPodRepairs((view, suspicions, proposed) -> updateOf(view.pod(), sets)
                .flatMap(update -> replacement(view, suspicions, update, context))
                .map(replace ->
                        Stream.concat(proposed.stream(), Stream.of(replace)).toList())
                .orElse(proposed));
    }

    private static void enqueuePodsOf(Workload set, ModuleContext context) {
        context.enqueuePods(context.cluster.pods.streamOf(set).map(Pod::uid).toList());
    }

    private static Optional<Controller.Update> updateOf(Pod pod, Store<Controller> sets) {
        return pod.workload().isStatefulSet()
                ? Optional.ofNullable(
                                sets.get(pod.namespace() + "/" + pod.workload().name()))
                        .map(Controller::update)
                : Optional.empty();
    }

    private static Optional<ReplaceStalePod> replacement(
            PodView view, List<Suspicion> suspicions, Controller.Update update, ModuleContext context) {
        Pod pod = view.pod();
        return suspicions.stream()
                .filter(suspicion -> suspicion.holdsAt(context.time.now()) && mayLieWithTemplate(suspicion.finding()))
                .findFirst()
                .flatMap(open -> ReplaceStalePod.of(
                        pod,
                        view.nodeState(),
                        update,
                        context.cluster.pods.streamOf(pod.workload()),
                        open.finding(),
                        context.get(CreationModule.REPLACE_AFTER)));
    }

    /** It is meant to be on the wanted revision, and is known not to be. */
    static boolean isLeftBehind(Pod pod, Controller.Update update) {
        String revision = pod.workload().revision();
        return !revision.equals(update.to())
                && !revision.equals(pod.workload().name())
                && ordinalOf(pod) >= update.partition();
    }

    private static boolean mayLieWithTemplate(Finding finding) {
        return Sharing.of(finding).step() != LifecycleStep.NONE
                && finding.suspects().usual() != Blame.Kind.NODE;
    }

    private static Finding refine(Finding finding, Pod pod, Controller.Update update, Stream<Pod> siblings) {
        String revision = pod.workload().revision();
        // A pod of the revision that is being replaced may fail for another reason, and the new revision may be worse.
        boolean hadWorked = revision.equals(update.from())
                && (finding.fact(HadBeenReady.class).isPresent()
                        || siblings.anyMatch(
                                other -> other.workload().revision().equals(update.to()) && !other.isReady()));

        if (!update.waitsForPods() || !isLeftBehind(pod, update) || hadWorked || !mayLieWithTemplate(finding)) {
            return finding;
        }
        List<Evidence> evidence = List.of(
                Evidence.seen("it is of revision " + revision + ", and its StatefulSet has moved on to " + update.to()),
                Evidence.inferred("the StatefulSet will not replace it while it is broken"));
        String advice =
                "The template has been changed since this pod was made. Delete the pod, and its StatefulSet makes a new one from the present template: "
                        + new NextCommand("{kubectl} delete pod {pod}").about(pod);
        return finding.adding(evidence, Map.of())
                .narrowedTo(new Subcause("AbandonedRevision", advice))
                .with(new BlocksRollout());
    }

    static long ordinalOf(Pod pod) {
        return ORDINAL.matcher(pod.name())
                .results()
                .findFirst()
                .map(found -> Long.parseLong(found.group(1)))
                .orElse(0L);
    }
}
