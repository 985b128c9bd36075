package io.podstall.core.engine;

import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** What must be looked at again, and when. A key has at most one entry, so this is no larger than the state. */
final class DeadlineQueue<K> {
    private record Entry<K>(K key, Instant at, long sequence) {}

    private final Map<K, Entry<K>> byKey = new HashMap<>();
    private final NavigableSet<Entry<K>> byTime =
            new TreeSet<>(Comparator.<Entry<K>, Instant>comparing(Entry::at).thenComparingLong(Entry::sequence));
    private long sequence;

    /** Keeps the key's entry if that is no later. {@link Times#NEVER} is never due, and so gets none. */
    void scheduleBy(K key, Instant at) {
        Entry<K> earlier = byKey.get(key);
        if (at.isBefore(earlier == null ? Times.NEVER : earlier.at())) {
            cancel(key);
            Entry<K> entry = new Entry<>(key, at, sequence++);
            byKey.put(key, entry);
            byTime.add(entry);
        }
    }

    void cancel(K key) {
        Entry<K> entry = byKey.remove(key);
        if (entry != null) {
            byTime.remove(entry);
        }
    }

    Set<K> keys() {
        return byKey.keySet();
    }

    boolean hasDue(Instant now) {
        return !byTime.isEmpty() && !byTime.first().at().isAfter(now);
    }

    /** {@link Times#NEVER} if there is none. */
    Instant earliest() {
        return byTime.isEmpty() ? Times.NEVER : byTime.first().at();
    }

    /** Removes and returns the earliest key. */
    K take() {
        K key = byTime.first().key();
        cancel(key);
        return key;
    }
}
