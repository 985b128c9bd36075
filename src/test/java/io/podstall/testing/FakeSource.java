package io.podstall.testing;

import io.podstall.app.service.Source;
import io.podstall.model.objects.Change;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.NotSyncedReason;
import java.util.List;
import java.util.function.Consumer;

/** Passes on what the test gives it, once the service has started it. */
public final class FakeSource implements Source, Consumer<Change> {
    private volatile Consumer<Change> sink;
    private volatile List<NotSyncedReason> notSynced = List.of();

    @Override
    public void start(Consumer<Change> changes, Meters meters) {
        sink = changes;
    }

    @Override
    public void accept(Change change) {
        sink.accept(change);
    }

    public void fail(String reason) {
        notSynced = List.of(new NotSyncedReason(reason, true));
    }

    public void recover() {
        notSynced = List.of();
    }

    @Override
    public List<NotSyncedReason> notSynced() {
        return notSynced;
    }
}
