package io.podstall.deploy;

import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Tree;
import io.podstall.testing.Answer;
import io.podstall.testing.Browser;
import io.podstall.testing.Daemon;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Podstall;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;

/** Follows an alert's incident_url to the status page. */
@Needs(Need.BROWSER)
class IncidentLinkIT {
    private static final By OPEN = By.cssSelector("details[open]");

    @Test
    void theLinkOpensItsIncidentOrSaysThatItHasEnded(@TempDir Path directory) {
        ChromeDriver browser = Browser.open();
        try (Daemon demo = new Daemon(
                Podstall.launcher("demo", "--api-address=127.0.0.1:0", "--metrics-address=127.0.0.1:0"), directory)) {
            String page = demo.awaitLog("(http://\\S+) +\\(the status page");
            until(() -> Answer.get(page + "api/v1/incidents").body().contains("HostPathInvalid"));
            List<Tree> incidents = Answer.get(page + "api/v1/incidents?cause=HostPathInvalid")
                    .ok()
                    .list("incidents");
            Tree incident = incidents.get(0);

            browser.get(page + "#incident=" + incident.text("id"));

            until(() -> browser.findElements(OPEN).size() == 1);
            eventually(() -> assertThat(browser.findElement(OPEN).getText())
                    .contains("HostPathInvalid", "hostPath type check failed", incident.text("impact")));
            assertThat(browser.findElement(By.id("ended")).isDisplayed()).isFalse();
            assertThat(browser.findElement(By.id("history")).getText()).contains("Finalizer", "1h50m");
            assertThat(browser.findElement(By.id("repairs")).getText()).contains("failCachePod", "Eligible");

            browser.get(page + "#incident=%3Cb%3Egone");

            eventually(() ->
                    assertThat(browser.findElement(By.id("ended")).getText()).contains("has ended"));
            assertThat(browser.manage().logs().get("browser").getAll())
                    .noneMatch(line -> line.getMessage().contains("Uncaught"));
        } finally {
            browser.quit();
        }
    }
}
