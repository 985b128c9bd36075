package io.podstall.output.publish;

import static io.podstall.output.publish.StubService.incident;
import static io.podstall.testing.Scene.at;
import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.features.termination.ForceDelete;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Subject;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Page;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The page as the person coming on shift reads it. It is 20:00 UTC, and 21:00 in the browser. */
@Needs(Need.BROWSER)
class PageHistoryIT {
    private static final Incident WEB = incident("ConfigMissing", "shop", "web", 3);
    private static final Subject POD = WEB.findings().get(0).subject();

    @AutoClose
    private static Page page;

    @AutoClose
    private final StubService service = new StubService();

    @BeforeAll
    static void openBrowser() {
        page = new Page();
    }

    @AfterEach
    void noScriptFailed() {
        page.assertNoScriptFailed();
    }

    private void open(String address) {
        page.open("about:blank");
        page.browser.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "Europe/Berlin"));
        page.browser.get(service.start() + address);
    }

    private void remember(PastIncident... incidents) {
        service.past = new Published.Past(List.of(incidents), true, null);
    }

    private static Attempt attempt(long second, Subject subject, Verdict verdict) {
        return new Attempt(second, at(second), subject, null, verdict);
    }

    private static Verdict refused(RefusalReason reason) {
        return Verdict.because(ForceDelete.TYPE, reason, "because");
    }

    @Test
    void aLinkOpensItsOwnIncidentWhenTheSameFaultHasComeBack() {
        Scene scene = new Scene();
        PodJson first = PodJson.pod("first").exited(0, 1).dueToGoAt(0, 30);
        Incident earlier = scene.put(first).assessAt(200).incidents().get(0);
        scene.remove(first).assessAt(300);
        remember(PastIncident.of(earlier).ended(at(300)));
        service.incidents = scene.put(PodJson.pod("second").exited(0, 1).dueToGoAt(1000, 30))
                .assessAt(1200)
                .incidents();

        open("#incident=" + earlier.id());

        page.awaitText("details[open]", "shop/first", "ended");
        assertThat(page.count("details[open]")).isEqualTo(1);
        assertThat(page.text("#ended")).contains("has ended");
    }

    @Test
    void anIncidentThatBecamePartOfAWiderOneSaysSoAndLinksToIt() throws IOException {
        Incident wider = incident("ConfigMissing", "shop", "all", 9);
        service.incidents = List.of(wider);
        remember(PastIncident.of(WEB).takenInto(wider.id(), at(27)));

        open("#incident=" + WEB.id());

        page.awaitText("details[open]", "had not ended at 11:00:27", "became part of a wider incident");
        assertThat(page.text("#history summary")).contains("became part of").doesNotContain("ended");
        page.assertReadable("taken-in");
        page.follow("#ended", "a wider incident");
        page.awaitText("details[open]", "9 pods cannot start");
    }

    @Test
    void anEndedIncidentShowsWhenItBeganAndEndedAndWhetherARepairCameFirst() throws IOException {
        Incident other = incident("ImageNotFound", "billing", "ledger", 1);
        remember(PastIncident.of(WEB).ended(at(6600)), PastIncident.of(other).ended(at(1)));
        service.attempts = List.of(attempt(6598, POD, Verdict.of(ForceDelete.TYPE, Verdict.Outcome.DONE, "forced")));

        open("");

        page.awaitText("#history summary", "11:00 to 12:50", "1h50m", "ended after a repair");
        page.awaitText("#repairs", "12:49", "8h10m ago");
        page.incident("ConfigMissing").click();
        page.awaitText("details[open]", "ended at 12:50:00 GMT+1", "forceDeletePod to shop/web-pod0 at 12:49:58");
        page.incident("ImageNotFound").click();
        page.awaitText("#history", "(1s), with no repair by podstall");
        page.assertReadable("repaired");
    }

    @Test
    void repairsThatWereMadeComeFirstAndAStandingRefusalOnceAsItIsNow() {
        Subject bare = WEB.findings().get(1).subject();
        Attempt standing = attempt(200, bare, refused(RefusalReason.BARE_POD));
        List<Attempt> attempts = new ArrayList<>(List.of(
                attempt(100, POD, Verdict.of(ForceDelete.TYPE, Verdict.Outcome.DONE, "forced")),
                attempt(150, WEB.findings().get(2).subject(), refused(RefusalReason.PAUSED)),
                standing,
                attempt(300, bare, refused(RefusalReason.NOT_SYNCED))));
        IntStream.range(0, 30)
                .forEach(n -> attempts.add(attempt(
                        301 + n, new Subject("Node", "", "node-" + n, "n" + n), refused(RefusalReason.NOT_SYNCED))));
        service.attempts = attempts;
        service.verdicts = Map.of(standing.about(), standing.verdict());

        open("");

        page.awaitText("#repairs", "Done");
        assertThat(page.text("#repairs"))
                .containsSubsequence("Done", "Refused: BarePod", "since 11:03", "Refused: Paused", "no longer proposed")
                .doesNotContain("NotSynced");
        assertThat(page.count("#repairs .row")).isEqualTo(3);
    }

    @Test
    void backPutsTheFocusWhereItWas() {
        service.incidents = List.of(WEB, incident("ImageNotFound", "billing", "ledger", 1));
        open("#incident=" + WEB.id());
        page.follow("details[open] .finding:nth-of-type(2)", "node-1");
        until(() -> page.count("details[open]") == 0);

        page.browser.navigate().back();

        eventually(() -> assertThat(page.run("return document.activeElement.closest('.finding')?.innerText"))
                .asString()
                .contains("web-pod1"));
        assertThat(page.browser.switchTo().activeElement().getText()).isEqualTo("node-1");
    }
}
