package io.podstall.cluster.kube;

import static io.podstall.cluster.kube.StubServer.list;
import static io.podstall.cluster.kube.StubServer.protobuf;
import static io.podstall.testing.Waiting.until;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Proto;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReflectorTest {
    private static final Reflector.Timing QUICK = new Reflector.Timing(
            Duration.ofSeconds(1), Duration.ofSeconds(2), Duration.ofMillis(5), Duration.ofMillis(20));

    @AutoClose
    private final StubServer server = new StubServer();

    private final List<String> delivered = new CopyOnWriteArrayList<>();

    @AutoClose
    private final Reflector reflector =
            new Reflector(server.connection(), Query.of(ResourceKind.POD, null), this::receive, QUICK);

    private void receive(Change change) {
        delivered.add(
                change instanceof Change.Put put
                        ? ((Pod) put.object()).name()
                        : change.getClass().getSimpleName());
    }

    private static byte[] added(String name, String version) {
        return Proto.pod(name, version).framed("ADDED");
    }

    /** Runs the reflector, and expects its first requests, each as "list", "list TOKEN" or "watch VERSION". */
    private void expectRequests(String... expected) {
        reflector.start();
        until(() -> server.requests().size() >= expected.length);
        assertThat(server.requests().stream().map(ReflectorTest::describe).limit(expected.length))
                .containsExactly(expected);
    }

    private static String describe(LoggedRequest request) {
        return (request.getUrl().contains("watch=true") ? "watch" : "list")
                + Stream.of("resourceVersion", "continue")
                        .map(request::queryParameter)
                        .filter(parameter -> parameter.isPresent())
                        .map(parameter -> " " + parameter.firstValue())
                        .collect(joining());
    }

    @Test
    void pagesThenWatchesAndResumesAfterAClosedStream() {
        server.answers(
                list("5", "p2", "a"),
                list("5", "p3"),
                list("5", "", "b"),
                protobuf(added("c", "6")),
                protobuf(Proto.pod("", "9").framed("BOOKMARK")));
        expectRequests("list", "list p2", "list p3", "watch 5", "watch 6", "watch 9");
        assertThat(delivered).containsExactly("ListBegins", "a", "b", "ListEnds", "c");
    }

    @Test
    void relistsAfterA410() {
        server.answers(list("5", ""), WireMock.status(410), list("8", ""));
        expectRequests("list", "watch 5", "list", "watch 8");
    }

    @Test
    void relistsAfterAnErrorEventThatHoldsA410() {
        server.answers(
                list("5", ""),
                protobuf(new Proto().field(3, "too old").field(6, 410).framed("ERROR")),
                list("8", ""));
        expectRequests("list", "watch 5", "list", "watch 8");
    }

    @Test
    void startsAListAgainWhenItsTokenExpires() {
        server.answers(list("5", "p2", "a"), WireMock.status(410), list("8", "", "b"));
        expectRequests("list", "list p2", "list", "watch 8");
        assertThat(delivered).containsExactly("ListBegins", "a", "ListBegins", "b", "ListEnds");
    }

    @Test
    void resumesFromTheLastWholeFrameOfACutStream() {
        server.answers(list("5", ""), protobuf(added("a", "6"), Arrays.copyOf(added("b", "7"), 20)));
        expectRequests("list", "watch 5", "watch 6");
        assertThat(delivered).containsExactly("ListBegins", "ListEnds", "a");
    }

    @Test
    void noticesASilentConnection() {
        server.answers(list("5", ""));
        expectRequests("list", "watch 5", "watch 5");
        assertThat(reflector.notSynced()).contains("went silent");
    }

    @Test
    void honoursRetryAfter() {
        server.answers(WireMock.status(429).withHeader("Retry-After", "1"), WireMock.status(500), list("5", ""));
        expectRequests("list", "list", "list", "watch 5");
        List<LoggedRequest> requests = server.requests();
        assertThat(requests.get(1).getLoggedDate().toInstant())
                .isAfterOrEqualTo(requests.get(0).getLoggedDate().toInstant().plusSeconds(1));
    }

    @Test
    void relistsWhenTheServerHasGoneBackInTime() {
        server.answers(list("500", ""), WireMock.status(500), WireMock.status(500), list("20", ""), list("20", ""));
        expectRequests("list", "watch 500", "watch 500", "list", "list", "watch 20");
    }

    @Test
    void readsJsonWhenItAskedForProtobuf() {
        server.answers(
                WireMock.okJson(
                        "{\"metadata\":{\"resourceVersion\":\"5\"},\"items\":[{\"metadata\":{\"name\":\"a\"},\"future\":1}]}"),
                WireMock.okJson(
                        "{\"type\":\"ADDED\",\"object\":{\"metadata\":{\"name\":\"b\",\"resourceVersion\":\"6\"}}}\n"));
        expectRequests("list", "watch 5", "watch 6");
        assertThat(delivered).containsExactly("ListBegins", "a", "ListEnds", "b");
    }

    @ParameterizedTest
    @CsvSource({"403,no permission to list pods in all namespaces", "401,does not accept the credentials"})
    void namesARefusalAndKeepsTrying(int status, String message) {
        server.answers(WireMock.status(status));
        expectRequests("list", "list");
        assertThat(reflector.notSynced()).contains(message);
    }

    @Test
    void retriesThePageThatWasThrottled() {
        server.answers(
                list("5", "p2", "a"), WireMock.status(429), list("5", "p3", "b"), WireMock.status(503), list("5", ""));
        expectRequests("list", "list p2", "list p2", "list p3", "list p3", "watch 5");
        assertThat(delivered).containsExactly("ListBegins", "a", "b", "ListEnds");
    }

    @Test
    void givesUpATokenThatKeepsFailing() {
        ResponseDefinitionBuilder broken = WireMock.status(500);
        server.answers(list("5", "p2"), broken, broken, broken, broken, broken, list("8", ""));
        expectRequests("list", "list p2", "list p2", "list p2", "list p2", "list p2", "list", "watch 8");
    }

    @Test
    void aOneShotListOutlastsAnyNumberOfThrottledPages() throws Exception {
        server.answers(IntStream.range(0, 9)
                .mapToObj(i -> i % 2 == 1 ? WireMock.status(503) : list("5", i == 8 ? "" : "p" + i, "a"))
                .toArray(ResponseDefinitionBuilder[]::new));
        new Lister(server.connection(), Query.of(ResourceKind.POD, null)).listWithRetries(this::receive);
        assertThat(delivered).containsExactly("ListBegins", "a", "a", "a", "a", "a", "ListEnds");
    }

    @Test
    void relistsAfterAChangeToAnObjectThatItCannotNameButNotAfterEach() {
        byte[] nameless = Proto.pod("", "6").framed("MODIFIED");
        server.answers(list("5", ""), protobuf(nameless), list("4", ""), protobuf(nameless));
        expectRequests("list", "watch 5", "list", "watch 4", "watch 6");
    }
}
