package io.podstall.app.service;

import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.output.publish.Meters;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs, counts and remembers every outcome of a repair. */
final class AuditTrail {
    private static final Logger LOG = LoggerFactory.getLogger(AuditTrail.class);
    private static final int MAX_KEPT = 1000;

    private record Series(
            RepairType repairType,
            Verdict.Outcome outcome,
            @Nullable RefusalReason reason) {}

    private final Map<Series, Runnable> counters = new ConcurrentHashMap<>();
    private final Meters meters;
    private final InstantSource clock;

    private final Map<Attempt.Sort, Deque<Attempt>> recent = new HashMap<>();
    private long number;

    AuditTrail(List<RepairType> repairTypes, Meters meters, InstantSource clock) {
        this.meters = meters;
        this.clock = clock;
        // Counters start at zero, so that Prometheus sees the first increase.
        for (RepairType repairType : repairTypes) {
            if (!repairType.isMadeByAgent()) {
                seriesOf(repairType).forEach(this::counter);
            }
        }
    }

    private static Stream<Series> seriesOf(RepairType repairType) {
        Stream<Series> made = Stream.of(Verdict.Outcome.DONE, Verdict.Outcome.UNDONE, Verdict.Outcome.DRY_RUN)
                .map(outcome -> new Series(repairType, outcome, null));
        Stream<Series> notMade = Stream.of(RefusalReason.values())
                .filter(reason -> !reason.isOnlyTheAgents())
                .map(reason -> new Series(repairType, reason.outcome(), reason));
        return Stream.concat(made, notMade);
    }

    private Runnable counter(Series series) {
        String[] labels = {
            "action",
            series.repairType().toString(),
            "outcome",
            series.outcome().toString(),
            "reason",
            Objects.toString(series.reason(), "")
        };
        return counters.computeIfAbsent(
                series,
                absent -> meters.counter("actions", "Outcomes of repairs; a repeated one is counted once.", labels));
    }

    Attempt record(Repair.Case about, Verdict verdict) {
        counter(new Series(verdict.repairType(), verdict.outcome(), verdict.reason()))
                .run();
        boolean failed = verdict.outcome() == Verdict.Outcome.FAILED;
        (failed ? LOG.atWarn() : LOG.atInfo())
                .addKeyValue("action", verdict.repairType())
                .addKeyValue("outcome", verdict.outcome())
                .addKeyValue("reason", Objects.toString(verdict.reason(), ""))
                .addKeyValue("subject", about.subject().qualifiedName())
                .addKeyValue("uid", about.subject().uid())
                .addKeyValue("detail", verdict.detail())
                .log("repair");
        synchronized (this) {
            Attempt attempt = new Attempt(++number, clock.instant(), about.subject(), about.node(), verdict);
            Deque<Attempt> kept = recent.computeIfAbsent(attempt.sort(), absent -> new ArrayDeque<>());
            kept.addLast(attempt);
            if (kept.size() > MAX_KEPT) {
                kept.removeFirst();
            }
            return attempt;
        }
    }

    synchronized List<Attempt> recent() {
        return recent.values().stream().flatMap(Deque::stream).toList();
    }
}
