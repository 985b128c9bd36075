package io.podstall.model;

import java.time.Instant;
import java.util.List;

/**
 * Findings of one cause that share a culprit.
 *
 * @param rationale why the blame falls where it does
 * @param findings never empty, oldest first
 */
public record Incident(Kind type, String cause, Blame blame, String rationale, List<Finding> findings) {
    public Incident(FindingKind kind, String cause, Blame blame, String rationale, List<Finding> findings) {
        this(kind.type(), cause, blame, rationale, findings);
    }

    public FindingKind kind() {
        return type.constant();
    }

    /** The same in every replica and after a restart. */
    public String id() {
        return Text.sha256(type + "/" + cause + "/" + blame.kind() + "/" + blame.name())
                .substring(0, 12);
    }

    public Instant since() {
        return findings.get(0).since();
    }
}
