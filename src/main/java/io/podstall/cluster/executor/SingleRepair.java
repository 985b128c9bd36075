package io.podstall.cluster.executor;

import io.podstall.cluster.kube.KubeException;
import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Repair;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Consumer;

/** Makes one repair for a person who waits for it, by the same steps as the service. */
public final class SingleRepair {
    private static final Duration POLL_EVERY = Duration.ofMillis(250);

    private final InstantSource clock;
    private final Deque<Verdict> outcomes = new ArrayDeque<>();
    private final PendingWrites pending;
    private final RemediationAttempt attempt;

    public SingleRepair(ClusterAccess cluster, Guards guards, InstantSource clock) {
        this.clock = clock;
        this.pending = new PendingWrites(cluster, (about, verdict) -> outcomes.add(verdict));
        this.attempt = new RemediationAttempt(
                cluster, new Budgets(cluster, /* byHand= */ true), pending, () -> guards, clock, (about, step) -> {});
    }

    /** The notes that the service has stored. Empty if the ledger is damaged, which then stops every repair anyway. */
    public static Map<String, String> notesIn(ClusterAccess cluster, Instant now) throws KubeException {
        Budgets budgets = new Budgets(cluster, /* byHand= */ true);
        budgets.refresh(now, Duration.ZERO, /* mayWrite= */ false);
        return budgets.notes().orElse(Map.of());
    }

    /** What would come of it. Nothing is written. */
    public Verdict rehearse(Repair repair) {
        try {
            return attempt.rehearse(repair);
        } catch (KubeException e) {
            return e.verdictOn(repair.about().repairType());
        }
    }

    /** If it asks a controller for something, this waits up to a minute for that to begin. */
    public Verdict make(Repair repair, Consumer<Verdict> onWaiting) throws InterruptedException {
        try {
            Verdict verdict = attempt.run(repair);
            if (verdict.reason() == RefusalReason.NOT_TAKEN_UP_YET) {
                onWaiting.accept(verdict);
            }
            while (verdict.reason() == RefusalReason.NOT_TAKEN_UP_YET && outcomes.isEmpty()) {
                Thread.sleep(POLL_EVERY.toMillis());
                pending.poll(clock.instant());
            }
            return outcomes.isEmpty() ? verdict : outcomes.remove();
        } catch (KubeException e) {
            return e.verdictOn(repair.about().repairType());
        }
    }
}
