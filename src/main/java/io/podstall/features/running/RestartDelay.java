package io.podstall.features.running;

import io.podstall.core.detect.PodView;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.util.regex.Pattern;

/** What the kubelet's delay before a restart says of the failures behind it. */
final class RestartDelay {
    static final Duration LONGEST = Duration.ofMinutes(5);

    /** The kubelet restarts at once, then after this long, and then doubles the delay. */
    private static final Duration FIRST = Duration.ofSeconds(10);

    private static final Duration RESTART = Duration.ofSeconds(30);
    private static final Pattern STATED = Pattern.compile("(?i)back-off (\\w{1,12}) restarting");

    /** The kubelet reports a delay every few seconds, and the first three delays together give fewer reports than this. */
    private static final int MANY_REPORTS = 25;

    private RestartDelay() {}

    /** At least. At the longest delay, which a node can set lower, any number may lie behind it. */
    static int failuresBehind(Crash crash, PodView view) {
        Duration delay = crash.container().state() instanceof Waiting waiting
                ? statedIn(waiting)
                : lastPause(crash.container(), view);
        int failures = 1;
        Duration next = FIRST;
        for (; next.compareTo(delay) <= 0; next = next.multipliedBy(2)) {
            failures++;
        }
        boolean cutShort =
                crash.container().state() instanceof Waiting && failures > 1 && !next.equals(delay.multipliedBy(2));
        return delay.compareTo(LONGEST) >= 0 || cutShort || hasLongBackedOff(crash, view)
                ? Integer.MAX_VALUE
                : failures;
    }

    /** The count may be that of an earlier loop, which only a watch can know. */
    private static boolean hasLongBackedOff(Crash crash, PodView view) {
        return !view.history().restartsOf(crash.container()).quick().whole()
                && crash.backOffs()
                        .anyMatch(event -> event.count() >= MANY_REPORTS
                                && event.lastSeen().plus(LONGEST).isAfter(crash.endedAt()));
    }

    private static Duration statedIn(Waiting waiting) {
        return STATED.matcher(waiting.message())
                .results()
                .findFirst()
                .flatMap(found -> Durations.parse(found.group(1)))
                .orElse(Duration.ZERO);
    }

    private static Duration lastPause(Container container, PodView view) {
        Terminated previous = container.previous();
        if (previous == null || !Times.isKnown(previous.finishedAt())) {
            return Duration.ZERO;
        }
        Duration pause = Duration.between(
                previous.finishedAt(),
                container.state() instanceof Terminated ended
                        ? ended.startedAt()
                        : container.detail().runningSince());
        // After a reboot, the pause is the time that the node was down.
        boolean rebooted = previous.isReboot()
                || pause.compareTo(LONGEST.plus(RESTART)) > 0
                || Times.latest(view.nodeReadySince(), view.pod().status().sandboxChangedAt())
                        .isAfter(previous.finishedAt());
        return rebooted ? Duration.ZERO : pause;
    }
}
