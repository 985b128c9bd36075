package io.podstall.cluster.history;

import io.podstall.cluster.kube.KubeException;
import io.podstall.codec.MalformedException;
import org.jspecify.annotations.Nullable;

/** Where the history is kept. Every call blocks. */
interface HistoryStore {
    String NAME = "podstall-history";
    String KEY = "history.json.gz";

    /** @param isNews it differs from what this replica last read or wrote */
    record Stored(History history, boolean isNews) {}

    /** Throws {@link MalformedException} for what it cannot read, which must then not be overwritten. */
    Stored read() throws KubeException;

    /** Fails with 409 if it has changed since it was last read or written. Returns the bytes that were written. */
    int write(History history) throws KubeException;

    /** What is wrong although reads and writes succeed, or null. */
    default @Nullable String problem() {
        return null;
    }
}
