package io.podstall.core.explain;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.model.objects.ResourceKind;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells what is over. Events outlive their objects by an hour, so a list of them is mostly about what has gone. */
final class PastTrouble {
    /** Whatever still fails is reported again within this long. */
    private static final Duration SILENCE = Duration.ofMinutes(22);

    /** The commands of one paste are run within about this long. */
    private static final Duration ONE_SITTING = Duration.ofMinutes(1);

    enum Verdict {
        PRESENT,
        /** It is looked at only if nothing else is wrong. */
        LIKELY_OVER,
        OVER
    }

    private final Set<String> listedWhole;
    private final boolean hasBareTable;
    private final List<PodRow> rows;
    private final Set<String> describedNames;

    /**
     * @param listedWhole the namespaces of which the text lists every pod
     * @param hasBareTable it lists pods without the command, and so most likely all of them
     */
    PastTrouble(PastedObjects objects, Set<String> listedWhole, boolean hasBareTable) {
        this.hasBareTable = hasBareTable;
        this.listedWhole = objects.hasAllRows() ? listedWhole : Set.of();
        this.rows =
                objects.rows().filter(row -> !row.subject().name().isEmpty()).toList();
        this.describedNames = objects.all().stream()
                .filter(object -> object.isDescribed && !object.is(ResourceKind.POD))
                .map(object -> object.subject.name())
                .collect(Collectors.toSet());
    }

    Verdict of(PastedObject object) {
        List<EventRow> dated = object.rows.stream().filter(EventRow::dated).toList();
        if (object.isDescribed || object.row != null || object.subject.name().isEmpty() || dated.isEmpty()) {
            return Verdict.PRESENT;
        }
        Duration quietFor = dated.stream()
                .map(EventRow::lastAge)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        boolean isListed = !rows.isEmpty()
                && (listedWhole.contains(object.subject.namespace()) || listedWhole.contains(Prompt.ALL_NAMESPACES));
        boolean isOver = object.is(ResourceKind.POD)
                ? isListed && !isNew(dated)
                : describedNames.contains(object.subject.name()) || (isListed && wasOvertaken(object, quietFor));
        if (isOver) {
            return Verdict.OVER;
        }
        boolean isLeftOut = object.is(ResourceKind.POD) && hasBareTable && quietFor.compareTo(ONE_SITTING) > 0;
        return isLeftOut || quietFor.compareTo(SILENCE) > 0 ? Verdict.LIKELY_OVER : Verdict.PRESENT;
    }

    /** It may have been made after the table was. */
    private static boolean isNew(List<EventRow> events) {
        return events.stream()
                .allMatch(event -> event.firstAge().compareTo(ONE_SITTING) < 0
                        && !event.reason().equals(KubeletEvents.KILLING));
    }

    /** It has long been silent, or a pod of its workload has been made since. */
    private boolean wasOvertaken(PastedObject object, Duration quietFor) {
        String name = object.subject.name();
        String workload = object.is(ResourceKind.REPLICA_SET) ? name.replaceFirst("-[^-]+$", "") : name;
        // A Job says only once that it has failed.
        return (quietFor.compareTo(SILENCE) > 0 && !object.is(ResourceKind.JOB))
                || rows.stream()
                        .anyMatch(row -> PodRow.isNamedAfter(row.subject().name(), workload)
                                && row.age().compareTo(quietFor) <= 0);
    }
}
