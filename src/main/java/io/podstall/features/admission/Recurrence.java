package io.podstall.features.admission;

import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.AboutPods;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Quiet;
import io.podstall.model.findings.Remembered;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.findings.WaitDeadline;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Endings of one cause that have a workload or a node in common. One dead pod is no fault, but a series is. */
final class Recurrence {
    private static final int TIMES = 3;
    private static final Duration WINDOW = Duration.ofMinutes(15);

    /** A DaemonSet waits up to 15 minutes between its tries, and its finding must outlast that. */
    static final Duration HOLD = Duration.ofMinutes(20);

    /** A DaemonSet deletes a failed pod at once, and only waits this long after many have failed on the same node. */
    private static final Duration DAEMON_SET_BACKOFF = Duration.ofMinutes(2);

    private Recurrence() {}

    /** The predicate says whether a pod still exists. */
    static Suspicion ofWorkload(Collection<Ending> endings, Predicate<Subject> exists) {
        List<Ending> series = series(endings);
        Ending latest = series.get(0);
        Workload workload = latest.workload();
        String kind = workload.name().equals(workload.controllerName())
                ? workload.kind()
                : workload.isJob() ? "CronJob" : "Deployment";
        Subject subject = new Subject(
                kind, workload.namespace(), workload.name(), Subject.standInUid(workload.namespace(), workload.name()));
        boolean oneNode = series.stream().map(Ending::node).distinct().count() == 1;
        Instant backingOff = series.stream()
                .filter(ending -> workload.isDaemonSet() && exists.test(ending.pod()))
                .map(ending -> ending.at().plus(DAEMON_SET_BACKOFF))
                .reduce(Times.NEVER, Times::earliest);
        return suspicion(
                series, subject, oneNode ? latest.node() : null, Times.earliest(recurredAt(series), backingOff));
    }

    /** A single workload that fails on a node has a finding of its own. */
    static Suspicion ofNode(Collection<Ending> endings, String node) {
        List<Ending> series = series(endings);
        boolean shared = series.stream()
                        .map(ending -> List.of(
                                ending.workload().namespace(), ending.workload().name()))
                        .distinct()
                        .count()
                > 1;
        return suspicion(series, new Subject("Node", "", node, node), node, shared ? recurredAt(series) : Times.NEVER);
    }

    /** The latest, and those that led up to it with no long pause; newest first. */
    private static List<Ending> series(Collection<Ending> endings) {
        List<Ending> all = endings.stream()
                .sorted(Comparator.comparing(Ending::at)
                        .thenComparing(ending -> ending.pod().name())
                        .reversed())
                .toList();
        int length = 1;
        while (length < all.size()
                && all.get(length).at().plus(HOLD).isAfter(all.get(length - 1).at())) {
            length++;
        }
        return all.subList(0, length);
    }

    private static Instant recurredAt(List<Ending> series) {
        return IntStream.rangeClosed(0, series.size() - TIMES)
                .filter(i -> !series.get(i + TIMES - 1)
                        .at()
                        .plus(WINDOW)
                        .isBefore(series.get(i).at()))
                .mapToObj(i -> series.get(i).at())
                .reduce(Times.NEVER, Times::earliest);
    }

    private static Suspicion suspicion(List<Ending> series, Subject subject, @Nullable String node, Instant due) {
        Ending latest = series.get(0);
        Instant since = series.get(series.size() - 1).at();
        List<Evidence> evidence = List.of(
                latest.seen(),
                series.size() == 1
                        ? Evidence.inferred(whyOneIsEnough(due))
                        : Evidence.seen("at least " + series.size() + " pods ended so between " + Times.format(since)
                                + " and " + Times.format(latest.at())));
        boolean blamesNode = node != null
                && (latest.cause().liesWithNode() || subject.namespace().isEmpty());
        Finding finding = latest.finding(subject, node, since, evidence, blamesNode)
                .with(
                        StaysOpen.WHILE_SUSPECTED,
                        new Quiet(latest.at()),
                        new Remembered(latest.at().plus(HOLD)),
                        new AboutPods(series.stream().map(Ending::pod).toList()));
        return new Suspicion(
                latest.cause().mayLieWithNode() ? finding : finding.with(WaitDeadline.NONE),
                due,
                latest.at().plus(HOLD));
    }

    /** A finding that is never due is open only if another replica has seen the earlier endings. */
    private static String whyOneIsEnough(Instant due) {
        if (due.equals(Times.NEVER)) {
            return "other pods ended so before this replica of podstall started";
        }
        return "its DaemonSet has left it in place, as it does after many such failures";
    }
}
