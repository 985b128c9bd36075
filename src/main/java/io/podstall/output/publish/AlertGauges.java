package io.podstall.output.publish;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Audience;
import io.podstall.model.objects.Subject;
import io.podstall.output.publish.Meters.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/** The series that alerts rest on. Where a kind has more than fit, the worst always have room. */
final class AlertGauges {
    /** So many of each kind's worst are shown, whatever else is. */
    static final int WORST = 100;

    /** The worst go beyond the usual cap up to this one. Only then does a series that is shown lose its place. */
    static final int HARD_CAP = Meters.MAX_SERIES + 2 * WORST;

    private final ObjIntConsumer<List<Row>> subjects;
    private final ObjIntConsumer<List<Row>> workloads;
    private final ObjIntConsumer<List<Row>> held;

    /** An alert keeps its place when it worsens or is held, so it is known here by its incident and its team. */
    private record Place(String incident, String namespace, Map<String, String> owners) {
        static Place of(Alert alert) {
            return new Place(
                    alert.incident(),
                    alert.audience().namespace(),
                    alert.audience().owners());
        }
    }

    private Set<Place> shown = Set.of();

    AlertGauges(Meters meters) {
        subjects = meters.partialGauge("incident_subjects", "Pods or other objects in an open incident.");
        workloads =
                meters.partialGauge("incident_workloads", "Workloads in an open incident, with its id and an example.");
        held = meters.partialGauge(
                "incident_held", "Findings that an alert had when its labels changed. It must not resolve yet.");
    }

    void set(List<Alert> alerts) {
        List<Alert> current = alerts.stream().filter(Alert::isCurrent).toList();
        List<Alert> onHold = alerts.stream().filter(alert -> !alert.isCurrent()).toList();
        List<Alert> kept = withRoom(current);
        List<Alert> keptOnHold = withRoom(onHold);
        shown = Stream.concat(kept.stream(), keptOnHold.stream()).map(Place::of).collect(toSet());

        int leftOut = current.size() - kept.size();
        subjects.accept(kept.stream().map(AlertGauges::subjectsRow).toList(), leftOut);
        workloads.accept(kept.stream().map(AlertGauges::workloadsRow).toList(), leftOut);
        held.accept(keptOnHold.stream().map(AlertGauges::heldRow).toList(), onHold.size() - keptOnHold.size());
    }

    private List<Alert> withRoom(List<Alert> alerts) {
        return alerts.stream()
                .sorted(Alert.WORST_FIRST.thenComparing(alert -> !isShown(alert)))
                .collect(groupingBy(Alert::kind))
                .values()
                .stream()
                .flatMap(ofOneKind -> capped(ofOneKind).stream())
                .toList();
    }

    /** The worst, then those that are shown already, whose alerts would otherwise resolve, and then others while there is room. */
    private List<Alert> capped(List<Alert> worstFirst) {
        List<Alert> kept = new ArrayList<>(worstFirst.subList(0, Math.min(WORST, worstFirst.size())));
        List<Alert> rest = worstFirst.subList(kept.size(), worstFirst.size());
        rest.stream().filter(this::isShown).limit(HARD_CAP - WORST).forEach(kept::add);
        int room = Math.max(0, Meters.MAX_SERIES - kept.size());
        rest.stream().filter(alert -> !isShown(alert)).limit(room).forEach(kept::add);
        return kept;
    }

    private boolean isShown(Alert alert) {
        return shown.contains(Place.of(alert));
    }

    private static Row subjectsRow(Alert alert) {
        return new Row(labels(alert), alert.audience().subjects());
    }

    private static Row heldRow(Alert alert) {
        return new Row(
                labels(alert, "incident", alert.incident()), alert.audience().subjects());
    }

    private static Row workloadsRow(Alert alert) {
        Subject example = alert.audience().example();
        List<String> labels = labels(
                alert,
                "incident",
                alert.incident(),
                "example_kind",
                example.kind(),
                "example_namespace",
                example.namespace(),
                "example",
                example.name());
        return new Row(labels, alert.audience().workloads());
    }

    private static List<String> labels(Alert alert, String... more) {
        Audience audience = alert.audience();
        List<String> labels = new ArrayList<>(List.of(
                "kind", alert.kind().toString(),
                "cause", alert.cause(),
                "blame_kind", alert.blame().kind().toString(),
                "blame", alert.blame().name(),
                "audience", alert.blame().kind().isOfATeam() ? "team" : "platform",
                "namespace", audience.namespace(),
                "workload", audience.workload(),
                "impact", audience.impact().toString()));
        audience.owners().forEach((name, value) -> labels.addAll(List.of(name, value)));
        labels.addAll(List.of(more));
        return labels;
    }
}
