package io.podstall.app.why;

import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Leads;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import java.util.List;

/**
 * One workload, node, namespace or claim in depth.
 *
 * @param condition what the object itself shows
 * @param findingsView the findings that concern it
 * @param unwell the first few of its pods that have no finding, and are not Ready or finished either
 */
public record ObjectDetails(
        Subject subject,
        Condition condition,
        List<Pod> pods,
        FindingsView findingsView,
        List<PodDetails> unwell,
        List<Event> events) {
    public enum Health {
        WELL,
        UNDECIDED,
        IN_TROUBLE
    }

    /**
     * @param state completes a sentence that begins with its name
     * @param advice empty if there is nothing to do about the object itself
     */
    public record Condition(Health health, String state, List<Evidence> evidence, String advice) {
        public Condition(Health health, String state) {
            this(health, state, List.of(), "");
        }
    }

    public ObjectDetails with(Leads leads) {
        return new ObjectDetails(
                subject,
                condition,
                pods,
                findingsView.with(leads),
                unwell.stream().map(pod -> pod.with(leads)).toList(),
                events);
    }

    public boolean isInTrouble() {
        return condition.health() == Health.IN_TROUBLE
                || !findingsView.incidents().isEmpty();
    }

    public boolean isWell() {
        return condition.health() == Health.WELL && findingsView.incidents().isEmpty() && unwell.isEmpty();
    }
}
