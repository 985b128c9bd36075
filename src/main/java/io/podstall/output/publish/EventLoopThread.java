package io.podstall.output.publish;

import io.podstall.model.util.Times;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Vert.x with the one event loop that all verticles share, and the way onto it for threads that may wait. */
public final class EventLoopThread implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventLoopThread.class);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(3);

    // Without class-path resolving Vert.x needs no cache directory, and so runs on a read-only file system.
    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setWorkerPoolSize(1)
            .setInternalBlockingPoolSize(1)
            .setFileSystemOptions(
                    new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false)));

    private final Context context = vertx.getOrCreateContext();

    public EventLoopThread() {
        vertx.exceptionHandler(e -> {
            escalateError(e);
            LOG.error("unexpected failure on the event loop", e);
        });
    }

    /** Vert.x catches even an Error and goes on, though no state can be trusted after one. The command line exits on it. */
    static void escalateError(Throwable e) {
        if (e instanceof Error) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
        }
    }

    public Context context() {
        return context;
    }

    /** Starts the work on the event loop, and blocks for its result. */
    public <T> T await(Supplier<Future<T>> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        context.runOnContext(ignored -> Future.succeededFuture()
                .compose(nothing -> work.get())
                .onComplete(result::complete, result::completeExceptionally));
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        try {
            vertx.close().await(CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            LOG.warn("the servers did not close within {}", Times.format(CLOSE_TIMEOUT));
        }
    }
}
