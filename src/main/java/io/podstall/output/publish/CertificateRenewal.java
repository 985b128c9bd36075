package io.podstall.output.publish;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.net.ServerSSLOptions;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has a server follow its certificate's files. A pair that cannot be used leaves the earlier one in place. */
final class CertificateRenewal {
    private static final Logger LOG = LoggerFactory.getLogger(CertificateRenewal.class);
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    private final Vertx vertx;
    private final TlsFiles files;
    private final HttpServer server;
    private final ServerSSLOptions options;
    private String loggedProblem = "";

    CertificateRenewal(Vertx vertx, TlsFiles files, HttpServer server, ServerSSLOptions options) {
        this.vertx = vertx;
        this.files = files;
        this.server = server;
        this.options = options;
    }

    void start() {
        vertx.setPeriodic(INTERVAL.toMillis(), timer -> renew());
    }

    private void renew() {
        vertx.executeBlocking(() -> files.read(vertx))
                .compose(pair -> server.updateSSLOptions(options.copy().setKeyCertOptions(pair)))
                .onComplete(changed -> loggedProblem = "", this::logOnce);
    }

    private void logOnce(Throwable e) {
        String problem = String.valueOf(e.getMessage());
        if (!problem.equals(loggedProblem)) {
            loggedProblem = problem;
            LOG.warn("the API keeps its earlier certificate: {}", problem);
        }
    }
}
