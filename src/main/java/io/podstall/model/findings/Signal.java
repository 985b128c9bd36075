package io.podstall.model.findings;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** The health of a node or an image cache, for other controllers. */
public sealed interface Signal {
    /** A node's name, or a cache's qualified name. */
    String name();

    /** From best to worst. */
    enum Health {
        HEALTHY,
        DEGRADED,
        UNFIT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param reasons conditions, and findings as kind/cause; never free text */
    record OfNode(String name, Health health, List<String> reasons, Instant since) implements Signal {}

    /** @param blockedNodes the first few, by host name, of {@code blocked} */
    record OfCache(
            String name, State state, Coverage coverage, int blocked, List<String> blockedNodes, List<String> causes)
            implements Signal {}

    enum State {
        PENDING,
        PROCESSING,
        WEDGED,
        FAILED,
        PURGED,
        INCOMPLETE,
        READY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Pairs of an image and a Ready node that should have it. */
    record Coverage(int present, int missing, int unknown) {
        /** Of the pairs that are known; empty if none is. */
        public OptionalDouble ratio() {
            return present + missing == 0
                    ? OptionalDouble.empty()
                    : OptionalDouble.of((double) present / (present + missing));
        }
    }

    /** Every signal, by name. A map that has not changed stays the same instance. */
    record All(Map<String, OfNode> nodes, Map<String, OfCache> caches) {
        public static final All NONE = new All(Map.of(), Map.of());
    }
}
