package io.podstall.service;

import io.podstall.engine.Survey;
import io.podstall.model.Verdict;
import io.podstall.remedy.Guards;
import io.podstall.remedy.Remedy;
import io.podstall.remedy.executor.RemediationExecutor;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Makes repairs. It is driven by one thread, and blocks.
 *
 * @deprecated kept for programs that were written against this name
 */
@Deprecated
public final class Door {
    private final RemediationExecutor executor;

    public Door(
            ClusterAccess cluster,
            Supplier<Survey> survey,
            Supplier<Guards.Replica> replica,
            InstantSource clock,
            BiConsumer<Remedy.Case, Verdict> trail) {
        executor = new RemediationExecutor(cluster, survey, replica, clock, trail);
    }

    /** Takes every remedy as far as it can go now, and returns how long to rest. */
    public Duration pass() {
        return executor.pass();
    }
}
