package io.podstall.service;

import io.podstall.engine.Survey;
import io.podstall.kube.KubeException;
import io.podstall.model.Action;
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

/** The one way by which the service changes a cluster. It is driven by one thread, and blocks. */
public final class Door {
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
    private static final class Standing {
        final Set<String> told = new HashSet<>(2);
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

    private record Candidate(Remedy remedy, Plan.Act act, Standing standing) {}

    private static final Comparator<Candidate> ORDER = Comparator.<Candidate, Action>comparing(
                    c -> c.remedy().about().action())
            .thenComparing(candidate -> candidate.standing().triedAt)
            .thenComparing(candidate -> candidate.remedy().about().since())
            .thenComparing(candidate -> candidate.remedy().about().subject().uid());

    private final Supplier<Survey> survey;
    private final Supplier<Guards.Replica> replica;
    private final InstantSource clock;
    private final BiConsumer<Remedy.Case, Verdict> trail;
    private final Budgets budgets;
    private final RemediationAttempt passage;
    private final PendingTriggers triggers;
    private final Backoff serverBackoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));
    private Instant serverRestsUntil = Instant.MIN;
    private long passes;

    // Kept from pass to pass: made anew, they would fill the old generation in seconds during a large incident.
    private final Map<Remedy.Case.Key, Standing> standings = new HashMap<>();
    private final Map<Remedy.Case.Key, Verdict> verdicts = new ConcurrentHashMap<>();

    /** The trail is told each outcome once, for as long as it stands. */
    public Door(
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
        this.triggers = new PendingTriggers(cluster, this::triggerEnded);
        this.passage = new RemediationAttempt(cluster, budgets, triggers, this::guards, clock, trail);
    }

    /** May be called from any thread. */
    Map<Remedy.Case.Key, Verdict> verdicts() {
        return Collections.unmodifiableMap(verdicts);
    }

    Budgets budgets() {
        return budgets;
    }

    /** Takes every remedy as far as it can go now, and returns how long to rest. */
    public Duration pass() {
        Instant now = clock.instant();
        Guards guards = guards();
        passes++;
        triggers.look(now);
        List<Candidate> candidates = new ArrayList<>();
        for (Remedy remedy : survey.get().remedies()) {
            Remedy.Case about = remedy.about();
            Standing standing = standings.computeIfAbsent(about.key(), key -> new Standing());
            standing.seenInPass = passes;
            Plan plan = guards.screen(remedy, now);
            if (plan instanceof Plan.Decline decline) {
                conclude(about, standing, decline.verdict(about.action()));
            } else if (plan instanceof Plan.Act act
                    && standing.held != null
                    && act.occasion().equals(standing.occasion)
                    && now.isBefore(standing.heldUntil)) {
                show(about, standing.held);
            } else {
                candidates.add(new Candidate(remedy, (Plan.Act) plan, standing));
            }
        }
        standings.values().removeIf(standing -> standing.seenInPass != passes);
        verdicts.keySet().retainAll(standings.keySet());
        refreshLedger(now, candidates.isEmpty() ? LEDGER_AGE_WHEN_IDLE : LEDGER_AGE_WHEN_BUSY);
        boolean more = admit(candidates, guards.settings());
        return more ? BRIEF_REST : REST;
    }

    /** Returns whether some had to be left for the next pass. */
    private boolean admit(List<Candidate> candidates, RemedySettings settings) {
        candidates.sort(ORDER);
        int attempts = 0;
        for (Candidate candidate : candidates) {
            Remedy.Case about = candidate.remedy().about();
            Instant now = clock.instant();
            Optional<Plan.Decline> unpaid = budgets.objection(Ledger.Request.of(about, candidate.act(), settings), now);
            if (unpaid.isPresent()) {
                conclude(about, candidate.standing(), unpaid.get().verdict(about.action()));
            } else if (!now.isBefore(serverRestsUntil) && attempts++ < MAX_ATTEMPTS_PER_PASS) {
                conclude(about, candidate.standing(), attempt(candidate));
            } else {
                show(about, candidate.standing().held);
            }
        }
        return attempts > MAX_ATTEMPTS_PER_PASS;
    }

    private Verdict attempt(Candidate candidate) {
        Standing standing = candidate.standing();
        if (!standing.occasion.equals(candidate.act().occasion())) {
            standing.occasion = candidate.act().occasion();
            standing.backoff = null;
        }
        Verdict verdict;
        try {
            verdict = passage.attempt(candidate.remedy(), candidate.act());
            serverBackoff.reset();
        } catch (KubeException e) {
            restIfStrained(e);
            verdict = Verdict.because(candidate.remedy().about().action(), e.reason(), e.getMessage());
        }
        standing.waitingSince = Instant.MAX;
        if (standing.backoff == null) {
            standing.backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
        }
        standing.triedAt = clock.instant();
        standing.held = verdict;
        standing.heldUntil = switch (verdict.outcome()) {
            case DRY_RUN -> Instant.MAX;
            case DONE -> standing.triedAt.plus(AFTER_DONE);
            case WAITING ->
                standing.triedAt.plus(
                        verdict.reason() == Reason.NOT_TAKEN_UP_YET
                                ? AFTER_DONE
                                : standing.backoff.next(Duration.ZERO));
            default -> standing.triedAt.plus(standing.backoff.next(Duration.ZERO));
        };
        return verdict;
    }

    private void refreshLedger(Instant now, Duration maxAge) {
        try {
            if (!now.isBefore(serverRestsUntil)) {
                Guards guards = guards();
                boolean enforces = guards.settings().rules().entrySet().stream()
                        .anyMatch(rule -> rule.getKey() != Action.REMOVE_ORPHAN
                                && rule.getValue().mode() == Mode.ENFORCE);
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

    private void conclude(Remedy.Case about, Standing standing, Verdict verdict) {
        show(about, verdict);
        boolean waits = verdict.outcome() == Verdict.Outcome.WAITING;
        Instant now = clock.instant();
        standing.waitingSince = waits ? Times.earliest(standing.waitingSince, now) : Instant.MAX;
        boolean notable =
                !waits || (about.finding() == null && !now.minus(NOTABLE_WAIT).isBefore(standing.waitingSince));
        if (verdict.reason() == null) {
            standing.told.clear();
            trail.accept(about, verdict);
        } else if (notable && standing.told.add(verdict.reason().name())) {
            trail.accept(about, verdict);
        }
    }

    /** Its case may have gone by now, as when the operation has succeeded. */
    private void triggerEnded(Remedy.Case about, Verdict verdict) {
        Standing standing = standings.get(about.key());
        if (standing != null) {
            standing.told.clear();
            standing.held = verdict;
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
