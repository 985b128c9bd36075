package io.podstall.output.report;

import io.podstall.codec.Json;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Harm;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Open and resolved findings, gathered into the few spans of time that a person can take in. */
public final class Spans {
    private static final int MAX_EACH = 12;

    /** Findings of one cause that resolved within the same stretch of this length are one span. */
    private static final Duration STRETCH = Duration.ofMinutes(10);

    private Spans() {}

    /** The open ones, then those that are over; of each the newest first. */
    public static List<Object> of(List<Finding> open, List<Finding> resolved) {
        return Stream.concat(newest(open), newest(resolved)).toList();
    }

    private static Stream<Object> newest(List<Finding> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(finding -> List.of(
                        finding.kind(),
                        finding.cause(),
                        endOf(List.of(finding)).getEpochSecond() / STRETCH.toSeconds())))
                .values()
                .stream()
                .sorted(Comparator.comparing(Spans::endOf)
                        .thenComparing(Spans::startOf)
                        .thenComparing(alike -> alike.get(0).cause())
                        .reversed())
                .limit(MAX_EACH)
                .map(alike -> Json.object(
                        "kind", alike.get(0).kind(),
                        "cause", alike.get(0).cause(),
                        "severity", JsonReport.label(severityOf(alike)),
                        "subjects", Finding.countMembers(alike),
                        "from", startOf(alike),
                        "to", Times.isKnown(endOf(alike)) ? endOf(alike) : null));
    }

    private static Instant startOf(List<Finding> findings) {
        return findings.stream().map(Finding::since).reduce(Times.NEVER, Times::earliest);
    }

    private static Instant endOf(List<Finding> findings) {
        return findings.stream().map(Finding::endedAt).filter(Objects::nonNull).reduce(Times.UNKNOWN, Times::latest);
    }

    private static Cause.Severity severityOf(List<Finding> alike) {
        return alike.stream().allMatch(Harm.MINOR::marks)
                ? Cause.Severity.INFO
                : alike.get(0).kind().severityOf(alike.get(0).cause());
    }
}
