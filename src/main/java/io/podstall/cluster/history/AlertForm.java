package io.podstall.cluster.history;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.codec.Tree;
import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Audience;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import java.util.List;

/** An alert as the history stores it. */
final class AlertForm {
    private AlertForm() {}

    static Object write(Alert alert) {
        Audience audience = alert.audience();
        Alert.Hold hold = alert.hold();
        List<Object> sample = Json.array(
                audience.sample(),
                key -> new JsonMap()
                        .with("uid", key.uid())
                        .with("scope", key.scope())
                        .withIfAny("kind", key.kind().equals(alert.kind()) ? "" : key.kind()));

        return new JsonMap()
                .with("incident", alert.incident())
                .with("kind", alert.kind())
                .with("cause", alert.cause())
                .with("family", alert.family())
                .with("blame", alert.blame())
                .with("namespace", audience.namespace())
                .with("workload", audience.workload())
                .with("owners", audience.owners())
                .with("impact", audience.impact())
                .with("subjects", audience.subjects())
                .with("workloads", audience.workloads())
                .with("example", audience.example())
                .with("sample", sample)
                .with("hold", hold == null ? null : write(hold));
    }

    private static Object write(Alert.Hold hold) {
        return new JsonMap().withIfAny("successor", hold.successor()).withIfAny("until", hold.until());
    }

    static Alert read(Tree tree) {
        Kind kind = Kind.named(tree.text("kind"), Kind.OnePer.SUBJECT);
        Audience audience = new Audience(
                tree.text("namespace"),
                tree.text("workload"),
                tree.texts("owners"),
                HistoryCodec.impact(tree.get("impact")),
                (int) tree.number("subjects"),
                (int) tree.number("workloads"),
                HistoryCodec.subject(tree.get("example")),
                tree.list("sample").stream().map(key -> readKey(key, kind)).toList());
        return new Alert(
                tree.text("incident"),
                kind,
                tree.text("cause"),
                tree.text("family"),
                HistoryCodec.blame(tree.get("blame")),
                audience,
                tree.has("hold") ? new Alert.Hold(tree.text("hold", "successor"), tree.time("hold", "until")) : null);
    }

    private static Finding.Key readKey(Tree key, Kind ofAlert) {
        Kind kind = key.has("kind") ? Kind.named(key.text("kind"), Kind.OnePer.SUBJECT) : ofAlert;
        return new Finding.Key(kind, key.text("uid"), key.text("scope"));
    }
}
