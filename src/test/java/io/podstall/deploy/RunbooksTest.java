package io.podstall.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.codec.Tree;
import io.podstall.features.Modules;
import io.podstall.features.start.StartModule;
import io.podstall.model.findings.Kind;
import io.podstall.testing.Shipped;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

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
    @MethodSource("kinds")
    void aNodeIsTakenOutOfServiceOnlyWhenItIsToBlame(Kind kind) throws IOException {
        assertThat(runbook("Podstall" + kind).split("\n\n"))
                .filteredOn(paragraph -> paragraph.matches("(?is).*(\\bcordon\\b|\\bdrain\\s+(and|the)\\b).*"))
                .allMatch(paragraph -> paragraph.contains("`Node`"));
    }

    static List<Kind> kinds() {
        return Modules.ALL.kinds();
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void everyCauseHasAnAlertOfItsSeverity(Kind kind) throws IOException {
        List<Tree> alerts = Shipped.alerts();
        kind.causes()
                .forEach((cause, severity) -> assertThat(alerts)
                        .as(cause)
                        .filteredOn(alert -> alert.text("alert").equals("Podstall" + kind)
                                && selects(alert.text("expr"), cause)
                                && !alert.text("expr").contains("impact=\"minor\""))
                        .extracting(alert -> alert.text("labels", "severity"))
                        .containsExactly(severity.name().toLowerCase(Locale.ROOT)));
    }

    private static boolean selects(String query, String cause) {
        return query.contains("cause=")
                ? query.contains("cause=\"" + cause + '"')
                : !query.contains("cause!=\"" + cause + '"');
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void everyCauseHasItsSectionAndIsInTheManual(Kind kind) throws IOException {
        List<String> names = new ArrayList<>(kind.causes().keySet());
        if (kind.equals(StartModule.KIND)) {
            Configuration.defaults(Modules.ALL)
                    .catalogue()
                    .entries()
                    .forEach(entry -> names.add(entry.cause().name()));
        }

        assertThat(Shipped.matches("(?m)^### (.+)", runbook("Podstall" + kind))).hasSameElementsAs(names);
        assertThat(Shipped.matches("`(\\w+)`", Files.readString(Path.of("docs/causes.md"))))
                .containsAll(names);
    }
}
