package io.podstall.features.creation;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.HadBeenReady;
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
                context.enqueuePods(context.cluster
                        .pods
                        .streamOf(new Workload(set.namespace(), set.kind(), set.name(), "", null))
                        .map(Pod::uid)
                        .toList());
            }
        });
        context.addRefiner((pod, suspicion) -> {
            Controller set = pod.workload().isStatefulSet()
                    ? sets.get(pod.namespace() + "/" + pod.workload().name())
                    : null;
            return set == null || set.update() == null || !suspicion.holdsAt(context.time.now())
                    ? suspicion
                    : suspicion.with(refine(
                            suspicion.finding(), pod, set.update(), context.cluster.pods.streamOf(pod.workload())));
        });
    }

    private static Finding refine(Finding finding, Pod pod, Controller.Update update, Stream<Pod> siblings) {
        String revision = pod.workload().revision();
        boolean isLeftBehind = update.waitsForPods()
                && !revision.equals(update.to())
                && !revision.equals(pod.workload().name())
                && ordinalOf(pod) >= update.partition();
        // A pod of the revision that is being replaced may fail for another reason, and the new revision may be worse.
        boolean hadWorked = revision.equals(update.from())
                && (finding.fact(HadBeenReady.class).isPresent()
                        || siblings.anyMatch(
                                other -> other.workload().revision().equals(update.to()) && !other.isReady()));

        if (!isLeftBehind
                || hadWorked
                || Sharing.of(finding).step() == LifecycleStep.NONE
                || finding.suspects().usual() == Blame.Kind.NODE) {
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

    private static long ordinalOf(Pod pod) {
        return ORDINAL.matcher(pod.name())
                .results()
                .findFirst()
                .map(found -> Long.parseLong(found.group(1)))
                .orElse(0L);
    }
}
