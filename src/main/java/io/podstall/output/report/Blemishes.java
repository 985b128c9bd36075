package io.podstall.output.report;

import io.podstall.core.detect.Restarts;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What is amiss with a pod that works for now. None of it is a finding, but "healthy" must not pass over it. */
public final class Blemishes {
    private static final Duration RECENT_CRASH = Duration.ofHours(1);

    /** A leak takes its time, and comes back. */
    private static final Duration RECENT_OOM_KILL = Duration.ofDays(1);

    private Blemishes() {}

    /** Each continues a sentence about the pod. While there are any, it is not called healthy. */
    public static List<String> present(Pod pod, Instant now) {
        String resize = pod.status().conditions().unresizedBecause();
        return Stream.concat(
                        Stream.of(resize).filter(why -> !why.isEmpty()).map(why -> "its resize is " + why),
                        pod.containers().stream()
                                .filter(container -> failedRecently(container, pod, now))
                                .map(container -> restartsOf(container, now)))
                .toList();
    }

    /** Its restarts, however long ago. */
    static List<String> past(Pod pod, Instant now) {
        return pod.containers().stream()
                .filter(container -> container.detail().restarts() > 0)
                .map(container -> restartsOf(container, now))
                .toList();
    }

    private static boolean failedRecently(Container container, Pod pod, Instant now) {
        Terminated run = container.previous();
        return run != null
                && container.isRunning()
                && run.exitCode() != 0
                && !Restarts.endedWithItsNode(run, pod)
                && run.finishedAt()
                        .plus(run.isOutOfMemory() ? RECENT_OOM_KILL : RECENT_CRASH)
                        .isAfter(now);
    }

    private static String restartsOf(Container container, Instant now) {
        String count = "container " + container.name() + " has been restarted "
                + Text.count(container.detail().restarts(), "time");
        Terminated run = container.previous();
        if (run == null || !Times.isKnown(run.finishedAt())) {
            return count;
        }
        return count + ", last " + Times.format(Duration.between(run.finishedAt(), now)) + " ago after " + run.reason()
                + " with exit code " + run.exitCode();
    }
}
