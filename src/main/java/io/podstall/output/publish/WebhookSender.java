package io.podstall.output.publish;

import static java.util.Objects.requireNonNull;

import io.podstall.codec.FileErrors;
import io.podstall.codec.Json;
import io.podstall.model.util.Backoff;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Text;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One webhook, with a queue and a connection of its own, so that it can delay no other. */
final class WebhookSender {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookSender.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int MAX_QUEUED = 10_000;
    private static final int MAX_PER_DELIVERY = 100;

    private record Delivery(String id, String body, int signals) {}

    private final Vertx vertx;
    private final URI url;
    private final @Nullable HmacUtils signer;
    private final HttpClient client;
    private final Backoff backoff = new Backoff(Duration.ofMillis(500), Duration.ofMinutes(1));
    private final Map<String, Runnable> results = new HashMap<>();

    /** Only the latest state of each subject waits, so a receiver that was away gets no stale news. */
    private final Map<String, Object> queue = new LinkedHashMap<>();

    private @Nullable Delivery underWay;

    /** Receivers are known by their number in logs and metrics, since a URL may hold a token. */
    WebhookSender(Vertx vertx, PublishSettings.Webhook webhook, String number, Meters meters) {
        this.vertx = vertx;
        this.url = webhook.url();
        this.signer = webhook.secretFile() == null ? null : signerFor(webhook.secretFile());
        HttpClientOptions options = new HttpClientOptions().setConnectTimeout((int) TIMEOUT.toMillis());
        this.client = vertx.createHttpClient(
                webhook.caFile() == null ? options : options.setTrustOptions(trusting(vertx, webhook.caFile())));
        for (String result : List.of("delivered", "failed", "rejected", "dropped")) {
            results.put(
                    result,
                    meters.counter(
                            "webhook_deliveries",
                            "Deliveries by result; dropped counts signals.",
                            "receiver",
                            number,
                            "result",
                            result));
        }
    }

    private static PemTrustOptions trusting(Vertx vertx, Path file) {
        try {
            PemTrustOptions trust = new PemTrustOptions().addCertValue(Buffer.buffer(Files.readAllBytes(file)));
            // Otherwise a wrong file would show only as deliveries that fail.
            trust.loadKeyStore(vertx);
            return trust;
        } catch (IOException e) {
            throw FileErrors.unreadable("the webhook CA " + file, e);
        } catch (Exception e) {
            throw new BadInputException("the webhook CA in " + file + " is not a PEM certificate", e);
        }
    }

    private static HmacUtils signerFor(Path file) {
        try {
            String secret = Files.readString(file).strip();
            if (secret.isEmpty()) {
                throw new BadInputException("the webhook secret in " + file + " is empty");
            }
            return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret);
        } catch (IOException e) {
            throw FileErrors.unreadable("the webhook secret " + file, e);
        }
    }

    void offer(SignalChanges changes) {
        queue.putAll(changes.byKey());
        Iterator<Object> oldest = queue.values().iterator();
        while (queue.size() > MAX_QUEUED) {
            oldest.next();
            oldest.remove();
            count("dropped");
        }

        sendNext();
    }

    void clear() {
        queue.clear();
        underWay = null;
    }

    private void sendNext() {
        if (underWay != null || queue.isEmpty()) {
            return;
        }
        List<Object> signals = queue.keySet().stream().limit(MAX_PER_DELIVERY).toList().stream()
                .map(queue::remove)
                .toList();
        underWay = new Delivery(
                UUID.randomUUID().toString(), Json.compact(Json.object("signals", signals)), signals.size());
        send(underWay);
    }

    private void send(Delivery delivery) {
        if (!delivery.equals(underWay)) {
            return;
        }
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        RequestOptions options = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(url.toString())
                .setFollowRedirects(false)
                .putHeader("Content-Type", "application/json")
                .putHeader("User-Agent", "podstall")
                .putHeader("X-Podstall-Delivery", delivery.id())
                .putHeader("X-Podstall-Timestamp", timestamp);
        if (signer != null) {
            options.putHeader("X-Podstall-Signature", "sha256=" + signer.hmacHex(timestamp + "." + delivery.body()));
        }
        client.request(options)
                .compose(request -> {
                    long limit = vertx.setTimer(TIMEOUT.toMillis(), timer -> request.reset());
                    return request.send(delivery.body())
                            .compose(response -> response.end().map(response))
                            .andThen(done -> vertx.cancelTimer(limit));
                })
                .onComplete(
                        response -> answered(delivery, response),
                        e -> retry(delivery, String.valueOf(e.getMessage()), Duration.ZERO));
    }

    private void answered(Delivery delivery, HttpClientResponse response) {
        int status = response.statusCode();
        // Only these say that the delivery itself is at fault. A 401 or a 404 may be a receiver that is being set up.
        if (status >= 300 && status != 400 && status != 413 && status != 422) {
            retry(delivery, "it answered " + status, Durations.retryAfter(response.getHeader("Retry-After")));
            return;
        }
        if (status >= 300) {
            LOG.warn(
                    "the webhook on {} rejected {} with {}",
                    url.getHost(),
                    Text.count(delivery.signals(), "signal"),
                    status);
        }
        count(status >= 300 ? "rejected" : "delivered");
        backoff.reset();
        if (delivery.equals(underWay)) {
            underWay = null;
            sendNext();
        }
    }

    private void retry(Delivery delivery, String problem, Duration retryAfter) {
        if (backoff.failures() == 0) {
            LOG.warn("the webhook on {} failed, and will be tried again: {}", url.getHost(), problem);
        }
        count("failed");
        vertx.setTimer(backoff.next(retryAfter).toMillis(), timer -> send(delivery));
    }

    private void count(String result) {
        requireNonNull(results.get(result)).run();
    }
}
