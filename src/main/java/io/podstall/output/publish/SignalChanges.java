package io.podstall.output.publish;

import io.podstall.codec.Json;
import io.podstall.model.findings.Signal;
import io.podstall.output.report.JsonReport;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The difference between two sets of signals, as the JSON that the stream and webhooks carry. */
record SignalChanges(Map<String, Map<String, @Nullable Object>> byKey) {
    static SignalChanges between(Signal.All before, Signal.All after) {
        Map<String, Map<String, @Nullable Object>> changes = new TreeMap<>();
        add("node", before.nodes(), after.nodes(), changes);
        add("cache", before.caches(), after.caches(), changes);
        return new SignalChanges(changes);
    }

    private static void add(
            String type,
            Map<String, ? extends Signal> before,
            Map<String, ? extends Signal> after,
            Map<String, Map<String, @Nullable Object>> changes) {
        if (before.equals(after)) {
            return;
        }
        after.forEach((name, signal) -> {
            if (!signal.equals(before.get(name))) {
                changes.put(type + "/" + name, JsonReport.of(signal));
            }
        });
        before.keySet().stream()
                .filter(name -> !after.containsKey(name))
                .forEach(name ->
                        changes.put(type + "/" + name, Json.object("type", type, "name", name, "removed", true)));
    }
}
