package io.podstall.model.findings;

import io.podstall.model.util.Text;

/** What keeps the directory of a pod that is gone. */
public enum OrphanCause implements Cause {
    LEFTOVER("It holds no data. With remediate.removeOrphan.mode set to enforce, the agent removes what "
            + "blocks the kubelet, and the kubelet removes the rest."),
    STILL_MOUNTED(
            "Unmount it once nothing holds it. Never delete the directory first: rm -r erases the mounted volume."),
    HOLDS_DATA("Find out whose files these are: they may have been written while the volume was not "
            + "mounted, and exist nowhere else. Move them away, and the kubelet removes the rest.");

    private final String label = Text.camelCase(this);
    private final String advice;

    OrphanCause(String advice) {
        this.advice = advice;
    }

    @Override
    public String advice() {
        return advice;
    }

    @Override
    public Severity severity() {
        return this == LEFTOVER ? Severity.INFO : Severity.WARNING;
    }

    @Override
    public String toString() {
        return label;
    }
}
