package io.podstall.cluster.kube;

import static com.github.tomakehurst.wiremock.client.WireMock.notFound;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Access;
import io.podstall.model.objects.Subject;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is sent for the objects that are built from the official client's models. */
class ModelsTest {
    @AutoClose
    private final StubServer server = new StubServer();

    private final Api api = new Api(server.connection(now -> Credential.NONE, () -> Instant.EPOCH));

    private Tree sent(int request) {
        return Json.parse(server.requests().get(request).getBodyAsString());
    }

    @Test
    void aLeaseIsRenewedWithItsVersionAndItsUnknownFields() {
        server.answers(okJson("""
                {"metadata": {"resourceVersion": "7", "future": 1},
                 "spec": {"holderIdentity": "me", "acquireTime": "2020-01-01T00:00:00.000000Z", "future": [2]}}
                """), okJson("{}"));
        new Elector(api, "shop", "me", () -> 0).step(true);

        assertThat(Json.compact(sent(1).get("metadata"))).isEqualTo("{\"resourceVersion\":\"7\",\"future\":1}");
        assertThat(Json.compact(sent(1).get("spec", "future"))).isEqualTo("[2]");
        assertThat(sent(1).text("spec", "acquireTime")).isEqualTo("2020-01-01T00:00:00.000000Z");
        assertThat(sent(1).text("spec", "renewTime")).matches(".*:\\d\\d\\.\\d{6}Z");
    }

    @Test
    void aLedgerPatchErasesNothingElse() throws KubeException {
        server.answers(okJson("""
                {"metadata": {"resourceVersion": "7", "finalizers": ["a/b"]}, "binaryData": {"x": "AA=="}, "future": 1}
                """), okJson("{}"));
        LedgerMap ledger = new LedgerMap(api, "shop");
        LedgerMap.Stored stored = ledger.read();
        ledger.swap(stored, "text");

        assertThat(stored).isEqualTo(new LedgerMap.Stored("7", false, "", true));
        assertThat(sent(1)).isEqualTo(Json.parse("""
                {"metadata": {"resourceVersion": "7"}, "data": {"ledger.json": "text"}}
                """));
    }

    @Test
    void aRepeatedEventChangesOnlyItsCountTimeAndMessage() throws KubeException {
        server.answers(notFound(), okJson("{}"), okJson("{\"count\": 4}"), okJson("{}"));
        Subject pod = new Subject("Pod", "shop", "web", "u");
        new EventWriter(api).write(pod, true, "Stuck", "", "first");
        new EventWriter(api).write(pod, true, "Stuck", "", "again");

        assertThat(sent(1).text("involvedObject", "uid")).isEqualTo("u");
        assertThat(sent(3).number("count")).isEqualTo(5);
        assertThat(Json.compact(sent(3))).matches("\\{\"count\":5,\"lastTimestamp\":\"[^\"]+\",\"message\":\"again\"}");
    }

    @Test
    void theWholeIdentityIsReviewed() throws KubeException {
        server.answers(okJson("""
                {"status": {"authenticated": true,
                  "user": {"username": "ann", "uid": "1", "groups": ["g"], "extra": {"k": ["v"], "none": []}}}}
                """), okJson("{\"status\": {\"allowed\": true}}"));

        assertThat(new AccessReviews(api).review("secret")).isEqualTo(Access.ALLOWED);
        assertThat(sent(0).text("spec", "token")).isEqualTo("secret");
        assertThat(sent(1).get("spec")).isEqualTo(Json.parse("""
                {"user": "ann", "uid": "1", "groups": ["g"], "extra": {"k": ["v"], "none": []},
                 "resourceAttributes": {"group": "podstall.io", "resource": "findings", "verb": "list"}}
                """));
    }
}
