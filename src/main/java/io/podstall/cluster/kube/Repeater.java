package io.podstall.cluster.kube;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that does one blocking task again and again, and outlives any fault in it. */
public final class Repeater implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Repeater.class);
    private static final Duration AFTER_FAULT = Duration.ofSeconds(5);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);

    private final CountDownLatch stop = new CountDownLatch(1);
    private final Thread thread;

    /** The task returns how long to rest before its next run. */
    public Repeater(String name, Supplier<Duration> task, Runnable onFault) {
        thread = new Thread(() -> run(task, onFault), "podstall-" + name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    private void run(Supplier<Duration> task, Runnable onFault) {
        try {
            Duration rest = Duration.ZERO;
            while (!stop.await(rest.toMillis(), TimeUnit.MILLISECONDS)) {
                try {
                    rest = task.get();
                } catch (RuntimeException e) {
                    LOG.error("unexpected failure in {}", thread.getName(), e);
                    onFault.run();
                    rest = AFTER_FAULT;
                }
            }
        } catch (InterruptedException e) {
            thread.interrupt();
        }
    }

    /** Lets a run that is under way finish, within a limit. Returns whether the thread has ended. */
    public boolean stop() {
        stop.countDown();
        try {
            thread.join(STOP_TIMEOUT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }

    @Override
    public void close() {
        stop();
    }
}
