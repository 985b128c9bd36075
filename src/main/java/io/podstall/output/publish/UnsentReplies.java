package io.podstall.output.publish;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.LinkedHashMap;
import java.util.Map;

/** Bounds the bytes that wait for a server's readers, by cutting off those that have kept theirs waiting longest. */
final class UnsentReplies {
    static final int MAX_BYTES = 32 << 20;

    private final Map<HttpServerRequest, Integer> sizes = new LinkedHashMap<>();
    private long bytes;

    /** Only for the event loop. */
    void send(HttpServerRequest request, Reply reply) {
        int size = reply.body().length();
        while (bytes + size > MAX_BYTES && !sizes.isEmpty()) {
            HttpServerRequest oldest = sizes.keySet().iterator().next();
            forget(oldest);
            cutOff(oldest);
        }
        sizes.put(request, size);
        bytes += size;
        reply.sendTo(request.response()).onComplete(sent -> forget(request));
    }

    private void forget(HttpServerRequest request) {
        bytes -= requireNonNullElse(sizes.remove(request), 0);
    }

    /** Every public way to close a connection first waits for its output to be read. */
    static void cutOff(HttpServerRequest request) {
        var unused =
                ((ConnectionBase) request.connection()).channelHandlerContext().close();
    }
}
