package io.podstall.model.findings;

import io.podstall.model.objects.Subject;
import java.util.List;
import java.util.Map;

/**
 * What a pasted text shows.
 *
 * @param notes what the text could not decide, and what to collect
 * @param undecided it shows a pod in trouble, but not why
 */
public record Explanation(List<Clue> clues, List<String> notes, boolean undecided) {
    /**
     * One cause, with its repeats folded.
     *
     * @param subject its fields are empty where the text does not give them
     */
    public record Clue(
            Kind kind,
            String cause,
            Subject subject,
            int count,
            List<Evidence> evidence,
            String advice,
            Map<String, String> details) {}
}
