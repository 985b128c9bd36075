package io.podstall.output.publish;

import static io.podstall.output.publish.StubService.incident;
import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Tree;
import io.podstall.features.imagecache.NodeLabel;
import io.podstall.features.termination.ForceDelete;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Subject;
import io.podstall.testing.Answer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiListsTest {
    private static final Incident WEB = incident("ConfigMissing", "shop", "web", 3);
    private static final Incident LEDGER = incident("ImageNotFound", "billing", "ledger", 5);

    @AutoClose
    private final StubService service = new StubService();

    private String api;

    @BeforeEach
    void start() {
        service.incidents = List.of(WEB, LEDGER);
        api = service.start() + "api/v1/";
    }

    private Tree get(String route) {
        return Answer.get(api + route).ok();
    }

    @ParameterizedTest
    @CsvSource({
        "'', 8",
        "NODE-2, 2",
        "node/node-4, 1",
        "Shop, 3",
        "ns/billing, 5",
        "deployment.apps/web, 3",
        "shop/web-pod1, 1",
        "uid-ledger-0, 1",
        "imagenotfound, 5",
        "+shop++node-1+, 1",
        "shop+ledger, 0",
        "ConfigMissing+on+node-1, 1",
        "ImageNotFound%2C+blamed+on+Workload+billing/ledger., 5",
        "PodstallStartFailure, 8",
        "PodstallCrashLoop, 0",
        "stall, 0",
        "webhook, 0",
        ".*, 0"
    })
    void aSearchFindsWhatHasEveryWordInItsNames(String query, int total) {
        assertThat(get("findings?q=" + query).number("total")).isEqualTo(total);
    }

    @Test
    void anIncidentSaysHowManyOfItsFindingsMatchAndNamesOne() {
        assertThat(get("incidents?q=node-4").list("incidents")).singleElement().satisfies(found -> {
            assertThat(found.number("subjects")).isEqualTo(5);
            assertThat(found.number("matches")).isEqualTo(1);
            assertThat(found.text("example", "name")).isEqualTo("ledger-pod4");
        });
        assertThat(get("incidents?id=" + WEB.id()).list("incidents"))
                .extracting(found -> found.text("runbook"))
                .containsExactly("runbooks/PodstallStartFailure.md#configmissing");
    }

    @Test
    void theWorstIncidentCanComeFirst() {
        service.incidents = List.of(WEB, incident("ConfigMissing", "shop", "cart", 12), LEDGER);

        assertThat(get("incidents?worstFirst=true").list("incidents"))
                .extracting(found -> found.number("subjects"))
                .containsExactly(12L, 5L, 3L);
    }

    @Test
    void anOffsetSkipsAndItsTokenGoesOnFromThere() {
        String route = "findings?namespace=billing&limit=2";
        Tree page = get(route + "&offset=2");
        Tree last = get(route + "&continue=" + page.text("continue"));

        assertThat(page.list("findings")).extracting(one -> one.text("node")).containsExactly("node-2", "node-3");
        assertThat(last.list("findings")).extracting(one -> one.text("node")).containsExactly("node-4");
        assertThat(get(route + "&offset=3").text("continue")).isEmpty();
        assertThat(get(route + "&offset=999999999").list("findings")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"findings?offset=-1", "findings?offset=9999999999", "incidents?worstFirst=yes"})
    void aBadParameterIsRefused(String route) {
        assertThat(Answer.get(api + route).code()).isEqualTo(400);
    }

    @Test
    void aSearchHasABound() {
        assertThat(Answer.get(api + "findings?q=" + "a".repeat(401)).body()).contains("at most 400");
    }

    @Test
    void repairsAndEndedIncidentsAreSearchedToo() {
        service.past = new Published.Past(
                List.of(PastIncident.of(WEB).ended(T0), PastIncident.of(LEDGER).ended(T0)), true, null);
        service.attempts = List.of(
                new Attempt(1, T0, WEB.findings().get(0).subject(), "node-0", done(ForceDelete.TYPE)),
                new Attempt(2, T0, new Subject("Node", "", "node-0", "n"), "node-0", done(NodeLabel.TYPE)));

        assertThat(get("history?q=Node-4").list("incidents"))
                .extracting(found -> found.text("id"))
                .containsExactly(LEDGER.id());
        assertThat(get("actions?q=NODE-0").number("total")).isEqualTo(2);
        assertThat(get("actions?q=NODE-0&exceptAction=labelNode").list("actions"))
                .extracting(found -> found.text("action"))
                .containsExactly("forceDeletePod");
    }

    private static Verdict done(RepairType action) {
        return Verdict.of(action, Verdict.Outcome.DONE, "");
    }

    @Test
    void theSummaryCountsTheWholeCluster() {
        Tree summary = get("summary");

        assertThat(List.of(
                        summary.number("incidents"),
                        summary.number("findings"),
                        summary.number("byKind", "StartFailure"),
                        summary.number("byNamespace", "shop"),
                        summary.number("byNode", "node-2")))
                .containsExactly(2L, 8L, 8L, 3L, 2L);
    }

    @ParameterizedTest
    @CsvSource({"true, true, false", "true, false, true", "false, false, false"})
    void onlyAReplicaOfAClusterIsAStandby(boolean hasCluster, boolean leads, boolean standby) {
        service.close();
        service.hasCluster = hasCluster;
        service.leads = leads;
        service.start();

        assertThat(get("summary").isTrue("standby")).isEqualTo(standby);
    }
}
