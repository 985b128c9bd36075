package io.podstall.model;

import java.util.List;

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
    public record Clue(Kind type, String cause, Subject subject, int count, List<String> evidence, String advice) {
        public Clue(FindingKind kind, String cause, Subject subject, int count, List<String> evidence, String advice) {
            this(kind.type(), cause, subject, count, evidence, advice);
        }

        public FindingKind kind() {
            return type.constant();
        }
    }
}
