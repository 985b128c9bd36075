package io.podstall.core.repair;

import java.util.Locale;

public enum Mode {
    DISABLED,
    DRY_RUN,
    ENFORCE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
