package io.podstall.app.service;

import static java.util.Objects.requireNonNull;

import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.output.publish.Meters;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    private final Map<Series, Runnable> counters = new HashMap<>();
    private final InstantSource clock;

    private final Map<Attempt.Sort, Deque<Attempt>> recent = new HashMap<>();
    private long number;

    AuditTrail(List<RepairType> repairTypes, Meters meters, InstantSource clock) {
        this.clock = clock;
        for (RepairType repairType :
                repairTypes.stream().filter(one -> !one.isMadeByAgent()).toList()) {
            List<Series> all = new ArrayList<>(List.of(
                    new Series(repairType, Verdict.Outcome.DONE, null),
                    new Series(repairType, Verdict.Outcome.DRY_RUN, null)));
            EnumSet.range(RefusalReason.DISABLED, RefusalReason.TOO_MANY_UNFIT).stream()
                    .forEach(reason -> all.add(new Series(repairType, reason.outcome(), reason)));
            all.forEach(series -> counters.put(
                    series,
                    meters.counter(
                            "actions",
                            "Outcomes of repairs; a repeated one is counted once.",
                            "action",
                            repairType.toString(),
                            "outcome",
                            series.outcome().toString(),
                            "reason",
                            Objects.toString(series.reason(), ""))));
        }
    }

    Attempt record(Repair.Case about, Verdict verdict) {
        requireNonNull(counters.get(new Series(verdict.repairType(), verdict.outcome(), verdict.reason())))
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
