package io.podstall.model.objects;

import io.podstall.model.util.Times;
import java.time.Instant;

/**
 * @param takenUpAt when the kubelet accepted the pod
 * @param debugging an ephemeral container runs in it
 * @param sandbox the PodReadyToStartContainers condition, which kubelets report from 1.29
 * @param reason why the pod as a whole is in its phase, as after an eviction; mostly empty, like its message
 */
public record PodStatus(
        Phase phase,
        Instant scheduledAt,
        Instant takenUpAt,
        Instant readinessChangedAt,
        Truth sandbox,
        Instant sandboxChangedAt,
        Writer phaseWriter,
        Writer containersWriter,
        boolean debugging,
        String reason,
        String message,
        PodConditions conditions) {

    /** For a pod of which no more is known. */
    public static PodStatus of(Phase phase, Writer writer) {
        Instant unknown = Times.UNKNOWN;
        return new PodStatus(
                phase,
                unknown,
                unknown,
                unknown,
                Truth.UNREPORTED,
                unknown,
                writer,
                writer,
                false,
                "",
                "",
                PodConditions.NONE);
    }

    /** The reason and the message together, or whichever there is. */
    public String explanation() {
        return reason.isEmpty() || message.isEmpty() ? reason + message : reason + ": " + message;
    }

    /** The field manager that owns a part of the status, and the time of its last write. */
    public record Writer(String manager, Instant at) {
        public static final Writer UNKNOWN = new Writer("", Times.UNKNOWN);
    }
}
