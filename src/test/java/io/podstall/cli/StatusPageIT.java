package io.podstall.cli;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.config.Configuration;
import io.podstall.model.Change;
import io.podstall.publish.Address;
import io.podstall.publish.Blindness;
import io.podstall.publish.Meters;
import io.podstall.scan.Recordings;
import io.podstall.service.Source;
import io.podstall.service.Watchdog;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Drives the page in Chromium. Its screenshots are left in target/screenshots. */
@Needs(Need.BROWSER)
class StatusPageIT {
    private static final String HOSTILE = "<img src=x onerror=\"document.title='owned'\"><b id=injected>bold</b>";

    private static ChromeDriver browser;

    private volatile List<Blindness> blindness = List.of();
    private Consumer<Change> sink;

    @AutoClose
    private Watchdog watchdog;

    @BeforeAll
    static void openBrowser() {
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(new File(Tools.require("chromedriver")))
                        .build(),
                new ChromeOptions()
                        .setBinary(Tools.require("chromium"))
                        .addArguments(
                                "--headless",
                                "--no-sandbox",
                                "--disable-dev-shm-usage",
                                "--hide-scrollbars",
                                "--no-proxy-server",
                                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                "--window-size=1360,1100"));
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    private void open(Consumer<Consumer<Change>> content) {
        Address any = new Address("127.0.0.1", 0);
        Configuration defaults = Configuration.defaults();
        watchdog = Watchdog.start(new Watchdog.Parts(
                "test",
                defaults.engine(),
                defaults.publish(),
                new Source() {
                    @Override
                    public void start(Consumer<Change> changes, Meters meters) {
                        sink = changes;
                    }

                    @Override
                    public List<Blindness> blindness() {
                        return blindness;
                    }
                },
                null,
                any,
                any));
        content.accept(sink);
        browser.get("http://" + watchdog.apiAddress());
    }

    private static void awaitText(String id, String... parts) {
        eventually(() -> assertThat(browser.findElement(By.id(id)).getText()).contains(parts));
    }

    private static WebElement incident(String cause) {
        By summary = By.xpath("//summary[.//strong='" + cause + "']");
        until(() -> !browser.findElements(summary).isEmpty());
        return browser.findElement(summary);
    }

    private static void shoot(String name, String scheme) throws IOException {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                browser.getScreenshotAs(OutputType.BYTES));
    }

    @Test
    void theDemosIncidentsOpenByKeyboardToEvidenceVerdictAndRunbook() throws IOException {
        open(new Recordings(Instant.now())::play);
        awaitText("headline", "incidents");
        awaitText("caches", "kube-fledged/tools", "ImageNotFound");
        awaitText("timeline", "LeftTerminalPhase");
        awaitText("node-counts", "1 unfit", "1 degraded");

        incident("HostPathInvalid").sendKeys(Keys.ENTER);

        awaitText("incidents", "hostPath type check failed", "failCachePod", "Next");
        browser.executeScript("document.activeElement.blur()");
        shoot("demo", "light");
        shoot("demo-dark", "dark");
        browser.findElement(By.linkText("Runbook")).sendKeys(Keys.ENTER);
        awaitText("runbook", "--cri-socket-path", "Diagnosis");
        shoot("runbook", "light");
        assertThat(browser.manage().logs().get("browser").getAll())
                .noneMatch(line -> line.getMessage().matches("(?s).*(Policy|Uncaught).*"));
    }

    @Test
    void anEventMessageThatHoldsHtmlStaysText() {
        open(new Recordings(Instant.now())::play);
        PodJson pod = PodJson.pod("<i>web</i>");
        Stream.of(pod, pod.event("FailedCreatePodSandBox", "network plugin cni failed: " + HOSTILE, 1, 1))
                .forEach(object -> sink.accept(new Change.Put(object.decoded())));

        incident("NetworkPluginFailed").click();

        awaitText("incidents", HOSTILE, "<i>web</i>");
        assertThat(browser.findElements(By.cssSelector("img, i, #injected"))).isEmpty();
    }

    @Test
    void withFiveThousandNodesItTellsWellFromBlindFromDisconnected() throws IOException {
        open(changes -> {});
        awaitText("headline", "All is well");
        IntStream.range(0, 5000)
                .forEach(i -> sink.accept(new Change.Put(Manifest.node("node-" + i, i % 500 == 7 ? "False" : "True", T0)
                        .decoded())));
        awaitText("node-counts", "10 unfit", "4990 healthy");
        awaitText("headline", "No incident, but 10 nodes unfit");
        browser.findElement(By.id("node-filter")).sendKeys(Keys.TAB, Keys.ARROW_RIGHT);
        awaitText("node-detail", "node-507 is unfit: NotReady");
        assertThat(browser.findElements(By.cssSelector("#nodes [tabindex='0']")))
                .hasSize(1);
        shoot("well", "light");

        blindness = List.of(new Blindness("no permission to list pods", true));
        awaitText("summary", "cannot see the cluster", "no permission to list pods");
        watchdog.close();
        watchdog = null;

        awaitText("headline", "Disconnected");
        shoot("disconnected", "dark");
    }
}
