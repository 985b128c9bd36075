package io.podstall.kube;

import io.podstall.model.Change;
import io.podstall.model.ResourceKind;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** @deprecated The released name of {@link Reflector}. */
@Deprecated
public final class Feed implements AutoCloseable {
    private final Reflector reflector;

    public Feed(Connection connection, Query query, Consumer<Change> sink) {
        reflector = new Reflector(connection, query, sink);
    }

    public void startAfter(Feed other) {
        reflector.startAfter(other.reflector);
    }

    public void start() {
        reflector.start();
    }

    public ResourceKind kind() {
        return reflector.kind();
    }

    public @Nullable String blindness() {
        return reflector.blindness();
    }

    public boolean isSynced() {
        return reflector.isSynced();
    }

    public boolean isFailing() {
        return reflector.isFailing();
    }

    public long lists() {
        return reflector.lists();
    }

    public long failures() {
        return reflector.failures();
    }

    public long updates() {
        return reflector.updates();
    }

    public void distrust() {
        reflector.distrust();
    }

    @Override
    public void close() {
        reflector.close();
    }
}
