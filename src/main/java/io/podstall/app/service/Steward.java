package io.podstall.app.service;

import io.podstall.cluster.kube.Api;

/** The released name of {@link LeaderTasks}. It stays for {@link Setup}, which is part of a released signature. */
public final class Steward implements AutoCloseable {
    /** Without {@code electsLeader}, this replica takes itself for the leader. */
    public record Setup(Api api, String stateNamespace, boolean electsLeader) {}

    private Steward() {}

    /** @deprecated No instance was ever handed out; close the {@link Watchdog}. */
    @Deprecated
    @Override
    public void close() {}
}
