package io.podstall.model.findings;

import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of an incident, with one of its findings as an example.
 *
 * @param endedAt when its fault last showed; null while it is open
 * @param partOf the incident that took its failures in, or empty
 * @param subjects the most that it had at once
 * @param namespaces the first few, like the nodes
 */
public record PastIncident(
        String id,
        Kind type,
        String cause,
        String family,
        Blame blame,
        String rationale,
        Impact impact,
        Instant since,
        @Nullable Instant endedAt,
        int subjects,
        List<String> namespaces,
        List<String> nodes,
        Subject example,
        List<Evidence> evidence,
        String advice,
        String partOf,
        Latest latest) {
    private static final int MAX_NAMED = 20;
    private static final int MAX_EVIDENCE = 10;
    private static final int MAX_LINE = 1000;

    /**
     * The incident as it was last seen, where the rest shows it at its worst.
     *
     * @param subjects the UIDs of a few
     * @param quietSince as in {@link Incident}
     * @param rememberedUntil how long it lasts although the cluster no longer shows it; mostly unknown
     */
    public record Latest(List<String> subjects, Instant quietSince, Fading fading, Instant rememberedUntil) {
        private static final int MAX_SUBJECTS = 5;

        static Latest of(Incident incident) {
            List<String> subjects = incident.findings().stream()
                    .limit(MAX_SUBJECTS)
                    .map(finding -> finding.subject().uid())
                    .toList();
            Instant rememberedUntil = incident.findings().stream()
                    .flatMap(finding -> finding.fact(Remembered.class).stream())
                    .map(Remembered::until)
                    .reduce(Times.UNKNOWN, Times::latest);
            return new Latest(subjects, incident.quietSince(), incident.fading(), rememberedUntil);
        }
    }

    public static PastIncident of(Incident incident) {
        Finding oldest = incident.findings().get(0);
        return new PastIncident(
                incident.id(),
                incident.kind(),
                incident.cause(),
                incident.family(),
                incident.blame(),
                incident.rationale(),
                incident.impact(),
                incident.since(),
                null,
                incident.subjects(),
                few(incident.findings().stream().map(finding -> finding.namespace())),
                few(incident.findings().stream().flatMap(finding -> Stream.ofNullable(finding.node()))),
                oldest.members().get(0),
                oldest.evidence().stream()
                        .limit(MAX_EVIDENCE)
                        .map(line -> line.withText(Text.clip(line.text(), MAX_LINE)))
                        .toList(),
                oldest.advice(),
                "",
                Latest.of(incident));
    }

    /** It is kept as it was at its worst, so that it does not change with every retry. */
    public PastIncident after(Incident incident) {
        if (incident.subjects() <= subjects
                && incident.impact().compareTo(impact) <= 0
                && incident.cause().equals(cause)) {
            return with(null, "", Latest.of(incident));
        }
        PastIncident now = of(incident);
        return new PastIncident(
                id,
                type,
                now.cause,
                family,
                blame,
                now.rationale,
                Collections.max(List.of(impact, now.impact)),
                since,
                null,
                Math.max(subjects, now.subjects),
                few(Stream.concat(namespaces.stream(), now.namespaces.stream())),
                few(Stream.concat(nodes.stream(), now.nodes.stream())),
                now.example,
                now.evidence,
                now.advice,
                "",
                now.latest);
    }

    /** The wait to be sure is no part of it, so it may end before the given moment. */
    public PastIncident ended(Instant noticedAt) {
        return with(Times.latest(since, Times.orElse(latest.quietSince(), noticedAt)), "", latest);
    }

    public PastIncident takenInto(String successor, Instant at) {
        return with(at, successor, latest);
    }

    public boolean isOpen() {
        return endedAt == null;
    }

    private PastIncident with(@Nullable Instant end, String successor, Latest last) {
        return new PastIncident(
                id,
                type,
                cause,
                family,
                blame,
                rationale,
                impact,
                since,
                end,
                subjects,
                namespaces,
                nodes,
                example,
                evidence,
                advice,
                successor,
                last);
    }

    private static List<String> few(Stream<String> names) {
        return names.filter(name -> !name.isEmpty())
                .distinct()
                .sorted()
                .limit(MAX_NAMED)
                .toList();
    }
}
