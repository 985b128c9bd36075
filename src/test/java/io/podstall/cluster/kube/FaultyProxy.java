package io.podstall.cluster.kube;

import io.podstall.output.publish.EventLoopThread;
import io.podstall.testing.ControlPlane;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Stands between podstall and a real API server on loopback, and does to requests what the test says. */
final class FaultyProxy implements AutoCloseable {
    enum Treatment {
        PASS,
        DROP,
        GONE,
        BUSY,
        BROKEN,
        /** Passes half of the first bytes, then closes. */
        CUT,
        /** Passes the headers, then nothing. */
        SILENT,
        JSON
    }

    private final EventLoopThread loop = new EventLoopThread();
    private final Set<HttpConnection> connections = ConcurrentHashMap.newKeySet();
    private final HttpClient client;
    private final String upstream;
    final int port;

    /** Is given each request's path and query. */
    volatile Function<String, Treatment> treatment = request -> Treatment.PASS;

    FaultyProxy(ControlPlane cluster) {
        Vertx vertx = loop.context().owner();
        upstream = cluster.read("server");
        client = vertx.createHttpClient(
                new HttpClientOptions()
                        .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(cluster.read("pki/ca.crt")))),
                new PoolOptions().setHttp1MaxSize(100));
        port = loop.await(() -> vertx.createHttpServer()
                        .connectionHandler(connection -> {
                            connections.add(connection);
                            connection.closeHandler(closed -> connections.remove(connection));
                        })
                        .requestHandler(this::handle)
                        .listen(0, "127.0.0.1"))
                .actualPort();
    }

    /** Breaks every open stream, so that the treatment meets what comes in its place. */
    void disconnect() {
        connections.forEach(HttpConnection::close);
    }

    private void handle(HttpServerRequest request) {
        Treatment chosen = treatment.apply(request.uri());
        switch (chosen) {
            case DROP -> request.connection().close();
            case GONE -> request.response().setStatusCode(410).end();
            case BUSY ->
                request.response()
                        .setStatusCode(429)
                        .putHeader("Retry-After", "1")
                        .end();
            case BROKEN -> request.response().setStatusCode(500).end();
            default ->
                request.body()
                        // Small pages, so that a few pods need a continue token.
                        .compose(body -> client.request(new RequestOptions()
                                        .setMethod(request.method())
                                        .setAbsoluteURI(upstream + request.uri().replace("limit=500", "limit=5")))
                                .compose(onward -> forward(request, body, onward, chosen)))
                        .onFailure(e -> request.connection().close());
        }
    }

    private static Future<Void> forward(
            HttpServerRequest request, Buffer body, HttpClientRequest onward, Treatment chosen) {
        onward.headers().setAll(request.headers()).remove("Host");
        if (chosen == Treatment.JSON) {
            onward.putHeader("Accept", "application/json");
        }
        HttpServerResponse response = request.response().closeHandler(closed -> onward.reset());
        return onward.send(body).compose(answer -> {
            response.setStatusCode(answer.statusCode())
                    .setChunked(true)
                    .putHeader("Content-Type", answer.getHeader("Content-Type"))
                    .writeHead();
            answer.handler(bytes -> {
                if (chosen == Treatment.CUT) {
                    response.write(bytes.slice(0, bytes.length() / 2))
                            .onComplete(written -> request.connection().close());
                    answer.handler(null);
                } else if (chosen != Treatment.SILENT) {
                    response.write(bytes);
                }
            });
            return answer.end()
                    .compose(ended -> chosen == Treatment.SILENT ? Future.succeededFuture() : response.end());
        });
    }

    @Override
    public void close() {
        loop.close();
    }
}
