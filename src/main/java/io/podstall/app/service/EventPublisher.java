package io.podstall.app.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.cluster.kube.EventWriter;
import io.podstall.cluster.kube.KubeException;
import io.podstall.features.volumes.Orphans;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Backoff;
import io.podstall.output.publish.Meters;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes findings and repairs as Kubernetes Events, at a rate that a storm cannot raise. */
final class EventPublisher {
    private static final Logger LOG = LoggerFactory.getLogger(EventPublisher.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int PER_INTERVAL = 5;
    private static final int MAX_QUEUED = 500;
    private static final int MAX_PER_INCIDENT = 50;
    private static final int MAX_REMEMBERED = 20_000;

    private static final Duration NEWS_FOR = Duration.ofMinutes(5);

    private final EventWriter writer;
    private final Supplier<FindingsView> findingsView;
    private final BooleanSupplier mayWrite;
    private final BlockingDeque<Attempt> attempts = new LinkedBlockingDeque<>(MAX_QUEUED);
    private final Cache<List<Object>, WrittenEvent> published = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .expireAfterWrite(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();
    private final Backoff backoff = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(1));
    private final InstantSource clock;
    private final Runnable written;
    private boolean refusalLogged;
    private final Runnable dropped;
    private final Runnable failed;

    EventPublisher(
            EventWriter writer,
            Supplier<FindingsView> findingsView,
            BooleanSupplier mayWrite,
            InstantSource clock,
            Meters meters) {
        this.clock = clock;
        this.writer = writer;
        this.findingsView = findingsView;
        this.mayWrite = mayWrite;
        String help = "Kubernetes Events of podstall's own.";
        this.written = meters.counter("events", help, "result", "written");
        this.dropped = meters.counter("events", help, "result", "dropped");
        this.failed = meters.counter("events", help, "result", "failed");
    }

    /** May be called from any thread. What was done goes ahead of what was not. */
    void offer(Attempt attempt) {
        boolean done = attempt.verdict().outcome().wasMade();
        if (done && attempts.remainingCapacity() == 0 && attempts.pollLast() != null) {
            dropped.run();
        }
        if (!(done ? attempts.offerFirst(attempt) : attempts.offerLast(attempt))) {
            dropped.run();
        }
    }

    /** Blocks, and returns how long to rest. */
    Duration publishSome() {
        attempts.removeIf(attempt -> attempt.at().plus(NEWS_FOR).isBefore(clock.instant()));
        try {
            for (Finding finding : unpublished()) {
                if (mayWrite.getAsBoolean()) {
                    write(
                            subjectOf(finding),
                            true,
                            finding.kind().toString(),
                            finding.cause(),
                            finding.cause() + ": " + finding.evidence().get(0).text() + ". " + finding.advice());
                    Instant now = clock.instant();
                    published
                            .asMap()
                            .compute(
                                    keyOf(finding),
                                    (key, last) -> last == null
                                            ? WrittenEvent.first(finding.advice(), now)
                                            : last.next(finding.advice(), now));
                }
            }
            for (int i = 0; i < PER_INTERVAL && mayWrite.getAsBoolean() && !attempts.isEmpty(); i++) {
                Attempt attempt = attempts.getFirst();
                Verdict verdict = attempt.verdict();
                write(
                        attempt.subject(),
                        verdict.outcome() == Verdict.Outcome.FAILED,
                        "Repair" + verdict.outcome(),
                        verdict.repairType() + "/" + verdict.reason(),
                        verdict.summary());
                attempts.remove(attempt);
            }
            backoff.reset();
            return INTERVAL;
        } catch (KubeException e) {
            if (backoff.failures() == 0) {
                LOG.warn("cannot write Events: {}", e.getMessage());
            }
            return backoff.next(e.retryAfter());
        }
    }

    /** The smallest incidents come first, so that a large one cannot keep them waiting. */
    private List<Finding> unpublished() {
        List<Incident> incidents = findingsView.get().incidents();
        return IntStream.range(0, incidents.size())
                .mapToObj(i -> incidents.get(incidents.size() - 1 - i))
                .flatMap(incident -> incident.findings().stream().limit(MAX_PER_INCIDENT))
                .filter(this::isDue)
                .limit(PER_INTERVAL)
                .toList();
    }

    private boolean isDue(Finding finding) {
        WrittenEvent last = published.getIfPresent(keyOf(finding));
        return last == null || last.isDue(finding.advice(), clock.instant());
    }

    private void write(Subject about, boolean warning, String reason, String topic, String message)
            throws KubeException {
        try {
            writer.write(about, warning, reason, topic, message);
            written.run();
        } catch (KubeException e) {
            failed.run();
            if (e.code() == 429 || e.leavesDoubt()) {
                throw e;
            }
            // One that is refused, as by its namespace's quota, must not hold up the rest.
            if (!refusalLogged) {
                refusalLogged = true;
                LOG.warn("an Event was refused, and later refusals are only counted: {}", e.getMessage());
            }
        }
    }

    private static List<Object> keyOf(Finding finding) {
        return List.of(finding.key(), finding.cause());
    }

    /** A directory is no object, so its Event is its node's. A finding about several pods goes on the latest. */
    private static Subject subjectOf(Finding finding) {
        String node = finding.node();
        return node != null && finding.subject().kind().equals(Orphans.DIRECTORY)
                ? new Subject("Node", "", node, node)
                : finding.members().get(0);
    }
}
