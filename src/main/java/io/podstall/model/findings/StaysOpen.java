package io.podstall.model.findings;

import java.time.Duration;

/**
 * Once open, the finding holds for as long as its fault is suspected, even if new evidence would date it later.
 *
 * @param newCauseAfter how long another cause must last to replace it, or it to replace another
 * @param endsAfter how long a recovery must last to be believed
 */
public record StaysOpen(Duration newCauseAfter, Duration endsAfter) implements Fact {
    public static final StaysOpen WHILE_SUSPECTED = new StaysOpen(Duration.ZERO, Duration.ZERO);
}
