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
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** One try at one repair. The executor has run the checks that need no request, so that few tries are in vain. */
record RemediationAttempt(
        ClusterAccess cluster,
        Budgets budgets,
        PendingWrites pending,
        Supplier<Guards> guards,
        InstantSource clock,
        BiConsumer<Repair.Case, Verdict> trail) {
    /**
     * The six steps: (1) the operator's settings, (2) the state of this replica and (3) the breaker, all in {@link Guards#screen}
     * with the repair's own rules; (4) the same again on a fresh read; (5) the budget; (6) the write.
     */
    Verdict run(Repair repair) throws KubeException {
        Repair.Case about = repair.about();
        RepairType repairType = about.repairType();
        Plan screened = guards.get().screen(repair, clock.instant());
        if (!(screened instanceof Plan.Act intended)) {
            return ((Plan.Decline) screened).verdict(repairType);
        }

        Fresh fresh = read(repair);
        Repair confirmed = repair.given(fresh).orElse(null);
        Plan plan = confirmed == null ? null : guards.get().given(fresh).screen(confirmed, clock.instant());
        if (plan instanceof Plan.Decline decline) {
            return decline.verdict(repairType);
        }
        if (confirmed == null
                || !(plan instanceof Plan.Act act)
                || !act.occasion().equals(intended.occasion())) {
            return Verdict.because(repairType, RefusalReason.CHANGED, "a fresh read no longer calls for this repair");
        }
        Optional<Plan.Decline> ignored = Guards.ignoring(about, act, fresh);
        if (ignored.isPresent()) {
            return ignored.get().verdict(repairType);
        }

        RepairSettings settings = guards.get().settings().in(about.subject().namespace());
        Ledger.Request request = Ledger.Request.of(about, act, settings);
        Optional<Plan.Decline> unpaid = reserve(request, act, settings);
        return unpaid.isPresent() ? unpaid.get().verdict(repairType) : write(confirmed, about, act, request, settings);
    }

    private Optional<Plan.Decline> reserve(Ledger.Request request, Plan.Act act, RepairSettings settings)
            throws KubeException {
        // Asked first, so that an attempt is not used up on a repair that cannot begin.
        Optional<Plan.Decline> unpaid = act.writes().stream()
                .flatMap(write -> forcing(request.repairType(), write, settings).stream())
                .findFirst()
                .flatMap(first -> budgets.objection(first, clock.instant()));
        return unpaid.isPresent() ? unpaid : budgets.reserve(request, clock.instant());
    }

    private Verdict write(
            Repair confirmed, Repair.Case about, Plan.Act act, Ledger.Request request, RepairSettings settings)
            throws KubeException {
        RepairType repairType = about.repairType();
        boolean enforced = settings.rule(repairType).mode() == Mode.ENFORCE;
        List<Ledger.Request> refundable = new ArrayList<>(enforced ? List.of(request) : List.of());
        for (Iterator<Write> writes = act.writes().iterator(); writes.hasNext(); refundable.clear()) {
            Write write = writes.next();
            Optional<Plan.Decline> objection = payForForcing(repairType, write, settings, refundable);
            if (objection.isPresent() && enforced && refundable.isEmpty()) {
                // What was forced is paid for, and the repair itself is still to be made.
                refundable.add(request);
            }
            // A Lease fences nothing, and the steps before took time.
            if (objection.isEmpty()
                    && enforced
                    && guards.get().screen(confirmed, clock.instant()) instanceof Plan.Decline decline) {
                objection = Optional.of(decline);
            }
            if (objection.isPresent()) {
                refundable.forEach(this::release);
                return objection.get().verdict(repairType);
            }
            if (!enforced) {
                continue;
            }
            send(write, () -> refundable.forEach(this::release));
            if (write.awaitsController()) {
                return pending.add(about, write, act.description(), clock.instant());
            }
            // A later write may fail, and what was done by then must be on record.
            if (writes.hasNext()) {
                trail.accept(
                        about,
                        Verdict.of(
                                repairType,
                                Verdict.Outcome.DONE,
                                "a first step, on " + write.target().kind().kind() + " "
                                        + write.target().subject().name() + ", to " + act.description()));
            }
        }
        return enforced
                ? Verdict.of(repairType, Verdict.Outcome.DONE, act.description())
                : Verdict.of(repairType, Verdict.Outcome.DRY_RUN, "would " + act.description());
    }

    private Optional<Plan.Decline> payForForcing(
            RepairType repairType, Write write, RepairSettings settings, List<Ledger.Request> refundable)
            throws KubeException {
        Ledger.Request request = forcing(repairType, write, settings).orElse(null);
        Optional<Plan.Decline> unpaid = request == null ? Optional.empty() : budgets.reserve(request, clock.instant());
        if (request != null && unpaid.isEmpty() && request.rule().mode() == Mode.ENFORCE) {
            refundable.add(request);
        }
        return unpaid;
    }

    /** A force deletion counts against forceDeletePod's budget, whichever repair makes it. */
    private static Optional<Ledger.Request> forcing(RepairType repairType, Write write, RepairSettings settings) {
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

    /** A write whose fate is unknown is looked for, never sent again. */
    private void send(Write write, Runnable refund) throws KubeException {
        try {
            cluster.write(write);
        } catch (KubeException e) {
            if (!e.leavesDoubt()) {
                refund.run();
                throw e;
            }
            Fresh after = new Fresh(cluster.read(Lookup.of(write.target())));
            if (!write.showsIn(after.same(Resource.class, write.target()).orElse(null))) {
                // Unlike a timeout, a plain 500 is the server's last word, as when an admission webhook is down.
                if (e.code() == 500 && after.objects().contains(write.target())) {
                    refund.run();
                }
                throw e;
            }
        }
    }

    private void release(Ledger.Request request) {
        try {
            budgets.release(request, clock.instant());
        } catch (KubeException e) {
            // It stays paid for, which errs toward doing less.
        }
    }
}
