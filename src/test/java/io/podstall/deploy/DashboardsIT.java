package io.podstall.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Shell;
import io.podstall.testing.Shipped;
import io.podstall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The dashboards' queries, on two clusters of two replicas. Both use the same names for instances, nodes, namespaces
 * and caches, so only the cluster label tells them apart.
 */
@Needs(Need.PROMETHEUS)
@Execution(ExecutionMode.CONCURRENT)
class DashboardsIT {
    /** A series, with its values in east and in west. Two values are for two replicas, and +N is a rise each minute. */
    private static final String TROUBLE = """
            ready{}                                                                  | 1    | 1
            leader{}                                                                 | 1 0  | 0 1
            findings{kind="CreateFailure",cause="A"}                                 | 1    | 10
            findings{kind="Unschedulable",cause="A"}                                 | 2    | 10
            findings{kind="Rejected",cause="A"}                                      | 3    | 10
            findings{kind="StartFailure",cause="A"}                                  | 4    | 10
            findings{kind="StartFailure",cause="B"}                                  | 100  | -
            findings{kind="CrashLoop",cause="A"}                                     | 5    | 10
            findings{kind="Stalled",cause="A"}                                       | 6    | 10
            findings{kind="Evicted",cause="A"}                                       | 7    | 10
            findings{kind="StuckTerminating",cause="A"}                              | 8    | 10
            findings{kind="PhaseRegression",cause="A"}                               | 9    | 10
            findings{kind="OrphanedVolume",cause="A"}                                | 10   | 10
            findings{kind="JobFailed",cause="A"}                                     | 11   | 10
            findings{kind="DeletionBlocked",cause="A"}                               | 12   | 10
            incident_subjects{kind="K",cause="A",blame_kind="Node",blame="n"}        | 1    | 2
            incident_subjects{kind="K",cause="A",blame_kind="Cache",blame="c"}       | 3    | 4
            incident_subjects{kind="K",cause="A",blame_kind="Image",blame="i",namespace="a"} | 5 | -
            incident_subjects{kind="K",cause="A",blame_kind="Image",blame="i",namespace="b"} | 6 | -
            namespace_findings{kind="K",namespace="shop"}                            | 3    | 4
            node_findings{kind="K",node="n"}                                         | 1    | 2
            phase_regressions_total{from="Failed",to="Pending"}                      | +1   | +2
            nodes_by_health{health="healthy"}                                        | 10   | 20
            nodes_by_health{health="unfit"}                                          | 1    | 2
            node_health{node="n"}                                                    | 1    | 2
            node_report_stale{node="n"}                                              | 1    | 1
            cache_state{cache="c",state="failed"}                                    | 1    | 1
            cache_coverage_ratio{cache="c"}                                          | 1    | 0.5
            cache_blocked_nodes{cache="c"}                                           | 1    | 3
            cache_images{cache="c",presence="present"}                               | 10   | 20
            actions_total{action="retryCache",outcome="Done"}                        | +1 0 | 0 +2
            actions_total{action="labelNode",outcome="DryRun"}                       | +1   | +3
            actions_total{action="retryCache",outcome="Failed",reason="Denied"}      | +1 0 | -
            actions_total{action="retryCache",outcome="Failed",reason="ApiError"}    | +4 0 | -
            action_results_total{action="movePod",result="Ended"}                    | +1 0 | 0 +2
            actions_held{action="retryCache",outcome="Failed",reason="Denied"}       | 1 9  | 9 2
            action_mode{action="retryCache",mode="enforce"}                          | 1    | -
            action_mode{action="retryCache",mode="dry-run"}                          | -    | 1
            budget_remaining{action="retryCache"}                                    | 0 1  | 5
            breaker_open{}                                                           | 0    | 1
            paused{}                                                                 | 1    | 0
            ledger_unreadable{}                                                      | 0    | 0
            history_failing{}                                                        | 0    | 0 1
            watch_updates_total{resource="pods"}                                     | +60  | +120
            watch_failures_total{resource="pods"}                                    | +1 0 | +1 +2
            watch_lists_total{resource="pods"}                                       | +1 0 | +1 0
            internal_errors_total{}                                                  | 0    | +1 0
            pods_tracked{}                                                           | 100  | 200
            ingest_queue_length{}                                                    | 1 0  | 5 7
            """;

    /** A panel, and each sample of its first query or of the one in brackets. Rates and rises are over 5 minutes. */
    private static final String ALL_CLUSTERS = """
            Watch status                   | 1
            Watch status of each cluster   | 1 cluster=east | 1 cluster=west
            Not created                    | 11
            Unschedulable                  | 12
            Rejected                       | 13
            Cannot start                   | 114
            Crash looping                  | 15
            Stalled                        | 16
            Evicted                        | 17
            Stuck terminating              | 18
            Phase regressed                | 19
            Orphaned volumes               | 20
            Failed Jobs                    | 21
            Deletion blocked               | 22
            Incidents                      | 5
            What is wrong, and whose fault it is \
                | 1 cluster=east kind=K cause=A blame_kind=Node blame=n \
                | 2 cluster=west kind=K cause=A blame_kind=Node blame=n \
                | 3 cluster=east kind=K cause=A blame_kind=Cache blame=c \
                | 4 cluster=west kind=K cause=A blame_kind=Cache blame=c \
                | 11 cluster=east kind=K cause=A blame_kind=Image blame=i
            Findings by cause \
                | 11 kind=CreateFailure cause=A | 12 kind=Unschedulable cause=A | 13 kind=Rejected cause=A \
                | 14 kind=StartFailure cause=A | 100 kind=StartFailure cause=B | 15 kind=CrashLoop cause=A \
                | 16 kind=Stalled cause=A | 17 kind=Evicted cause=A | 18 kind=StuckTerminating cause=A \
                | 19 kind=PhaseRegression cause=A | 20 kind=OrphanedVolume cause=A \
                | 21 kind=JobFailed cause=A | 22 kind=DeletionBlocked cause=A
            Findings by namespace          | 3 cluster=east kind=K namespace=shop | 4 cluster=west kind=K namespace=shop
            Phase regressions              | 15 from=Failed to=Pending
            Nodes by health                | 30 health=healthy | 3 health=unfit
            Findings on the node           | 1 cluster=east kind=K node=n | 2 cluster=west kind=K node=n
            Findings on the node over time | 3 kind=K
            Incidents blamed on the node   | 1 cluster=east kind=K cause=A blame=n | 2 cluster=west kind=K cause=A blame=n
            Failing caches                 | 2
            Lowest coverage                | 0.5
            Blocked nodes                  | 3
            Unfit nodes                    | 3
            What is wrong \
                | 3 cluster=east kind=K cause=A blame_kind=Cache blame=c \
                | 4 cluster=west kind=K cause=A blame_kind=Cache blame=c
            State of each cache            | 1 cluster=east cache=c state=failed | 1 cluster=west cache=c state=failed
            Coverage                       | 1 cluster=east cache=c | 0.5 cluster=west cache=c
            Images on nodes                | 30 presence=present
            Repairs of caches              | 15 action=retryCache outcome=Done | 20 action=labelNode outcome=DryRun
            Nodes that are not healthy     | 1 cluster=east node=n | 2 cluster=west node=n
            Leader                         | 1
            Circuit breaker                | 1
            Ledger                         | 1
            Failing repairs                | 3
            Stale agents                   | 2
            What is held back, and why \
                | 1 cluster=east action=retryCache outcome=Failed reason=Denied \
                | 2 cluster=west action=retryCache outcome=Failed reason=Denied
            Modes | 1 cluster=east action=retryCache mode=enforce | 1 cluster=west action=retryCache mode=dry-run
            Repairs \
                | 15 action=retryCache outcome=Done | 20 action=labelNode outcome=DryRun \
                | 25 action=retryCache outcome=Failed
            What each repair did, or would have done, in the last week \
                | 60 action=retryCache outcome=Done | 160 action=labelNode outcome=DryRun
            Did the repairs end their incidents? | 60 action=movePod result=Ended
            Budget left                    | 0 cluster=east action=retryCache | 5 cluster=west action=retryCache
            History                        | 2
            Updates                        | 3 resource=pods
            Watch failures and relists     | 20
            Watch failures and relists [B] | 10
            Watch failures and relists [C] | 5
            Pods and queue                 | 300
            Pods and queue [B]             | 8
            """;

    private record Query(String name, String expression) {}

    @TempDir
    private Path directory;

    @Test
    void everyQueryAddsClustersUpAndCountsReplicasOnce() throws IOException {
        check(TROUBLE, ".*", ALL_CLUSTERS);

        assertThat(ALL_CLUSTERS.lines().map(line -> columns(line).get(0)))
                .hasSameElementsAs(queries().stream().map(Query::name).toList());
    }

    @Test
    void oneClusterCanBeChosen() throws IOException {
        check(TROUBLE, "east", """
                Nodes by health | 10 health=healthy | 1 health=unfit
                History         | 0
                Circuit breaker | 0
                """);

        assertThat(queries())
                .flatMap(query -> Shipped.matches("(podstall_\\w+(?:\\{[^}]*})?)", query.expression()))
                .allMatch(selector -> selector.contains("cluster=~\"$cluster\""));
    }

    @ParameterizedTest(name = "east {0}, west {1}")
    @CsvSource({"1, 1, 1", "1 0, 0 1, 1", "1, 1 gone, 1", "1, 0, 0", "1, gone, -1", "0, gone, -1", "-, -, -1"})
    void watchStatusIsThatOfTheWorstClusterAndZeroIsShownOnlyWhileAllAreWatched(String east, String west, int status)
            throws IOException {
        StringBuilder expected = new StringBuilder("Watch status | " + status + "\n");
        for (String panel : List.of(
                "Not created",
                "Unschedulable",
                "Rejected",
                "Cannot start",
                "Crash looping",
                "Stalled",
                "Evicted",
                "Stuck terminating",
                "Phase regressed",
                "Orphaned volumes",
                "Failed Jobs",
                "Deletion blocked",
                "Incidents",
                "Failing caches",
                "Blocked nodes",
                "Unfit nodes",
                "Failing repairs",
                "Stale agents")) {
            expected.append(panel).append(status == 1 ? " | 0\n" : "\n");
        }

        check("""
                ready{}                         | %s | %s
                nodes_by_health{health="unfit"} | 0  | 0
                cache_blocked_nodes{cache="c"}  | 0  | 0
                """.formatted(east, west), ".*", expected.toString());
    }

    @ParameterizedTest(name = "{0}: east {1}, west {2}")
    @CsvSource(delimiter = ';', textBlock = """
            leader{}          ; 1 0 ; 0    ; Leader | 0
            leader{}          ; 1   ; 0    ; Leader | 0
            leader{}          ; 1   ; 0 1  ; Leader | 2
            history_failing{} ; 0   ; 0    ; History | 0
            history_failing{} ; 0   ; -    ; History | 1
            history_failing{} ; 1 0 ; -    ; History | 2
            """)
    void aHealthyClusterHidesNoOther(String series, String east, String west, String expected) throws IOException {
        check("ready{} | 1 | 1\n" + String.join(" | ", series, east, west), ".*", expected);
    }

    @Test
    void theClusterThatIsNotWatchedIsNamed() throws IOException {
        check("ready{} | 0 | gone", ".*", "Watch status of each cluster | 0 cluster=east | -1 cluster=west");
    }

    @Test
    void everyTableSortsByAColumnThatItShows() throws IOException {
        assertThat(panels())
                .filteredOn(panel -> panel.text("type").equals("table"))
                .isNotEmpty()
                .allSatisfy(table -> {
                    Tree options = table.list("transformations").get(0).get("options");
                    String labels = String.join(
                            ", ",
                            Shipped.matches(
                                    "^\\w+ by \\((.+?)\\)",
                                    table.list("targets").get(0).text("expr")));
                    List<String> shown = Stream.of((labels + ", Value").split(", "))
                            .filter(name -> !options.isTrue("excludeByName", name))
                            .map(name -> options.has("renameByName", name) ? options.text("renameByName", name) : name)
                            .toList();
                    assertThat(table.list("options", "sortBy").get(0).text("displayName"))
                            .as(table.text("title"))
                            .isNotEmpty()
                            .isIn(shown);
                });
    }

    private static List<Tree> panels() throws IOException {
        return Shipped.dashboards().stream()
                .flatMap(dashboard -> dashboard.list("panels").stream())
                .toList();
    }

    private static List<Query> queries() throws IOException {
        List<Query> queries = new ArrayList<>();
        for (Tree panel : panels()) {
            for (Tree target : panel.list("targets")) {
                String suffix = target.text("refId").equals("A") ? "" : " [" + target.text("refId") + "]";
                queries.add(new Query(panel.text("title") + suffix, target.text("expr")));
            }
        }
        return queries;
    }

    private static List<String> columns(String line) {
        return List.of(line.split(" +\\| +"));
    }

    private void check(String data, String cluster, String expected) throws IOException {
        List<Query> queries = queries();
        List<Object> checks = new ArrayList<>();
        for (List<String> row : expected.lines().map(DashboardsIT::columns).toList()) {
            List<Query> named = queries.stream()
                    .filter(query -> query.name().equals(row.get(0)))
                    .toList();
            assertThat(named).as(row.get(0)).isNotEmpty();
            for (Query query : named) {
                String expression = query.expression()
                        .replace("$__rate_interval", "5m")
                        .replace("$cluster", cluster)
                        .replaceAll("\\$\\w+", ".*");
                // Rounded, since promtool compares exactly.
                checks.add(Map.of(
                        "expr",
                        "round(" + expression + ", 0.01)",
                        "eval_time",
                        "20m",
                        "exp_samples",
                        row.stream().skip(1).map(DashboardsIT::sample).toList()));
            }
        }
        Object test = Json.object("interval", "1m", "input_series", series(data), "promql_expr_test", checks);
        Path file = Files.writeString(directory.resolve("test.yaml"), Json.pretty(Map.of("tests", List.of(test))));

        assertThat(Shell.run(Tools.require("promtool"), "test", "rules", file.toString())
                        .ok())
                .contains("SUCCESS");
    }

    private static Map<String, Object> sample(String text) {
        String value = text.split(" ", 2)[0];
        String labels = text.substring(value.length()).replaceAll(" (\\w+)=(\\S+)", "$1=\"$2\",");
        return Map.of("labels", "{" + labels + "}", "value", Double.parseDouble(value));
    }

    private static List<Object> series(String data) {
        List<Object> series = new ArrayList<>();
        for (List<String> row : data.lines().map(DashboardsIT::columns).toList()) {
            Map.of("east", row.get(1), "west", row.get(2)).forEach((cluster, text) -> {
                List<String> values = List.of(text.split(" "));
                for (int replica = 0; replica < 2 && !text.equals("-"); replica++) {
                    String labels = "{cluster=\"%s\",instance=\"%d\",".formatted(cluster, replica);
                    series.add(Map.of(
                            "series",
                            "podstall_" + row.get(0).replace("{", labels),
                            "values",
                            samples(values.get(replica % values.size()))));
                }
            });
        }
        return series;
    }

    private static String samples(String value) {
        if (value.equals("gone")) {
            return "1x5 stale";
        }
        return (value.startsWith("+") ? "0" + value : value) + "x20";
    }
}
