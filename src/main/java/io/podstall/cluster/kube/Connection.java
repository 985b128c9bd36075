package io.podstall.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.codec.ApiStatus;
import io.podstall.codec.Decoders;
import io.podstall.codec.Json;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Tree;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Durations;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** Requests to one cluster. Every failure becomes a {@link KubeException} that names what was being done. */
public final class Connection {
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration DOWNLOAD_TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_ERROR_BYTES = 64 << 10;
    private static final int MAX_ANSWER_BYTES = 4 << 20;

    private final Endpoint endpoint;
    private final Decoders decoders;
    private final FirstCall firstCall = new FirstCall();
    private final Transport transport;
    private final ServerClock clock;

    Connection(Endpoint endpoint, Decoders decoders, InstantSource clock) {
        this.endpoint = endpoint;
        this.decoders = decoders;
        this.transport = new Transport(endpoint, clock);
        this.clock = new ServerClock(clock);
    }

    /** Reads the configuration, but does not contact the cluster. Throws {@link BadInputException}. */
    public static Connection to(@Nullable Path kubeconfig, @Nullable String context, Decoders decoders) {
        return new Connection(
                Kubeconfig.find(kubeconfig, context, System.getenv(), Kubeconfig.SERVICE_ACCOUNT),
                decoders,
                InstantSource.system());
    }

    public Decoders decoders() {
        return decoders;
    }

    public String server() {
        return endpoint.server();
    }

    public String defaultNamespace() {
        return endpoint.namespace();
    }

    public ServerClock clock() {
        return clock;
    }

    /** Later requests use new connections. */
    void reconnect() {
        transport.reconnect();
    }

    HttpUrl.Builder url(Target target) {
        HttpUrl.Builder url = HttpUrl.get(endpoint.server()).newBuilder();
        target.segments().forEach(url::addPathSegment);
        return url;
    }

    /** Sends JSON and reads the JSON answer. The request is not repeated unless it was refused unread. */
    Tree exchange(String action, String method, HttpUrl url, String contentType, @Nullable Object body)
            throws KubeException {
        Request request = new Request.Builder()
                .url(url)
                .header("Accept", "application/json")
                .method(method, body == null ? null : oneShot(Json.compact(body).getBytes(UTF_8), contentType))
                .build();
        Consumer<Call> limit = call -> call.timeout().timeout(CALL_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        try (Response response = send(action, request, CALL_TIMEOUT, limit)) {
            return Json.parse(new String(response.body().byteStream().readNBytes(MAX_ANSWER_BYTES), UTF_8));
        } catch (IOException | MalformedException e) {
            throw failure(action, e);
        }
    }

    /** For what a kubelet serves, which may never answer. */
    byte[] download(String action, HttpUrl url, int maxBytes) throws KubeException {
        Consumer<Call> limit = call -> call.timeout().timeout(DOWNLOAD_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        try (Response response = send(action, new Request.Builder().url(url).build(), DOWNLOAD_TIMEOUT, limit)) {
            return response.body().byteStream().readNBytes(maxBytes);
        } catch (IOException e) {
            throw failure(action, e);
        }
    }

    /**
     * Returns a successful response, whose body the caller closes.
     *
     * @param silenceLimit how long the server may send nothing
     * @param onCall is given the call before it is made, to cancel it by
     */
    Response send(String action, Request request, Duration silenceLimit, Consumer<Call> onCall) throws KubeException {
        try {
            Transport.Session session = transport.session();
            Response response = execute(session, request, silenceLimit, onCall);
            if (response.code() == 401) {
                KubeException refusal = refusal(action, response);
                if (!transport.renewAfterRefusal(session)) {
                    throw refusal;
                }
                response = execute(transport.session(), request, silenceLimit, onCall);
            }
            if (!response.isSuccessful()) {
                throw refusal(action, response);
            }
            return response;
        } catch (IOException e) {
            throw failure(action, e);
        }
    }

    private Response execute(Transport.Session session, Request request, Duration silenceLimit, Consumer<Call> onCall)
            throws KubeException {
        Headers.Builder headers = request.headers().newBuilder();
        // Inflating a list costs more than reading it whole.
        headers.set("User-Agent", "podstall").set("Accept-Encoding", "identity");
        if (!session.credential().token().isEmpty()) {
            headers.set("Authorization", "Bearer " + session.credential().token());
        }
        endpoint.impersonation().forEach(header -> headers.addUnsafeNonAscii(header.getKey(), header.getValue()));
        OkHttpClient client =
                session.client().newBuilder().readTimeout(silenceLimit).build();
        Call call = client.newCall(request.newBuilder().headers(headers.build()).build());
        onCall.accept(call);
        try {
            Response response = firstCall.execute(call);
            Instant date = timeIn(response, "Date");
            if (date != null) {
                clock.observe(
                        date,
                        Instant.ofEpochMilli(response.sentRequestAtMillis()),
                        Instant.ofEpochMilli(response.receivedResponseAtMillis()));
            }
            return response;
        } catch (IOException e) {
            if (e instanceof SSLException) {
                transport.rereadAuthority();
            }
            throw new KubeException(
                    "cannot reach the API server at " + server()
                            + (endpoint.proxy() == null ? "" : " through the proxy " + endpoint.proxy()) + ": "
                            + describe(e),
                    e);
        }
    }

    private static KubeException refusal(String action, Response response) throws IOException {
        try (response) {
            String message = ApiStatus.messageIn(response.body().byteStream().readNBytes(MAX_ERROR_BYTES));
            if ((response.code() == 401 || response.code() == 403)
                    && !response.request().isHttps()
                    && response.request().header("Authorization") == null) {
                message = (message + " (over plain HTTP, credentials are sent only to loopback)").strip();
            }
            ApiStatus status = new ApiStatus(response.code(), message, retryAfter(response));
            return response.request().method().equals("GET")
                    ? KubeException.refused(action, status)
                    : KubeException.refusedWrite(action, status);
        }
    }

    /** OkHttp's own parser loads the JDK's locales, which takes a fifth of a second. */
    private static @Nullable Instant timeIn(Response response, String header) {
        String text = response.header(header);
        try {
            return text == null ? null : DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from);
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private static Duration retryAfter(Response response) {
        Duration seconds = Durations.retryAfter(response.header("Retry-After"));
        Instant until = seconds.isZero() ? timeIn(response, "Retry-After") : null;
        return until == null
                ? seconds
                : Duration.between(Instant.ofEpochMilli(response.receivedResponseAtMillis()), until);
    }

    static KubeException failure(String action, Exception e) {
        return e instanceof KubeException worded
                ? worded
                : new KubeException("cannot " + action + ": " + describe(e), e);
    }

    private static String describe(Exception e) {
        Throwable root = e;
        while (root.getCause() != null && !(root instanceof MalformedException)) {
            root = root.getCause();
        }
        if (e instanceof UnknownHostException) {
            return "its name does not resolve";
        }
        if (e instanceof InterruptedIOException) {
            return "the connection went silent";
        }
        if (e instanceof SSLException) {
            return "TLS failed: " + root.getMessage();
        }
        String message = (e instanceof ConnectException ? root : e).getMessage();
        return message == null
                ? "the connection was closed"
                : message.lines().findFirst().orElse("");
    }

    /** Keeps OkHttp from sending a write again when it cannot know whether the first one arrived. */
    private static RequestBody oneShot(byte[] bytes, String type) {
        return new RequestBody() {
            @Override
            public MediaType contentType() {
                return MediaType.get(type);
            }

            @Override
            public long contentLength() {
                return bytes.length;
            }

            @Override
            public boolean isOneShot() {
                return true;
            }

            @Override
            public void writeTo(BufferedSink sink) throws IOException {
                sink.write(bytes);
            }
        };
    }
}
