package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.Subject;
import io.podstall.model.util.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A row of kubectl get pods.
 *
 * @param sinceRestart zero if the row does not say, like its age
 */
record PodRow(
        Subject subject,
        int ready,
        int containers,
        String status,
        int restarts,
        Duration sinceRestart,
        Duration age,
        String text) {
    private static final Pattern ROW = Pattern.compile(
            "\\s*+(?:(?<namespace>[a-z0-9-]++)\\s++)??(?:pods?/|po/)?(?<name>[^\\s/]++)\\s++(?:\\d++\\s++)?(?<ready>\\d{1,3})/(?<all>\\d{1,3})\\s++"
                    + "(?<status>[A-Z][\\w:/.-]*+)(?:\\s++(?<restarts>\\d{1,9})(?:\\s++\\((?<ago>" + EventRow.AGE
                    + ") ago\\))?(?=\\s|$))?(?:\\s++(?<age>" + EventRow.AGE + "))?(?:\\s.*)?");

    static Optional<PodRow> parse(String line) {
        Matcher row = ROW.matcher(line);
        if (!row.matches()) {
            return Optional.empty();
        }
        return Optional.of(new PodRow(
                new Subject("Pod", requireNonNullElse(row.group("namespace"), ""), row.group("name"), ""),
                Integer.parseInt(row.group("ready")),
                Integer.parseInt(row.group("all")),
                row.group("status"),
                Integer.parseInt(requireNonNullElse(row.group("restarts"), "0")),
                Durations.parseAge(requireNonNullElse(row.group("ago"), "")),
                Durations.parseAge(requireNonNullElse(row.group("age"), "")),
                line.strip().replaceAll("\\s+", " ")));
    }

    /** For a status that a message names, with no row around it. */
    static PodRow named(String status, String message) {
        // The other containers are said to be PodInitializing while they wait for the init containers.
        String shown = status.equals("PodInitializing") ? "Init:0/1" : status;
        return new PodRow(Clues.NOBODY, 0, 1, shown, 0, Duration.ZERO, Duration.ZERO, message);
    }

    PodRow about(Subject other) {
        return new PodRow(other, ready, containers, status, restarts, sinceRestart, age, text);
    }

    boolean isWell() {
        return restarts == 0
                && (status.equals("Running") ? ready >= containers : status.equals("Completed") && ready == 0);
    }

    /** What Kubernetes adds to a workload's name has no vowels. */
    static boolean isNamedAfter(String pod, String workload) {
        return pod.startsWith(workload) && pod.substring(workload.length()).matches("(-[^-aeiou]+){1,2}");
    }
}
