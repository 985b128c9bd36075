package io.podstall.core.blame;

import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Kind;

/**
 * The findings that can be in one incident: those of one kind, and of causes that alternate.
 *
 * @param kind empty if findings of any kind belong to it
 */
record Family(String kind, String name) {
    /** The pods of a lost node stall, and are then evicted and get stuck. That is one fault, and must page once. */
    private static final String LOST_NODE = "NodeUnreachable";

    static Family of(Kind kind, String name) {
        return new Family(name.equals(LOST_NODE) ? "" : kind.name(), name);
    }

    static Family of(Incident incident) {
        return of(incident.kind(), incident.family());
    }

    static Family of(Alert alert) {
        return of(alert.kind(), alert.family());
    }
}
