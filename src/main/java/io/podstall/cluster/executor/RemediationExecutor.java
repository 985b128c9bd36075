package io.podstall.cluster.executor;

import io.podstall.cluster.kube.KubeException;
import io.podstall.core.engine.Snapshot;
import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.Verdict;
import io.podstall.model.util.Backoff;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one way by which the service changes a cluster; {@link RemediationAttempt} has the steps. It is driven by one thread, and blocks. */
public final class RemediationExecutor {
    private static final Duration REST = Duration.ofMillis(500);
    private static final Duration BRIEF_REST = Duration.ofMillis(100);
    private static final Duration LEDGER_AGE_WHEN_BUSY = Duration.ofSeconds(2);
    private static final Duration LEDGER_AGE_WHEN_IDLE = Duration.ofSeconds(10);

    /** Long enough for the watch to show a repair, so that it is not taken for one still to be made. */
    private static final Duration AFTER_DONE = Duration.ofSeconds(30);

    /** A repair that waits for this long is logged, unless a finding shows that it waits. */
    private static final Duration NOTABLE_WAIT = Duration.ofSeconds(5);

    private static final int MAX_ATTEMPTS_PER_PASS = 20;

    /** The state of one proposed repair. It is dropped when the repair is no longer proposed. */
    private static final class CaseState {
        final Set<String> logged = new HashSet<>(2);
        String occasion = "";

        @Nullable
        Verdict held;

        Instant heldUntil = Instant.MIN;

        @Nullable
        Backoff backoff;

        Instant triedAt = Instant.MIN;
        Instant waitingSince = Times.NEVER;
        long seenInPass;

        /** The last attempt's verdict stands for a while, unless there is a new occasion for the repair. */
        boolean holds(Plan.Act act, Instant now) {
            return held != null && act.occasion().equals(occasion) && now.isBefore(heldUntil);
        }
    }

    private record Candidate(Repair repair, Plan.Act act, CaseState state) {}

    private static final Comparator<Candidate> ORDER = Comparator.<Candidate>comparingInt(
                    candidate -> candidate.repair().about().repairType().priority())
            .thenComparing(candidate -> candidate.state().triedAt)
            .thenComparing(candidate -> candidate.repair().about().since())
            .thenComparing(candidate -> candidate.repair().about().subject().uid());

    private final Supplier<Snapshot> snapshot;
    private final Supplier<Guards.Replica> replica;
    private final InstantSource clock;
    private final BiConsumer<Repair.Case, Verdict> trail;
    private final Budgets budgets;
    private final RemediationAttempt attempt;
    private final PendingWrites pending;
    private final Backoff serverBackoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));
    private Instant serverRestsUntil = Instant.MIN;
    private Instant notesRestUntil = Instant.MIN;
    private long passes;

    // Kept from pass to pass: made anew, they would fill the old generation in seconds during a large incident.
    private final Map<Repair.Case.Key, CaseState> cases = new HashMap<>();
    private final Map<Repair.Case.Key, Verdict> verdicts = new ConcurrentHashMap<>();

    /** A repeated outcome is given to the audit trail once. */
    public RemediationExecutor(
            ClusterAccess cluster,
            Supplier<Snapshot> snapshot,
            Supplier<Guards.Replica> replica,
            InstantSource clock,
            BiConsumer<Repair.Case, Verdict> trail) {
        this.snapshot = snapshot;
        this.replica = replica;
        this.clock = clock;
        this.trail = trail;
        this.budgets = new Budgets(cluster, /* byHand= */ false);
        this.pending = new PendingWrites(cluster, this::writeEnded);
        this.attempt = new RemediationAttempt(cluster, budgets, pending, this::guards, clock, trail);
    }

    /** May be called from any thread. */
    public Map<Repair.Case.Key, Verdict> verdicts() {
        return Collections.unmodifiableMap(verdicts);
    }

    public Budgets budgets() {
        return budgets;
    }

    /** Takes every repair as far as it can go now, and returns how long to rest. */
    public Duration pass() {
        Instant now = clock.instant();
        Guards guards = guards();
        passes++;
        pending.poll(now);
        List<Candidate> candidates = new ArrayList<>();
        Snapshot proposals = snapshot.get();
        for (Repair proposed : proposals.repairs()) {
            Repair repair = budgets.isHalted() ? proposed.whenHalted() : proposed;
            Repair.Case about = repair.about();
            CaseState state = cases.computeIfAbsent(about.key(), key -> new CaseState());
            state.seenInPass = passes;
            Plan plan = guards.screen(repair, now);
            if (plan instanceof Plan.Decline decline) {
                conclude(about, state, decline.verdict(about.repairType()));
            } else if (plan instanceof Plan.Act act && state.holds(act, now)) {

                show(about, state.held);
            } else {
                candidates.add(new Candidate(repair, (Plan.Act) plan, state));
            }
        }
        cases.values().removeIf(state -> state.seenInPass != passes);
        verdicts.keySet().retainAll(cases.keySet());
        refreshLedger(now, candidates.isEmpty() ? LEDGER_AGE_WHEN_IDLE : LEDGER_AGE_WHEN_BUSY);
        boolean hasNotes = !budgets.notes().orElse(Map.of()).isEmpty();
        if (hasNotes && proposals.notes().isEmpty()) {
            // These were proposed in ignorance of what the ledger notes.
            return BRIEF_REST;
        }
        boolean more = admit(candidates, guards.settings());
        return more ? BRIEF_REST : REST;
    }

    /** Returns whether some had to be left for the next pass. */
    private boolean admit(List<Candidate> candidates, RepairSettings settings) {
        candidates.sort(ORDER);
        int ready = 0;
        for (Candidate candidate : candidates) {
            Repair.Case about = candidate.repair().about();
            Instant now = clock.instant();
            Optional<Plan.Decline> unpaid = budgets.objection(
                    candidate.repair(),
                    candidate.act(),
                    settings.in(about.subject().namespace()),
                    now);
            if (unpaid.isPresent()) {
                conclude(about, candidate.state(), unpaid.get().verdict(about.repairType()));
                continue;
            }
            boolean mayStart = !now.isBefore(serverRestsUntil) && !pending.isTooSoonFor(candidate.act(), now);
            if (mayStart) {
                ready++;
            }
            if (mayStart && ready <= MAX_ATTEMPTS_PER_PASS) {
                conclude(about, candidate.state(), attempt(candidate));
            } else {
                show(about, candidate.state().held);
            }
        }
        return ready > MAX_ATTEMPTS_PER_PASS;
    }

    private Verdict attempt(Candidate candidate) {
        CaseState state = candidate.state();
        if (!state.occasion.equals(candidate.act().occasion())) {
            state.occasion = candidate.act().occasion();
            state.backoff = null;
        }
        Verdict verdict;
        try {
            verdict = attempt.run(candidate.repair());
            serverBackoff.reset();
        } catch (KubeException e) {
            restIfStrained(e);
            verdict = e.verdictOn(candidate.repair().about().repairType());
        }
        state.waitingSince = Times.NEVER;
        if (state.backoff == null) {
            state.backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
        }
        state.triedAt = clock.instant();
        state.held = verdict;
        state.heldUntil = nextAttemptAt(verdict, state.triedAt, state.backoff);
        return verdict;
    }

    private static Instant nextAttemptAt(Verdict verdict, Instant triedAt, Backoff backoff) {
        if (verdict.outcome() == Verdict.Outcome.DRY_RUN) {
            return Times.NEVER;
        }
        boolean wasWritten = verdict.outcome().wasMade()
                || verdict.reason() == RefusalReason.NOT_TAKEN_UP_YET
                || verdict.reason() == RefusalReason.IN_PLACE;
        return triedAt.plus(wasWritten ? AFTER_DONE : backoff.next(Duration.ZERO));
    }

    private void refreshLedger(Instant now, Duration maxAge) {
        try {
            if (!now.isBefore(serverRestsUntil)) {
                Guards guards = guards();
                boolean enforces = guards.settings().repairTypes().stream()
                        .anyMatch(repairType -> !repairType.isMadeByAgent()
                                && guards.settings().rule(repairType).mode() == Mode.ENFORCE);
                boolean mayWrite = enforces && guards.replica().leads();
                budgets.refresh(now, maxAge, mayWrite);
                Optional<Map<String, String>> notes = snapshot.get().notes();
                if (mayWrite && guards.replica().synced() && notes.isPresent() && !now.isBefore(notesRestUntil)) {
                    // Should the write be refused, it is not tried at every pass.
                    notesRestUntil = now.plus(LEDGER_AGE_WHEN_IDLE);
                    budgets.storeNotes(notes.get(), now);
                    notesRestUntil = Instant.MIN;
                }
            }
        } catch (KubeException e) {
            restIfStrained(e);
        }
    }

    private void restIfStrained(KubeException e) {
        if (e.code() == 429 || e.leavesDoubt()) {
            serverRestsUntil = clock.instant().plus(serverBackoff.next(e.retryAfter()));
        }
    }

    private void conclude(Repair.Case about, CaseState state, Verdict verdict) {
        show(about, verdict);
        boolean waits = verdict.outcome() == Verdict.Outcome.WAITING;
        Instant now = clock.instant();
        state.waitingSince = waits ? Times.earliest(state.waitingSince, now) : Times.NEVER;
        boolean notable =
                !waits || (about.finding() == null && !now.minus(NOTABLE_WAIT).isBefore(state.waitingSince));
        if (verdict.reason() == null) {
            state.logged.clear();
            trail.accept(about, verdict);
        } else if (notable && state.logged.add(verdict.reason().name())) {
            trail.accept(about, verdict);
        }
    }

    /** Its case may have gone by now, as when the operation has succeeded. */
    private void writeEnded(Repair.Case about, Verdict verdict) {
        CaseState state = cases.get(about.key());
        if (state != null) {
            state.logged.clear();
            state.held = verdict;
        }
        trail.accept(about, verdict);
    }

    private void show(Repair.Case about, @Nullable Verdict verdict) {
        verdicts.compute(about.key(), (key, shown) -> Objects.equals(shown, verdict) ? shown : verdict);
    }

    private Guards guards() {
        return snapshot.get().guards().of(replica.get());
    }
}
