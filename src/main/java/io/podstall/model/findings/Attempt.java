package io.podstall.model.findings;

import io.podstall.model.objects.Subject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One entry of the audit trail. A later one has a higher number. */
public record Attempt(
        long number, Instant at, Subject subject, @Nullable String node, Verdict verdict) {
    /**
     * Attempts are bounded by their sort, so that a flood of refusals or of node labels pushes out nothing else.
     *
     * @param notSynced it was refused because podstall could not see the cluster, which says nothing of its subject
     */
    public record Sort(RepairType repairType, boolean done, boolean notSynced) {}

    public Sort sort() {
        return new Sort(
                verdict.repairType(), verdict.outcome().wasMade(), verdict.reason() == RefusalReason.NOT_SYNCED);
    }

    /** One repair of one object. */
    public record Case(RepairType repairType, String uid) {}

    public Case about() {
        return new Case(verdict.repairType(), subject.uid());
    }
}
