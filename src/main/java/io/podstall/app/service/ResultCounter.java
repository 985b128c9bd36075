package io.podstall.app.service;

import static java.util.Objects.requireNonNull;

import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairResults;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Meters;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts whether the repairs that were made ended their incidents. It is driven by the thread that repairs. */
final class ResultCounter {
    /** Judging visits every finding. */
    private static final Duration EVERY = Duration.ofSeconds(5);

    private final RepairResults results = new RepairResults();
    private final Map<List<Object>, Runnable> counters = new HashMap<>();
    private @Nullable FindingsView beforeRepairs;
    private Instant judgedAt = Times.UNKNOWN;

    ResultCounter(List<RepairType> repairTypes, Meters meters) {
        for (RepairType type :
                repairTypes.stream().filter(any -> !any.isMadeByAgent()).toList()) {
            for (RepairResults.Result result : RepairResults.Result.values()) {
                counters.put(
                        List.of(type, result),
                        meters.counter(
                                "action_results",
                                "Incidents that a repair was made for, by whether they ended within 30 minutes.",
                                "action",
                                type.toString(),
                                "result",
                                result.toString()));
            }
        }
    }

    /** Takes current findings, before the repairs that they call for are made. */
    void see(FindingsView current) {
        beforeRepairs = current;
        if (Times.hasElapsed(EVERY, judgedAt, current.at())) {
            judgedAt = current.at();
            results.judge(
                    current,
                    (type, result) ->
                            requireNonNull(counters.get(List.of(type, result))).run());
        }
    }

    void record(Repair.Case about, Verdict verdict) {
        if (verdict.outcome() == Verdict.Outcome.DONE && beforeRepairs != null) {
            results.made(about, beforeRepairs);
        }
    }
}
