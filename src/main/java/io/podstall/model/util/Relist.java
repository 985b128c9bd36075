package io.podstall.model.util;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Finds what has gone while a watch was broken: whatever was held when a list began, and is not in it. */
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
