package io.podstall.model.findings;

import io.podstall.model.util.Text;

/** What keeps the directory of a pod that is gone. */
public enum OrphanCause {
    LEFTOVER,
    STILL_MOUNTED,
    HOLDS_DATA;

    private final String label = Text.camelCase(this);

    @Override
    public String toString() {
        return label;
    }
}
