package io.podstall.cluster.executor;

import io.podstall.cluster.kube.KubeException;
import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Ledger;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** One attempt at one repair. The executor has already run the checks that need no request. */
record RemediationAttempt(
        ClusterAccess cluster,
        Budgets budgets,
        PendingWrites pending,
        Supplier<Guards> guards,
        InstantSource clock,
        BiConsumer<Repair.Case, Verdict> trail) {
    private static final Plan.Decline CHANGED =
            new Plan.Decline(RefusalReason.CHANGED, "a fresh read no longer calls for this repair");

    /** A limit that rests on a fresh read holds against a second leader only if that read is recent. */
    private static final Duration FRESH_FOR = Duration.ofSeconds(20);

    /** A repair that has passed the checks on a fresh read. */
    private record Approved(Repair repair, Repair.Case about, Plan.Act act, RepairSettings settings, Instant readAt) {
        Optional<Ledger.Request> request() {
            return Ledger.Request.of(repair, act, settings);
        }
    }

    private interface Conclusion {
        Verdict of(Approved approved) throws KubeException;
    }

    /**
     * Takes the six steps. {@link Guards#screen} checks (1) the operator's settings, (2) the state of this replica and (3) the
     * breaker. Then (4) the same checks run on a fresh read, (5) the budget is reserved, and (6) the writes are sent.
     */
    Verdict run(Repair repair) throws KubeException {
        return approve(repair, this::reserveAndWrite);
    }

    /** Takes the first four steps and looks at the ledger. It writes nothing, whatever the mode. */
    Verdict rehearse(Repair repair) throws KubeException {
        return approve(repair, approved -> {
            budgets.refresh(clock.instant(), Duration.ZERO, false);
            return budgets.objection(approved.repair(), approved.act(), approved.settings(), clock.instant())
                    .map(unpaid -> unpaid.verdict(approved.about().repairType()))
                    .orElseGet(() -> wouldDo(approved));
        });
    }

    private Verdict approve(Repair repair, Conclusion conclusion) throws KubeException {
        Repair.Case about = repair.about();
        Instant readAt = clock.instant();
        Plan screened = guards.get().screen(repair, readAt);
        if (!(screened instanceof Plan.Act intended)) {
            return ((Plan.Decline) screened).verdict(about.repairType());
        }

        Fresh fresh = read(repair);
        Repair confirmed = repair.given(fresh).orElse(null);
        if (confirmed == null) {
            return CHANGED.verdict(about.repairType());
        }
        Plan plan = confirm(intended, confirmed, about, fresh);
        if (!(plan instanceof Plan.Act act)) {
            return ((Plan.Decline) plan).verdict(about.repairType());
        }
        RepairSettings settings = guards.get().settings().in(about.subject().namespace());
        return conclusion.of(new Approved(confirmed, about, act, settings, readAt));
    }

    private Verdict reserveAndWrite(Approved approved) throws KubeException {
        RepairType repairType = approved.about().repairType();
        boolean enforced = approved.settings().mode(repairType) == Mode.ENFORCE;
        boolean undoes = approved.repair().effect() == Repair.Effect.UNDO;
        if (undoes && !enforced && cluster.anotherHoldsLease()) {
            return Verdict.because(
                    repairType, RefusalReason.NOT_OURS, "another podstall holds the Lease, and decides what stays");
        }
        Reservation reservation = new Reservation(budgets, clock);
        Optional<Plan.Decline> unpaid = reserve(approved, reservation);
        if (unpaid.isPresent()) {
            return unpaid.get().verdict(repairType);
        }
        if (!enforced && !undoes) {
            return dryRun(approved, reservation);
        }
        if (approved.act().pace() != null && Times.hasElapsed(FRESH_FOR, approved.readAt(), clock.instant())) {
            reservation.refund();
            return Verdict.because(repairType, RefusalReason.CHANGED, "the fresh read took too long to be trusted");
        }
        return write(approved, reservation);
    }

    /** The fresh read must call for the same act as the snapshot did. */
    private Plan confirm(Plan.Act intended, Repair confirmed, Repair.Case about, Fresh fresh) {
        Plan plan = guards.get().given(fresh).screen(confirmed, clock.instant());
        if (!(plan instanceof Plan.Act act)) {
            return plan;
        }
        if (!act.occasion().equals(intended.occasion())) {
            return CHANGED;
        }
        Optional<Plan.Decline> ignored = Guards.ignoring(about, act, fresh);
        return ignored.isPresent() ? ignored.get() : act;
    }

    private Optional<Plan.Decline> reserve(Approved approved, Reservation reservation) throws KubeException {
        // The budget for forcing is checked first, so that no attempt is used up on a repair that cannot begin.
        Optional<Plan.Decline> cannotForce = approved.act().writes().stream()
                .flatMap(write -> forcing(approved, write).stream())
                .findFirst()
                .flatMap(first -> budgets.objection(first, clock.instant()));
        Optional<Ledger.Request> request = approved.request();
        return cannotForce.isPresent() || request.isEmpty() ? cannotForce : reservation.add(request.get());
    }

    private static Verdict dryRun(Approved approved, Reservation reservation) throws KubeException {
        RepairType repairType = approved.about().repairType();
        for (Write write : approved.act().writes()) {
            Optional<Plan.Decline> unpaid = payForForcing(approved, write, reservation);
            if (unpaid.isPresent()) {
                return unpaid.get().verdict(repairType);
            }
        }
        return wouldDo(approved);
    }

    private static Verdict wouldDo(Approved approved) {
        return Verdict.of(
                approved.about().repairType(),
                Verdict.Outcome.DRY_RUN,
                "would " + approved.act().description());
    }

    private Verdict write(Approved approved, Reservation reservation) throws KubeException {
        RepairType repairType = approved.about().repairType();
        String description = approved.act().description();
        Iterator<Write> writes = approved.act().writes().iterator();
        while (writes.hasNext()) {
            Write write = writes.next();
            if (write instanceof Write.TryAnnotation trial) {
                tryOut(trial, reservation);
                continue;
            }
            Optional<Plan.Decline> unpaid = payForForcing(approved, write, reservation);
            if (unpaid.isPresent()) {
                // Earlier force deletions stay paid for. The repair itself has not been made, so it gets its attempt
                // back.
                approved.request().ifPresent(reservation::refundIncluding);
                return unpaid.get().verdict(repairType);
            }
            // Check again: leadership may have been lost during the reads.
            if (guards.get().screen(approved.repair(), clock.instant()) instanceof Plan.Decline decline) {
                reservation.refund();
                return decline.verdict(repairType);
            }
            send(write, reservation);
            reservation.commit();
            if (write.awaitsController()) {
                return pending.add(approved.about(), write, description, clock.instant());
            }
            if (writes.hasNext()) {
                recordStep(approved, write);
            }
        }
        return switch (approved.repair().effect()) {
            case REPAIR -> Verdict.of(repairType, Verdict.Outcome.DONE, description);
            case RENEW -> Verdict.because(repairType, RefusalReason.IN_PLACE, description);
            case UNDO -> Verdict.of(repairType, Verdict.Outcome.UNDONE, description);
        };
    }

    private void tryOut(Write.TryAnnotation trial, Reservation reservation) throws KubeException {
        try {
            cluster.write(trial);
        } catch (KubeException e) {
            reservation.refund();
            throw e.reason() == RefusalReason.DENIED
                    ? new KubeException(e.code(), e.getMessage() + "; " + trial.otherwise(), e.retryAfter(), e.reason())
                    : e;
        }
    }

    /** A later write may fail, and what was done by then must be on record. */
    private void recordStep(Approved approved, Write write) {
        Subject target = write.target().subject();
        String detail = "a first step, on " + write.target().kind().kind() + " " + target.name() + ", to "
                + approved.act().description();
        trail.accept(approved.about(), Verdict.of(approved.about().repairType(), Verdict.Outcome.DONE, detail));
    }

    private static Optional<Plan.Decline> payForForcing(Approved approved, Write write, Reservation reservation)
            throws KubeException {
        Optional<Ledger.Request> request = forcing(approved, write);
        return request.isPresent() ? reservation.add(request.get()) : Optional.empty();
    }

    /** A force deletion counts against forceDeletePod's budget, whichever repair makes it. */
    private static Optional<Ledger.Request> forcing(Approved approved, Write write) {
        RepairType repairType = approved.about().repairType();
        RepairSettings settings = approved.settings();
        if (write instanceof Write.DeletePod delete
                && delete.force() != null
                && !delete.force().budget().equals(repairType)) {
            return Optional.of(Ledger.Request.toForce(
                    delete.target(), delete.force().budget(), settings.mode(repairType), settings));
        }
        return Optional.empty();
    }

    private Fresh read(Repair repair) throws KubeException {
        List<Resource> objects = new ArrayList<>();
        String namespace = repair.about().subject().namespace();
        if (!namespace.isEmpty()) {
            objects.addAll(cluster.read(Lookup.named(ResourceKind.NAMESPACE, "", namespace)));
        }
        for (Lookup lookup : repair.lookups()) {
            objects.addAll(cluster.read(lookup));
        }
        return new Fresh(objects);
    }

    /** If it is unknown whether a write arrived, the object is read to find out. The write is never sent again. */
    private void send(Write write, Reservation reservation) throws KubeException {
        try {
            cluster.write(write);
        } catch (KubeException e) {
            if (!e.leavesDoubt()) {
                reservation.refund();
                throw e;
            }
            Fresh after = new Fresh(cluster.read(Lookup.of(write.target())));
            if (!write.showsIn(after.same(Resource.class, write.target()).orElse(null))) {
                // After a timeout the write may still be applied. After a 500, as from a webhook that is down, it will
                // not be.
                if (e.code() == 500 && after.objects().contains(write.target())) {
                    reservation.refund();
                }
                throw e;
            }
        }
    }
}
