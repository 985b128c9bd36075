package io.podstall.output.publish;

import io.podstall.codec.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.HashMap;
import java.util.Map;

/** A whole HTTP response. */
record Reply(int status, String contentType, Buffer body, Map<String, String> headers) {
    static Reply text(int status, String text) {
        return new Reply(status, "text/plain; charset=utf-8", Buffer.buffer(text + "\n"), Map.of());
    }

    static Reply json(int status, Object tree) {
        return new Reply(status, "application/json", Buffer.buffer(Json.compact(tree) + "\n"), Map.of());
    }

    static Reply error(int status, String message) {
        return json(status, Json.object("error", message));
    }

    Reply with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Reply(status, contentType, body, more);
    }

    Future<Reply> now() {
        return Future.succeededFuture(this);
    }

    /** Completes once the body has left this process. */
    Future<Void> sendTo(HttpServerResponse response) {
        if (response.closed()) {
            return Future.succeededFuture();
        }
        headers.forEach(response::putHeader);
        return response.setStatusCode(status)
                .putHeader("Content-Type", contentType)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Cache-Control", "no-store")
                .end(body);
    }
}
