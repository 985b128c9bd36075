package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a text tells of one object, whether in describe output, a table, a fragment of status or Events. Most are pods. */
public final class PastedObject {
    /** The made-up moment from which ages are counted. It follows every time that a text can give. */
    static final Instant NOW = Instant.parse("2100-01-01T00:00:00Z");

    /** The types that are kept. */
    static final Set<String> CONDITIONS = Set.of("Ready", "PodScheduled", "DisruptionTarget", "ReplicaFailure");

    static final int MAX_ROWS = 200;
    private static final int MAX_CONTAINERS = 100;
    private static final Duration WARM_UP = Duration.ofMinutes(2);

    Subject subject;
    final List<EventRow> rows = new ArrayList<>();
    final List<PastedContainer> containers = new ArrayList<>();
    private final Map<String, Condition> conditions = new HashMap<>();
    final List<String> finalizers = new ArrayList<>();
    final List<String> gates = new ArrayList<>();
    final PastedFields fields = new PastedFields();

    /** The text gives its state, and not only its Events or its row. */
    boolean isDescribed;

    /** As describe prints it: a phase, or Terminating with its age. */
    String status = "";

    String reason = "";
    String message = "";

    /** The STATUS of a table, from which the rest must be guessed. */
    @Nullable
    PodRow row;

    /** Empty if the text says that it has none, and null if the text does not say. */
    @Nullable
    String node;

    String ownerKind = "";
    int priority;
    long graceSeconds = 30;
    Instant startedAt = Times.UNKNOWN;

    /** For a claim: the pods that mount it. */
    String usedBy = "";

    /** For a workload: what its counts say is missing. Empty if nothing is, and null if the text gives none. */
    @Nullable
    String shortfall;

    /** A workload that wants pods and has none. */
    boolean hasNoPods;

    /** Describe output says that it has none. */
    boolean hasNoEvents;

    private Duration scheduledAge = ChronoUnit.FOREVER.getDuration();

    record Condition(Truth status, String reason, String message) {
        static final Condition NONE = new Condition(Truth.UNREPORTED, "", "");
    }

    PastedObject(Subject subject) {
        this.subject = subject;
    }

    /** Unknown if it was redacted, cut, or never set. */
    static Instant time(String text, DateTimeFormatter format) {
        try {
            Instant time = OffsetDateTime.parse(text, format).toInstant();
            return time.isAfter(Times.UNKNOWN) && time.isBefore(NOW) ? time : Times.UNKNOWN;
        } catch (DateTimeParseException e) {
            return Times.UNKNOWN;
        }
    }

    public Subject subject() {
        return subject;
    }

    public String status() {
        return status;
    }

    public PastedFields fields() {
        return fields;
    }

    /** Empty if it has none, or the text does not say. */
    public String node() {
        return requireNonNullElse(node, "");
    }

    public String usedBy() {
        return usedBy;
    }

    /** Its counts show that it has all the pods that it wants. */
    public boolean lacksNothing() {
        return "".equals(shortfall);
    }

    public boolean hasNoPods() {
        return hasNoPods;
    }

    public boolean is(ResourceKind kind) {
        return subject.kind().equalsIgnoreCase(kind.kind());
    }

    void isA(String kind) {
        subject = new Subject(kind, subject.namespace(), subject.name(), subject.uid());
    }

    Condition condition(String type) {
        return conditions.getOrDefault(type, Condition.NONE);
    }

    void setCondition(String type, Truth status, String reason, String message) {
        conditions.put(type, new Condition(status, reason, message));
    }

    boolean hasRow(Predicate<EventRow> wanted) {
        return rows.stream().anyMatch(wanted);
    }

    /** What is said of a container beyond the limit goes nowhere. */
    PastedContainer addContainer(String name, boolean init) {
        PastedContainer container = new PastedContainer();
        container.name = name;
        container.init = init;
        if (containers.size() < MAX_CONTAINERS) {
            containers.add(container);
        }
        return container;
    }

    void add(EventRow event) {
        if (event.reason().equals("Scheduled") && event.dated()) {
            scheduledAge = Collections.min(List.of(scheduledAge, event.lastAge()));
            rows.removeIf(this::isOfANamesake);
        } else if (isOfANamesake(event)) {
            return;
        }
        rows.add(event.dated() || rows.isEmpty() ? event : event.asOldAs(rows.get(rows.size() - 1)));
        if (rows.size() > MAX_ROWS) {
            rows.remove(0);
        }
    }

    /** Rows go by name, so what came before the pod was scheduled was another pod's. */
    private boolean isOfANamesake(EventRow event) {
        return event.leastAge().compareTo(scheduledAge) > 0;
    }

    /** Most programs need a moment before they answer. A probe that went on failing would have been reported again. */
    boolean wasEarlyProbeFailure(EventRow event) {
        boolean soonAfterStart = hasRow(start -> start.reason().equals(KubeletEvents.STARTED)
                && start.dated()
                && start.count() == 1
                && start.lastAge().compareTo(event.firstAge().plus(WARM_UP)) <= 0);
        return event.isPastProbeFailure() && soonAfterStart;
    }

    /** A kubelet goes on probing a container that it has told to stop. */
    boolean wasProbedWhileStopping(EventRow event) {
        return event.reason().equals(KubeletEvents.UNHEALTHY)
                && hasRow(stop -> stop.message().startsWith("Stopping container")
                        && stop.count() == 1
                        && stop.dated()
                        && stop.lastAge().compareTo(event.firstAge()) >= 0);
    }

    public boolean reportsReplicaFailure() {
        return condition("ReplicaFailure").status() == Truth.TRUE;
    }

    /** Empty in describe output, which does not print it. */
    public String replicaFailure() {
        return condition("ReplicaFailure").message().replaceFirst("^FailedCreate$", "");
    }

    /** Ages are coarse, so the order of the rows settles what came first. */
    public List<Event> events() {
        List<Event> events = new ArrayList<>();
        for (int position = 0; position < rows.size(); position++) {
            EventRow event = rows.get(position);
            Instant last = NOW.minus(event.lastAge()).plusMillis(position);
            events.add(new Event(
                    Integer.toString(position),
                    subject,
                    EventContainers.of(event, rows),
                    "",
                    event.reason(),
                    event.message(),
                    Times.earliest(last, NOW.minus(event.firstAge())),
                    last,
                    event.count()));
        }
        return events;
    }

    /** At least. Empty if the text gives no age. */
    Optional<Duration> age() {
        return Stream.concat(
                        rows.stream().map(EventRow::firstAge),
                        Stream.ofNullable(row).map(PodRow::age))
                .filter(age -> !age.isZero())
                .max(Comparator.naturalOrder());
    }

    /** So many restarts in its life are no accident. */
    boolean restartsMoreOftenThan(int restarts, Duration period) {
        Duration age = age().orElse(Times.isKnown(startedAt) ? Duration.between(startedAt, shownAt()) : Duration.ZERO);
        return restarts > 1 && age.dividedBy(restarts).compareTo(period) < 0;
    }

    /** When the text was made, at the earliest, by the clock of the times that it gives. */
    Instant shownAt() {
        Instant afterStart = Times.isKnown(startedAt) ? startedAt.plus(age().orElse(Duration.ZERO)) : Times.UNKNOWN;
        return containers.stream().map(PastedContainer::latestTime).reduce(afterStart, Times::latest);
    }

    public String name() {
        String kind = subject.kind().toLowerCase(Locale.ROOT);
        return subject.name().isEmpty() ? "the " + kind : kind + " " + subject.qualifiedName();
    }
}
