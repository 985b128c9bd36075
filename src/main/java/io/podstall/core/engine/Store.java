package io.podstall.core.engine;

import io.podstall.model.objects.Change;
import io.podstall.model.objects.Resource;
import io.podstall.model.util.Relist;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Every object of one kind, by qualified name, and whether that is known to be all of them. */
public final class Store<T extends Resource> {
    /** At least one of the two is there. */
    public interface Listener<T> {
        void changed(@Nullable T before, @Nullable T after);
    }

    private final Class<T> type;
    private final Map<String, T> byName = new HashMap<>();
    private final Relist<String> relist = new Relist<>();
    private final List<Listener<T>> listeners = new ArrayList<>();
    private final List<Runnable> completenessListeners = new ArrayList<>();
    private final List<Consumer<T>> skipListeners = new ArrayList<>();
    private @Nullable Predicate<T> wanted;
    private boolean listed;
    private boolean stale;
    private final Set<String> unreadable = new HashSet<>();
    private boolean anyAnonymous;

    Store(Class<T> type) {
        this.type = type;
    }

    public void onChange(Listener<T> listener) {
        listeners.add(listener);
    }

    /** Objects that no caller has asked to keep are treated as absent, which saves the memory of those that are well. */
    public void keep(Predicate<T> objects) {
        wanted = wanted == null ? objects : wanted.or(objects);
    }

    /** The listener is shown each object that is not kept. */
    public void onSkipped(Consumer<T> listener) {
        skipListeners.add(listener);
    }

    public void onCompleteness(Runnable listener) {
        completenessListeners.add(listener);
    }

    public @Nullable T get(@Nullable String qualifiedName) {
        return byName.get(qualifiedName);
    }

    public Collection<T> all() {
        return byName.values();
    }

    public Set<String> names() {
        return byName.keySet();
    }

    public boolean isListed() {
        return listed;
    }

    /** Every object is here, none being undecodable. */
    public boolean isComplete() {
        return listed && unreadable() == 0;
    }

    /** Whether the object would be here if it existed. */
    public boolean covers(@Nullable String qualifiedName) {
        return listed && !stale && !anyAnonymous && !unreadable.contains(qualifiedName);
    }

    /** How many objects could not be decoded, at least. */
    int unreadable() {
        return unreadable.size() + (anyAnonymous ? 1 : 0);
    }

    /** Its objects are as they were last seen, and others may have come since. */
    public boolean isStale() {
        return stale;
    }

    void setStale(boolean isStale) {
        if (stale != isStale) {
            stale = isStale;
            completenessListeners.forEach(Runnable::run);
        }
    }

    void apply(Change change) {
        boolean wasListed = listed;
        int wasUnreadable = unreadable();
        if (change instanceof Change.Put put) {
            unreadable.remove(put.object().subject().qualifiedName());
            put(type.cast(put.object()));
        } else if (change instanceof Change.Remove remove) {
            unreadable.remove(remove.object().subject().qualifiedName());
            remove(remove.object().subject().qualifiedName());
        } else if (change instanceof Change.Unreadable object) {
            skip(object);
        } else if (change instanceof Change.ListBegins) {
            listed = false;
            anyAnonymous = false;
            unreadable.clear();
            relist.begin(names());
        } else {
            listed = change instanceof Change.ListEnds;
            (listed ? relist.end() : Set.copyOf(names())).forEach(this::remove);
        }
        if (wasListed != listed || wasUnreadable != unreadable()) {
            completenessListeners.forEach(Runnable::run);
        }
    }

    /** What was known of the object is stale now. */
    private void skip(Change.Unreadable object) {
        if (object.isAnonymous()) {
            anyAnonymous = true;
            all().stream()
                    .map(Resource::subject)
                    .filter(held -> held.uid().equals(object.uid()))
                    .toList()
                    .forEach(held -> remove(held.qualifiedName()));
            return;
        }
        if (object.deleted()) {
            unreadable.remove(object.name());
        } else {
            unreadable.add(object.name());
        }
        remove(object.name());
    }

    private void put(T object) {
        String name = object.subject().qualifiedName();
        if (wanted != null && !wanted.test(object)) {
            skipListeners.forEach(listener -> listener.accept(object));
            remove(name);
            return;
        }
        relist.seen(name);
        T before = byName.put(name, object);
        listeners.forEach(listener -> listener.changed(before, object));
    }

    private void remove(String name) {
        relist.seen(name);
        T before = byName.remove(name);
        if (before != null) {
            listeners.forEach(listener -> listener.changed(before, null));
        }
    }
}
