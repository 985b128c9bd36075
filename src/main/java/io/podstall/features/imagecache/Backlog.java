package io.podstall.features.imagecache;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * What one cache has given the controller to do. All caches share its one lock, its queue of ten pairs a second, and its
 * client, which makes five requests a second. After its deadline the controller lists each unfinished pod's Events and
 * deletes every Job, and only then writes the status.
 *
 * @param startedAt when its latest operation began
 * @param endedAt {@link Times#NEVER} while that may be running
 * @param pairs of an image and a node, each of which takes a turn in the queue whether or not it needs a Job
 * @param jobs those that exist, of which some are {@code unfinished}
 * @param workedAt the last sign of work on it
 */
record Backlog(Instant startedAt, Instant endedAt, int pairs, int jobs, int unfinished, Instant workedAt) {

    /** Work of this length holds no other cache up for longer than a retry's usual backoff. */
    static final Duration SMALL = Duration.ofSeconds(30);

    /** The queue lets its first hundred items through at once. */
    static final Duration BURST = Duration.ofSeconds(10);

    private static final Duration PER_PAIR = Duration.ofMillis(100);
    private static final Duration PER_REQUEST = Duration.ofMillis(200);

    static Duration timeInQueue(int pairs) {
        return PER_PAIR.multipliedBy(pairs);
    }

    static Duration timeFor(long requests) {
        return PER_REQUEST.multipliedBy(requests).truncatedTo(ChronoUnit.SECONDS);
    }

    /** How long an operation occupies the controller, which creates and deletes each of its jobs. */
    static Duration cost(int pairs, long jobs) {
        return timeInQueue(pairs).plus(timeFor(2 * jobs));
    }

    static boolean isLarge(Duration work) {
        return work.compareTo(SMALL) > 0;
    }

    /** Those still to be made: a deletion for each job, and a list of Events for each unfinished pod. */
    int requests() {
        return jobs + unfinished;
    }

    boolean isOpen() {
        return endedAt.equals(Times.NEVER);
    }
}
