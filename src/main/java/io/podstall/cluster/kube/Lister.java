package io.podstall.cluster.kube;

import io.podstall.codec.MalformedException;
import io.podstall.codec.Wire;
import io.podstall.model.objects.Change;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Lists and watches one collection, with no retries of its own. */
public final class Lister {
    private static final int PAGE_SIZE = 500;

    /** The server gives itself a minute for a list. */
    private static final Duration LIST_SILENCE_LIMIT = Duration.ofSeconds(70);

    private static final Duration PROBE_SILENCE_LIMIT = Duration.ofSeconds(5);

    /** After this many failures of one page, throttling aside, its token is taken to be the trouble. */
    private static final int PAGE_ATTEMPTS = 5;

    private final Connection connection;
    private final Query query;
    private volatile @Nullable Call call;

    /** The continue token of a list that was interrupted, or empty. */
    private String token = "";

    private int pageFailures;

    interface ResponseReader<T> {
        T read(Wire wire) throws IOException;
    }

    public Lister(Connection connection, Query query) {
        this.connection = connection;
        this.query = query;
    }

    /** For one-shot commands: lists, trying a few times if the server is busy or the list expires under it. */
    public void listWithRetries(Consumer<Change> sink) throws KubeException, InterruptedException {
        Retries.run(() -> resumeList(sink), this::hasAdvanced);
    }

    /** Returns the version to watch from. No version is asked for, since version 0 can lie in the past. */
    public String list(Consumer<Change> sink) throws KubeException {
        token = "";
        return resumeList(sink);
    }

    /** Goes on from the page that failed, since a large list may never get through a throttled server in one go. */
    String resumeList(Consumer<Change> sink) throws KubeException {
        if (token.isEmpty()) {
            sink.accept(new Change.ListBegins(query.kind()));
        }
        try {
            Wire.Page page;
            do {
                page = page(PAGE_SIZE, token, LIST_SILENCE_LIMIT, sink);
                token = page.next();
                pageFailures = 0;
            } while (!token.isEmpty());
            sink.accept(new Change.ListEnds(query.kind()));
            return page.version();
        } catch (KubeException e) {
            pageFailures++;
            if (!e.mayPass() || (e.code() != 429 && pageFailures >= PAGE_ATTEMPTS)) {
                token = "";
            }
            throw e;
        }
    }

    boolean isInterrupted() {
        return !token.isEmpty();
    }

    /** The list that was interrupted got further than the time before. */
    boolean hasAdvanced() {
        return isInterrupted() && pageFailures == 1;
    }

    /** A consistent read, which the server cannot answer without etcd. */
    String presentVersion() throws KubeException {
        return page(1, "", PROBE_SILENCE_LIMIT, ignored -> {}).version();
    }

    <T> T watch(String version, Duration timeout, Duration silenceLimit, ResponseReader<T> reader)
            throws KubeException {
        HttpUrl.Builder url = url().addQueryParameter("watch", "true")
                .addQueryParameter("resourceVersion", version)
                .addQueryParameter("allowWatchBookmarks", "true")
                .addQueryParameter("timeoutSeconds", Long.toString(timeout.toSeconds()));
        return get("watch", url, silenceLimit, reader);
    }

    /** Ends the request under way, from any thread. */
    void cancel() {
        Call active = call;
        if (active != null) {
            active.cancel();
        }
    }

    private Wire.Page page(int limit, String token, Duration silenceLimit, Consumer<Change> sink) throws KubeException {
        HttpUrl.Builder url = url().addQueryParameter("limit", Integer.toString(limit));
        if (!token.isEmpty()) {
            url.addQueryParameter("continue", token);
        }
        return get("list", url, silenceLimit, wire -> wire.readPage(sink));
    }

    private HttpUrl.Builder url() {
        HttpUrl.Builder url = connection.url(query.target());
        if (!query.fields().isEmpty()) {
            url.addQueryParameter("fieldSelector", query.fields());
        }
        return query.labels().isEmpty() ? url : url.addQueryParameter("labelSelector", query.labels());
    }

    private <T> T get(String verb, HttpUrl.Builder url, Duration silenceLimit, ResponseReader<T> reader)
            throws KubeException {
        Request request = new Request.Builder()
                .url(url.build())
                .header("Accept", Wire.PROTOBUF + ", application/json")
                .build();
        try (Response response = connection.send(query.action(verb), request, silenceLimit, made -> call = made)) {
            String type = Objects.requireNonNullElse(response.header("Content-Type"), "");
            return reader.read(Wire.of(
                    connection.decoders(), query.kind(), type, response.body().byteStream()));
        } catch (IOException | MalformedException e) {
            throw Connection.failure(query.action(verb), e);
        }
    }
}
