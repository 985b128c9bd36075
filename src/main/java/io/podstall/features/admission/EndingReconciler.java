package io.podstall.features.admission;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Remembers recent endings, since controllers delete the pods that would show them. */
final class EndingReconciler extends Reconciler<EndingReconciler.Group> {
    private static final int MAX_PER_GROUP = 500;

    /** Endings outlive their pods, so the cluster's size is no bound. Past this, a group keeps only enough to be judged. */
    private static final int MAX_ENDINGS = 20_000;

    private static final int MIN_PER_GROUP = 3;
    private static final int MAX_GROUPS = 20_000;

    enum Shared {
        NOTHING,
        WORKLOAD,
        NODE
    }

    /** @param name the pod's UID, the workload's qualified name, or the node's name */
    record Group(EndingCause cause, Shared shared, String name) {}

    private final Map<Group, Map<Subject, Ending>> groups = new HashMap<>();

    private int held;

    EndingReconciler(ModuleContext context) {
        super(context);
        cluster.pods.onChange((before, after) -> {
            if (after != null) {
                add(after, Ending.of(after));
            } else {
                Ending.of(requireNonNull(before))
                        .ifPresent(ending ->
                                groupsOf(ending).filter(groups::containsKey).forEach(this::enqueue));
            }
        });
        // A pod that is rejected and deleted at once can show its ending only in its last state.
        context.onPodUpdate((before, after) -> {
            if (after.deletion() != null) {
                add(after, Ending.of(after));
            }
        });
        context.onEvent(event -> {
            if (event.reason().equals(Ending.EVICTED)) {
                Optional.ofNullable(cluster.pods.find(event.about().uid()))
                        .ifPresent(pod -> add(pod, Ending.of(pod, event)));
            }
        });
    }

    private static Stream<Group> groupsOf(Ending ending) {
        List<Group> groups = new ArrayList<>();
        Workload workload = ending.workload();
        if (!workload.hasController()) {
            groups.add(new Group(ending.cause(), Shared.NOTHING, ending.pod().uid()));
        } else if (!ending.afterRestart()) {
            groups.add(new Group(ending.cause(), Shared.WORKLOAD, workload.namespace() + "/" + workload.name()));
            if (ending.cause().mayLieWithNode() && ending.node() != null) {
                groups.add(new Group(ending.cause(), Shared.NODE, ending.node()));
            }
        }
        return groups.stream();
    }

    private void add(Pod pod, Optional<Ending> ending) {
        ending.filter(found -> !context.ignores(pod, found.cause().kind())).ifPresent(this::add);
    }

    private void add(Ending ending) {
        if (!ending.at().plus(Recurrence.HOLD).isAfter(time.now())) {
            return;
        }
        groupsOf(ending)
                .filter(group -> groups.size() < MAX_GROUPS || groups.containsKey(group))
                .forEach(group -> {
                    Map<Subject, Ending> endings = groups.computeIfAbsent(group, absent -> new HashMap<>(4));
                    // The first report dates it best, since a kubelet that restarts writes new times.
                    if (endings.putIfAbsent(ending.pod(), ending) == null) {
                        held++;
                        if (endings.size() > (held > MAX_ENDINGS ? MIN_PER_GROUP : MAX_PER_GROUP)) {
                            endings.remove(Collections.min(endings.values(), Comparator.comparing(Ending::at))
                                    .pod());
                            held--;
                        }
                        enqueue(group);
                    }
                });
    }

    @Override
    protected Result reconcile(Group group) {
        Collection<Ending> endings = requireNonNull(groups.get(group)).values();
        Ending latest = Collections.max(endings, Comparator.comparing(Ending::at));
        Predicate<Subject> exists = pod -> cluster.pods.find(pod.uid()) != null;
        Suspicion suspicion = switch (group.shared()) {
            case NOTHING ->
                new Suspicion(
                        latest.finding(),
                        latest.at(),
                        exists.test(latest.pod()) ? latest.at().plus(Suspicion.LINGER) : latest.at());
            case WORKLOAD -> Recurrence.ofWorkload(endings, exists);

            case NODE -> Recurrence.ofNode(endings, group.name());
        };
        if (!time.now().isBefore(suspicion.until())) {
            held -= endings.size();
            groups.remove(group);
            return Result.NONE;
        }
        enqueueBy(group, suspicion.until());
        return new Result(List.of(suspicion));
    }
}
