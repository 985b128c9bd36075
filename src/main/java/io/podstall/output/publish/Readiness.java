package io.podstall.output.publish;

import io.podstall.model.util.Text;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Whether findings can be trusted.
 *
 * @param everReady the cluster has been seen whole at least once
 * @param notSynced why they may be stale now; empty when ready
 */
public record Readiness(boolean everReady, List<String> notSynced) {
    public boolean isReady() {
        return notSynced.isEmpty();
    }

    /** As /readyz gives it. */
    public String text() {
        return isReady() ? "ok" : notSynced.stream().map(Text::printable).collect(Collectors.joining("\n"));
    }
}
