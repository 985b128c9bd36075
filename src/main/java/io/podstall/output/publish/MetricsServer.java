package io.podstall.output.publish;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.util.Map;
import java.util.function.Supplier;

/** Serves /metrics, /livez and /readyz. */
public final class MetricsServer {
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final Vertx vertx;
    private final Meters meters;
    private final Supplier<Readiness> readiness;
    private final Supplier<Runnable> prepareScrape;
    private final Workers scrapes;

    /** For each scrape, {@code prepareScrape} is called on the event loop, and what it returns is run off it. */
    public MetricsServer(Vertx vertx, Meters meters, Supplier<Readiness> readiness, Supplier<Runnable> prepareScrape) {
        this.vertx = vertx;
        this.meters = meters;
        this.readiness = readiness;
        this.prepareScrape = prepareScrape;
        this.scrapes = new Workers(vertx, "metrics", 1);
    }

    /** Serves as a verticle of its own. That shares state with the caller, so Vert.x must have just one event loop. */
    public Future<Address> deploy(Address address) {
        return verticle(address).deploy();
    }

    private HttpVerticle verticle(Address address) {
        HttpVerticle server = new HttpVerticle(
                vertx,
                address,
                request -> Reply.text(404, "not found; there are /metrics, /livez and /readyz")
                        .now());
        server.serve("/metrics", request -> scrape());
        // That the event loop answers is the proof of life.
        server.serve("/livez", request -> Reply.text(200, "ok").now());
        server.serve("/readyz", request -> ready().now());
        return server;
    }

    private Reply ready() {
        Readiness now = readiness.get();
        return Reply.text(now.isReady() ? 200 : 503, now.text());
    }

    private Future<Reply> scrape() {
        Runnable setGauges = prepareScrape.get();
        return scrapes.run(() -> {
            setGauges.run();
            return new Reply(200, PROMETHEUS_TEXT, Buffer.buffer(meters.scrape()), Map.of());
        });
    }
}
