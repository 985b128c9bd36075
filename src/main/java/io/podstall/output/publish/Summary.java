package io.podstall.output.publish;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.podstall.codec.Json;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Signal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts over the whole cluster, so that a reader need not fetch every finding to have them. */
final class Summary {
    private static final int MAX_NAMES = 5000;

    private Summary() {}

    static Map<String, @Nullable Object> of(FindingsView findingsView, Signal.All signals) {
        List<Finding> findings = findingsView.findings();
        return Json.object(
                "incidents",
                        findingsView.incidents().size()
                                + findingsView.lingering().size(),
                "findings", findings.size(),
                "nodes", signals.nodes().size(),
                "byKind", count(findings, finding -> finding.kind().name()),
                "byNamespace", count(findings, finding -> finding.namespace()),
                "byNode", count(findings, Finding::node));
    }

    /** Beyond the bound, those with the fewest findings are left out. */
    private static Map<String, Long> count(List<Finding> findings, Function<Finding, @Nullable String> name) {
        Map<String, Long> largest = new TreeMap<>();
        findings.stream()
                .flatMap(finding -> Stream.ofNullable(name.apply(finding)))
                .filter(key -> !key.isEmpty())
                .collect(groupingBy(key -> key, counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MAX_NAMES)
                .forEach(entry -> largest.put(entry.getKey(), entry.getValue()));
        return largest;
    }
}
