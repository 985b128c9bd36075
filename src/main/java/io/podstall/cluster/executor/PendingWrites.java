package io.podstall.cluster.executor;

import io.podstall.cluster.kube.KubeException;
import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Resource;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes that ask a controller for something. Such a repair is done only once the controller has taken it up. */
final class PendingWrites {
    private static final Logger LOG = LoggerFactory.getLogger(PendingWrites.class);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);
    private static final Duration LIMIT = Duration.ofMinutes(1);
    private static final Duration POLL_EVERY = Duration.ofSeconds(1);

    /** Long enough for the watch to show the controller's new work, which the next request must allow for. */
    private static final Duration SPACING = Duration.ofSeconds(3);

    private record Pending(Repair.Case about, Write write, String description, Instant at) {}

    private final ClusterAccess cluster;
    private final BiConsumer<Repair.Case, Verdict> onOutcome;
    /** By the subject's UID. None stays for longer than the limit. */
    private final Map<String, Pending> pending = new LinkedHashMap<>();

    private Instant polledAt = Instant.MIN;
    private Instant addedAt = Instant.MIN;

    PendingWrites(ClusterAccess cluster, BiConsumer<Repair.Case, Verdict> onOutcome) {
        this.cluster = cluster;
        this.onOutcome = onOutcome;
    }

    boolean isTooSoonFor(Plan.Act act, Instant now) {
        return now.isBefore(addedAt.plus(SPACING)) && act.writes().stream().anyMatch(Write::awaitsController);
    }

    /** Returns the verdict for the meantime. */
    Verdict add(Repair.Case about, Write write, String description, Instant now) {
        addedAt = now;
        Pending earlier = pending.put(about.subject().uid(), new Pending(about, write, description, now));
        if (earlier != null) {
            onOutcome.accept(earlier.about(), verdict(earlier, write.target()));
        }
        LOG.atInfo()
                .addKeyValue("subject", about.subject().qualifiedName())
                .addKeyValue("detail", description)
                .log("asked the controller");
        return Verdict.because(
                about.repairType(), RefusalReason.NOT_TAKEN_UP_YET, "asked the controller to " + description);
    }

    void poll(Instant now) {
        if (!pending.isEmpty() && !now.isBefore(polledAt.plus(POLL_EVERY))) {
            polledAt = now;
            for (Pending one : List.copyOf(pending.values())) {
                outcome(one, now).ifPresent(verdict -> {
                    pending.remove(one.about().subject().uid());
                    onOutcome.accept(one.about(), verdict);
                });
            }
        }
    }

    private Optional<Verdict> outcome(Pending one, Instant now) {
        RepairType repairType = one.about().repairType();
        Resource target = one.write().target();
        Verdict failure;
        try {
            Optional<Resource> read = new Fresh(cluster.read(Lookup.of(target))).same(Resource.class, target);
            if (read.isEmpty()) {
                return Optional.of(
                        Verdict.because(repairType, RefusalReason.CHANGED, "it went after it was annotated"));
            }
            if (one.write().isTakenUpIn(read.get())) {
                return Optional.of(verdict(one, read.get()));
            }
            failure = verdict(one, read.get());
        } catch (KubeException e) {
            polledAt = now.plus(Collections.max(List.of(e.retryAfter(), AFTER_FAILURE)));
            failure = Verdict.because(
                    repairType, e.reason(), "it was annotated, but what came of it is not known: " + e.getMessage());
        }
        return now.isBefore(one.at().plus(LIMIT)) ? Optional.empty() : Optional.of(failure);
    }

    private static Verdict verdict(Pending one, Resource read) {
        RepairType repairType = one.about().repairType();
        return one.write().isTakenUpIn(read)
                ? Verdict.of(repairType, Verdict.Outcome.DONE, one.description())
                : Verdict.because(
                        repairType,
                        RefusalReason.CONTROLLER_UNRESPONSIVE,
                        "the controller was asked to " + one.description() + ", and has not begun in "
                                + Times.format(LIMIT));
    }
}
