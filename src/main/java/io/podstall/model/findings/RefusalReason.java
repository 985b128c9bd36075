package io.podstall.model.findings;

import io.podstall.model.util.Text;

/** Why a repair was not made. */
public enum RefusalReason {
    // The safety checks.
    DISABLED,
    PROTECTED_NAMESPACE,
    OPTED_OUT,
    NOT_LEADER,
    NOT_SYNCED,
    CLOCK_SKEW,
    BREAKER_OPEN,
    NODES_UNKNOWN,
    CHANGED,
    PAUSED,
    LEDGER_UNREADABLE,
    LEDGER_UNAVAILABLE,
    LEDGER_FULL,
    BUDGET_SPENT,
    NODE_BUDGET_SPENT,
    ATTEMPTS_SPENT,
    TOO_EARLY,
    FORBIDDEN,
    DENIED,
    API_ERROR,

    // Pods.
    STATEFUL_SET_POD,
    BARE_POD,
    MIRROR_POD,
    UNKNOWN_OWNER,
    HELD_BY_FINALIZER,
    REMOTE_VOLUME,
    RESOURCE_CLAIM,
    MAY_STILL_RUN,
    TEARDOWN_INCOMPLETE,
    NODE_UNREACHABLE,
    DISRUPTION_BUDGET,
    NODE_STILL_OPEN,
    PINNED,
    LOCAL_VOLUME,
    NO_ROOM,
    FIT_UNKNOWN,
    ON_DELETE,
    CURRENT_REVISION,
    ONE_AT_A_TIME,

    // Nodes.
    NO_CONTRAST,
    NODE_FULL,
    LAST_OF_POOL,
    IN_PLACE,
    NOT_OURS,

    // Caches and their pods.
    NOT_A_CACHE_JOB,
    HAS_RUN,
    MAY_PASS,
    RESULT_NOT_RECORDED,
    OPERATION_IN_PROGRESS,
    CONTROLLER_BUSY,
    NOT_TAKEN_UP_YET,
    CONTROLLER_UNRESPONSIVE,
    PURGED,
    PERMANENT_CAUSE,
    CAUSE_UNKNOWN,
    DELETE_NOT_REPEATABLE,
    TOO_MANY_UNFIT,

    // Orphaned directories.
    STILL_MOUNTED,
    HOLDS_DATA,
    NO_MOUNT_PROPAGATION,
    STILL_STAGED,
    NOTHING_TO_REMOVE,
    DISK_ERROR;

    private final String label = Text.camelCase(this);

    public Verdict.Outcome outcome() {
        return switch (this) {
            case TOO_EARLY,
                    OPERATION_IN_PROGRESS,
                    CONTROLLER_BUSY,
                    NOT_TAKEN_UP_YET,
                    RESULT_NOT_RECORDED,
                    MAY_PASS,
                    NODE_STILL_OPEN,
                    ONE_AT_A_TIME,
                    NO_CONTRAST,
                    IN_PLACE -> Verdict.Outcome.WAITING;
            case FORBIDDEN, DENIED, LEDGER_UNAVAILABLE, API_ERROR, CONTROLLER_UNRESPONSIVE, DISK_ERROR ->
                Verdict.Outcome.FAILED;
            default -> Verdict.Outcome.REFUSED;
        };
    }

    /** Only the agent's sweep gives it, so the service has no counter for it. */
    public boolean isOnlyTheAgents() {
        return switch (this) {
            case STILL_MOUNTED, HOLDS_DATA, NO_MOUNT_PROPAGATION, STILL_STAGED, NOTHING_TO_REMOVE, DISK_ERROR -> true;
            default -> false;
        };
    }

    @Override
    public String toString() {
        return label;
    }
}
