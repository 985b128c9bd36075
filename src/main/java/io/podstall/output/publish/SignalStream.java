package io.podstall.output.publish;

import static java.util.stream.Collectors.joining;

import io.podstall.codec.Json;
import io.podstall.model.findings.Signal;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Server-sent events: every signal on connecting, then each change. Used only on the event loop. */
public final class SignalStream {
    private static final int MAX_READERS = 32;

    /** A reader with more than this unread is cut off. It learns all that it missed when it connects again. */
    private static final int MAX_BACKLOG_BYTES = 2 << 20;

    private static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

    /** Ending a stream has its reader's token checked again. */
    private static final Duration LIFETIME = Duration.ofMinutes(30);

    private final Vertx vertx;
    private final Set<HttpServerRequest> readers = new LinkedHashSet<>();
    private final Runnable cutOff;
    private Signal.All signals = Signal.All.NONE;
    private Readiness readiness = new Readiness(false, List.of("starting"));

    public SignalStream(Vertx vertx, Meters meters) {
        this.vertx = vertx;
        this.cutOff = meters.counter("stream_readers_dropped", "Readers of the stream that were cut off as too slow.");
    }

    public void publish(Signal.All nextSignals, Readiness nextReadiness) {
        if (!readers.isEmpty()) {
            String text = events(signals, nextSignals) + (nextReadiness.equals(readiness) ? "" : status(nextReadiness));
            if (!text.isEmpty()) {
                Buffer buffer = Buffer.buffer(text);
                List.copyOf(readers).forEach(reader -> send(reader, buffer));
            }
        }
        signals = nextSignals;
        readiness = nextReadiness;
    }

    /** Completes with a reply only if the reader is turned away. */
    Future<Reply> join(HttpServerRequest reader) {
        if (readers.size() >= MAX_READERS) {
            return Reply.error(429, "the stream has " + MAX_READERS + " readers already")
                    .with("Retry-After", "5")
                    .now();
        }
        HttpServerResponse response = reader.response();
        if (response.closed() || reader.method().equals(HttpMethod.HEAD)) {
            return new Reply(200, "text/event-stream", Buffer.buffer(), Map.of()).now();
        }
        long keepAlive = vertx.setPeriodic(KEEP_ALIVE.toMillis(), timer -> send(reader, Buffer.buffer(":\n\n")));
        long expiry = vertx.setTimer(LIFETIME.toMillis(), timer -> {
            readers.remove(reader);
            response.end().onComplete(ended -> reader.connection().close());
        });
        reader.connection().closeHandler(closed -> {
            readers.remove(reader);
            vertx.cancelTimer(keepAlive);
            vertx.cancelTimer(expiry);
        });
        response.setChunked(true)
                .setWriteQueueMaxSize(MAX_BACKLOG_BYTES)
                .putHeader("Content-Type", "text/event-stream")
                .putHeader("Cache-Control", "no-store");
        readers.add(reader);
        send(reader, Buffer.buffer(events(Signal.All.NONE, signals) + status(readiness)));
        return Promise.<Reply>promise().future();
    }

    private void send(HttpServerRequest reader, Buffer text) {
        if (!readers.contains(reader)) {
            return;
        }
        if (reader.response().writeQueueFull()) {
            readers.remove(reader);
            cutOff.run();
            UnsentReplies.cutOff(reader);
        } else {
            reader.response().write(text);
        }
    }

    private static String events(Signal.All before, Signal.All after) {
        return SignalChanges.between(before, after).byKey().values().stream()
                .map(signal -> event(String.valueOf(signal.get("type")), signal))
                .collect(joining());
    }

    private static String status(Readiness readiness) {
        return event("status", Json.object("ready", readiness.isReady(), "blind", readiness.notSynced()));
    }

    private static String event(String name, Object data) {
        return "event: " + name + "\ndata: " + Json.compact(data) + "\n\n";
    }
}
