package io.podstall.core.engine;

import static java.util.Objects.requireNonNull;

import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the pods of a workload show together, such as whether one serves while the others stand by. It is worked out only for
 * workloads that were asked about, and at most once in a while for each.
 */
public final class Siblings<T> extends Reconciler<Workload> {
    /** Also long enough for a controller to replace a pod that has gone. */
    private static final Duration SETTLE = Duration.ofSeconds(5);

    private final boolean acrossRevisions;
    private final Function<List<Pod>, T> summarize;
    private final Predicate<Pod> asks;
    private final Map<Workload, T> known = new HashMap<>();

    private Siblings(
            ModuleContext context, boolean acrossRevisions, Function<List<Pod>, T> summarize, Predicate<Pod> asks) {
        super(context);
        this.acrossRevisions = acrossRevisions;
        this.summarize = summarize;
        this.asks = asks;
        context.addReconciler(this);
        cluster.pods.onChange((before, after) -> {
            changed(before);
            changed(after);
        });
    }

    /** The pods that {@code asks} selects are judged again when the summary changes. */
    public static <T> Siblings<T> ofRevision(
            ModuleContext context, Function<List<Pod>, T> summarize, Predicate<Pod> asks) {
        return new Siblings<>(context, false, summarize, asks);
    }

    /** The same, for the pods of every revision. */
    public static <T> Siblings<T> ofWorkload(
            ModuleContext context, Function<List<Pod>, T> summarize, Predicate<Pod> asks) {
        return new Siblings<>(context, true, summarize, asks);
    }

    /** The pod counts as one of its siblings. */
    public T of(Pod pod) {
        return pod.workload().hasController() ? summaryOf(keyOf(pod)) : summarize.apply(List.of(pod));
    }

    private T summaryOf(Workload workload) {
        return known.computeIfAbsent(
                workload, absent -> summarize.apply(podsOf(workload).toList()));
    }

    private Workload keyOf(Pod pod) {
        return acrossRevisions ? pod.workload().anyRevision() : pod.workload();
    }

    private Stream<Pod> podsOf(Workload workload) {
        return acrossRevisions ? cluster.pods.streamOf(workload) : cluster.pods.streamOfRevision(workload);
    }

    private void changed(@Nullable Pod pod) {
        if (pod != null && !known.isEmpty() && known.containsKey(keyOf(pod))) {
            enqueueBy(keyOf(pod), time.now().plus(SETTLE));
        }
    }

    @Override
    protected Result reconcile(Workload workload) {
        List<String> asking = podsOf(workload).filter(asks).map(Pod::uid).toList();
        T before = requireNonNull(known.remove(workload));
        if (!asking.isEmpty() && !summaryOf(workload).equals(before)) {
            context.enqueuePods(asking);
        }
        return Result.NONE;
    }
}
