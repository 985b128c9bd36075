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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Needs(Need.PROMETHEUS)
class AlertRulesIT {
    /** An alert, a series that fires it, and one that is nearly the same and does not. */
    private static final String CASES = """
            StartFailure warning     | incident_subjects{kind="StartFailure"} 18 | findings{kind="StartFailure"} 0
            StuckTerminating warning | incident_subjects{kind="StuckTerminating"} 50 | incident_subjects{kind="StuckTerminating"} 1_stale
            PhaseRegression warning  | incident_subjects{kind="PhaseRegression"} 1 | running_to_pending_total{} 0+5x30
            OrphanedVolume warning   | incident_subjects{kind="OrphanedVolume",cause="HoldsData"} 1 | node_reports{} 3
            OrphanedVolume info      | incident_subjects{kind="OrphanedVolume",cause="Leftover"} 1 | agent_orphans{} 0
            CacheFault warning       | incident_subjects{kind="CacheFault",cause="Wedged"} 1 | incident_subjects{kind="CacheFault"} 1x3_stale
            CacheFault info          | incident_subjects{kind="CacheFault",cause="ImageMissing"} 1 | cache_coverage_ratio{} 0.5
            CacheFault warning       | incident_subjects{kind="CacheFault",cause="ControllerUnresponsive"} 1 | incident_subjects{kind="CacheFault",cause="ControllerUnresponsive"} 1x3_stale
            CacheFault warning       | incident_subjects{kind="CacheFault",cause="PurgeLost"} 1 | cache_state{state="purged"} 1
            CreateFailure warning    | incident_subjects{kind="CreateFailure",cause="QuotaExceeded"} 2 | incident_subjects{kind="CreateFailure",cause="QuotaExceeded"} 1_stale
            Unschedulable warning    | incident_subjects{kind="Unschedulable",cause="InsufficientResource"} 2 | incident_subjects{kind="Unschedulable",cause="InsufficientResource"} 1_stale
            Rejected warning         | incident_subjects{kind="Rejected",cause="OutOfResource"} 2 | incident_subjects{kind="Rejected",cause="OutOfResource"} 1_stale
            CrashLoop warning        | incident_subjects{kind="CrashLoop",cause="OutOfMemory"} 2 | incident_subjects{kind="CrashLoop",cause="OutOfMemory"} 1_stale
            CrashLoop info           | incident_subjects{kind="CrashLoop",cause="ExitedCleanly"} 2 | findings{kind="CrashLoop",cause="ExitedCleanly"} 0
            Stalled warning          | incident_subjects{kind="Stalled",cause="NotReady"} 2 | incident_subjects{kind="Stalled",cause="NotReady"} 1_stale
            Stalled info             | incident_subjects{kind="Stalled",cause="InitContainerRunning"} 2 | findings{kind="Stalled",cause="InitContainerRunning"} 0
            Evicted warning          | incident_subjects{kind="Evicted",cause="NodeMemoryPressure"} 2 | incident_subjects{kind="Evicted",cause="NodeMemoryPressure"} 1_stale
            JobFailed warning        | incident_subjects{kind="JobFailed",cause="Unknown",impact="degraded"} 1 | incident_subjects{kind="JobFailed",cause="Unknown",impact="degraded"} 1_stale
            JobFailed info           | incident_subjects{kind="JobFailed",cause="Unknown",impact="minor"} 1 | findings{kind="JobFailed",cause="Unknown"} 0
            DeletionBlocked warning  | incident_subjects{kind="DeletionBlocked",cause="ClaimInUse"} 1 | incident_subjects{kind="DeletionBlocked",cause="ClaimInUse"} 1_stale
            Absent critical          | ready{} 1_stale | ready{} 1
            Blind critical           | ready{} 0 | ready{} 0x2_1x30
            PartlyBlind warning      | watch_synced{resource="nodereports"} 0 | watch_synced{resource="pods"} 0x5_1x30
            SeriesDropped warning    | series_dropped{metric="podstall_incident_subjects"} 200 | series_dropped{metric="podstall_findings"} 0
            RepairsFailing warning   | actions_held{action="enforced",reason="LedgerUnavailable"} 1 | actions_held{action="dry",reason="Denied"} 1
            NoLeader warning         | leader{} 0 | leader{} 0x2_1x30
            AgentStale warning       | node_report_stale{node="a"} 1 | node_report_stale{node="a"} 1x5_stale
            AgentStale warning       | agent_ready{} 0 | agent_ready{} 1
            NodeSetAside warning     | node_set_aside{node="a"} 1 | node_health{node="a"} 2
            RepairsFailing warning   | actions_held{action="markNode",reason="Forbidden"} 1 | actions_held{action="markNode",reason="NotOurs"} 1
            BreakerOpen warning      | breaker_open{} 1 | breaker_open{} 0
            HistoryFailing warning   | history_failing{} 1 | history_failing{} 1x5_0x25
            BudgetSpent warning      | actions_held{action="enforced",reason="BudgetSpent"} 7 | actions_held{action="dry",reason="BudgetSpent"} 7
            RepairsFailing warning   | actions_held{action="enforced",reason="Forbidden"} 1 | actions_held{action="enforced",reason="BarePod"} 1
            WebhookFailing warning   | webhook_deliveries_total{result="failed"} 0+1x30 | webhook_deliveries_total{result="failed"} 5
            """;

    private static final List<String> HEALTHY = List.of(
            "ready{} 1",
            "leader{} 1",
            "action_mode{action=\"enforced\",mode=\"enforce\"} 1",
            "action_mode{action=\"dry\",mode=\"dry-run\"} 1");

    @Test
    void theRulesAreValid() {
        assertThat(Shell.run(Tools.require("promtool"), "check", "rules", "--lint-fatal", Shipped.RULES)
                        .ok())
                .contains("SUCCESS");
    }

    @Test
    void eachAlertFiresOnceForTwoReplicasAndIsOtherwiseSilent(@TempDir Path directory) throws IOException {
        List<Object> tests = new ArrayList<>();
        Set<String> covered = new HashSet<>();
        for (String line : CASES.lines().toList()) {
            String[] columns = line.split(" +\\| ");
            String[] alert = ("Podstall" + columns[0]).split(" ");
            covered.add(alert[0] + " " + alert[1]);
            Object firing = Json.object(
                    "labels", "{alertname=\"%s\",severity=\"%s\"}".formatted(alert[0], alert[1]), "value", 1);
            tests.add(test(columns[1], List.of("20m"), List.of(firing)));
            tests.add(test(columns[2], List.of("1m", "4m", "8m", "20m"), List.of()));
        }
        Path file = Files.writeString(
                directory.resolve("test.yaml"),
                Json.pretty(Json.object("rule_files", List.of(Shell.PROJECT.resolve(Shipped.RULES)), "tests", tests)));

        assertThat(Shell.run(Tools.require("promtool"), "test", "rules", file.toString())
                        .ok())
                .contains("SUCCESS");
        assertThat(covered)
                .hasSameElementsAs(Shipped.alerts().stream()
                        .map(alert -> alert.text("alert") + " " + alert.text("labels", "severity"))
                        .toList());
    }

    /** The series replaces its namesake in a healthy pair of replicas. A lone value lasts throughout. */
    private static Object test(String series, List<String> times, List<Object> expected) {
        Map<String, String> values = new LinkedHashMap<>();
        Stream.concat(HEALTHY.stream(), Stream.of(series))
                .map(one -> one.split(" "))
                .forEach(one ->
                        values.put(one[0], one[1].matches("[\\d.]+") ? one[1] + "x30" : one[1].replace('_', ' ')));
        List<Object> input = new ArrayList<>();
        values.forEach((name, value) -> Stream.of("a", "b")
                .forEach(replica -> input.add(Json.object(
                        "series",
                        "podstall_" + name.replace("{", "{instance=\"" + replica + "\","),
                        "values",
                        value))));
        String firing = "count by (alertname, severity) (ALERTS{alertstate=\"firing\"})";
        return Json.object(
                "name",
                series,
                "interval",
                "1m",
                "input_series",
                input,
                "promql_expr_test",
                times.stream()
                        .map(time -> Json.object("expr", firing, "eval_time", time, "exp_samples", expected))
                        .toList());
    }
}
