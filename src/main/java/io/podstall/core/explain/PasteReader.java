package io.podstall.core.explain;

import java.util.Optional;

/** How one module reads pasted text. Each part is offered to the modules in turn, until one returns true. */
public interface PasteReader {
    default boolean read(PastedMessage message) {
        return false;
    }

    /** The reason of the Event that would carry a message which no reader took, so that it is judged as its pod's. */
    default Optional<String> eventReason(PastedMessage message) {
        return Optional.empty();
    }

    /** For workloads and claims. Rows that name nothing may be theirs too, so pods are offered here first. */
    default boolean readOther(PastedObject object) {
        return false;
    }

    default boolean read(PastedPod pod) {
        return false;
    }

    /** Called after the last message, with whether the text was one message and nothing else, and before the first pod. */
    default void finish(boolean oneMessage) {}
}
