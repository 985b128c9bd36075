package io.podstall.deploy;

import static io.podstall.deploy.Chart.helm;
import static io.podstall.deploy.Chart.objectsOf;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Tree;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Shipped;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart's values that shape the alert rules. */
@Needs(Need.HELM)
@Execution(ExecutionMode.CONCURRENT)
class ChartAlertsIT {
    @Test
    void everyAlertGetsTheExtraLabelsAndKeepsItsSeverity() throws IOException {
        assertThat(Chart.render("prometheusRule: {enabled: true, alertLabels: {env: prod}}")
                        .alerts())
                .extracting(alert -> alert.text("labels", "env") + " " + alert.text("labels", "severity"))
                .containsExactlyElementsOf(Shipped.alerts().stream()
                        .map(alert -> "prod " + alert.text("labels", "severity"))
                        .toList());
    }

    @Test
    void noExtraLabelMayOverwriteOneThatTellsAlertsApart() throws IOException {
        Set<String> labels = new TreeSet<>();
        for (Tree alert : Shipped.alerts()) {
            Shipped.matches("^\\w+ by \\(cluster, (.+?)\\)", alert.text("expr"))
                    .forEach(names -> labels.addAll(List.of(names.split(", "))));
        }

        String values = labels.stream()
                .map(label -> "prometheusRule.alertLabels." + label + "=x")
                .collect(joining(","));

        assertThat(labels).contains("cause", "receiver");
        assertThat(helm("template", values).err()).contains("already have " + String.join(", ", labels));
    }

    private static List<Tree> groups(String values) throws IOException {
        return objectsOf("prometheusRule.enabled=true," + values, "PrometheusRule")
                .get(0)
                .list("spec", "groups");
    }

    private static Stream<Tree> alertsIn(Tree group) {
        return group.list("rules").stream().filter(rule -> rule.has("alert"));
    }

    private static String disabling(Stream<Tree> alerts) {
        return alerts.map(alert -> "prometheusRule.disabled." + alert.text("alert") + "=true")
                .collect(joining(","));
    }

    @Test
    void aDisabledAlertGoesAtEverySeverityAndTheOthersStay() throws IOException {
        String values = "prometheusRule.disabled.PodstallCrashLoop=true,prometheusRule.disabled.PodstallStalled=false";

        assertThat(groups(values).stream().flatMap(ChartAlertsIT::alertsIn))
                .containsExactlyElementsOf(Shipped.alerts().stream()
                        .filter(alert -> !alert.text("alert").equals("PodstallCrashLoop"))
                        .toList());
    }

    @Test
    void disablingLeavesNoEmptyGroupAndNoEmptyObject() throws IOException {
        String findings = disabling(
                Shipped.alerts().stream().filter(alert -> alert.text("expr").contains("podstall_incident_subjects")));
        String all = disabling(Shipped.alerts().stream());

        assertThat(groups(findings)).extracting(group -> group.text("name")).containsExactly("podstall-watchdog");
        assertThat(objectsOf("prometheusRule.enabled=true," + all, "PrometheusRule"))
                .isEmpty();
    }

    @Test
    void disablingRefusesAnUnknownAlertAndAValueThatIsNoBoolean() {
        assertThat(helm("template", "prometheusRule.disabled.CrashLoop=true").err())
                .contains("no alert is named CrashLoop", "PodstallCrashLoop");
        assertThat(helm("template", "prometheusRule.disabled.PodstallCrashLoop=no")
                        .err())
                .contains("PodstallCrashLoop", "boolean");
    }

    @Test
    void alertsLinkToTheRunbookBaseAlsoWithTheValuesOfAnOlderRelease() throws IOException {
        assertThat(groups(
                                "prometheusRule.disabled=null,prometheusRule.statusPageBase=null,prometheusRule.severityByImpact=null,prometheusRule.runbookBase=https://wiki.example/")
                        .stream()
                        .flatMap(ChartAlertsIT::alertsIn)
                        .map(alert -> alert.text("annotations", "runbook_url")))
                .hasSameSizeAs(Shipped.alerts())
                .allMatch(url -> url.startsWith("https://wiki.example/Podstall"));
    }

    @ParameterizedTest
    @CsvSource({
        "team,                      team",
        "costCenter,                costCenter",
        "service,                   label_service",
        "_team,                     label__team",
        "2ndLine,                   label_2nd_line",
        "app.kubernetes.io/part-of, label_app_kubernetes_io_part_of",
        "example.com/onCallSRE,     label_example_com_on_call_sre"
    })
    void everyRuleAboutFindingsKeepsAnOwnerLabel(String key, String label) throws IOException {
        assertThat(groups("config.publish.ownerLabels={" + key + "}").get(0).list("rules"))
                .allMatch(rule -> rule.text("expr").contains("workload, " + label + ")"));
    }
}
