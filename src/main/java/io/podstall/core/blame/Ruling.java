package io.podstall.core.blame;

import io.podstall.model.findings.Blame;

/**
 * @param rationale why the blame falls there, with the numbers
 * @param total the whole cluster or group is taken to fail, not only where that shows
 */
record Ruling(Blame blame, String rationale, boolean total) {
    Ruling(Blame blame, String rationale) {
        this(blame, rationale, false);
    }
}
