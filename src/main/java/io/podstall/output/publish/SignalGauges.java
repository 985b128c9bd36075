package io.podstall.output.publish;

import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Signal.Health;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Names;
import io.podstall.output.publish.Meters.Row;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The gauges that follow from the signals and the verdicts on repairs. They are set just before each scrape. */
public final class SignalGauges {
    private final List<Consumer<Collection<Signal.OfNode>>> ofNodes;
    private final List<Consumer<Stream<Signal.OfCache>>> ofCaches;
    private final Consumer<Collection<Verdict>> held;

    public SignalGauges(Meters meters) {
        ofNodes = List.of(
                meters.cappedGauge("nodes_by_health", "Nodes of each health.", SignalGauges::byHealth),
                meters.cappedGauge(
                        "node_health",
                        "1 for a degraded node and 2 for an unfit one; a healthy one has no series.",
                        nodes -> nodes.stream()
                                .filter(node -> node.health() != Health.HEALTHY)
                                .map(node -> Row.of(node.health() == Health.UNFIT ? 2 : 1, "node", node.name()))),
                meters.cappedGauge(
                        "node_set_aside",
                        "1 for a node that has podstall's taint or condition.",
                        nodes -> nodes.stream()
                                .filter(node -> node.reasons().contains(Names.UNFIT_CONDITION))
                                .map(node -> Row.of(1, "node", node.name()))));
        ofCaches = List.of(
                meters.cappedGauge(
                        "cache_state",
                        "1, with a cache's state as a label.",
                        caches -> caches.map(cache -> Row.of(1, "cache", cache.name(), "state", cache.state()))),
                meters.cappedGauge(
                        "cache_coverage_ratio",
                        "The share of a cache's images that its Ready nodes list, where known.",
                        caches -> caches.flatMap(SignalGauges::coverage)),
                meters.cappedGauge(
                        "cache_images",
                        "Pairs of a cache's image and a Ready node.",
                        caches -> caches.flatMap(SignalGauges::images)),
                meters.cappedGauge(
                        "cache_blocked_nodes",
                        "A cache's nodes that are down, or on which its jobs fail.",
                        caches -> caches.map(cache -> Row.of(cache.blocked(), "cache", cache.name()))));
        held = meters.cappedGauge(
                "actions_held",
                "Repairs that are refused or failing now.",
                verdicts -> Row.summed(verdicts.stream().flatMap(SignalGauges::held)));
    }

    public void set(Signal.All signals, Collection<Verdict> verdicts) {
        ofNodes.forEach(gauge -> gauge.accept(signals.nodes().values()));
        ofCaches.forEach(gauge -> gauge.accept(signals.caches().values().stream()));
        held.accept(verdicts);
    }

    private static Stream<Row> byHealth(Collection<Signal.OfNode> nodes) {
        return Stream.of(Health.values())
                .map(health -> Row.of(
                        nodes.stream().filter(node -> node.health() == health).count(), "health", health));
    }

    private static Stream<Row> coverage(Signal.OfCache cache) {
        return cache.coverage().ratio().stream().mapToObj(ratio -> Row.of(ratio, "cache", cache.name()));
    }

    private static Stream<Row> images(Signal.OfCache cache) {
        return Stream.of(
                Row.of(cache.coverage().present(), "cache", cache.name(), "presence", "present"),
                Row.of(cache.coverage().missing(), "cache", cache.name(), "presence", "missing"),
                Row.of(cache.coverage().unknown(), "cache", cache.name(), "presence", "unknown"));
    }

    private static Stream<Row> held(Verdict verdict) {
        return Stream.ofNullable(verdict.outcome() == Verdict.Outcome.WAITING ? null : verdict.reason())
                .map(reason ->
                        Row.of(1, "action", verdict.repairType(), "outcome", verdict.outcome(), "reason", reason));
    }
}
