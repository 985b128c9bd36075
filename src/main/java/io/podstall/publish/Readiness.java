package io.podstall.publish;

import io.podstall.model.Text;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Whether findings can be trusted.
 *
 * @param everReady the cluster has been seen whole at least once
 * @param blindness why they may be stale now; empty when ready
 */
public record Readiness(boolean everReady, List<String> blindness) {
    public boolean isReady() {
        return blindness.isEmpty();
    }

    /** As /readyz gives it. */
    public String text() {
        return isReady() ? "ok" : blindness.stream().map(Text::printable).collect(Collectors.joining("\n"));
    }
}
