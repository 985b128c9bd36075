package io.podstall.core.engine;

import com.github.benmanes.caffeine.cache.Interner;
import org.jspecify.annotations.Nullable;

/** Holds once what the replicas of a workload have in common. A list has them side by side, so the last one is tried first. */
final class ReplicaInterner<T> {
    private final Interner<T> all = Interner.newWeakInterner();
    private @Nullable T last;

    T intern(T value) {
        T known = last;
        if (known == null || !known.equals(value)) {
            known = all.intern(value);
            last = known;
        }
        return known;
    }
}
