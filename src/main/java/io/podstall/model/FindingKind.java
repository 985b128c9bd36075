package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** The kinds of the first release. Any later one reads as {@link #OTHER} here; its JSON and metrics name it. */
public enum FindingKind {
    PHASE_REGRESSION("PhaseRegression", Kind.OnePer.SUBJECT),
    STUCK_TERMINATING("StuckTerminating", Kind.OnePer.SUBJECT),
    START_FAILURE("StartFailure", Kind.OnePer.SUBJECT),
    /** Nodes made from one disk image can share an orphan. */
    ORPHANED_VOLUME("OrphanedVolume", Kind.OnePer.NODE),
    CACHE_FAULT("CacheFault", Kind.OnePer.CAUSE),
    OTHER("Other", Kind.OnePer.SUBJECT);

    @SuppressWarnings("ImmutableEnumChecker") // A Kind holds only unmodifiable values.
    private final Kind type;

    FindingKind(String label, Kind.OnePer onePer) {
        this.type = Kind.named(label, onePer);
    }

    @API(status = INTERNAL)
    public Kind type() {
        return type;
    }

    @Override
    public String toString() {
        return type.name();
    }
}
