package io.podstall.explain;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** How one module reads pasted text. Each part is offered to the modules in turn, until one returns true. */
@API(status = INTERNAL)
public interface PasteReader {
    default boolean read(PastedMessage message) {
        return false;
    }

    default boolean read(DescribedPod pod) {
        return false;
    }

    /** Called after the last message, with how many there were, and before the first pod. */
    default void finish(int messages) {}
}
