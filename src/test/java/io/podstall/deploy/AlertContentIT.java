package io.podstall.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Shell;
import io.podstall.testing.Shipped;
import io.podstall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The labels and words of alerts, by the promtool tests in the folder rules beside it. */
@Needs(Need.PROMETHEUS)
class AlertContentIT {
    @TempDir
    private Path directory;

    private void check(String name, Object rules) throws IOException {
        Files.writeString(directory.resolve("alerts.yaml"), Json.pretty(rules));
        Path tests = Files.copy(
                Path.of("src/test/java/io/podstall/deploy/rules", name + ".yaml"), directory.resolve("test.yaml"));

        assertThat(Shell.run(Tools.require("promtool"), "test", "rules", tests.toString())
                        .ok())
                .contains("SUCCESS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"findings", "absent", "held"})
    void ofThePlainFile(String name) throws IOException {
        check(name, Shipped.documents(Files.readString(Path.of(Shipped.RULES))).get(0));
    }

    @Test
    @Needs(Need.HELM)
    void ofTheChartWithAClusterLabelThatTheSeriesLack() throws IOException {
        check("labelled", Shipped.chartRules("prometheusRule.alertLabels.cluster=east"));
    }

    @Test
    @Needs(Need.HELM)
    void ofTheChartWithOwnersSeveritiesAndAgents() throws IOException {
        check(
                "chart",
                Shipped.chartRules("agent.enabled=true,config.publish.ownerLabels={team},"
                        + "prometheusRule.severityByImpact.down=critical,prometheusRule.severityByImpact.cluster=page,"
                        + "prometheusRule.statusPageBase=https://podstall.example/"));
    }
}
