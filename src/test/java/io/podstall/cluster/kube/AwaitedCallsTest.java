package io.podstall.cluster.kube;

import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.http.Fault;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AwaitedCallsTest {
    @AutoClose
    private final StubServer server = new StubServer();

    private OkHttpClient client;
    private AwaitedCalls awaited;

    @BeforeEach
    void connect() throws IOException {
        client = new Transport(server.endpoint(now -> Credential.NONE), InstantSource.system())
                .session()
                .client();
        Call any = client.newCall(new Request.Builder().url(server.url()).build());
        awaited = (AwaitedCalls) client.eventListenerFactory().create(any);
        assertThat(client.socketFactory()).isInstanceOf(RestingSockets.class);
    }

    private Response get(String path) throws IOException {
        return client.newCall(new Request.Builder().url(server.url() + path).build())
                .execute();
    }

    /** Starts a rest of an hour, and returns once it is under way or over. */
    private FutureTask<Boolean> rest() {
        FutureTask<Boolean> rest = new FutureTask<>(() -> {
            awaited.rest(TimeUnit.HOURS.toNanos(1));
            return true;
        });
        Thread reader = new Thread(rest);
        reader.setDaemon(true);
        reader.start();
        until(() -> rest.isDone() || reader.getState() == Thread.State.TIMED_WAITING);
        return rest;
    }

    @Test
    void anOpenWatchAllowsARestAndAnyOtherRequestEndsItUntilItsAnswerIsRead() throws IOException {
        server.answers(WireMock.ok("event"), WireMock.ok("page"));
        try (Response watch = get("/pods?watch=true")) {
            FutureTask<Boolean> rest = rest();
            assertThat(rest).isNotDone();

            try (Response list = get("/pods")) {
                until(rest::isDone);
                assertThat(rest()).isDone();
                assertThat(list.body().string()).isEqualTo("page");
            }
            assertThat(rest()).isNotDone();
            assertThat(watch.body().string()).isEqualTo("event");
        }
    }

    @Test
    void aRequestThatFailsOrIsRefusedIsAwaitedNoLonger() throws IOException {
        server.answers(
                WireMock.aResponse().withFault(Fault.EMPTY_RESPONSE),
                WireMock.forbidden().withBody("no"));

        assertThatIOException().isThrownBy(() -> get("/pods"));
        get("/pods?watch=true").close();

        assertThat(rest()).isNotDone();
    }
}
