package io.podstall.output.publish;

import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.Answer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EventLoopThreadTest {
    @AutoClose
    private final EventLoopThread loop = new EventLoopThread();

    /** The command line's handler of uncaught exceptions is what exits. */
    private final List<Throwable> uncaught = new CopyOnWriteArrayList<>();

    private final Error error = new OutOfMemoryError();

    @BeforeEach
    void catchUncaught() {
        loop.context()
                .runOnContext(
                        ignored -> Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> uncaught.add(e)));
    }

    @Test
    void anErrorInATaskIsUncaughtAndAnExceptionIsNot() {
        loop.context().runOnContext(ignored -> {
            throw new IllegalStateException();
        });
        loop.context().runOnContext(ignored -> {
            throw error;
        });
        eventually(() -> assertThat(uncaught).containsExactly(error));
    }

    @Test
    void everyVerticleRunsOnTheOneThread() {
        Supplier<Future<Thread>> deployed = () -> {
            Promise<Thread> thread = Promise.promise();
            return loop.context()
                    .owner()
                    .deployVerticle(context -> Future.succeededFuture(thread.tryComplete(Thread.currentThread())))
                    .compose(id -> thread.future());
        };
        assertThat(List.of(loop.await(deployed), loop.await(deployed)))
                .containsOnly(loop.await(() -> Future.succeededFuture(Thread.currentThread())));
    }

    @Test
    void anErrorInARequestIsUncaught() {
        Vertx vertx = loop.context().owner();
        Address server = loop.await(() -> new HttpVerticle(vertx, new Address("127.0.0.1", 0), request -> {
                    throw error;
                })
                .deploy());
        Answer.get("http://" + server);
        assertThat(uncaught).containsExactly(error);
    }
}
