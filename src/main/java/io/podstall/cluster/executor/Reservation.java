package io.podstall.cluster.executor;

import io.podstall.cluster.kube.KubeException;
import io.podstall.core.repair.Ledger;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.Plan;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** The budget that one attempt has taken from the ledger. It can be refunded until a write has used it. */
final class Reservation {
    private final Budgets budgets;
    private final InstantSource clock;
    private final Set<Ledger.Request> refundable = new LinkedHashSet<>();

    Reservation(Budgets budgets, InstantSource clock) {
        this.budgets = budgets;
        this.clock = clock;
    }

    /** Empty if the request is now paid for. */
    Optional<Plan.Decline> add(Ledger.Request request) throws KubeException {
        Optional<Plan.Decline> unpaid = budgets.reserve(request, clock.instant());
        if (unpaid.isEmpty() && request.rule().mode() == Mode.ENFORCE) {
            refundable.add(request);
        }
        return unpaid;
    }

    /** A write was made, so what has been reserved so far stays spent. */
    void commit() {
        refundable.clear();
    }

    void refund() {
        refundable.forEach(this::release);
        refundable.clear();
    }

    /** Also returns a request that was committed. */
    void refundIncluding(Ledger.Request request) {
        refundable.add(request);
        refund();
    }

    private void release(Ledger.Request request) {
        try {
            budgets.release(request, clock.instant());
        } catch (KubeException e) {
            // The budget stays spent. That is safe, as podstall then makes fewer repairs.
        }
    }
}
