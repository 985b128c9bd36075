package io.podstall.core.blame;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gives each new incident its start and its id, so that no two incidents share a link. */
final class Origins {
    private static final int MAX_ENDED = 5000;

    /** A failure that began this long before the next is not how an outage began, though the outage explains it now. */
    private static final Duration RUN_UP = Duration.ofMinutes(30);

    record Origin(String id, Instant since) {}

    private final Set<String> ended = new LinkedHashSet<>();

    /** The findings are oldest first. */
    Origin of(String family, Blame blame, List<Finding> findings, Instant now) {
        Kind kind = findings.get(0).kind();
        Instant since =
                blame.kind().isWide() ? onsetOf(findings) : findings.get(0).since();
        String id = Incident.idOf(kind, family, blame, since);
        // An Event that is repeated keeps its first time, so a fault that comes back can seem as old as the last one.
        return ended.contains(id) ? new Origin(Incident.idOf(kind, family, blame, now), now) : new Origin(id, since);
    }

    /** Not for an incident that was taken into another, which may yet go on under its own id. */
    void retire(String id) {
        if (ended.add(id) && ended.size() > MAX_ENDED) {
            ended.remove(ended.iterator().next());
        }
    }

    private static Instant onsetOf(List<Finding> findings) {
        int first = (findings.size() - 1) / 2;
        while (first > 0
                && findings.get(first - 1)
                        .since()
                        .plus(RUN_UP)
                        .isAfter(findings.get(first).since())) {
            first--;
        }
        return findings.get(first).since();
    }
}
