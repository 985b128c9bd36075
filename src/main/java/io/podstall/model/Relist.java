package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.apiguardian.api.API;

/** Finds what has gone while a watch was broken: whatever was held when a list began, and is not in it. */
@API(status = INTERNAL)
public final class Relist<K> {
    private Set<K> unconfirmed = new HashSet<>();

    public void begin(Collection<K> held) {
        unconfirmed = new HashSet<>(held);
    }

    /** The object was put or removed since. */
    public void seen(K key) {
        if (!unconfirmed.isEmpty()) {
            unconfirmed.remove(key);
        }
    }

    public Set<K> end() {
        Set<K> gone = unconfirmed;
        unconfirmed = new HashSet<>();
        return gone;
    }
}
