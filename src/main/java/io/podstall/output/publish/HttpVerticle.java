package io.podstall.output.publish;

import io.podstall.model.util.BadInputException;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One read-only HTTP server, in which no failure goes unanswered. */
final class HttpVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(HttpVerticle.class);
    private static final HttpServerOptions OPTIONS = new HttpServerOptions()
            .setIdleTimeout(120)
            .setMaxHeaderSize(32 << 10)
            .setHttp2ClearTextEnabled(false);

    interface Endpoint extends Function<HttpServerRequest, Future<Reply>> {}

    private final UnsentReplies unsent = new UnsentReplies();
    private final Router router;
    private final Handler<RoutingContext> otherPaths;
    private Address address;
    private @Nullable TlsFiles tls;

    HttpVerticle(Vertx vertx, Address address, Endpoint otherPaths) {
        this.vertx = vertx;
        this.address = address;
        this.otherPaths = replyWith(otherPaths);
        router = Router.router(vertx);
        // First, since an authentication handler lets an OPTIONS preflight through unchecked.
        router.route().handler(HttpVerticle::requireRead).failureHandler(this::failed);
        router.route().last().handler(this.otherPaths);
    }

    void serve(String path, Endpoint endpoint) {
        serve(path, RoutingContext::next, endpoint);
    }

    /** The check shares the endpoint's route, so no spelling of a path can reach the one without the other. */
    void serve(String path, Handler<RoutingContext> check, Endpoint endpoint) {
        router.routeWithRegex(Pattern.quote(path))
                .useNormalizedPath(false)
                .handler(check)
                .handler(replyWith(endpoint));
    }

    private Handler<RoutingContext> replyWith(Endpoint endpoint) {
        return routing -> endpoint.apply(routing.request())
                .onComplete(reply -> unsent.send(routing.request(), reply), routing::fail);
    }

    HttpVerticle securedBy(@Nullable TlsFiles files) {
        tls = files;
        return this;
    }

    /** Completes with the address that was bound. */
    Future<Address> deploy() {
        return vertx.deployVerticle(this).map(id -> address);
    }

    @Override
    public Future<Address> start() {
        return (tls == null ? listen(new HttpServerOptions(OPTIONS)) : listenSecurely(tls))
                .map(server -> address = new Address(address.host(), server.actualPort()))
                .recover(e -> Future.failedFuture(
                        new BadInputException("cannot listen on " + address + ": " + e.getMessage(), e)));
    }

    private Future<HttpServer> listenSecurely(TlsFiles files) {
        return vertx.executeBlocking(() -> files.read(vertx)).compose(pair -> {
            HttpServerOptions options =
                    new HttpServerOptions(OPTIONS).setSsl(true).setKeyCertOptions(pair);
            return listen(options)
                    .onSuccess(server -> new CertificateRenewal(vertx, files, server, options.getSslOptions()).start());
        });
    }

    private Future<HttpServer> listen(HttpServerOptions options) {
        return vertx.createHttpServer(options)
                .requestHandler(router)
                .exceptionHandler(e -> LOG.debug("a connection failed", e))
                .listen(address.port(), address.host());
    }

    private static void requireRead(RoutingContext routing) {
        if (isRead(routing.request())) {
            routing.next();
        } else {
            routing.fail(405);
        }
    }

    private static boolean isRead(HttpServerRequest request) {
        return request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
    }

    private void failed(RoutingContext routing) {
        HttpServerRequest request = routing.request();
        if (!isRead(request)) {
            unsent.send(request, Reply.error(405, "podstall's API is read-only").with("Allow", "GET, HEAD"));
        } else if (routing.statusCode() == 500 || routing.failure() instanceof HttpException) {
            unsent.send(request, replyTo(routing.failure()));
        } else if (request.authority() == null) {
            unsent.send(request, Reply.error(400, "the request has no Host header"));

        } else {
            otherPaths.handle(routing);
        }
    }

    private static Reply replyTo(Throwable e) {
        if (e instanceof HttpException http) {
            if (http.getCause() != null) {
                return replyTo(http.getCause());
            }
            Reply reply = Reply.error(http.getStatusCode(), http.getPayload());
            return reply.status() == 401 ? reply.with("WWW-Authenticate", "Bearer") : reply;
        }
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
