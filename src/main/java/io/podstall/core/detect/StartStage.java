package io.podstall.core.detect;

import java.util.Locale;

/** The steps by which a pod starts, in order. */
public enum StartStage {
    VOLUMES,
    SANDBOX,
    IMAGE,
    CONTAINER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
