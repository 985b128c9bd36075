package io.podstall.cli;

import io.podstall.app.service.HeapTrimmer;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a service running until a signal ends it. */
final class Lifetime {
    private static final Logger LOG = LoggerFactory.getLogger(Lifetime.class);

    private Lifetime() {}

    /** From now on SIGTERM and SIGINT close the service and exit with 0. */
    static void closeOnSignal(Runnable close) {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            close.run();
                            LOG.info("stopped");
                            Logging.stop();
                            // The JVM would exit with 128 plus the signal's number, which supervisors take for a crash.
                            Runtime.getRuntime().halt(0);
                        },
                        "podstall-shutdown"));
    }

    /** Never returns. */
    static int awaitSignal() throws InterruptedException {
        HeapTrimmer heap = new HeapTrimmer();
        while (true) {
            TimeUnit.SECONDS.sleep(1);
            heap.collectIfOvergrown();
        }
    }
}
