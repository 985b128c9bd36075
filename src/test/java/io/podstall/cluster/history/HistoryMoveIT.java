package io.podstall.cluster.history;

import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.codec.Tree;
import io.podstall.model.util.Times;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.InstalledChart;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Podstall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** From the ConfigMap of release 0.1.0 to the Secret, with the chart's RBAC. */
@Needs({Need.CONTROL_PLANE, Need.HELM})
class HistoryMoveIT {
    private static final String SETTINGS = "publish: {history: true}";

    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    /** What commit 4aa8482 stored on a real API server, moved to the last hour. */
    private static String released() throws IOException {
        String json = Files.readString(Path.of("src/test/resources/released/history-4aa8482.json"));
        String hour = Times.format(Instant.now().minus(Duration.ofHours(1))).substring(0, "2026-12-29T23".length());
        return json.replace("2026-12-29T23", hour);
    }

    private static Manifest configMap(String namespace, String json) throws IOException {
        return new Manifest("v1", "ConfigMap", "podstall-history")
                .in(namespace)
                .with("binaryData", Map.of("history.json.gz", HistoryTest.gzip(json)));
    }

    private static List<String> shown(List<Tree> incidents) {
        return incidents.stream()
                .map(incident -> Stream.of(
                                "id",
                                "cause",
                                "blame",
                                "rationale",
                                "impact",
                                "since",
                                "subjects",
                                "nodes",
                                "example",
                                "evidence",
                                "advice")
                        .map(field -> incident.get(field).toString())
                        .collect(joining(" ")))
                .toList();
    }

    private static void assertShowsWhole(Podstall replica, String json) {
        Tree stored = Json.parse(json.replace("hunter2", "***"));
        eventually(() -> assertThat(shown(replica.api("/api/v1/history").ok().list("incidents")))
                .containsExactlyInAnyOrderElementsOf(shown(stored.list("incidents"))));
        assertThat(replica.actions(""))
                .extracting(action -> action.text("at") + action.get("subject") + action.text("detail"))
                .containsExactlyInAnyOrderElementsOf(stored.list("attempts").stream()
                        .map(attempt -> attempt.text("at") + attempt.get("subject") + attempt.text("detail"))
                        .toList());
    }

    @Test
    void itOpensWholeAndItsConfigMapGoesEvenIfAnOldReplicaWritesItAgain() throws IOException {
        InstalledChart chart = InstalledChart.in(CLUSTER, "upgraded");
        String first = released();
        Manifest map = configMap("upgraded", first);
        CLUSTER.create(map);
        try (Podstall replica = chart.startReplica(SETTINGS)) {
            until(() -> !CLUSTER.has(map));
            assertShowsWhole(replica, first);
            assertThat(replica.metric("podstall_history_failing")).isZero();
            replica.terminate();
        }

        // A replica of the old release has led meanwhile, and knows of one incident and nothing else.
        Tree known = Json.parse(first);
        Object another = JsonMap.of(known.list("incidents").get(0).value())
                .with("id", "0123456789ab")
                .with("blame", Json.object("kind", "Node", "name", "node-9"));
        CLUSTER.create(configMap("upgraded", Json.compact(Json.object("version", 1, "incidents", List.of(another)))));
        List<Object> all = new ArrayList<>(known.list("incidents"));
        all.add(another);
        try (Podstall replica = chart.startReplica(SETTINGS)) {
            until(() -> !CLUSTER.has(map));
            assertShowsWhole(replica, Json.compact(JsonMap.of(known.value()).with("incidents", all)));
        }
    }

    @Test
    void aConfigMapThatCannotBeReadIsLeftAloneAndSaid() throws IOException {
        InstalledChart chart = InstalledChart.in(CLUSTER, "damaged");
        Manifest map = configMap("damaged", "{\"version\": 2}");
        CLUSTER.create(map);

        try (Podstall replica = chart.startReplica(SETTINGS)) {
            eventually(() -> assertThat(replica.api("/api/v1/history").ok().text("problem"))
                    .contains("ConfigMap damaged/podstall-history is left as it is", "version 2"));
            assertThat(replica.metric("podstall_history_failing")).isEqualTo(1);
        }
        assertThat(CLUSTER.has(map)).isTrue();
    }
}
