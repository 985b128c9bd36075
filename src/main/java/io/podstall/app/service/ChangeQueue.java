package io.podstall.app.service;

import static java.util.Objects.requireNonNullElseGet;

import io.podstall.features.regression.Regression;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bounded queue from the threads that read the cluster to the event loop. Nothing in it is merged or dropped. */
final class ChangeQueue implements Consumer<Change> {
    static final int CAPACITY = 4096;

    /** Waking the event loop costs more than applying a change, so most wait for this many, or for its next tick. */
    private static final int BATCH = 256;

    record Received(Change change, Instant at) {}

    private final BlockingQueue<Received> queue = new ArrayBlockingQueue<>(CAPACITY);

    /** The pods with a result to lose. A change to one of them may be a regression, and is not kept waiting. */
    private final Set<String> finished = ConcurrentHashMap.newKeySet();

    /** Since when the queue has been too full for some change, if it has not been emptied since. */
    private volatile @Nullable Instant fullSince;

    private final InstantSource clock;
    private final Runnable wake;

    ChangeQueue(InstantSource clock, Runnable wake) {
        this.clock = clock;
        this.wake = wake;
    }

    /** Blocks while the queue is full. */
    @Override
    public void accept(Change change) {
        try {
            // Behind a full queue more waits in the sockets, where it may have lain from the moment that the queue
            // filled.
            Received received = new Received(change, requireNonNullElseGet(fullSince, clock::instant));
            if (!queue.offer(received)) {
                fullSince = received.at();
                queue.put(received);
            }
            if (isUrgent(change) || queue.size() >= BATCH) {
                wake.run();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isUrgent(Change change) {
        if (change instanceof Change.Put put && put.object() instanceof Pod pod) {
            return Regression.canFollow(pod) ? !finished.add(pod.uid()) : finished.remove(pod.uid());
        }
        if (change instanceof Change.Remove remove) {
            finished.remove(remove.object().subject().uid());
        } else if (change instanceof Change.ListBegins && change.kind() == ResourceKind.POD) {
            finished.clear();
        }
        return false;
    }

    @Nullable
    Received poll() {
        Received next = queue.poll();
        if (next == null) {
            fullSince = null;
        }
        return next;
    }

    int size() {
        return queue.size();
    }
}
