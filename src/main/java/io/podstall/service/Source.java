package io.podstall.service;

import io.podstall.engine.Engine;
import io.podstall.model.Assessment;
import io.podstall.model.Change;
import io.podstall.model.ResourceKind;
import io.podstall.publish.Blindness;
import io.podstall.publish.Meters;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Where the service's objects come from. */
public interface Source extends AutoCloseable {

    /** Delivers from threads of its own, which the sink may block. */
    void start(Consumer<Change> sink, Meters meters);

    /** Empty when everything up to now has been delivered. */
    List<Blindness> blindness();

    /** The kinds that cannot be read now and that the service goes on without, each with the reason. */
    default Map<ResourceKind, String> stale() {
        return Map.of();
    }

    /** What went wrong and ended before the service started, as assessed from time to time. Only recordings can tell. */
    default List<Assessment> earlier(Engine.Settings settings) {
        return List.of();
    }

    /** Called when this process was suspended, and so cannot know what it missed. */
    default void distrust() {}

    @Override
    default void close() {}
}
