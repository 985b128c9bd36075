package io.podstall.core.engine;

import static java.util.Objects.requireNonNull;

import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Until when some pod of a revision was doing what excuses the others from it, such as serving while they stand by. It
 * is worked out only for revisions that were asked about, and at most once in a while for each.
 */
public final class SiblingActivity extends Reconciler<Workload> {
    /** Also long enough for a controller to replace a pod that has gone. */
    private static final Duration SETTLE = Duration.ofSeconds(5);

    private final Function<Pod, Instant> activeUntil;
    private final Predicate<Pod> waits;
    private final Map<Workload, Instant> known = new HashMap<>();

    /** The function gives {@link Times#NEVER} for a pod that is still active. Pods that wait are judged again when needed. */
    public SiblingActivity(ModuleContext context, Function<Pod, Instant> activeUntil, Predicate<Pod> waits) {
        super(context);
        this.activeUntil = activeUntil;
        this.waits = waits;
        context.addReconciler(this);
        cluster.pods.onChange((before, after) -> {
            changed(before);
            changed(after);
        });
    }

    public Instant of(Workload workload) {
        return workload.hasController() ? known.computeIfAbsent(workload, this::latest) : Times.UNKNOWN;
    }

    private void changed(@Nullable Pod pod) {
        if (pod != null && !known.isEmpty() && known.containsKey(pod.workload())) {
            enqueueBy(pod.workload(), time.now().plus(SETTLE));
        }
    }

    @Override
    protected Result reconcile(Workload workload) {
        List<String> waiting = cluster.pods
                .streamOfRevision(workload)
                .filter(waits)
                .map(Pod::uid)
                .toList();
        Instant before = requireNonNull(known.remove(workload));
        if (!waiting.isEmpty() && !of(workload).equals(before)) {
            context.enqueuePods(waiting);
        }
        return Result.NONE;
    }

    private Instant latest(Workload workload) {
        return cluster.pods.streamOfRevision(workload).map(activeUntil).reduce(Times.UNKNOWN, Times::latest);
    }
}
