package io.podstall.output.publish;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.util.concurrent.Callable;

/** Threads for work that must not hold up the event loop, with a bound on how much may wait for them. */
final class Workers {
    private static final int MAX_PENDING = 32;

    /** There is more to do than is allowed to wait. */
    static final class BusyException extends RuntimeException {
        BusyException() {
            super("too many requests are waiting");
        }
    }

    private final WorkerExecutor executor;

    /** Touched only on the event loop. */
    private int pending;

    Workers(Vertx vertx, String name, int threads) {
        executor = vertx.createSharedWorkerExecutor("podstall-" + name, threads);
    }

    <T> Future<T> run(Callable<T> work) {
        if (pending >= MAX_PENDING) {
            return Future.failedFuture(new BusyException());
        }
        pending++;
        return executor.executeBlocking(work, false).andThen(done -> pending--);
    }
}
