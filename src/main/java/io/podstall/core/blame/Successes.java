package io.podstall.core.blame;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds recent pods that got past the step at which some failures stop, and that are comparable with them. */
record Successes(RecentStarts starts, Fleet fleet, Instant now) {
    /** Up to one success for every ten failures is ignored, since a cached image or the host's network can spare a pod. */
    private static final int FAILURES_PER_SUCCESS = 10;

    static boolean clear(Suspect suspect, long successes) {
        return successes * FAILURES_PER_SUCCESS > suspect.failures.size();
    }

    /** Since the suspect's failures began, anywhere. */
    List<Pod> like(Suspect suspect) {
        return suspect.step() == LifecycleStep.NONE
                ? List.of()
                : starts.passed(suspect.step(), suspect.onset(), now).stream()
                        .filter(isLike(suspect))
                        .map(start -> start.pod)
                        .toList();
    }

    /** Those that began since then, and have got past what the suspect's failures stop at. */
    Stream<Pod> since(Suspect suspect, Instant since) {
        return starts.passed(suspect.step(), since, now).stream()
                .filter(needsTheSame(suspect))
                .map(start -> start.pod);
    }

    long pullsSince(Instant since) {
        return starts.passed(LifecycleStep.PULL, since, now).stream()
                .filter(start -> !start.cached)
                .count();
    }

    private Predicate<RecentStarts.Start> isLike(Suspect suspect) {
        if (suspect.liesWithNodes() || suspect.witnesses() >= SharedCauseFinder.MEMBERS) {
            return needsTheSame(suspect);
        }
        Set<Workload> revisions = suspect.failures.stream()
                .flatMap(failure -> Stream.ofNullable(failure.workload()))
                .collect(Collectors.toSet());
        return start ->
                revisions.contains(start.pod.workload()) && !(start.cached && suspect.step() == LifecycleStep.PULL);
    }

    private Predicate<RecentStarts.Start> needsTheSame(Suspect suspect) {
        Set<String> services = suspect.failures.stream()
                .flatMap(failure -> Stream.ofNullable(failure.service()))
                .map(Blame::name)
                .collect(Collectors.toSet());
        if (services.isEmpty()) {
            // A DaemonSet's pods have room kept for them, and often need no network plugin.
            return start -> !start.pod.workload().isDaemonSet();
        }
        return suspect.failures.get(0).sharing().by().contains(Blame.Kind.REGISTRY)
                ? start -> start.pulledFrom(services)
                : start -> !Collections.disjoint(
                        services, fleet.driversOf(start.pod).values());
    }

    /** As in "12 pulls succeeded". */
    static String count(Suspect suspect, long successes) {
        String was = successes > 1 ? " were" : " was";
        String passed = switch (suspect.step()) {
            case CREATION -> was + " created";
            case SCHEDULING -> was + " scheduled";
            case PULL -> " succeeded";
            case READINESS -> " became Ready";
            default -> " started";
        };
        String noun = suspect.step() == LifecycleStep.PULL ? "pull" : "pod";
        return (successes == 0 ? "no " + noun : Text.count(successes, noun)) + passed;
    }
}
