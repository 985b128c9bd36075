package io.podstall.output.report;

import io.podstall.model.findings.Kind;
import java.util.Locale;

/** Each kind of finding has one alert and one runbook, with a section for each cause. */
final class Runbooks {
    private Runbooks() {}

    /** Relative to the API address, and to the root of a checkout or a release archive. */
    static String of(Kind kind, String cause) {
        return "runbooks/Podstall" + kind + ".md#" + cause.toLowerCase(Locale.ROOT);
    }
}
