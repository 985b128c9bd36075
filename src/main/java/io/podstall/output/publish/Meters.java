package io.podstall.output.publish;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The Prometheus registry. Names are given without the podstall_ prefix, and labels as alternating names and values. */
public final class Meters {
    /** The most series that a metric whose labels come from the cluster may have, for each kind of finding. */
    static final int MAX_SERIES = 1000;

    private static final String PREFIX = "podstall_";
    private static final int MAX_LABEL_LENGTH = 200;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    /** One series of a metric whose series come and go. */
    public record Row(List<String> labels, double value) {
        static Row of(Number value, Object... labels) {
            return new Row(Stream.of(labels).map(Object::toString).toList(), value.doubleValue());
        }

        /** One row for each set of labels, with the sum of its values. */
        static Stream<Row> summed(Stream<Row> rows) {
            Map<List<String>, Double> sums = new LinkedHashMap<>();
            rows.forEach(row -> sums.merge(row.labels(), row.value(), Double::sum));
            return sums.entrySet().stream().map(sum -> new Row(sum.getKey(), sum.getValue()));
        }
    }

    public Meters(String version) {
        // Micrometer keeps the _info suffix only for a name that ends in .info.
        gauge("build.info", "The running version, as a label.", () -> 1, "version", version);
    }

    /** Returns what counts one up. */
    public Runnable counter(String name, String help, String... labels) {
        return Counter.builder(PREFIX + name).description(help).tags(labels).register(registry)::increment;
    }

    /** The source is held weakly, so its owner must outlive this. */
    public <T> void counter(String name, String help, T source, ToDoubleFunction<T> count, String... labels) {
        FunctionCounter.builder(PREFIX + name, source, count)
                .description(help)
                .tags(labels)
                .register(registry);
    }

    /** The value is asked for off the event loop. */
    public void gauge(String name, String help, Supplier<Number> value, String... labels) {
        Gauge.builder(PREFIX + name, value).description(help).tags(labels).register(registry);
    }

    /** Returns what replaces all of the metric's series. Those over the cap are counted. */
    public Consumer<Collection<Row>> cappedGauge(String name, String help) {
        ObjIntConsumer<List<Row>> gauge = partialGauge(name, help);
        Set<List<String>> shown = new HashSet<>();
        return rows -> {
            List<Row> kept = capped(rows, shown);
            shown.clear();
            kept.forEach(row -> shown.add(row.labels()));
            gauge.accept(kept, rows.size() - kept.size());
        };
    }

    /** For a caller that has a cap of its own. Returns what takes the metric's series, and how many were left out. */
    ObjIntConsumer<List<Row>> partialGauge(String name, String help) {
        MultiGauge gauge = MultiGauge.builder(PREFIX + name).description(help).register(registry);
        AtomicInteger dropped = new AtomicInteger();
        gauge(
                "series_dropped",
                "Series left out of a metric because it reached its cap.",
                dropped::get,
                "metric",
                PREFIX + name);
        return (rows, leftOut) -> {
            dropped.set(leftOut);
            gauge.register(
                    rows.stream()
                            .<MultiGauge.Row<?>>map(row -> MultiGauge.Row.of(tags(row.labels()), row.value()))
                            .toList(),
                    true);
        };
    }

    /** Returns what replaces all of the metric's series by those that follow from its argument. */
    <T> Consumer<T> cappedGauge(String name, String help, Function<T, Stream<Row>> rows) {
        Consumer<Collection<Row>> gauge = cappedGauge(name, help);
        return source -> gauge.accept(rows.apply(source).toList());
    }

    /** A series that is shown stays, so that its graph has no gap. Then the largest. */
    private static List<Row> capped(Collection<Row> rows, Set<List<String>> shown) {
        Map<String, Integer> byKind = new HashMap<>();
        List<Row> kept = new ArrayList<>();
        for (Row row : rows.stream()
                .sorted(Comparator.<Row, Boolean>comparing(one -> !shown.contains(one.labels()))
                        .thenComparingDouble(one -> -one.value()))
                .toList()) {
            String kind = row.labels().indexOf("kind") == 0 ? row.labels().get(1) : "";
            if (byKind.merge(kind, 1, Integer::sum) <= MAX_SERIES) {
                kept.add(row);
            }
        }
        return kept;
    }

    private static Tags tags(List<String> labels) {
        return Tags.of(labels.stream()
                .map(label -> Text.printable(Text.clip(label, MAX_LABEL_LENGTH)))
                .toArray(String[]::new));
    }

    public String scrape() {
        return registry.scrape();
    }
}
