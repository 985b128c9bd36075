package io.podstall.model.findings;

import io.podstall.model.objects.Subject;
import java.util.List;
import java.util.Map;

/**
 * The part of an incident that goes to one group of people, and so makes one alert.
 *
 * @param namespace empty for the platform, like the workload and the values of the owner labels
 * @param workload empty too once several have been concerned
 * @param owners by their names in Prometheus
 * @param sample its oldest few findings, by which its fault is known again in another incident or replica
 */
public record Audience(
        String namespace,
        String workload,
        Map<String, String> owners,
        Impact impact,
        int subjects,
        int workloads,
        Subject example,
        List<Finding.Key> sample) {

    public boolean isSameTeamAs(Audience other) {
        return namespace.equals(other.namespace) && owners.equals(other.owners);
    }

    public Audience with(Impact other) {
        return new Audience(namespace, workload, owners, other, subjects, workloads, example, sample);
    }
}
