package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** A repair. Its {@code toString} is its name in the configuration, in JSON and in metrics. */
@API(status = INTERNAL)
public interface Repair {
    /** When several wait, the lowest goes first. */
    default int priority() {
        return Integer.MAX_VALUE;
    }

    default boolean isMadeByAgent() {
        return false;
    }

    default Action constant() {
        return this instanceof Action action ? action : Action.OTHER;
    }
}
