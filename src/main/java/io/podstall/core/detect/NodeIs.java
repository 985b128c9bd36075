package io.podstall.core.detect;

import java.util.Locale;

/** What a cause that is blamed on a node says about the machine. */
public enum NodeIs {
    /** No setting of a pod's can bring the cause about. */
    BROKEN,
    /** It works, but has run out of something. A new machine would run out too. */
    FULL,
    /** A mistake in the pods themselves can look the same. */
    SUSPECT;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
