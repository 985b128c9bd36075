package io.podstall.app.rollout;

import io.podstall.model.findings.FindingsView;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;

/**
 * How a wait has ended, or would end if its time were up now.
 *
 * @param state completes a sentence that begins with the subject's name
 * @param findingsView the findings that say why
 */
public record WaitResult(Subject subject, Outcome outcome, String state, FindingsView findingsView) {
    public enum Outcome {
        DONE,
        FAILED,
        TIMED_OUT,
        /** Only ever reported, for one object of a release of which another has failed. */
        UNDER_WAY;

        private final String label = Text.camelCase(this);

        @Override
        public String toString() {
            return label;
        }
    }
}
