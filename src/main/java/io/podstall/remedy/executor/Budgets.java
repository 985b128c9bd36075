package io.podstall.remedy.executor;

import static java.util.Objects.requireNonNull;

import io.podstall.codec.MalformedException;
import io.podstall.kube.KubeException;
import io.podstall.kube.LedgerMap;
import io.podstall.model.Names;
import io.podstall.model.Reason;
import io.podstall.model.Repair;
import io.podstall.model.Times;
import io.podstall.remedy.Ledger;
import io.podstall.remedy.Mode;
import io.podstall.remedy.Plan;
import io.podstall.remedy.RemedySettings;
import io.podstall.service.ClusterAccess;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reserves a repair in the ledger, by compare-and-swap, before it is made. */
public final class Budgets {
    private static final Logger LOG = LoggerFactory.getLogger(Budgets.class);
    private static final int SWAP_ATTEMPTS = 5;

    /**
     * The ledger as it was last read.
     *
     * @param halt why no repair may be made, if none may
     */
    private record Snapshot(Ledger ledger, Plan.@Nullable Decline halt, Instant at) {}

    private final ClusterAccess cluster;
    private volatile Snapshot snapshot = new Snapshot(Ledger.EMPTY, null, Times.UNKNOWN);

    /** What dry runs would have spent. It is never stored. */
    private volatile Ledger pretended = Ledger.EMPTY;

    private final Map<Repair, Snapshot> beforeLastReservation = new HashMap<>();
    /** The stored ledger has been deleted or emptied, and the one that is remembered stands in. */
    private boolean lost;

    Budgets(ClusterAccess cluster) {
        this.cluster = cluster;
    }

    public boolean isHalted(Reason reason) {
        Plan.Decline halt = snapshot.halt();
        return halt != null && halt.reason() == reason;
    }

    public int remaining(Repair repair, RemedySettings.Rule rule, Instant now) {
        return ledgerFor(rule).remaining(repair, rule, now);
    }

    /** Reads the ledger unless that was done within {@code maxAge}. A failure halts repairs until the next read. */
    void refresh(Instant now, Duration maxAge, boolean mayWrite) throws KubeException {
        if (Duration.between(snapshot.at(), now).abs().compareTo(maxAge) >= 0) {
            LedgerMap.Stored stored = read(now);
            if (lost && mayWrite) {
                cluster.swapLedger(stored, LedgerCodec.write(snapshot.ledger()));
                LOG.info("the ledger was written again from memory");
            }
        }
    }

    /** As of the last read. It spares the cluster the fresh reads of repairs that could not be paid for. */
    Optional<Plan.Decline> objection(Ledger.Request request, Instant now) {
        return Optional.ofNullable(snapshot.halt())
                .or(() -> ledgerFor(request.rule()).objection(request, now));
    }

    /** Empty if the repair is now paid for. */
    Optional<Plan.Decline> reserve(Ledger.Request request, Instant now) throws KubeException {
        for (int attempt = 1; ; attempt++) {
            LedgerMap.Stored stored = read(now);
            Optional<Plan.Decline> objection = objection(request, now);
            if (objection.isPresent() || !request.needsRecord()) {
                return objection;
            }
            if (request.rule().mode() != Mode.ENFORCE) {
                pretended = pretended.reserve(request, now);
                return Optional.empty();
            }
            try {
                beforeLastReservation.put(request.repair(), snapshot);
                swap(stored, snapshot.ledger().reserve(request, now), now);
                return Optional.empty();
            } catch (KubeException e) {
                if (e.code() != 409 || attempt == SWAP_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Takes back the repair's last reservation, whose write is known not to have been made. */
    void release(Ledger.Request request, Instant now) throws KubeException {
        if (request.needsRecord()) {
            LedgerMap.Stored stored = read(now);
            Snapshot before = requireNonNull(beforeLastReservation.get(request.repair()));
            if (snapshot.halt() == null) {
                swap(stored, snapshot.ledger().release(request, before.ledger(), before.at()), now);
            }
        }
    }

    private Ledger ledgerFor(RemedySettings.Rule rule) {
        return rule.mode() == Mode.ENFORCE
                ? snapshot.ledger()
                : snapshot.ledger().plus(pretended);
    }

    private void swap(LedgerMap.Stored stored, Ledger ledger, Instant now) throws KubeException {
        cluster.swapLedger(stored, LedgerCodec.write(ledger));
        snapshot = new Snapshot(ledger, null, now);
    }

    private LedgerMap.Stored read(Instant now) throws KubeException {
        LedgerMap.Stored stored;
        try {
            stored = cluster.readLedger();
        } catch (KubeException e) {
            if (e.reason() == Reason.LEDGER_UNAVAILABLE && !isHalted(e.reason())) {
                LOG.error("no repair can be made: {}", e.getMessage());
            }
            snapshot = new Snapshot(snapshot.ledger(), new Plan.Decline(e.reason(), e.getMessage()), now);
            throw e;
        }
        try {
            Ledger ledger = LedgerCodec.read(stored);
            noteLoss(stored);
            Plan.Decline pause = new Plan.Decline(
                    Reason.PAUSED,
                    stored.version().isEmpty()
                            ? "the ledger was deleted while paused; create it again to resume"
                            : "the ledger is annotated " + Names.PAUSED);
            snapshot = new Snapshot(lost ? snapshot.ledger() : ledger, stored.paused() ? pause : null, now);
        } catch (MalformedException e) {
            String problem = "the ConfigMap podstall-ledger cannot be read, and is left as it is: " + e.getMessage();
            snapshot = new Snapshot(snapshot.ledger(), new Plan.Decline(Reason.LEDGER_UNREADABLE, problem), now);
        }
        return stored;
    }

    private void noteLoss(LedgerMap.Stored stored) {
        boolean wasLost = lost;
        lost = stored.text().isEmpty()
                && (!snapshot.ledger().equals(Ledger.EMPTY) || (stored.version().isEmpty() && stored.paused()));
        if (lost && !wasLost) {
            LOG.warn(
                    "the ledger was deleted or emptied; what it had spent still counts{}",
                    stored.paused() ? ", and repairs stay paused" : "");
        }
    }
}
