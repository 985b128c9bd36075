package io.podstall.cluster.kube;

import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import io.podstall.codec.Wire;
import io.podstall.features.Modules;
import io.podstall.testing.Proto;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;

/** An API server that gives scripted answers in order, and then stays silent. */
final class StubServer implements AutoCloseable {
    private final WireMockServer server =
            new WireMockServer(options().dynamicPort().bindAddress("127.0.0.1").asynchronousResponseEnabled(true));

    StubServer() {
        server.start();
    }

    static ResponseDefinitionBuilder list(String version, String next, String... pods) {
        Proto list = new Proto().field(1, new Proto().field(2, version).field(3, next));
        Stream.of(pods).forEach(name -> list.field(2, Proto.pod(name, "1")));
        return protobuf(list.enveloped());
    }

    static ResponseDefinitionBuilder protobuf(byte[]... parts) {
        Proto body = new Proto();
        Stream.of(parts).forEach(body::raw);
        return WireMock.ok().withHeader("Content-Type", Wire.PROTOBUF).withBody(body.bytes());
    }

    static ResponseDefinitionBuilder silence() {
        return WireMock.ok().withFixedDelay(60_000);
    }

    void answers(ResponseDefinitionBuilder... answers) {
        for (int i = 0; i <= answers.length; i++) {
            server.stubFor(WireMock.any(WireMock.anyUrl())
                    .inScenario("script")
                    .whenScenarioStateIs(i == 0 ? Scenario.STARTED : "step " + i)
                    .willSetStateTo("step " + Math.min(answers.length, i + 1))
                    .willReturn(i < answers.length ? answers[i] : silence()));
        }
    }

    Connection connection(Credential.Source credentials, InstantSource clock) {
        return new Connection(endpoint(credentials), Modules.ALL.decoders(), clock);
    }

    Endpoint endpoint(Credential.Source credentials) {
        return new Endpoint(url(), InlineOrFile.NONE, true, "", null, credentials, List.of(), "default");
    }

    String url() {
        return "http://127.0.0.1:" + server.port();
    }

    Connection connection() {
        return connection(now -> Credential.NONE, InstantSource.system());
    }

    /** Oldest first. */
    List<LoggedRequest> requests() {
        return server.findAll(WireMock.anyRequestedFor(WireMock.anyUrl()));
    }

    @Override
    public void close() {
        server.stop();
    }
}
