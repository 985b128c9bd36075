package io.podstall.app.service;

import static java.util.Objects.requireNonNullElseGet;

import io.podstall.model.objects.Change;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bounded queue from the threads that read the cluster to the event loop. Nothing in it is merged or dropped. */
final class ChangeQueue implements Consumer<Change> {
    static final int CAPACITY = 4096;

    /** With this many waiting, the event loop is woken without waiting for more. */
    static final int BATCH = 256;

    record Received(Change change, Instant at) {}

    private final BlockingQueue<Received> queue = new ArrayBlockingQueue<>(CAPACITY);

    /** Since when the queue has been too full for some change, if it has not been emptied since. */
    private volatile @Nullable Instant fullSince;

    private final InstantSource clock;
    private final Runnable wake;
    private final Runnable wakeSoon;

    ChangeQueue(InstantSource clock, Runnable wake, Runnable wakeSoon) {
        this.clock = clock;
        this.wake = wake;
        this.wakeSoon = wakeSoon;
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
            if (queue.size() >= BATCH) {
                wake.run();
            } else {
                wakeSoon.run();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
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
