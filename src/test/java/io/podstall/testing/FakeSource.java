package io.podstall.testing;

import io.podstall.model.Change;
import io.podstall.publish.Blindness;
import io.podstall.publish.Meters;
import io.podstall.service.Source;
import java.util.List;
import java.util.function.Consumer;

/** Passes on what the test gives it, once the service has started it. */
public final class FakeSource implements Source, Consumer<Change> {
    private volatile Consumer<Change> sink;
    private volatile List<Blindness> blindness = List.of();

    @Override
    public void start(Consumer<Change> changes, Meters meters) {
        sink = changes;
    }

    @Override
    public void accept(Change change) {
        sink.accept(change);
    }

    public void fail(String reason) {
        blindness = List.of(new Blindness(reason, true));
    }

    public void recover() {
        blindness = List.of();
    }

    @Override
    public List<Blindness> blindness() {
        return blindness;
    }
}
