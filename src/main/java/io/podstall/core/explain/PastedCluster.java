package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeImages;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Resources;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Taint;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a whole text shows around its pods. */
public final class PastedCluster {
    private static final Pattern TAINT = Pattern.compile("([^=:\\s]+)(?:=([^:\\s]*))?:(\\w+)");
    private static final Pattern CONDITION_TIMES = Pattern.compile(
            "^(?:\\w{3}, \\d\\d? \\w{3} \\d{4} [\\d:]{8} [+-]\\d{4}\\s+)*(?:[A-Z][a-z]+[A-Z]\\w+\\s+)?");

    private final Map<String, List<PastedObject>> byKind;
    private final List<PastedLog> logs;
    private final boolean showsPods;
    private final Map<String, Node> nodes = new TreeMap<>();

    PastedCluster(PastedObjects objects, List<PastedLog> logs) {
        this.byKind = objects.all().stream()
                .collect(Collectors.groupingBy(object -> object.subject.kind().toLowerCase(Locale.ROOT)));
        this.logs = logs;
        this.showsPods =
                !all(ResourceKind.POD).isEmpty() || objects.rows().findAny().isPresent();
        described(ResourceKind.NODE).forEach(node -> nodes.put(node.subject.name(), nodeOf(node)));
    }

    /** All that it speaks of, if only in an Event. */
    public List<PastedObject> all(ResourceKind kind) {
        return byKind.getOrDefault(kind.kind().toLowerCase(Locale.ROOT), List.of());
    }

    public List<PastedObject> described(ResourceKind kind) {
        return all(kind).stream().filter(object -> object.isDescribed).toList();
    }

    public Collection<Node> nodes() {
        return nodes.values();
    }

    public Optional<Node> node(@Nullable String name) {
        return Optional.ofNullable(name).map(nodes::get);
    }

    /** The likeliest to be that of its failed run. The container's name is empty if it is not known. */
    public Optional<PastedLog> logOf(String pod, String container) {
        return logs.stream()
                .filter(log -> log.command.mayPrintLogOf(pod, container))
                .max(Comparator.comparing((PastedLog log) -> log.command.printsLog())
                        .thenComparing(PastedLog::showsAnEnd));
    }

    /** All of them, if the text shows no pod. */
    public List<PastedLog> loneLogs() {
        return showsPods ? List.of() : logs;
    }

    private static Node nodeOf(PastedObject node) {
        PastedObject.Condition ready = node.condition("Ready");
        List<Taint> taints = node.fields.list("Taints").stream()
                .map(TAINT::matcher)
                .filter(Matcher::matches)
                .map(taint -> new Taint(taint.group(1), requireNonNullElse(taint.group(2), ""), taint.group(3)))
                .toList();
        return node(
                node.subject.name(),
                node.fields.pairs("Labels"),
                new Node.Condition(
                        ready.status(),
                        Times.UNKNOWN,
                        CONDITION_TIMES.matcher(ready.message()).replaceFirst("")),
                taints,
                node.fields.amounts("Allocatable"));
    }

    static Node node(
            String name,
            Map<String, String> labels,
            Node.Condition readiness,
            List<Taint> taints,
            Resources allocatable) {
        Instant cordonedAt = taints.stream().anyMatch(Taint::isCordon) ? Times.UNKNOWN : Times.NEVER;
        return new Node(
                new Subject(ResourceKind.NODE.kind(), "", name, ""),
                "",
                Times.UNKNOWN,
                false,
                labels,
                readiness,
                Times.UNKNOWN,
                false,
                new NodeImages(Set.of(), false),
                List.of(),
                Map.of(),
                cordonedAt,
                false,
                taints,
                allocatable,
                NodeMarks.NONE);
    }
}
