package io.podstall.model.objects;

import java.time.Instant;

/**
 * An Event of either API, with its repeats.
 *
 * @param id stays the same as the count grows
 * @param container the container that it is about, or empty
 * @param reporter the component that wrote it
 */
public record Event(
        String id,
        Subject about,
        String container,
        String reporter,
        String reason,
        String message,
        Instant firstSeen,
        Instant lastSeen,
        int count)
        implements Resource {

    @Override
    public ResourceKind kind() {
        return ResourceKind.EVENT;
    }

    @Override
    public Subject subject() {
        return new Subject(kind().kind(), about.namespace(), id, "");
    }

    public Event about(Subject other) {
        return new Event(id, other, container, reporter, reason, message, firstSeen, lastSeen, count);
    }

    public Event since(Instant first) {
        return new Event(id, about, container, reporter, reason, message, first, lastSeen, count);
    }

    @Override
    public Instant latestTime() {
        return lastSeen;
    }
}
