package io.podstall.remedy.executor;

import io.podstall.kube.KubeException;
import io.podstall.model.Reason;
import io.podstall.model.Repair;
import io.podstall.model.Resource;
import io.podstall.model.ResourceKind;
import io.podstall.model.Verdict;
import io.podstall.remedy.Fresh;
import io.podstall.remedy.Guards;
import io.podstall.remedy.Ledger;
import io.podstall.remedy.Lookup;
import io.podstall.remedy.Mode;
import io.podstall.remedy.Plan;
import io.podstall.remedy.Remedy;
import io.podstall.remedy.RemedySettings;
import io.podstall.remedy.Write;
import io.podstall.service.ClusterAccess;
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
        BiConsumer<Remedy.Case, Verdict> trail) {
    /**
     * The six steps: (1) the operator's settings, (2) the state of this replica and (3) the breaker, all in {@link Guards#screen}
     * with the remedy's own rules; (4) the same again on a fresh read; (5) the budget; (6) the write.
     */
    Verdict run(Remedy remedy) throws KubeException {
        Remedy.Case about = remedy.about();
        Repair repair = about.repair();
        Plan screened = guards.get().screen(remedy, clock.instant());
        if (!(screened instanceof Plan.Act intended)) {
            return ((Plan.Decline) screened).verdict(repair);
        }

        Fresh fresh = read(remedy);
        Remedy confirmed = remedy.given(fresh).orElse(null);
        Plan plan = confirmed == null ? null : guards.get().given(fresh).screen(confirmed, clock.instant());
        if (plan instanceof Plan.Decline decline) {
            return decline.verdict(repair);
        }
        if (confirmed == null
                || !(plan instanceof Plan.Act act)
                || !act.occasion().equals(intended.occasion())) {
            return Verdict.because(repair, Reason.CHANGED, "a fresh read no longer calls for this repair");
        }
        Optional<Plan.Decline> ignored = Guards.ignoring(about, act, fresh);
        if (ignored.isPresent()) {
            return ignored.get().verdict(repair);
        }

        RemedySettings settings = guards.get().settings().in(about.subject().namespace());
        Ledger.Request request = Ledger.Request.of(about, act, settings);
        Optional<Plan.Decline> unpaid = reserve(request, act, settings);
        return unpaid.isPresent() ? unpaid.get().verdict(repair) : write(confirmed, about, act, request, settings);
    }

    private Optional<Plan.Decline> reserve(Ledger.Request request, Plan.Act act, RemedySettings settings)
            throws KubeException {
        // Asked first, so that an attempt is not used up on a repair that cannot begin.
        Optional<Plan.Decline> unpaid = act.writes().stream()
                .flatMap(write -> forcing(request.repair(), write, settings).stream())
                .findFirst()
                .flatMap(first -> budgets.objection(first, clock.instant()));
        return unpaid.isPresent() ? unpaid : budgets.reserve(request, clock.instant());
    }

    private Verdict write(
            Remedy confirmed, Remedy.Case about, Plan.Act act, Ledger.Request request, RemedySettings settings)
            throws KubeException {
        Repair repair = about.repair();
        boolean enforced = settings.rule(repair).mode() == Mode.ENFORCE;
        List<Ledger.Request> refundable = new ArrayList<>(enforced ? List.of(request) : List.of());
        for (Iterator<Write> writes = act.writes().iterator(); writes.hasNext(); refundable.clear()) {
            Write write = writes.next();
            Optional<Plan.Decline> objection = payForForcing(repair, write, settings, refundable);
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
                return objection.get().verdict(repair);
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
                                repair,
                                Verdict.Outcome.DONE,
                                "a first step, on " + write.target().kind().kind() + " "
                                        + write.target().subject().name() + ", to " + act.description()));
            }
        }
        return enforced
                ? Verdict.of(repair, Verdict.Outcome.DONE, act.description())
                : Verdict.of(repair, Verdict.Outcome.DRY_RUN, "would " + act.description());
    }

    private Optional<Plan.Decline> payForForcing(
            Repair repair, Write write, RemedySettings settings, List<Ledger.Request> refundable) throws KubeException {
        Ledger.Request request = forcing(repair, write, settings).orElse(null);
        Optional<Plan.Decline> unpaid = request == null ? Optional.empty() : budgets.reserve(request, clock.instant());
        if (request != null && unpaid.isEmpty() && request.rule().mode() == Mode.ENFORCE) {
            refundable.add(request);
        }
        return unpaid;
    }

    /** A force deletion counts against forceDeletePod's budget, whichever repair makes it. */
    private static Optional<Ledger.Request> forcing(Repair repair, Write write, RemedySettings settings) {
        if (write instanceof Write.DeletePod delete
                && delete.force() != null
                && !delete.force().budget().equals(repair)) {
            return Optional.of(
                    Ledger.Request.toForce(delete.target(), delete.force().budget(), settings.mode(repair), settings));
        }
        return Optional.empty();
    }

    private Fresh read(Remedy remedy) throws KubeException {
        List<Resource> objects = new ArrayList<>();
        String namespace = remedy.about().subject().namespace();
        if (!namespace.isEmpty()) {
            objects.addAll(cluster.read(Lookup.named(ResourceKind.NAMESPACE, "", namespace)));
        }
        for (Lookup lookup : remedy.lookups()) {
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
