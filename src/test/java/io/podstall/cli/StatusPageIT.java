package io.podstall.cli;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.app.scan.Recordings;
import io.podstall.app.service.Watchdog;
import io.podstall.codec.Tree;
import io.podstall.features.Modules;
import io.podstall.model.objects.Change;
import io.podstall.output.publish.Address;
import io.podstall.testing.Answer;
import io.podstall.testing.FakeSource;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Page;
import io.podstall.testing.PodJson;
import io.podstall.testing.Shipped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Drives the page of a whole service in Chromium. */
@Needs(Need.BROWSER)
class StatusPageIT {
    private static final String HOSTILE = "<img src=x onerror=\"document.title='owned'\"><b id=injected>bold</b>";

    private static final String HEADING_AT_THE_TOP = """
            function heading() {
              const target = document.querySelector(':target');
              const gap = target?.getBoundingClientRect().top - document.querySelector('header').offsetHeight;
              return gap >= 0 && gap < 60 ? target.textContent : `none; ${location} is ${gap} px below the header`;
            }
            function goTo(section) {
              location.replace(`#${section.toLowerCase()}`);
              return heading();
            }
            """;

    private static final String[] IN_BILLING = {"ReadinessLost", "ImageUserMissing", "NodeUnreachable"};

    @AutoClose
    private static Page page;

    private final FakeSource source = new FakeSource();

    @AutoClose
    private Watchdog watchdog;

    @BeforeAll
    static void openBrowser() {
        page = new Page();
    }

    @AfterEach
    void noScriptFailed() {
        page.assertNoScriptFailed();
    }

    /** Returns the page's URL. */
    private String start(Consumer<Consumer<Change>> content) {
        Address any = new Address("127.0.0.1", 0);
        Configuration defaults = Configuration.defaults(Modules.ALL);
        watchdog = Watchdog.start(
                new Watchdog.Parts("test", defaults.engine(), defaults.publish(), source, null, any, any, null));
        content.accept(source);
        return "http://" + watchdog.apiAddress() + "/";
    }

    private String startDemo() {
        String url = start(new Recordings(Instant.now())::play);
        until(() -> Answer.get(url + "api/v1/incidents").body().contains("SidecarStillRunning"));
        return url;
    }

    @Test
    void theDemosIncidentsOpenByKeyboardToEvidenceVerdictAndRunbook() throws IOException {
        page.open(startDemo());
        page.awaitText("#headline", "incidents");
        page.awaitText("#caches", "kube-fledged/tools", "ImageNotFound");
        page.awaitText("#timeline", "LeftTerminalPhase");
        page.awaitText("#node-counts", "2 unfit", "1 degraded");

        page.incident("HostPathInvalid").sendKeys(Keys.ENTER);

        page.awaitText("details[open]", "hostPath type check failed", "failCachePod", "Next", "260d6169-847b");
        page.find("[aria-label^='Copy podstall why']").sendKeys(Keys.ENTER);
        eventually(() -> assertThat(page.clipboard()).isEqualTo("podstall why base-9fsm9-xnz92 -n kube-fledged"));
        page.assertReadable("demo");
        page.follow("details[open]", "Runbook");
        page.awaitText(":target", "HostPathInvalid");
        page.awaitText("main", "--cri-socket-path", "Diagnosis");
        page.assertReadable("runbook");
    }

    @Test
    void oneSearchFindsANodeANamespaceAWorkloadOrAPod() {
        page.open(startDemo());

        assertSearchFinds("NODE-2", "NodeUnreachable");
        assertThat(page.text("#named-nodes")).contains("node-2 is unfit", "2 findings are open");
        assertSearchFinds("VolumeTeardown on node-1", "VolumeTeardown");
        assertSearchFinds("PodstallPhaseRegression", "LeftTerminalPhase");
        assertSearchFinds("Billing", IN_BILLING);
        assertSearchFinds("deploy/indexer", "InsufficientResource");
        assertSearchFinds("transcoder-599fcfb6d8-4r4dp", "StorageLimitExceeded");
        page.search("nowhere");
        page.awaitText("#incidents", "No open incident matches");

        page.browser.navigate().back();
        page.awaitText("#incidents", "NodeUnreachable", "ImageUserMissing");
        assertThat(page.find("#search").getDomProperty("value")).isEmpty();
    }

    private static void assertSearchFinds(String text, String... causes) {
        page.search(text);
        awaitOnly(causes);
    }

    private static void awaitOnly(String... causes) {
        eventually(() -> assertThat(page.run(
                        "return [...document.querySelectorAll('#incidents strong')].map(name => name.textContent)"))
                .isEqualTo(List.of(causes)));
    }

    @Test
    void everyViewHasAnAddressAndBackAndReloadKeepThePlace() {
        String url = startDemo();
        page.open(url);
        page.incident("OperationFailed").sendKeys(Keys.ENTER);
        page.awaitText("details[open]", "ImageCacheCreate ended Failed");
        page.run("scrollTo(0, 300)");
        until(() -> Long.valueOf(300).equals(page.run("return history.state.scrollY")));

        page.browser.navigate().refresh();
        page.awaitText("details[open]", "ImageCacheCreate ended Failed");
        assertThat(page.run("return scrollY")).isEqualTo(300L);

        page.find("#nodes a").click();
        awaitOnly("NodeUnreachable");
        assertThat(page.address()).isEqualTo("#node=node-2");
        page.browser.navigate().back();
        page.awaitText("details[open]", "ImageCacheCreate ended Failed");
        assertThat(page.run("return scrollY")).isEqualTo(300L);

        page.follow("#caches", "kube-fledged/base");
        awaitOnly("HostPathInvalid");
        page.follow("#filters", "Clear all");
        page.find("option[value=billing]").click();
        awaitOnly(IN_BILLING);
        assertThat(page.address()).isEqualTo("#namespace=billing");

        page.open(url + "#namespace=media&kind=Stalled");
        awaitOnly("SidecarStillRunning");
        assertThat(page.find("select[name=kind]").getDomProperty("value")).isEqualTo("Stalled");
    }

    @Test
    void everyRunbookLinkOfTheChartLandsOnItsSection() throws IOException {
        String url = start(changes -> {});
        page.open(url + "runbooks/PodstallBlind.md");
        Set<String> seen = new HashSet<>();
        for (Tree alert : Shipped.alerts()) {
            if (!seen.add(alert.text("annotations", "runbook_url"))) {
                continue;
            }
            String[] link = alert.text("annotations", "runbook_url")
                    .replace("http://localhost:9811/", url)
                    .split("#");
            if (link.length == 1) {
                page.browser.get(link[0]);
                assertThat(page.text("h1")).isEqualTo(alert.text("alert"));
                continue;
            }
            List<String> sections = sectionsOf(alert);
            assertThat(sections).as(link[0]).isNotEmpty();
            // Loading is slow, so only the last section is loaded anew, which is the hardest to bring to the top.
            String last = sections.get(sections.size() - 1);
            page.browser.get(link[0] + "#" + last.toLowerCase(Locale.ROOT));
            eventually(() -> assertThat(page.run(HEADING_AT_THE_TOP + "return heading()"))
                    .isEqualTo(last));
            assertThat(page.run(HEADING_AT_THE_TOP + "return arguments[0].map(goTo)", sections))
                    .isEqualTo(sections);
        }
    }

    /** The values of the label that the alert's link ends in. */
    private static List<String> sectionsOf(Tree alert) throws IOException {
        if (alert.text("annotations", "runbook_url").contains("$labels.reason")) {
            return Shipped.matches("reason=~\"([^\"]+)", alert.text("expr")).stream()
                    .flatMap(reasons -> Stream.of(reasons.split("\\|")))
                    .toList();
        }
        List<String> causes = new ArrayList<>();
        Modules.ALL.kinds().stream()
                .filter(kind -> alert.text("alert").equals("Podstall" + kind))
                .forEach(kind -> causes.addAll(kind.causes().keySet()));
        if (alert.text("alert").equals("PodstallStartFailure")) {
            Configuration.defaults(Modules.ALL)
                    .catalogue()
                    .entries()
                    .forEach(entry -> causes.add(entry.cause().name()));
        }
        // In the order of the runbook.
        String runbook = Files.readString(Path.of("runbooks", alert.text("alert") + ".md"));
        return causes.stream()
                .distinct()
                .sorted(Comparator.comparingInt(cause -> runbook.indexOf("### " + cause + "\n")))
                .toList();
    }

    @Test
    void aForcedDeletionPutsNoOtherFaultOnTheTimeline() {
        long now = Duration.between(T0, Instant.now()).toSeconds();
        PodJson pod = PodJson.pod("stuck").exited(0, 1).dueToGoAt(now - 600, 30);
        page.open(start(changes -> changes.accept(new Change.Put(pod.decoded()))));
        page.awaitText("#timeline", "VolumeTeardown");

        source.accept(new Change.Put(pod.dueToGoAt(now - 630, 0).decoded()));
        source.accept(new Change.Put(
                PodJson.pod("later").waiting("ErrImagePull", "manifest unknown").decoded()));
        until(() -> Answer.get("http://" + watchdog.apiAddress() + "/api/v1/findings")
                .body()
                .contains("later"));
        source.accept(new Change.Remove(pod.decoded()));

        page.awaitText("#timeline", "ImageNotFound");
        page.awaitText("#headline", "1 incident");
        assertThat(page.text("#timeline")).contains("VolumeTeardown").doesNotContain("Unknown");
    }

    @Test
    void anEventMessageThatHoldsHtmlStaysText() {
        page.open(start(changes -> {
            PodJson pod = PodJson.pod("<i>web</i>");
            Stream.of(pod, pod.event("FailedCreatePodSandBox", "network plugin cni failed: " + HOSTILE, 1, 1))
                    .forEach(object -> changes.accept(new Change.Put(object.decoded())));
        }));

        page.incident("NetworkPluginFailed").click();

        page.awaitText("#incidents", HOSTILE, "<i>web</i>");
        assertThat(page.count("img, i, #injected")).isZero();
    }

    @Test
    void withFiveThousandNodesItTellsWellFromBlind() {
        page.open(start(changes -> {}));
        page.awaitText("#headline", "All is well");
        IntStream.range(0, 5000)
                .forEach(i ->
                        source.accept(new Change.Put(Manifest.node("node-" + i, i % 500 == 7 ? "False" : "True", T0)
                                .decoded())));
        page.awaitText("#node-counts", "10 unfit", "4,990 healthy");
        page.awaitText("#headline", "No incident, but 10 nodes unfit");
        page.find("#nodes [tabindex='0']").sendKeys(Keys.ARROW_RIGHT);
        page.awaitText("#node-detail", "node-507 is unfit: NotReady");
        assertThat(page.count("#nodes [tabindex='0']")).isEqualTo(1);

        source.fail("no permission to list pods");

        page.awaitText("#summary", "cannot see the cluster", "no permission to list pods");
        assertThat(page.text("#incidents")).doesNotContain("No open incident");
    }
}
