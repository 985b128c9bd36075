package io.podstall.app.service;

import io.podstall.core.engine.Engine;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.NotSyncedReason;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Where the service's objects come from. */
public interface Source extends AutoCloseable {

    /** Delivers from threads of its own, which the sink may block. */
    void start(Consumer<Change> sink, Meters meters);

    /** Empty when everything up to now has been delivered. */
    List<NotSyncedReason> notSynced();

    /** The kinds that cannot be read now and that the service goes on without, each with the reason. */
    default Map<ResourceKind, String> stale() {
        return Map.of();
    }

    /** What went wrong and ended before the service started, as assessed from time to time. Only recordings can tell. */
    default List<FindingsView> earlier(Engine.Settings settings) {
        return List.of();
    }

    /** Called when this process was suspended, and so cannot know what it missed. */
    default void distrust() {}

    @Override
    default void close() {}
}
