package io.podstall.model.findings;

import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One incident as one audience hears of it.
 *
 * @param hold null while it is current
 */
public record Alert(
        String incident,
        Kind kind,
        String cause,
        String family,
        Blame blame,
        Audience audience,
        @Nullable Hold hold) {

    /** What many share, then the platform's other faults, then the teams'; within each by impact and size. */
    public static final Comparator<Alert> WORST_FIRST = Comparator.comparing(
                    (Alert alert) -> !alert.blame.kind().isOfATeam())
            .thenComparing(alert -> alert.audience.impact())
            .thenComparingInt(alert -> alert.audience.subjects())
            .reversed();

    /** Prometheus knows an alert by these, and takes a change in any of them for its end. */
    public record Labels(
            Kind kind,
            String cause,
            Blame blame,
            String namespace,
            String workload,
            Map<String, String> owners,
            Impact impact) {}

    /**
     * Keeps an alert from resolving while its fault may go on. It raises none.
     *
     * @param successor the incident that has its failures now, and with which it ends; or empty
     * @param until when it ends if it has no successor
     */
    public record Hold(String successor, Instant until) {
        public static Hold whileIn(Incident successor) {
            return new Hold(successor.id(), Times.UNKNOWN);
        }

        public static Hold until(Instant time) {
            return new Hold("", time);
        }
    }

    public static Stream<Alert> of(Incident incident) {
        return incident.audiences().stream()
                .map(audience -> new Alert(
                        incident.id(),
                        incident.kind(),
                        incident.cause(),
                        incident.family(),
                        incident.blame(),
                        audience,
                        null));
    }

    public Labels labels() {
        return new Labels(
                kind, cause, blame, audience.namespace(), audience.workload(), audience.owners(), audience.impact());
    }

    public boolean isCurrent() {
        return hold == null;
    }

    /** Empty unless it is held for as long as an incident has its failures. */
    public String successor() {
        return hold == null ? "" : hold.successor();
    }

    public Alert held(Hold how) {
        return new Alert(incident, kind, cause, family, blame, audience, how);
    }
}
