package io.podstall.core.blame;

import static java.util.Objects.requireNonNull;

import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The peers that count for some failures: those that began no earlier than they did, and with the same template. */
final class RecentPeers implements Peers {
    /** Replicas that are created together are taken up a moment before the first of them fails. */
    private static final Duration TOGETHER = Duration.ofSeconds(30);

    private final Successes successes;
    private final Map<Trait, List<Failure>> failures = new HashMap<>();
    private final Map<Trait, List<Pod>> peers = new HashMap<>();
    private @Nullable Map<String, List<RecentStarts.Start>> byImage;

    RecentPeers(List<Failure> all, Successes successes) {
        this.successes = successes;
        for (Failure failure : all) {
            Trait trait = Incidents.trait(failure.finding().suspects());
            if (trait != null && !failure.liesWithNode()) {
                failures.computeIfAbsent(trait, absent -> new ArrayList<>(1)).add(failure);
            }
        }
    }

    /** Those for which one more peer could move the blame. */
    Map<Trait, List<Failure>> asked() {
        Map<Trait, List<Failure>> asked = new HashMap<>(failures);
        asked.keySet().retainAll(peers.keySet());
        return asked;
    }

    @Override
    public int started(Trait trait) {
        return of(trait).size();
    }

    @Override
    public boolean startedOn(Trait trait, String node) {
        return of(trait).stream().anyMatch(pod -> node.equals(pod.node()));
    }

    private List<Pod> of(Trait trait) {
        return peers.computeIfAbsent(trait, this::find);
    }

    private List<Pod> find(Trait trait) {
        List<Failure> failing = requireNonNull(failures.get(trait));
        Instant since = failing.stream()
                .map(failure -> failure.finding().since())
                .reduce(Times.NEVER, Times::earliest)
                .minus(TOGETHER);
        if (trait instanceof SameWorkload same) {
            return successes
                    .fleet()
                    .podsOfRevision(same.workload())
                    .filter(pod -> pod.hasStarted() && !pod.beganAt().isBefore(since))
                    .toList();
        }
        boolean pulls = failing.get(0).sharing().step() == LifecycleStep.PULL;
        // A pull rests on the pod's own secrets, so another workload's or revision's proves nothing.
        return startsWith(((SameImage) trait).image()).stream()
                .filter(start -> !start.pod.beganAt().isBefore(since))
                .filter(start -> !pulls
                        || (!start.cached && failing.stream().anyMatch(failure -> hasTemplateOf(start.pod, failure))))
                .map(start -> start.pod)
                .toList();
    }

    private static boolean hasTemplateOf(Pod pod, Failure failure) {
        Workload workload = failure.workload();
        return workload != null
                && (workload.equals(pod.workload())
                        || (workload.imageCache() != null
                                && workload.imageCache().equals(pod.workload().imageCache())));
    }

    private List<RecentStarts.Start> startsWith(String image) {
        if (byImage == null) {
            byImage = new HashMap<>();
            for (RecentStarts.Start start :
                    successes.starts().passed(LifecycleStep.START, Times.UNKNOWN, successes.now())) {
                for (Container container : start.pod.containers()) {
                    byImage.computeIfAbsent(container.image(), absent -> new ArrayList<>(1))
                            .add(start);
                }
            }
        }
        return byImage.getOrDefault(image, List.of());
    }
}
