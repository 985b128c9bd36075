package io.podstall.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Tree;
import io.podstall.config.Configuration;
import io.podstall.detect.Regression;
import io.podstall.detect.StaleAttachment;
import io.podstall.detect.TerminationCause;
import io.podstall.model.FindingKind;
import io.podstall.model.OrphanCause;
import io.podstall.testing.Shipped;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RunbooksTest {
    private static String runbook(String alert) throws IOException {
        return Files.readString(Path.of("runbooks", alert + ".md"));
    }

    @Test
    void everyAlertHasItsRunbookAndEveryRunbookItsAlert() throws IOException {
        for (Tree alert : Shipped.alerts()) {
            String name = alert.text("alert");
            assertThat(alert.text("annotations", "runbook_url")).contains("/runbooks/" + name + ".md");
            assertThat(runbook(name))
                    .containsSubsequence(
                            "# " + name, "## Meaning", "## Impact", "## Diagnosis", "```sh", "## Mitigation");
        }
        assertThat(new File("runbooks").list())
                .hasSameElementsAs(Shipped.alerts().stream()
                        .map(alert -> alert.text("alert") + ".md")
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void everyCauseHasItsSectionAndIsInTheManual(FindingKind kind) throws IOException {
        Stream<?> causes = switch (kind) {
            case PHASE_REGRESSION -> Stream.of(Regression.Type.values());
            case STUCK_TERMINATING -> Stream.of(TerminationCause.values());
            case START_FAILURE ->
                Stream.concat(
                        Configuration.defaults().catalogue().entries().stream()
                                .map(entry -> entry.cause().name()),
                        Stream.of("Unknown"));
            case ORPHANED_VOLUME ->
                Stream.concat(Stream.of(OrphanCause.values()), Stream.of(StaleAttachment.CAUSE, "Unknown"));
            case CACHE_FAULT ->
                Stream.of("Wedged", "OperationFailed", "ImageMissing", "ControllerUnresponsive", "PurgeLost");
        };
        List<String> names = causes.map(Object::toString).toList();

        assertThat(Shipped.matches("(?m)^### (.+)", runbook("Podstall" + kind))).hasSameElementsAs(names);
        assertThat(Shipped.matches("`(\\w+)`", Files.readString(Path.of("docs/causes.md"))))
                .containsAll(names);
    }
}
