package io.podstall.app.agent;

import static java.util.Objects.requireNonNull;

import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.OrphanCause;
import io.podstall.model.findings.Verdict;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Meters;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs and counts what scans find and do. */
final class AgentMeters {
    private static final Logger LOG = LoggerFactory.getLogger(AgentMeters.class);

    private final Map<Verdict.Outcome, Runnable> sweeps = new EnumMap<>(Verdict.Outcome.class);
    private final Runnable failures;
    private volatile List<NodeReport.Orphan> orphans = List.of();
    private volatile Instant scannedAt = Times.UNKNOWN;

    AgentMeters(Meters meters) {
        for (OrphanCause cause : OrphanCause.values()) {
            meters.gauge(
                    "agent_orphans",
                    "Orphaned directories in the node's report.",
                    () -> orphans.stream()
                            .filter(orphan -> orphan.cause() == cause)
                            .count(),
                    "cause",
                    cause.toString());
        }
        for (Verdict.Outcome outcome : EnumSet.range(Verdict.Outcome.DONE, Verdict.Outcome.FAILED)) {
            sweeps.put(outcome, meters.counter("agent_sweeps", "Verdicts on orphans.", "outcome", outcome.toString()));
        }
        failures = meters.counter("agent_failures", "Scans that failed, or whose report could not be written.");
        meters.gauge(
                "agent_last_scan_timestamp_seconds",
                "When the last good scan began.",
                () -> scannedAt.getEpochSecond());
    }

    /** A repeated verdict is logged once. */
    void scanned(NodeReport report) {
        Map<String, Verdict> earlier = new HashMap<>();
        orphans.forEach(orphan -> earlier.put(orphan.remains().uid(), orphan.verdict()));
        for (NodeReport.Orphan orphan : report.orphans()) {
            Verdict verdict = requireNonNull(orphan.verdict());
            Runnable count = sweeps.get(verdict.outcome());
            if (count != null && !verdict.equals(earlier.get(orphan.remains().uid()))) {
                count.run();
                LOG.atInfo()
                        .addKeyValue("directory", orphan.remains().directory())
                        .addKeyValue("cause", orphan.cause())
                        .addKeyValue("verdict", verdict.summary())
                        .log("orphan");
            }
        }
        orphans = report.orphans();
        scannedAt = report.scannedAt();
    }

    void failed() {
        failures.run();
    }
}
