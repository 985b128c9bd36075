package io.podstall.remedy.executor;

import io.podstall.engine.Survey;
import io.podstall.kube.KubeException;
import io.podstall.model.Backoff;
import io.podstall.model.Reason;
import io.podstall.model.Times;
import io.podstall.model.Verdict;
import io.podstall.remedy.Guards;
import io.podstall.remedy.Ledger;
import io.podstall.remedy.Mode;
import io.podstall.remedy.Plan;
import io.podstall.remedy.Remedy;
import io.podstall.remedy.RemedySettings;
import io.podstall.service.ClusterAccess;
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

    /** Where one case stands. It is dropped with the case, which bounds them. */
    private static final class CaseState {
        final Set<String> logged = new HashSet<>(2);
        String occasion = "";

        @Nullable
        Verdict held;

        Instant heldUntil = Instant.MIN;

        @Nullable
        Backoff backoff;

        Instant triedAt = Instant.MIN;
        Instant waitingSince = Instant.MAX;
        long seenInPass;
    }

    private record Candidate(Remedy remedy, Plan.Act act, CaseState state) {}

    private static final Comparator<Candidate> ORDER = Comparator.<Candidate>comparingInt(
                    candidate -> candidate.remedy().about().repair().priority())
            .thenComparing(candidate -> candidate.state().triedAt)
            .thenComparing(candidate -> candidate.remedy().about().since())
            .thenComparing(candidate -> candidate.remedy().about().subject().uid());

    private final Supplier<Survey> survey;
    private final Supplier<Guards.Replica> replica;
    private final InstantSource clock;
    private final BiConsumer<Remedy.Case, Verdict> trail;
    private final Budgets budgets;
    private final RemediationAttempt attempt;
    private final PendingWrites pending;
    private final Backoff serverBackoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));
    private Instant serverRestsUntil = Instant.MIN;
    private long passes;

    // Kept from pass to pass: made anew, they would fill the old generation in seconds during a large incident.
    private final Map<Remedy.Case.Key, CaseState> cases = new HashMap<>();
    private final Map<Remedy.Case.Key, Verdict> verdicts = new ConcurrentHashMap<>();

    /** A repeated outcome is given to the audit trail once. */
    public RemediationExecutor(
            ClusterAccess cluster,
            Supplier<Survey> survey,
            Supplier<Guards.Replica> replica,
            InstantSource clock,
            BiConsumer<Remedy.Case, Verdict> trail) {
        this.survey = survey;
        this.replica = replica;
        this.clock = clock;
        this.trail = trail;
        this.budgets = new Budgets(cluster);
        this.pending = new PendingWrites(cluster, this::writeEnded);
        this.attempt = new RemediationAttempt(cluster, budgets, pending, this::guards, clock, trail);
    }

    /** May be called from any thread. */
    public Map<Remedy.Case.Key, Verdict> verdicts() {
        return Collections.unmodifiableMap(verdicts);
    }

    public Budgets budgets() {
        return budgets;
    }

    /** Takes every remedy as far as it can go now, and returns how long to rest. */
    public Duration pass() {
        Instant now = clock.instant();
        Guards guards = guards();
        passes++;
        pending.poll(now);
        List<Candidate> candidates = new ArrayList<>();
        for (Remedy remedy : survey.get().remedies()) {
            Remedy.Case about = remedy.about();
            CaseState state = cases.computeIfAbsent(about.key(), key -> new CaseState());
            state.seenInPass = passes;
            Plan plan = guards.screen(remedy, now);
            if (plan instanceof Plan.Decline decline) {
                conclude(about, state, decline.verdict(about.repair()));
            } else if (plan instanceof Plan.Act act
                    && state.held != null
                    && act.occasion().equals(state.occasion)
                    && now.isBefore(state.heldUntil)) {
                show(about, state.held);
            } else {
                candidates.add(new Candidate(remedy, (Plan.Act) plan, state));
            }
        }
        cases.values().removeIf(state -> state.seenInPass != passes);
        verdicts.keySet().retainAll(cases.keySet());
        refreshLedger(now, candidates.isEmpty() ? LEDGER_AGE_WHEN_IDLE : LEDGER_AGE_WHEN_BUSY);
        boolean more = admit(candidates, guards.settings());
        return more ? BRIEF_REST : REST;
    }

    /** Returns whether some had to be left for the next pass. */
    private boolean admit(List<Candidate> candidates, RemedySettings settings) {
        candidates.sort(ORDER);
        int made = 0;
        for (Candidate candidate : candidates) {
            Remedy.Case about = candidate.remedy().about();
            Instant now = clock.instant();
            Optional<Plan.Decline> unpaid =
                    objectionOfBudgets(candidate, settings.in(about.subject().namespace()), now);
            if (unpaid.isPresent()) {
                conclude(about, candidate.state(), unpaid.get().verdict(about.repair()));
            } else if (!now.isBefore(serverRestsUntil)
                    && !pending.isTooSoonFor(candidate.act(), now)
                    && made++ < MAX_ATTEMPTS_PER_PASS) {
                conclude(about, candidate.state(), attempt(candidate));
            } else {
                show(about, candidate.state().held);
            }
        }
        return made > MAX_ATTEMPTS_PER_PASS;
    }

    private Optional<Plan.Decline> objectionOfBudgets(Candidate candidate, RemedySettings settings, Instant now) {
        Remedy remedy = candidate.remedy();
        Optional<Ledger.Request> followUp =
                remedy.followUp().map(repair -> new Ledger.Request(repair, "", settings.rule(repair), "", null));
        return budgets.objection(Ledger.Request.of(remedy.about(), candidate.act(), settings), now)
                .or(() -> followUp.flatMap(request -> budgets.objection(request, now)));
    }

    private Verdict attempt(Candidate candidate) {
        CaseState state = candidate.state();
        if (!state.occasion.equals(candidate.act().occasion())) {
            state.occasion = candidate.act().occasion();
            state.backoff = null;
        }
        Verdict verdict;
        try {
            verdict = attempt.run(candidate.remedy());
            serverBackoff.reset();
        } catch (KubeException e) {
            restIfStrained(e);
            verdict = Verdict.because(candidate.remedy().about().repair(), e.reason(), e.getMessage());
        }
        state.waitingSince = Instant.MAX;
        if (state.backoff == null) {
            state.backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
        }
        state.triedAt = clock.instant();
        state.held = verdict;
        state.heldUntil = switch (verdict.outcome()) {
            case DRY_RUN -> Instant.MAX;
            case DONE -> state.triedAt.plus(AFTER_DONE);
            case WAITING ->
                state.triedAt.plus(
                        verdict.reason() == Reason.NOT_TAKEN_UP_YET ? AFTER_DONE : state.backoff.next(Duration.ZERO));
            default -> state.triedAt.plus(state.backoff.next(Duration.ZERO));
        };
        return verdict;
    }

    private void refreshLedger(Instant now, Duration maxAge) {
        try {
            if (!now.isBefore(serverRestsUntil)) {
                Guards guards = guards();
                boolean enforces = guards.settings().repairs().stream()
                        .anyMatch(repair -> !repair.isMadeByAgent()
                                && guards.settings().rule(repair).mode() == Mode.ENFORCE);
                budgets.refresh(now, maxAge, enforces && guards.replica().leads());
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

    private void conclude(Remedy.Case about, CaseState state, Verdict verdict) {
        show(about, verdict);
        boolean waits = verdict.outcome() == Verdict.Outcome.WAITING;
        Instant now = clock.instant();
        state.waitingSince = waits ? Times.earliest(state.waitingSince, now) : Instant.MAX;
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
    private void writeEnded(Remedy.Case about, Verdict verdict) {
        CaseState state = cases.get(about.key());
        if (state != null) {
            state.logged.clear();
            state.held = verdict;
        }
        trail.accept(about, verdict);
    }

    private void show(Remedy.Case about, @Nullable Verdict verdict) {
        verdicts.compute(about.key(), (key, shown) -> Objects.equals(shown, verdict) ? shown : verdict);
    }

    private Guards guards() {
        Guards surveyed = survey.get().guards();
        return new Guards(surveyed.settings(), surveyed.optedOutNamespaces(), surveyed.breaker(), replica.get());
    }
}
