package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.Subject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A row of kubectl get for workloads, which gives READY as 1/2, or DESIRED and CURRENT. */
final class WorkloadRow {
    private static final Pattern ROW = Pattern.compile(
            "\\s*+(?:(?<namespace>[a-z][a-z0-9-]*+)\\s++)?(?:[a-z.]++/)?(?<name>[a-z][a-z0-9.-]*+)\\s++"
                    + "(?<counts>\\d{1,6}(?:[/\\s]\\s*+\\d{1,6}\\b){1,4})\\s++(?:\\S++\\s++){0,2}?(?:\\d{1,6}[ydhms]){1,4}(?:\\s.*)?");

    private WorkloadRow() {}

    static Optional<PastedObject> parse(String line) {
        Matcher row = ROW.matcher(line);
        if (!row.matches()) {
            return Optional.empty();
        }
        List<Integer> counts = new ArrayList<>(Stream.of(row.group("counts").split("[/\\s]+"))
                .map(Integer::valueOf)
                .toList());
        boolean ratio = row.group("counts").contains("/");
        int wanted = counts.remove(ratio ? 1 : 0);
        PastedObject workload = new PastedObject(
                new Subject("Workload", requireNonNullElse(row.group("namespace"), ""), row.group("name"), ""));
        workload.shortfall =
                Collections.min(counts) < wanted ? "the row " + line.strip().replaceAll("\\s+", " ") : "";
        if (!ratio && wanted == 0 && line.contains("=")) {
            workload.shortfall = "no node that suits its selector";
        }
        // READY alone, or a Job's completions, does not say whether the pods exist.
        workload.hasNoPods = wanted > 0 && Collections.max(counts) == 0 && counts.size() > 1;
        return Optional.of(workload);
    }
}
