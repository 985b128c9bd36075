package io.podstall.core.engine;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The little that a module must know after a restart, and cannot read from the cluster. The leader stores it in the ledger. Each
 * note is a short text under its object's UID.
 */
public final class Notes {
    private final Runnable onRecall;
    private final Map<String, String> current = new HashMap<>();
    private final Map<String, String> recalled = new HashMap<>();
    private Predicate<String> mayExist = uid -> true;

    public Notes(Runnable onRecall) {
        this.onRecall = onRecall;
    }

    /** A stored note is kept until its object has been seen, or is known to have gone. */
    public void keepRecalledWhile(Predicate<String> objectMayExist) {
        mayExist = objectMayExist;
    }

    /** Gives each stored note once. */
    public Optional<String> takeRecalled(String uid) {
        return Optional.ofNullable(recalled.remove(uid));
    }

    public void set(String uid, Optional<String> note) {
        current.compute(uid, (same, earlier) -> note.orElse(null));
    }

    public void forget(String uid) {
        current.remove(uid);
    }

    void recall(Map<String, String> stored) {
        recalled.putAll(stored);
        onRecall.run();
    }

    void addTo(Map<String, String> all) {
        recalled.keySet().removeIf(mayExist.negate());
        all.putAll(current);
        all.putAll(recalled);
    }
}
