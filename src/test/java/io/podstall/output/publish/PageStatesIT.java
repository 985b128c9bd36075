package io.podstall.output.publish;

import static io.podstall.output.publish.StubService.incident;
import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.podstall.features.imagecache.NodeLabel;
import io.podstall.features.termination.ForceDelete;
import io.podstall.features.volumes.RemainsEvidence;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Holder;
import io.podstall.model.findings.HolderSearch;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Access;
import io.podstall.model.objects.Subject;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Page;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The page in states that the demo does not have: huge, cut off, signed out, on a standby, and the next morning. */
@Needs(Need.BROWSER)
class PageStatesIT {
    private static final Incident WEB = incident("ConfigMissing", "shop", "web", 3);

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

    private static Signal.All nodes(int count, Signal.Health health) {
        List<String> reasons = health == Signal.Health.HEALTHY ? List.of() : List.of("NotReady");
        return new Signal.All(
                IntStream.range(0, count)
                        .mapToObj(i -> new Signal.OfNode("node-" + i, health, reasons, T0))
                        .collect(toMap(Signal::name, node -> node)),
                Map.of());
    }

    private static Stream<Incident> small(int count) {
        return IntStream.range(0, count).mapToObj(i -> incident("ImageNotFound", "team" + i, "app" + i, 10));
    }

    private static Attempt done(long number, RepairType action, Subject subject) {
        return new Attempt(number, T0, subject, null, Verdict.of(action, Verdict.Outcome.DONE, "as planned"));
    }

    @Test
    void amongFifteenThousandFindingsEachCanBeFoundAndReached() throws IOException {
        Incident large = incident("ConfigMissing", "shop", "web", 5000);
        service.incidents = Stream.concat(Stream.of(large), small(1000)).toList();
        service.signals = nodes(5000, Signal.Health.HEALTHY);
        page.open(service.start() + "#incident=" + large.id());
        page.awaitText("#summary", "1,001 incidents", "15,000 findings");

        page.follow("details[open]", "Last");
        page.awaitText("details[open]", "web-pod4999", "4,981–5,000 of 5,000");
        page.follow("#incidents > .pager", "Last");
        page.awaitText("#incidents", "1,001–1,001 of 1,001");

        page.search("NODE-4321");
        page.awaitText("#named-nodes", "node-4321 is healthy itself, but 1 finding is open on it");
        page.incident("ConfigMissing").click();
        page.awaitText("details[open]", "uid-web-4321", "leave 1 of its 5,000 findings");
        page.assertReadable("large");
    }

    @Test
    void imagesThatAreNotKnownToBeInPlaceDoNotCountAsInPlace() {
        Signal.OfCache cache = new Signal.OfCache(
                "caches/base", Signal.State.READY, new Signal.Coverage(8, 0, 4), 0, List.of(), List.of());
        service.signals = new Signal.All(Map.of(), Map.of(cache.name(), cache));
        page.open(service.start());
        page.awaitText("#caches", "8 of 12 images in place", "4 not known");
        page.awaitText("#caches .row:has(.track > [style*='width: 66.'])", "caches/base");
    }

    @Test
    void aLinkOpensAnIncidentThatIsNotOnTheFirstPage() {
        service.incidents = Stream.concat(small(250), Stream.of(WEB)).toList();

        page.open(service.start() + "#incident=" + WEB.id() + "&page.repairs=99&page.history=x");

        page.awaitText("details[open]", "shop/web-pod2");
        assertThat(page.text("#ended")).isEmpty();
    }

    @Test
    void nodeLabelsCrowdOutNoRepairAndEveryRepairCanBeReached() {
        List<Finding> pods = incident("ConfigMissing", "shop", "web", 15).findings();
        service.attempts = IntStream.range(0, 500)
                .mapToObj(i -> i < pods.size()
                        ? done(i, ForceDelete.TYPE, pods.get(i).subject())
                        : done(i, NodeLabel.TYPE, new Subject("Node", "", "node-" + i, "n" + i)))
                .toList();
        page.open(service.start());

        page.awaitText("#repairs", "web-pod14", "1–10 of 15");
        page.awaitText("#labels", "node-499", "of 485");
        page.follow("#repairs", "Next");
        page.awaitText("#repairs", "web-pod0");
        page.browser.navigate().refresh();
        page.awaitText("#repairs", "11–15 of 15");
    }

    @Test
    void anAlertsLinkOpensItsIncidentTheNextMorning() throws IOException {
        service.past = new Published.Past(
                Stream.concat(
                                Stream.of(PastIncident.of(WEB).ended(T0.plusSeconds(900))),
                                small(30).map(later -> PastIncident.of(later).ended(T0.plusSeconds(1000))))
                        .toList(),
                true,
                "the ConfigMap cannot be written");
        String url = service.start();

        page.open(url + "#incident=" + WEB.id());
        page.awaitText("details[open]", "3 pods could not start", "(15m)", "shop/web-pod0", "secret was not found");
        assertThat(page.text("#ended")).contains("has ended").doesNotContain("no record");
        assertThat(page.text("#history-notes")).contains("cannot be written");
        page.assertReadable("ended");

        page.search("Shop");
        until(() -> page.count("#history details") == 1);
        page.find("#history summary").click();
        String link = page.find("#history .links a:last-child").getDomProperty("href");
        page.open(link);
        page.awaitText("#history details[open]", "shop/web-pod0", "Runbook");
    }

    @Test
    void anUpdateKeepsFocusSelectionAndScroll() {
        service.incidents = Stream.concat(small(15), Stream.of(WEB)).toList();
        page.open(service.start() + "#incident=" + WEB.id());
        WebElement copy = page.find("details[open] .copy");
        page.run("arguments[0].focus(); getSelection().selectAllChildren(arguments[0].previousSibling)", copy);
        double top = page.topOf(copy);

        service.incidents = Stream.concat(small(80), Stream.of(incident("ConfigMissing", "shop", "web", 4)))
                .toList();
        page.awaitText("details[open]", "web-pod3");
        service.incidents = Stream.concat(small(80), Stream.of(incident("ConfigMissing", "shop", "web", 4)))
                .skip(60)
                .toList();
        page.awaitText("#headline", "21 incidents");

        assertThat(page.browser.switchTo().activeElement()).isEqualTo(copy);
        assertThat(page.run("return getSelection().toString()")).isEqualTo("uid-web-0");
        assertThat(page.topOf(copy)).isCloseTo(top, within(2.0));
    }

    @Test
    void anIncidentThatEndsWhileItIsReadStaysOpen() {
        service.incidents = List.of(WEB);
        page.open(service.start() + "#incident=" + WEB.id());
        page.awaitText("details[open]", "3 pods cannot start");

        service.incidents = List.of();

        page.awaitText("details[open]", "3 pods could not start", "secret was not found");
        assertThat(page.text("#ended")).contains("has ended");
    }

    @Test
    void aCutConnectionAndARestartKeepWhatWasLoadedAndSaySo() throws IOException {
        service.incidents = Stream.concat(small(30), Stream.of(WEB)).toList();
        service.signals = nodes(3, Signal.Health.HEALTHY);
        page.open(service.start() + "#incident=" + WEB.id());
        page.awaitText("details[open]", "web-pod2");

        service.close();
        page.awaitText("#notice", "Disconnected", "is from");
        assertThat(page.topOf(page.find("#headline"))).isNegative();
        assertThat(page.topOf(page.find("#notice"))).isBetween(0.0, 100.0);
        page.assertReadable("disconnected");
        page.find("#search").sendKeys("web");
        page.awaitText("#unapplied", "cannot be applied now");
        page.browser.navigate().back();

        service.readiness = new Readiness(false, List.of("listing pods"));
        service.incidents = List.of();
        service.start();
        page.awaitText("#summary", "has not seen the cluster yet", "listing pods");
        assertThat(page.text("#incidents")).contains("web-pod2").doesNotContain("No open incident");

        service.signals = nodes(3, Signal.Health.UNFIT);
        service.readiness = StubService.READY;
        page.awaitText("#link", "Live");
        assertThat(page.text("#node-counts")).isEqualTo("3 unfit");
        assertThat(page.text("#notice")).isEmpty();
    }

    @Test
    void aSilentConnectionIsNotLive() {
        page.open(service.start());
        page.awaitText("#incidents", "No open incident");

        service.answering = new CompletableFuture<>();

        page.awaitText("#link", "Not live");
        assertThat(page.text("body")).doesNotContain("No open incident", "All is well", "Nothing has been found");
    }

    @Test
    void beforeTheFirstSyncNoListIsShown() {
        service.readiness = new Readiness(false, List.of("listing pods"));
        page.open(service.start());

        page.awaitText("#link", "Starting");
        assertThat(page.text("#content")).isEmpty();
    }

    @Test
    void aBadTokenGivesTheFormBackWithTheReason() throws IOException {
        service.incidents = List.of(WEB);
        service.authorizer = vertx -> ApiAuthorizer.byToken(
                vertx,
                token -> Map.of("good", Access.ALLOWED, "weak", Access.FORBIDDEN)
                        .getOrDefault(token, Access.UNAUTHENTICATED));
        page.open(service.start() + "#incident=" + WEB.id());
        page.awaitText("#headline", "Sign in");
        assertThat(page.text("#refusal")).isEmpty();

        Map.of("wrong", "that the cluster accepts", "weak", "no permission", "cut…", "only ASCII")
                .forEach((token, reason) -> {
                    page.browser.switchTo().activeElement().sendKeys(token, Keys.ENTER);
                    page.awaitText("#refusal", reason);
                });
        page.assertReadable("sign-in");
        page.find("#token").sendKeys("Bearer good", Keys.ENTER);

        page.awaitText("details[open]", "web-pod2");
        assertThat(page.text("#sign-in")).isEmpty();
        page.find("#sign-out").click();
        page.awaitText("#headline", "Sign in");
    }

    @Test
    void aStandbySaysWhenItCannotShowTheLeadersRepairs() {
        service.leads = false;
        page.open(service.start());
        page.awaitText("#repairs", "No repairs attempted yet");
        assertThat(page.text("#standby")).isEmpty();

        service.past = new Published.Past(List.of(), false, null);
        page.browser.navigate().refresh();

        page.awaitText("#standby", "cannot show the leader's repairs");
        assertThat(page.text("#repairs")).doesNotContain("No repairs attempted");
    }

    @Test
    void aVolumesHolderIsNamedAndItsCommandCanBeCopied() throws IOException {
        String directory = "/var/lib/kubelet/pods/fe48951c-802a-4490-8d36-1a7a24949241";
        String mount = directory + "/volumes/kubernetes.io~csi/pvc-7d1e/mount";
        Holder holder = new Holder(4242, "rsync", Holder.Way.OPEN_FILE, mount, Holder.Owner.ofUnit("backup.service"));
        RemainsEvidence remains =
                new RemainsEvidence(new NodeReport.Remains("u", directory, List.of(mount), List.of(), List.of(), null)
                        .with(new HolderSearch(List.of(holder), 0, "")));
        service.incidents = List.of(WEB.with(List.of(WEB.findings()
                .get(0)
                .adding(remains.evidence(), remains.details())
                .withAdvice(remains.advice()))));
        page.open(service.start() + "#q=RSYNC&incident=" + WEB.id());

        page.awaitText("details[open]", "Held by", "rsync (PID 4242) in unit backup.service, which has a file open");
        page.find("[aria-label='Copy systemctl status backup.service']").click();
        eventually(() -> assertThat(page.clipboard()).isEqualTo("systemctl status backup.service"));
        page.assertReadable("holder");
    }
}
