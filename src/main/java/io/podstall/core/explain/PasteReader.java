package io.podstall.core.explain;

import java.util.Optional;

/** How one module reads pasted text. Each part is offered to the modules in turn, until one takes it. */
public interface PasteReader {
    /** The answer is cached, so this must change nothing. */
    default Optional<Meaning> read(PastedMessage message) {
        return Optional.empty();
    }

    /** Called each time that a message occurs which some reader has found to be {@link Meaning.Routine}. */
    default void countRoutine(PastedMessage message) {}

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

    /** Called after the last message, and before the first pod. */
    default void finish(PastedCluster cluster) {}
}
