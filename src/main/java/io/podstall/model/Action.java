package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** The repairs of the first release, most urgent first. Any later one reads as {@link #OTHER} here. */
public enum Action implements Repair {
    FAIL_CACHE_POD("failCachePod"),
    LABEL_NODE("labelNode"),
    UNWEDGE_CACHE("unwedgeCache"),
    RETRY_CACHE("retryCache"),
    FORCE_DELETE_POD("forceDeletePod"),
    REMOVE_ORPHAN("removeOrphan"),
    OTHER("other");

    private final String label;

    Action(String label) {
        this.label = label;
    }

    @Override
    public String toString() {
        return label;
    }

    @API(status = INTERNAL)
    @Override
    @SuppressWarnings("EnumOrdinal") // The constants are declared in this order.
    public int priority() {
        return ordinal();
    }

    @API(status = INTERNAL)
    @Override
    public boolean isMadeByAgent() {
        return this == REMOVE_ORPHAN;
    }
}
