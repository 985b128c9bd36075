package io.podstall.publish;

import io.podstall.model.BadInputException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the two servers share: read-only, and no failure goes unanswered. */
final class Http {
    private static final Logger LOG = LoggerFactory.getLogger(Http.class);
    private static final int IDLE_TIMEOUT_SECONDS = 120;

    private Http() {}

    /** Completes with the address that was bound. */
    static Future<Address> listen(Vertx vertx, Address address, Function<HttpServerRequest, Future<Reply>> route) {
        HttpServerOptions options = new HttpServerOptions()
                .setIdleTimeout(IDLE_TIMEOUT_SECONDS)
                .setMaxHeaderSize(32 << 10)
                .setHttp2ClearTextEnabled(false);
        UnsentReplies unsent = new UnsentReplies();
        return vertx.createHttpServer(options)
                .requestHandler(request -> answer(request, route).onSuccess(reply -> unsent.send(request, reply)))
                .exceptionHandler(e -> LOG.debug("a connection failed", e))
                .listen(address.port(), address.host())
                .map(server -> new Address(address.host(), server.actualPort()))
                .recover(e -> Future.failedFuture(
                        new BadInputException("cannot listen on " + address + ": " + e.getMessage(), e)));
    }

    static Future<Reply> now(Reply reply) {
        return Future.succeededFuture(reply);
    }

    private static Future<Reply> answer(HttpServerRequest request, Function<HttpServerRequest, Future<Reply>> route) {
        boolean reads =
                request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
        return Future.succeededFuture(request)
                .compose(
                        reads
                                ? route
                                : ignored -> now(Reply.error(405, "podstall's API is read-only")
                                        .with("Allow", "GET, HEAD")))
                .otherwise(Http::failure);
    }

    private static Reply failure(Throwable e) {
        if (e instanceof BadInputException) {
            return Reply.error(400, String.valueOf(e.getMessage()));
        }
        if (e instanceof Workers.BusyException) {
            return Reply.error(429, String.valueOf(e.getMessage())).with("Retry-After", "1");
        }
        EventLoopThread.escalateError(e);
        LOG.error("a request failed", e);
        return Reply.error(500, "internal error");
    }
}
