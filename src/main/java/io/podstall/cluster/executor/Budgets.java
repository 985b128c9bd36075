package io.podstall.cluster.executor;

import static java.util.Objects.requireNonNull;

import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.codec.MalformedException;
import io.podstall.core.repair.Ledger;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Names;
import io.podstall.model.util.Times;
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
    private record LastRead(Ledger ledger, Plan.@Nullable Decline halt, Instant at) {}

    private final ClusterAccess cluster;
    private volatile LastRead lastRead = new LastRead(Ledger.EMPTY, null, Times.UNKNOWN);

    /** What dry runs would have spent. It is never stored. */
    private volatile Ledger pretended = Ledger.EMPTY;

    private final Map<RepairType, LastRead> beforeLastReservation = new HashMap<>();
    /** The stored ledger has been deleted or emptied, and the one that is remembered stands in. */
    private boolean lost;

    /** A service has written the ledger, so some repair of this installation has been enforced. */
    private boolean everEnforced;

    private boolean hasBeenRead;

    private final boolean byHand;

    Budgets(ClusterAccess cluster, boolean byHand) {
        this.byHand = byHand;
        this.cluster = cluster;
    }

    public boolean isHalted(RefusalReason reason) {
        Plan.Decline halt = lastRead.halt();
        return halt != null && halt.reason() == reason;
    }

    /** Repairs are stopped until somebody sees to the ledger. */
    boolean isHalted() {
        return isHalted(RefusalReason.PAUSED) || isHalted(RefusalReason.LEDGER_UNREADABLE);
    }

    /** Empty until the ledger has been read. */
    public Optional<Map<String, String>> notes() {
        return hasBeenRead ? Optional.of(lastRead.ledger().notes()) : Optional.empty();
    }

    /** After a conflict, the next pass tries again. */
    void storeNotes(Map<String, String> notes, Instant now) throws KubeException {
        if (needsWriting(notes)) {
            LedgerMap.Stored stored = read(now);
            if (needsWriting(notes)) {
                swap(stored, lastRead.ledger().withNotes(notes), now);
            }
        }
    }

    private boolean needsWriting(Map<String, String> notes) {
        boolean isSound = lastRead.halt() == null || isHalted(RefusalReason.PAUSED);
        return isSound
                && !lastRead.ledger()
                        .withNotes(notes)
                        .notes()
                        .equals(lastRead.ledger().notes());
    }

    public int remaining(RepairType repairType, RepairSettings.Rule rule, Instant now) {
        return ledgerFor(rule).remaining(repairType, rule, now);
    }

    /** Reads the ledger unless that was done within {@code maxAge}. A failure halts repairs until the next read. */
    void refresh(Instant now, Duration maxAge, boolean mayWrite) throws KubeException {
        if (Duration.between(lastRead.at(), now).abs().compareTo(maxAge) >= 0) {
            LedgerMap.Stored stored = read(now);
            if (lost && mayWrite) {
                cluster.swapLedger(stored, LedgerCodec.write(lastRead.ledger(), false));
                LOG.info("the ledger was written again from memory");
            }
        }
    }

    /** As of the last read. It spares the cluster the fresh reads of repairs that could not be paid for. */
    Optional<Plan.Decline> objection(Repair repair, Plan.Act act, RepairSettings settings, Instant now) {
        if (repair.effect() == Repair.Effect.UNDO
                && settings.mode(repair.about().repairType()) != Mode.ENFORCE
                && !everEnforced) {
            // A second podstall, as on somebody's laptop, must not take back what the one that enforces has done.
            return Optional.of(new Plan.Decline(
                    RefusalReason.NOT_OURS,
                    "this installation has never enforced a repair, so it did not make this one"));
        }
        Optional<Ledger.Request> followUp = repair.followUp()
                .map(repairType -> new Ledger.Request(repairType, "", settings.rule(repairType), "", null));
        return Ledger.Request.of(repair, act, settings)
                .flatMap(request -> objection(request, now))
                .or(() -> followUp.flatMap(request -> objection(request, now)));
    }

    Optional<Plan.Decline> objection(Ledger.Request request, Instant now) {
        return Optional.ofNullable(lastRead.halt())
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
                beforeLastReservation.put(request.repairType(), lastRead);
                swap(stored, lastRead.ledger().reserve(request, now), now);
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
            LastRead before = requireNonNull(beforeLastReservation.get(request.repairType()));
            if (lastRead.halt() == null) {
                swap(stored, lastRead.ledger().release(request, before.ledger(), before.at()), now);
            }
        }
    }

    private Ledger ledgerFor(RepairSettings.Rule rule) {
        return rule.mode() == Mode.ENFORCE
                ? lastRead.ledger()
                : lastRead.ledger().plus(pretended);
    }

    private void swap(LedgerMap.Stored stored, Ledger ledger, Instant now) throws KubeException {
        cluster.swapLedger(stored, LedgerCodec.write(ledger, byHand && !everEnforced));
        lastRead = new LastRead(ledger, stored.paused() ? pauseOf(stored) : null, now);
    }

    private LedgerMap.Stored read(Instant now) throws KubeException {
        LedgerMap.Stored stored;
        try {
            stored = cluster.readLedger();
        } catch (KubeException e) {
            if (e.reason() == RefusalReason.LEDGER_UNAVAILABLE && !isHalted(e.reason())) {
                LOG.error("no repair can be made: {}", e.getMessage());
            }
            lastRead = new LastRead(lastRead.ledger(), new Plan.Decline(e.reason(), e.getMessage()), now);
            throw e;
        }
        everEnforced = everEnforced || LedgerCodec.isOfAService(stored);
        try {
            Ledger ledger = LedgerCodec.read(stored);
            noteLoss(stored);
            hasBeenRead = true;
            lastRead = new LastRead(lost ? lastRead.ledger() : ledger, stored.paused() ? pauseOf(stored) : null, now);

        } catch (MalformedException e) {
            String problem = "the ConfigMap podstall-ledger cannot be read, and is left as it is: " + e.getMessage();
            lastRead = new LastRead(lastRead.ledger(), new Plan.Decline(RefusalReason.LEDGER_UNREADABLE, problem), now);
        }
        return stored;
    }

    private static Plan.Decline pauseOf(LedgerMap.Stored stored) {
        boolean deleted = stored.version().isEmpty();
        return new Plan.Decline(
                RefusalReason.PAUSED,
                deleted
                        ? "the ledger was deleted while paused; create it again to resume"
                        : "the ledger is annotated " + Names.PAUSED);
    }

    private void noteLoss(LedgerMap.Stored stored) {
        boolean wasLost = lost;
        lost = stored.text().isEmpty()
                && (!lastRead.ledger().equals(Ledger.EMPTY) || (stored.version().isEmpty() && stored.paused()));
        if (lost && !wasLost) {
            LOG.warn(
                    "the ledger was deleted or emptied; what it had spent still counts{}",
                    stored.paused() ? ", and repairs stay paused" : "");
        }
    }
}
